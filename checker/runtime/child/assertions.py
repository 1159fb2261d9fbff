"""Makes a learner's `assert` say what it compared, and finds a strategy that was never drawn."""

import ast
import re
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

NAME = "__assertions__"  # The global by which a rewritten module reaches its Assertions.
MAX_SHOWN = 6
ROUNDING = 1e-6


class Assertions(ast.NodeTransformer):
    """Rewrites each `assert` to note its operands as it runs, so that none is evaluated twice."""

    def __init__(self) -> None:
        self.noted: dict[str, Any] = {}  # By their text, for the assertion that is running.
        self.used: list[Any] = []  # The operands and variables of the latest one that failed.

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        names = [name.id for name in ast.walk(node.test) if isinstance(name, ast.Name)]
        operands = {operand: ast.unparse(operand) for operand in _operands(node.test)}
        test = _Noting(operands).visit(node.test)
        message = _call("message", repr(names), "locals()")
        message.args += [node.msg] if node.msg else []
        statements: list[ast.stmt] = [ast.Expr(_call("noted.clear")), ast.Assert(test, message)]
        return [ast.copy_location(statement, node) for statement in statements]

    def note(self, text: str, value: Any) -> Any:
        self.noted[text] = value
        return value

    def message(self, names: list[str], variables: Mapping[str, Any], own: object = "") -> str:
        """A line for each operand, one for the indices, and then the test's own message."""
        variables = {name: variables[name] for name in names if name in variables}
        self.used = [*self.noted.values(), *variables.values()]
        shown = {text: words for text, value in self.noted.items() if (words := _words(value))}
        lines = [f"    {text}  is  {words}" for text, words in list(shown.items())[:MAX_SHOWN]]
        indices = [
            f"{name} = {value}"
            for name, value in variables.items()
            if isinstance(value, int | np.integer | float) and name not in shown
        ]
        if lines and indices:
            lines.append(f"    with {', '.join(indices)}")
        heading = ["In your assertion,"] if lines else []
        return "\n".join([*heading, *lines, str(own)[:200]]).strip()

    def nearly_equal(self) -> bool:
        """Whether there were two operands, which differ only by rounding."""
        try:
            left, right = (np.asarray(value, float) for value in self.noted.values())
            return bool(0 < abs(left - right).max() < ROUNDING)
        except (TypeError, ValueError):
            return False


class _Noting(ast.NodeTransformer):
    def __init__(self, operands: dict[ast.expr, str]) -> None:
        self.operands = operands

    def visit(self, node: Any) -> Any:
        if node not in self.operands:
            return self.generic_visit(node)
        call = _call("note", repr(self.operands[node]))
        call.args.append(node)
        return ast.copy_location(call, node)


def _call(method: str, *arguments: str) -> ast.Call:
    """A call of a method of Assertions. It has no position, so it will take its parent's."""
    call = ast.parse(f"{NAME}.{method}({', '.join(arguments)})", mode="eval").body
    assert isinstance(call, ast.Call)
    for node in ast.walk(call):
        for attribute in node._attributes:
            delattr(node, attribute)
    return call


def _operands(node: ast.expr) -> Iterator[ast.expr]:
    """The parts of a condition whose values say why it is false."""
    parts: list[ast.expr]
    match node:
        case ast.Constant() | ast.Starred() | ast.UnaryOp(operand=ast.Constant()):
            return
        case ast.Compare(left, _, others):
            parts = [left, *others]
        case ast.BoolOp(_, values):
            parts = values
        case ast.UnaryOp(ast.Not(), part) | ast.GeneratorExp(part):
            parts = [part]
        case ast.Call(ast.Attribute(part, "all" | "any"), []):
            parts = [part]
        case ast.Call(function, [part, *_]) if _last_name(function) in ("all", "any", "approx"):
            parts = [part]
        case ast.Call(function, args) if re.search("close|equal", _last_name(function)):
            parts = args[:2]
        case _:
            yield from _difference(node) or [node]
            return
    for part in parts:
        yield from _operands(part)


def _difference(node: ast.expr) -> list[ast.expr]:
    """The two sides of `abs(a - b)`, or of its max."""
    match node:
        case ast.Call(function, [ast.BinOp(a, ast.Sub(), b)]) if _last_name(function) == "abs":
            return [side for side in (a, b) if not isinstance(side, ast.Constant)]
        case ast.Call(ast.Attribute(part, "max"), []):
            return _difference(part)
        case ast.Call(function, [part]) if _last_name(function) == "max":
            return _difference(part)
    return []


def _last_name(function: ast.expr) -> str:
    return ast.unparse(function).rpartition(".")[2]


def _words(value: Any) -> str:
    """Empty unless the value is numbers."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return ""
    if array.dtype.kind not in "biuf":
        return ""
    return repr(value) if isinstance(value, tuple) and array.ndim == 1 else numbers(array)


def numbers(array: Any) -> str:
    """On one line, with enough digits to show an error that is allowed."""
    if not array.ndim:
        return f"{array.item():z.12g}" if array.dtype != bool else str(array)
    items = [numbers(item) for item in array[:4]]
    if len(array) > 4:
        items.append("...")
    return f"[{', '.join(items)}]"


def undrawn(error: BaseException, file: str, source: str) -> str:
    """What the line that raised this error used as a value, though it is a strategy."""
    from hypothesis.strategies import SearchStrategy

    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_code.co_filename == file]
    nodes = list(ast.walk(ast.parse(source)))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    takers = [call for call in calls if re.search(r"draw$|^st\.", ast.unparse(call.func))]
    rightly_used = {argument for call in takers for argument in call.args}
    for frame, line in reversed(frames):
        for node in nodes:
            is_used = isinstance(node, ast.Name) and node.lineno == line
            is_suspect = is_used and node not in rightly_used
            if is_suspect and isinstance(frame.f_locals.get(ast.unparse(node)), SearchStrategy):
                return f"`{ast.unparse(node)}`"
    return "Something on this line" if re.search(r"'\w+Strategy'", str(error)) else ""
