"""Compiling the modules that hooks use into the one file that `boot.Bundle` imports them from."""

import ast
import marshal
import sys
from importlib.machinery import ExtensionFileLoader, PathFinder
from pathlib import Path

import frictionloop
from frictionloop.kernel.hook_files import stamp

_PACKAGE = Path(frictionloop.__file__).parent
# Where hooks start importing. Whatever these import at their top is bundled with them.
_STARTS = (
    "kernel/*.py",
    "hosts/*/codec.py",
    "hosts/*/tools.py",
    *(f"tone/{name}.py" for name in ("background", "engine", "note", "profiles", "requests", "settings")),
    "live/guard_verdicts.py",
    *(f"live/{name}.py" for name in ("entry", "conversation", "nudge", "recall", "handiwork")),
    *(f"live/{name}.py" for name in ("handoff", "spool", "guard", "tone")),
)


def bundle() -> bytes:
    index, code, extensions = {}, bytearray(), _located()
    modules = hot_modules()
    for name, source in sorted(modules.items()):
        changed, size = stamp(str(source))
        needs = tuple(each for each in _imports(source) if each in modules or each in extensions)
        body = compiled(source)
        index[name] = (str(source).removeprefix(str(_PACKAGE)), changed, size, len(code), len(body), needs)
        code += body
    libraries = [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    header = marshal.dumps((list(dict.fromkeys([str(_PACKAGE.parent), *libraries])), str(_PACKAGE), index, extensions))
    return len(header).to_bytes(4) + header + code


def compiled(source: Path) -> bytes:
    tree = _WithoutTypes().visit(ast.parse(source.read_bytes()))
    return marshal.dumps(compile(tree, str(source), "exec", dont_inherit=True, optimize=2))


def hot_modules() -> dict[str, Path]:
    """The source of each module that a hook may import before it knows that something is out of date."""
    found: dict[str, Path] = {}
    waiting = [source for pattern in _STARTS for source in _PACKAGE.glob(pattern)]
    while waiting:
        source = waiting.pop()
        parts = source.relative_to(_PACKAGE.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if name not in found:
            found[name] = source
            waiting += filter(None, map(_source_of, [name.rpartition(".")[0], *_imports(source)]))
    return found


def _imports(source: Path) -> list[str]:
    """What a module imports at its top, in order. Some of these are names within a module."""
    names = []
    for statement in ast.parse(source.read_bytes()).body:
        if isinstance(statement, ast.ImportFrom):
            names += [f"{statement.module}", *(f"{statement.module}.{each.name}" for each in statement.names)]
        elif isinstance(statement, ast.Import):
            names += [each.name for each in statement.names]
    return names


def _source_of(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != _PACKAGE.name or not all(part.islower() for part in parts):  # some file systems ignore case
        return None
    stem = _PACKAGE.joinpath(*parts)
    return next((each for each in (stem / "__init__.py", stem.with_suffix(".py")) if each.is_file()), None)


def _located() -> dict[str, str]:
    """Where this interpreter keeps the compiled modules that hooks use, unless they are built in."""
    specs = filter(None, map(PathFinder.find_spec, ("_json", "fcntl", "mmap", "zlib")))
    return {spec.name: spec.origin for spec in specs if spec.origin and isinstance(spec.loader, ExtensionFileLoader)}


class _WithoutTypes(ast.NodeTransformer):
    """Drops what only a type checker reads, which each hook would otherwise load and evaluate."""

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            node.body = [ast.copy_location(ast.Pass(), node)]
        return self.generic_visit(node)
