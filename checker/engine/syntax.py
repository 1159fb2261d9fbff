"""Finds code that needs a newer Python than the oldest that a grader may have."""

import ast
import io
import tokenize

from checker.course.source import UNPARSABLE, parse
from checker.runtime.child.accidents import Accident

OLDEST = (3, 11)
NEW_NAMES = {"math.sumprod", "math.fma", "itertools.batched"}
F_STRING = "Inside the braces of an f-string, use the other kind of quote, and no \\, # or new line"


def too_new(module: str, source: bytes) -> Accident | None:
    """The first such place. A file that this Python can't read either is left to its import."""
    text = source.decode("utf-8-sig", "replace")
    try:
        parse(text)
    except UNPARSABLE:
        return None
    try:
        tree = ast.parse(text, feature_version=OLDEST)
        line, cause = _new_name(tree) or (_new_f_string(text), F_STRING)
    except SyntaxError as error:
        line, cause = error.lineno or 1, error.msg
    problem = f"This works in your Python, but your work may be graded with Python 3.11. {cause}."
    return Accident("syntax", problem, module, line) if line else None


def _new_name(tree: ast.AST) -> tuple[int, str] | None:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(module), name):
                used = {f"{module}.{name}"}
            case ast.ImportFrom(package, names):
                used = {f"{package}.{alias.name}" for alias in names}
            case _:
                continue
        if new := used & NEW_NAMES:
            return node.lineno, f"It has no {min(new)}"
    return None


def _new_f_string(text: str) -> int:
    """`feature_version` does not know these. Before 3.12 no f-string has tokens of its own."""
    quotes: list[str] = []  # Those of the f-strings that are open.
    for token in tokenize.generate_tokens(io.StringIO(text, newline=None).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
            continue
        around = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        banned = [*around, "\\", "#", *(["\n"] if any(len(q) == 1 for q in around) else [])]
        if around and any(piece in token.string for piece in banned):
            return token.start[0]
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
    return 0
