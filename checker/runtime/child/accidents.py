"""What to tell a learner whose code gave no answer."""

import ast
import contextlib
import difflib
import traceback
from dataclasses import dataclass
from typing import NamedTuple

from checker.runtime.child.code import Code
from checker.runtime.child.loader import PACKAGE, Forbidden, Loader, Stuck


@dataclass
class Accident(Exception):
    """A call or an import that ended without a result that can be judged."""

    kind: str  # A failure's kind, or "todo" for a stub.
    problem: str
    module: str = ""
    line: int = 0
    via: int = 0  # The line that led there, in the module that was called.
    mistake: str = ""
    error: str = ""  # The class of the exception, if there was one.
    absent: str = ""  # A module of the folder that was imported, but is not there.

    def __str__(self) -> str:
        return self.problem


class Frame(NamedTuple):
    """One of the learner's own frames in a stack."""

    module: str
    line: int
    function: str


class KeyboardRead(Exception):
    """The code read standard input."""


class Endless(BaseException):
    """The code was interrupted because it had run for too long."""


def describe(error: BaseException, loader: Loader) -> Accident:
    """An exception in words, placed at the innermost of the learner's own lines."""
    frames = [
        Frame(loader.files[frame.f_code.co_filename], line or 0, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in loader.files
    ]
    place = place_of(frames)
    name = type(error).__name__
    accident = Accident("error", f"{name}: {error}".removesuffix(": "), *place, error=name)
    match error:
        case NotImplementedError() if frames and (stub := _stub_at(loader, frames[-1])):
            return Accident("todo", stub, frames[-1].module, frames[-1].line)
        case NotImplementedError():
            accident.problem = "Your code reached `raise NotImplementedError`. Delete that line."
        case SyntaxError() if error.filename in loader.files:
            module, line = loader.files[error.filename], max(error.lineno or 1, 1)
            cause = error.msg
            if "U+FFFD" in str(cause):
                cause = "the file is not UTF-8 text: save it as UTF-8"
            return Accident("syntax", f"{name}: {cause}", module, line)
        case Stuck():
            return Accident("timeout", "", error.module, error.line)
        case Forbidden():
            accident.problem = (
                f"Your code imports {error}. An exercise may not use the reference solutions, "
                "nor any part of the checker but checker.models."
            )
        case ModuleNotFoundError() if (error.name or "").startswith(f"{PACKAGE}."):
            accident.absent = str(error.name).partition(".")[2]
        case AttributeError(name=str(missing)):
            public = [name for name in dir(error.obj) if not name.startswith("_")]
            for close in difflib.get_close_matches(missing, public, 1):
                accident.problem += f". Did you mean {close}?"
        case KeyboardRead():
            accident.problem = (
                "Your code waits for the keyboard with input(), but nobody is there to type. "
                "All that it needs is in its arguments."
            )
        case RecursionError():
            accident.problem = "RecursionError: the recursion never reaches a case that stops it."
        case MemoryError():
            accident.kind, accident.problem = "crash", "MemoryError: your code ran out of memory."
        case SystemExit():
            problem = "Your code called sys.exit(), which ends the program. Use `return`."
            return Accident("crash", problem, *place)
        case Endless() | KeyboardInterrupt():
            return Accident("timeout", timed_out("it was still running"), *place, error=name)
        case ValueError() if str(error) == "list.index(x): x not in list":
            with contextlib.suppress(Exception):
                accident.problem = f"{name}: {_looked_for(error, loader)!r} is not in list"
        case ValueError() if "read-only" in str(error):
            accident.mistake = "changed-argument"
            accident.problem += ". An MDP's arrays can't be changed: work on a copy."
    return accident


def place_of(frames: list[Frame]) -> tuple[str, int, int]:
    """An Accident's module, line and via, from the learner's frames, outermost first.

    A line that runs on import is to blame for what it calls in other modules.
    """
    if not frames:
        return "", 0, 0
    if importing := [frame.module for frame in frames if frame.function == "<module>"]:
        while frames[-1].module != importing[-1]:
            frames = frames[:-1]
    via = [frame.line for frame in frames if frame.module == frames[0].module][-1]
    return frames[-1].module, frames[-1].line, via


def timed_out(state: str) -> str:
    return f"Timed out: {state}, far past the time that plain loops need. Is there an endless loop?"


def printable(text: str, limit: int) -> str:
    """The start of a learner's text, without the characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text[:limit] if c != "\r")


def quoted(code: Code, module: str, line: int) -> str | None:
    """A line of a module, fit to print, or None if there is no such line."""
    lines = code.modules.get(module, b"").splitlines()
    if not 0 < line <= len(lines):
        return None
    return printable(lines[line - 1].decode("utf-8-sig", "replace").strip(), 200)


def _looked_for(error: ValueError, loader: Loader) -> object:
    """The argument of a failed `list.index`, which Python's message leaves out from 3.14 on."""
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    place = traceback.extract_tb(error.__traceback__)[-1]
    nodes = ast.walk(ast.parse(loader.text(loader.files[place.filename])))
    calls = {(n.end_lineno, n.end_col_offset): n for n in nodes if isinstance(n, ast.Call)}
    argument = calls[place.end_lineno, place.end_colno].args[0]
    called = {ast.unparse(n.func) for n in ast.walk(argument) if isinstance(n, ast.Call)}
    if not called <= {"abs", "int", "max", "min"}:
        raise LookupError("Another call might not give the same value twice.")
    return eval(ast.unparse(argument), frame.f_globals, frame.f_locals)


def _stub_at(loader: Loader, frame: Frame) -> str:
    """The name of the function whose whole body is the `raise` on this line, if there is one."""
    for node in ast.walk(ast.parse(loader.text(frame.module))):
        if isinstance(node, ast.FunctionDef):
            first, *rest = node.body[ast.get_docstring(node) is not None :] or node.body
            if isinstance(first, ast.Raise) and first.lineno == frame.line and not rest:
                return node.name
    return ""
