"""An error in the files of an exercise's author, as one sentence that says where it is."""

import contextlib
import sysconfig
import traceback
from collections.abc import Iterator
from pathlib import Path

from checker.course import PACKAGE, CourseError

NOT_THE_AUTHORS = [PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib"))]


@contextlib.contextmanager
def slips_in(place: object) -> Iterator[None]:
    """Raise any error as a CourseError. `place` is named if no line of the author's is known."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(sentence(error, place)) from error


def sentence(error: BaseException, place: object) -> str:
    if isinstance(error, CourseError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}, has a syntax error: {error.msg}."
    for frame in traceback.extract_tb(error.__traceback__):
        file = Path(frame.filename)
        if file.is_file() and not any(map(file.is_relative_to, NOT_THE_AUTHORS)):
            place = f"{file}, line {frame.lineno},"
    if isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "solutions":
        return f"{place} can't import the solution: take `reference` as a parameter, and call that."
    message = str(error).strip().partition("\n")[0].removesuffix(".")
    return f"{place} raises {type(error).__name__}" + (f": {message}." if message else ".")
