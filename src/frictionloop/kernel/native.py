"""Loading a package's compiled module alone. The Python around it imports `typing`, which a hook cannot afford."""

import _imp
import sys

from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def extension(package: str, name: str) -> "Any":
    """The compiled module `package.name`, by the ordinary import if its file is not in plain sight."""
    full_name = f"{package}.{name}"
    if full_name not in sys.modules:
        from _frozen_importlib_external import ExtensionFileLoader, spec_from_file_location

        for folder in sys.path:
            for suffix in _imp.extension_suffixes():
                path = f"{folder}/{package}/{name}{suffix}"
                if native.access(path, native.R_OK):
                    loader = ExtensionFileLoader(full_name, path)
                    spec = spec_from_file_location(full_name, path, loader=loader)
                    assert spec is not None
                    module = loader.create_module(spec)
                    loader.exec_module(module)
                    return sys.modules.setdefault(full_name, module)
    return sys.modules.get(full_name) or __import__(full_name, fromlist=["_"])
