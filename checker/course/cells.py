"""A notebook's cells as statements, and which of those a function depends on. Nothing is run."""

import ast
import bisect
import builtins
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from checker.course.source import UNPARSABLE, parse

# The bodies of these cell magics count as the notebook's own Python.
TRANSPARENT = re.compile(r"\A\s*%%(time|capture|prun|writefile .*[a-z][0-9][0-9]_\w+\.py)\b.*")
TIMED = re.compile(r"(?m)^([ \t]*)%time +")
RUN = re.compile(r"""(?m)^%run +(?:-i +)?["']?(?:\S*/)?(\w+)\.(?:py|ipynb)["']? *$""")
MUTATORS = {"add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove"}
MUTATORS |= {"reverse", "setdefault", "sort", "update"}
EVERYTHING = "*"  # What a statement changes if any function may depend on it.


@dataclass(eq=False)
class Statement:
    cell: str
    line: int
    text: str
    node: ast.stmt | None = None  # None stands for a whole cell that is not valid Python.
    sets: set[str] = field(default_factory=set)  # Whatever these held before is gone.
    changes: set[str] = field(default_factory=set)  # These may keep some of what they held.
    uses_now: set[str] = field(default_factory=set)
    uses_later: set[str] = field(default_factory=set)  # When one of its functions is called.

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def statements(cell: str, source: str) -> list[Statement]:
    """The top-level statements of one cell."""
    source = re.sub(r"\r\n?", "\n", source)
    try:
        try:
            module = parse(source)
        except SyntaxError:
            module = parse(source := _without_magics(source))
        lines = source.encode().split(b"\n")
        return [_statement(cell, node, lines) for node in module.body]
    except UNPARSABLE:
        defined = set(re.findall(r"(?m)^ ?(?:def|class) +(\w+)", source))
        return [Statement(cell, 1, source, sets=defined)]


def _without_magics(source: str) -> str:
    """The Python that IPython would run, with each line where it was."""
    from IPython.core.inputtransformer2 import TransformerManager

    source = RUN.sub(r"from \1 import *", TIMED.sub(r"\1", TRANSPARENT.sub("", source)))
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    python: str = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
    return "\n" * blank_lines + python


def _statement(cell: str, node: ast.stmt, lines: Sequence[bytes]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = list(lines[first - 1 : node.end_lineno])
    own[-1] = own[-1][: node.end_col_offset]  # A semicolon may put others on the same line.
    own[0] = own[0][node.col_offset :]
    found = Statement(cell, first, b"\n".join(own).decode(), node)

    with warnings.catch_warnings(action="ignore"):
        table = symtable.symtable(found.text, "cell", "exec")
    bound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    found.uses_now = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    found.uses_later = set(_globals_within(table))
    if not isinstance(node, ast.FunctionDef):  # A comprehension or a class's body runs at once.
        found.uses_now |= found.uses_later
    match node:
        case ast.ImportFrom(module="__future__") | ast.ImportFrom(names=[ast.alias("*")]):
            found.changes = {EVERYTHING}
        case ast.Expr(ast.Call(ast.Attribute(attr="setrecursionlimit"))):
            found.changes = {EVERYTHING}
        case ast.Import(names) if not all(name.asname for name in names):
            found.changes = bound  # `import scipy` does not undo `import scipy.optimize`.
        case ast.FunctionDef(name) | ast.ClassDef(name):
            found.sets = {name}
        case ast.Import() | ast.ImportFrom() | ast.Assign() | ast.AnnAssign(value=ast.expr()):
            found.sets = bound - _loop_variables(node)
            found.changes = _changed(node)
        case _:
            found.changes = (bound - _loop_variables(node)) | _changed(node)
    return found


def _globals_within(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _globals_within(child)


def _loop_variables(node: ast.AST) -> set[str]:
    """Those of comprehensions, which newer Pythons list among the names around them."""
    targets = [part.target for part in ast.walk(node) if isinstance(part, ast.comprehension)]
    return {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}


def _changed(node: ast.AST) -> set[str]:
    """The names whose values this code alters, as in `table[0] = 1` or `table.append(1)`."""
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Global(declared):
                names.update(declared)
            case ast.Subscript(value) | ast.Attribute(value) if not isinstance(part.ctx, ast.Load):
                names.add(_root(value))
            case ast.Call(ast.Attribute(value, method)) if method in MUTATORS:
                names.add(_root(value))
    return names - {""}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class Program:
    """Statements in the order in which they run. Calls of the `graded` functions are scratch."""

    def __init__(self, statements: Iterable[Statement], graded: Collection[str] = ()) -> None:
        self.statements = list(statements)
        self._writers: dict[str, list[int]] = defaultdict(list)
        imported = {n for s in self.statements if s.is_import for n in s.sets | s.changes}
        for index, statement in enumerate(self.statements):
            changes = statement.changes | self._changed_by_call(statement, graded)
            if isinstance(statement.node, ast.Expr | ast.For | ast.While | ast.Assign):
                changes -= imported - {EVERYTHING}  # np.sort(x) does not change np.
            for name in statement.sets | changes:
                self._writers[name].append(index)

    def last(self, name: str) -> Statement | None:
        """The statement that last defined a name."""
        writers = self._writers_before(name, len(self.statements))
        return self.statements[writers[-1]] if writers else None

    def needed_by(
        self, names: Iterable[str], elsewhere: Collection[str] = ()
    ) -> tuple[list[Statement], set[str]]:
        """What must run to define these names, and the names that it leaves undefined.

        The final definitions of the names in `elsewhere` are left out, as if there were none.
        """
        end = len(self.statements)
        queue = [(name, end) for name in (*names, EVERYTHING)]
        seen, undefined = set(queue), set()
        order: dict[int, int] = {}
        while queue:
            name, moment = queue.pop()
            writers = [] if name in elsewhere and moment == end else self._visible(name, moment)
            if not writers:
                undefined.add(name)
            for index in writers:
                order[index] = min(order.get(index, index), -1 if index > moment else index)
                statement = self.statements[index]
                uses = {(used, index) for used in statement.uses_now}
                uses |= {(used, at) for used in statement.uses_later for at in (moment, end)}
                queue += uses - seen
                seen |= uses
        needed = [self.statements[i] for i in sorted(order, key=lambda i: (order[i], i))]
        defined = {name for statement in needed for name in statement.sets | statement.changes}
        return needed, undefined - defined.difference(elsewhere) - {EVERYTHING, *dir(builtins)}

    def _visible(self, name: str, moment: int) -> list[int]:
        """What made a name's value by then, or else a later import or value of the kernel's."""
        if found := self._writers_before(name, moment):
            return found
        later = {index: self.statements[index] for index in self._writers.get(name, [])}
        return [i for i, s in later.items() if s.is_import or not (s.cell or i == moment)]

    def _writers_before(self, name: str, moment: int) -> list[int]:
        """What made a name's value at that moment, latest first."""
        writers, found = self._writers.get(name, []), []
        for position in reversed(range(bisect.bisect_left(writers, moment))):
            found.append(writers[position])
            if name in self.statements[writers[position]].sets:
                break
        return found

    def _changed_by_call(self, statement: Statement, graded: Collection[str]) -> set[str]:
        """What a line such as `fill(table)` or `set_up()` alters, if the function is here."""
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(name), args)) if name not in graded:
                called = self.last(name)
                if called and isinstance(called.node, ast.FunctionDef):
                    changed, parameters = _changed(called.node), called.node.args.args
                    passed = {_root(a) for a, p in zip(args, parameters) if p.arg in changed}
                    return passed | (changed & called.uses_later)
        return set()
