"""Imports a snapshot of modules as the package `exercises`, whatever its folder is called."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from checker.runtime.child.code import MAX_BYTES, Code

PACKAGE = "exercises"


class Forbidden(ImportError):
    """The code reached for the answers."""


@dataclass
class Stuck(BaseException):
    """A module was asked for whose import is known never to end."""

    module: str
    line: int


class Loader:
    """A finder and loader for `sys.meta_path`. It never reads or writes a .pyc file."""

    def __init__(self, code: Code, announce: Callable[[str], None] | None = None) -> None:
        self.code = code
        self.stuck: Mapping[str, int] = {}  # Modules whose import has timed out, and at which line.
        self.announce = announce  # Given in a worker, where every import is the learner's.
        self.files = {str(code.folder / f"{name}.py"): name for name in code.modules}

    def install(self) -> None:
        """Take over from any loader before this one."""
        sys.meta_path[:] = [self, *(f for f in sys.meta_path if not isinstance(f, Loader))]
        if PACKAGE not in sys.modules:  # As in a worker, which would copy each page that it read.
            return
        for name, module in list(sys.modules.items()):
            if PACKAGE in (name, getattr(module, "__package__", None)):
                del sys.modules[name]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, _, rest = name.partition(".")
        if self.announce:
            self.announce(name)
            if self.forbids(name):
                raise Forbidden(name)
        if name == PACKAGE:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        if (top == PACKAGE and rest in self.code.modules) or self._is_sibling(name):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def forbids(self, name: str) -> bool:
        top, _, rest = name.partition(".")
        is_ours = top in ("solutions", "course") and not self._is_sibling(top)
        return is_ours or (top == "checker" and not rest.startswith("models"))

    def _is_sibling(self, name: str) -> bool:
        """Whether `import name` can only mean a module of the same folder."""
        if name not in self.code.modules or name in sys.stdlib_module_names:
            return False
        return name == "course" or PathFinder.find_spec(name) is None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        top, _, name = module.__name__.partition(".")
        if top != PACKAGE:
            sys.modules[top] = importlib.import_module(f"{PACKAGE}.{top}")
            return
        name = name or "__init__"
        source = self.code.modules.get(name, b"")
        module.__file__ = file = str(self.code.folder / f"{name}.py")
        if len(source) > MAX_BYTES:
            raise SyntaxError(f"the file is over {MAX_BYTES:,} bytes long", (file, 1, 0, ""))
        if b"\0" in source:
            raise SyntaxError("the file is not UTF-8 text: save it as UTF-8", (file, 1, 0, ""))
        if name in self.stuck:
            raise Stuck(name, self.stuck[name])
        exec(compile(self.text(name), file, "exec", dont_inherit=True), vars(module))

    def text(self, module: str) -> str:
        """Pythons differ on a stray byte in a comment. Here it is harmless in all of them."""
        source = self.code.modules.get(module, b"")
        try:
            return importlib.util.decode_source(source)
        except (SyntaxError, UnicodeDecodeError):
            return source.decode("utf-8-sig", "replace")

    def guard(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook that refuses to open a reference solution as a file."""
        if event == "open" and isinstance(args[0], str | Path) and "solutions" in str(args[0]):
            path = Path(args[0]).resolve()
            folder = path.parent.parent if path.suffix == ".pyc" else path.parent
            is_answer = "solutions" in (folder.name, folder.name == "fast" and folder.parent.name)
            is_answer &= path.suffix in (".py", ".pyc")
            if is_answer and folder != self.code.folder.resolve():
                raise Forbidden(f"solutions/{path.name}")

    def seal(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook that refuses to read the workspace's other files, which a grader lacks."""
        if event == "open" and isinstance(args[0], str | Path) and "r" in (args[1] or ""):
            path = Path(args[0]).absolute()
            libraries = [sys.prefix, sys.base_prefix, str(Path(__file__).parents[2])]
            is_own = path.resolve().is_relative_to(self.code.folder.resolve().parent)
            is_there = str(path) in self.files or any(map(path.is_relative_to, libraries))
            if is_own and not is_there and path.is_file():
                raise RuntimeError(f"a grader gets the .py files in exercises/, not {path.name}")


def reach(function: Any) -> list[str]:
    """The folder's functions that this one may call, as "module.function", itself first."""
    loaded = [m for m in vars(sys.modules[PACKAGE]).values() if isinstance(m, ModuleType)]
    modules = [vars(module) for module in loaded if module.__package__ == PACKAGE]
    found: dict[FunctionType, str] = {}
    queue = [function]
    while queue:
        value = queue.pop()
        value = getattr(value, "__wrapped__", value)
        if not isinstance(value, FunctionType) or value in found:
            continue
        package, _, module = str(value.__module__).partition(".")
        if package == PACKAGE:
            found[value] = f"{module}.{value.__name__}"
            for name in names_in(value.__code__):
                scopes = [value.__globals__] if name in value.__globals__ else modules
                queue += [scope[name] for scope in scopes if name in scope]
    return list(found.values())


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
