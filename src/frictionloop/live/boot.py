"""The first code that a hook runs. `launcher.install` compiles it into the data folder, beside a bundle of modules.

Importing from the bundle spares each module a search of the path, and needs no bytecode cache in the package.
"""

import _imp
import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

if sys.platform == "win32":
    from nt import access, stat
else:
    from posix import access, stat


class Bundle:
    """An importer. It passes over a module whose source has changed, so an upgrade never mixes old code with new."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "rb", buffering=0)  # noqa: SIM115 (read from until the process ends)
        self.start = 4 + int.from_bytes(self.file.read(4))
        self.search_path, self.root, self.modules, self.compiled = marshal.loads(self.file.read(self.start - 4))
        self.stale = False

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if (path := self.compiled.get(name)) and access(path, 0):
            return ModuleSpec(name, ExtensionFileLoader(name, path), origin=path)
        if name not in self.modules:
            return None
        file, changed, size = self.modules[name][:3]
        source = self.root + file
        try:
            status = stat(source)
        except OSError:
            status = None
        if not status or (status.st_mtime_ns, status.st_size) != (changed, size):
            self.stale = True
            return None
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        if file.endswith("__init__.py"):
            spec.submodule_search_locations = [source[: -len("/__init__.py")]]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        file, _, _, offset, length, needs = self.modules[module.__name__]
        for name in needs:
            if name not in sys.modules:
                self.preload(name)
        module.__file__ = self.root + file
        self.file.seek(self.start + offset)
        exec(marshal.loads(self.file.read(length)), module.__dict__)

    def preload(self, name: str) -> None:
        """Import what is about to be asked for, in half the time that importlib takes. It is left whatever we lack."""
        parent, _, child = name.rpartition(".")
        if parent and parent not in sys.modules:
            self.preload(parent)
        if (parent and parent not in sys.modules) or name in sys.modules or not (spec := self.find_spec(name)):
            return
        is_ours = name in self.modules
        module = sys.modules[name] = type(sys)(name) if is_ours else _imp.create_dynamic(spec)
        module.__spec__ = spec
        if spec.submodule_search_locations:
            module.__path__ = spec.submodule_search_locations
        try:
            (self.exec_module if is_ours else _imp.exec_dynamic)(module)
        except BaseException:
            del sys.modules[name]
            raise
        if parent:
            setattr(sys.modules[parent], child, module)


def main() -> None:
    gc.disable()  # the process is over long before garbage could matter
    bundle = Bundle(sys.argv[0].removesuffix("boot.pyc") + "bundle")
    sys.path += bundle.search_path
    sys.meta_path.insert(0, bundle)
    bundle.preload("frictionloop.live.entry")
    from frictionloop.live.entry import run

    run(sys.argv[1:], lambda: bundle.stale)


if __name__ == "__main__":
    main()
