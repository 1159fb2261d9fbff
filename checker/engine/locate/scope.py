"""What an edit may be made of: the variables at each place, and the kinds of their values.

A kind is a letter for bool, int or float, and a number of dimensions: "f2" is a table of floats.
Anything else is "other". Kinds come from watching one call, and are "" for what it never reached.
"""

import ast
import copy
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from checker.engine.locate.failed_cases import reading_reply
from checker.engine.locate.source import Source, is_docstring, names_in
from checker.runtime.child.trials import Request
from checker.runtime.worker import Runner

MAX_STEPS = 60_000
MAX_INDICES = 4
KIND = re.compile(r"[bif][0-9]|other")
LABELS = (".states", ".actions")  # Where they are numbers, they would pass for indices.
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Observation(NamedTuple):
    expressions: dict[ast.expr, str]
    variables: dict[str, str]  # By "function:name", and "function:name.attribute".


def observe(runner: Runner, parts: Sequence[ast.stmt], request: Request) -> Observation:
    """Watch a call of the first part, which needs the others."""
    watched = [node for part in parts for node in expressions_in(part)]
    twins = copy.deepcopy(list(parts))
    recorder = _Recorder(node for part in twins for node in expressions_in(part))
    twins.sort(key=lambda part: part.lineno)
    texts = [ast.unparse(recorder.visit(part)) for part in twins]
    reply = runner.ask("observe", texts, request, MAX_STEPS)
    with reading_reply():
        kinds, variables = reply
        kinds = {watched[number]: kind for number, kind in kinds.items() if KIND.fullmatch(kind)}
        variables = {str(name): kind for name, kind in variables.items() if KIND.fullmatch(kind)}
        return Observation(kinds, variables)


def main_loop(function: ast.stmt) -> ast.While | ast.For | None:
    """The function's one outer loop that repeats something, as opposed to going through states."""
    loops = [node for node in getattr(function, "body", []) if repeats(node)]
    return loops[0] if len(loops) == 1 else None


def repeats(node: ast.AST) -> bool:
    if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
        return names_in(node).count(node.target.id) == 1
    return isinstance(node, ast.While)


def first_lines(part: ast.AST) -> dict[str, int]:
    """Each variable, and where it first gets a value."""
    lines: dict[str, int] = {}
    for node in sorted(ast.walk(part), key=lambda node: getattr(node, "lineno", 0)):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                lines.setdefault(name, node.lineno)
    return lines


def expressions_in(node: ast.AST) -> Iterator[ast.expr]:
    """Each expression that has a value, outermost first. Annotations and messages are left out."""
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            is_skipped = name in ("annotation", "returns", "decorator_list", "pattern")
            if not isinstance(child, ast.AST) or is_skipped or is_docstring(child):
                continue
            if isinstance(child, ast.JoinedStr | ast.Raise | ast.Assert):
                continue
            if isinstance(child, ast.expr) and name != "func" and _has_value(child):
                yield child
            yield from expressions_in(child)


@dataclass
class Scope:
    """One part of a module, with what was seen of it."""

    source: Source
    part: ast.stmt
    seen: Observation

    def __post_init__(self) -> None:
        self.expressions = list(expressions_in(self.part))
        self.has_numpy = "np" in self.source.definitions
        self.infinity = "np.inf" if self.has_numpy else 'float("inf")'
        self.first_lines = first_lines(self.part)
        self.kinds = dict.fromkeys(self.first_lines, "")
        constants = {n for n, d in self.source.definitions.items() if isinstance(d, ast.Assign)}
        for node in self.expressions:
            if isinstance(node, ast.Name) and node.id in constants:
                self.kinds[node.id] = self.kind(node)
        for key, kind in self.seen.variables.items():
            function, _, name = key.partition(":")
            if function == getattr(self.part, "name", "") and not name.startswith("."):
                self.kinds[name] = kind

    def kind(self, node: ast.expr) -> str:
        known = self.kinds.get(node.id, "") if isinstance(node, ast.Name) else ""
        return known or self.seen.expressions.get(node, "")

    def unused(self) -> set[str]:
        """The variables that get a value and are never read."""
        read = {node.id for node in self.expressions if isinstance(node, ast.Name)}
        return self.first_lines.keys() - read - {"_"}

    def variables(self, node: ast.stmt | ast.expr, *kinds: str) -> list[str]:
        """Those with a value by the time of this node, attributes included. Latest first."""
        line = self._last_line(node)
        return [
            name
            for name, kind in reversed(self.kinds.items())
            if self.first_lines.get(name.partition(".")[0], 0) <= line
            and (not kinds or kind in kinds)
            and not name.endswith(LABELS)
        ]

    def entries(self, node: ast.stmt | ast.expr, letter: str, ndim: int = 0) -> list[str]:
        """Arrays indexed by the loop variables around a node, such as `legal[s, a]`."""
        indices = self.indices(node)
        return [
            f"{array}[{', '.join(chosen)}]"
            for count in (1, 2, 3)
            for array in self.variables(node, f"{letter}{ndim + count}")
            for chosen in itertools.combinations(indices, count)
        ]

    def conditions(self, node: ast.stmt | ast.expr) -> list[str]:
        """What could be tested at a node, each way round."""
        truths = self.entries(node, "b") + self.variables(node, "b0")
        return [f"{negation}{truth}" for truth in truths for negation in ("", "not ")]

    def indices(self, node: ast.stmt | ast.expr) -> list[str]:
        """The whole numbers that the loops around a node count with, outermost first."""
        names: list[str] = []
        for outer in [*self.source.ancestors(node)][::-1]:
            match outer:
                case ast.FunctionDef():
                    names += [argument.arg for argument in outer.args.args]
                case ast.For() if not repeats(outer):
                    names += names_in(outer.target)
                case _ if isinstance(outer, COMPREHENSIONS):
                    names += [name for each in outer.generators for name in names_in(each.target)]
        counts = [name for name in dict.fromkeys(names) if self.kinds.get(name) == "i0"]
        return counts[-MAX_INDICES:]

    def _last_line(self, node: ast.stmt | ast.expr) -> int:
        """A comprehension names its variables after it uses them, so take the whole statement."""
        if isinstance(node, ast.stmt):
            return node.lineno
        statement = next(a for a in self.source.ancestors(node) if isinstance(a, ast.stmt))
        return (node if hasattr(statement, "body") else statement).end_lineno or 0


class _Recorder(ast.NodeTransformer):
    """Wraps each of these expressions in `_seen(number, ...)`."""

    def __init__(self, watched: Iterable[ast.expr]) -> None:
        self.numbers = {node: number for number, node in enumerate(watched)}

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or node not in self.numbers:
            return node
        return ast.Call(ast.Name("_seen"), [ast.Constant(self.numbers[node]), node], [])


def _has_value(node: ast.expr) -> bool:
    items = node.elts if isinstance(node, ast.Tuple) else [node]
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and not any(isinstance(item, ast.Slice | ast.Starred) for item in items)
