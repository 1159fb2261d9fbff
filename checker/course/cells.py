"""A notebook's cells as statements, and which of those a function depends on. Nothing is run."""

import ast
import bisect
import builtins
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from checker.course.source import UNPARSABLE, is_stub, parse

# The bodies of these cell magics count as the notebook's own Python.
TRANSPARENT = re.compile(r"\A\s*%%(time|capture|prun|writefile .*[a-z][0-9][0-9]_\w+\.py)\b.*")
TIMED = re.compile(r"(?m)^([ \t]*)%time +")
RUN = re.compile(r"""(?m)^%run +(?:-i +)?["']?(?:\S*/)?(\w+)\.(?:py|ipynb)["']? *$""")
EXERCISE = re.compile(r"(exercises\.)?[a-z][0-9][0-9]_\w+")  # As a module in an import.
MUTATORS = {"add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove"}
MUTATORS |= {"reverse", "setdefault", "sort", "update"}
IN_PLACE = {"np", "numpy", "random"}  # A line such as np.fill_diagonal(T, 1) is there to change T.
MAIN_GUARD = "__name__ == '__main__'"
EVERYTHING = "*"  # What a statement changes if any function may depend on it.


@dataclass(eq=False)
class Statement:
    cell: str  # Empty in a script.
    line: int  # 0 if the learner did not write it.
    text: str
    node: ast.stmt | None = None  # None stands for a whole cell that is not valid Python.
    sets: set[str] = field(default_factory=set)  # Whatever these held before is gone.
    changes: set[str] = field(default_factory=set)  # These may keep some of what they held.
    uses_now: set[str] = field(default_factory=set)
    uses_later: set[str] = field(default_factory=set)  # When one of its functions is called.
    is_doubtful: bool = False  # It may be part of the answer, or only an experiment.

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
        return [found for node in module.body for found in _parts(cell, node, lines)]
    except UNPARSABLE:
        defined = set(re.findall(r"(?m)^ ?(?:def|class) +(\w+)", source))
        return [Statement(cell, 1, source, sets=defined)]


def script_statements(source: str) -> list[Statement]:
    """Those of a notebook that was exported as one file. A broken paragraph spoils only itself."""
    source = re.sub(r"\r\n?", "\n", source)
    timed = r"(?m)^# %%(time|capture)\b.*\n(#.*\n)*"  # Colab turns such a cell into comments.
    source = re.sub(timed, lambda cell: re.sub(r"(?m)^# ?(%.*)?", "", cell[0]), source)
    whole = statements("", source)
    if all(s.node for s in whole):
        return whole
    found, text, start = [], "", 0
    for paragraph in re.split(r"(?<=\n\n)(?=[^\s#])|\Z", source):
        text += paragraph
        if text.count('"""') % 2 == 0 or not paragraph:
            found += [replace(s, line=s.line + start) for s in statements("", text)]
            text, start = "", start + text.count("\n")
    return found


def _parts(cell: str, node: ast.stmt, lines: Sequence[bytes]) -> list[Statement]:
    """A statement, or its parts where one may be needed without the others."""
    match node:
        case ast.Import(names) | ast.ImportFrom(names=names) if len(names) > 1:
            start = ""
            if isinstance(node, ast.ImportFrom):
                start = f"from {'.' * node.level}{node.module or ''} "
            each = "; ".join(f"{start}import {ast.unparse(name)}" for name in names)
            return [replace(part, line=node.lineno) for part in statements(cell, each)]
        case ast.If(test, body, []) if ast.unparse(test) == MAIN_GUARD:
            return [replace(s, is_doubtful=True) for n in body for s in _parts(cell, n, lines)]
        case ast.Expr(  # This is how Jupyter exports a cell that starts with %%time.
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant("time" | "capture"), _, ast.Constant(str(code))],
            )
        ):
            return [replace(part, line=node.lineno) for part in statements(cell, code)]
    return [statement(cell, node, lines)]


def _without_magics(source: str) -> str:
    """The Python that IPython would run, with each line where it was."""
    from IPython.core.inputtransformer2 import TransformerManager

    source = RUN.sub(r"from \1 import *", TIMED.sub(r"\1", TRANSPARENT.sub("", source)))
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    python: str = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
    return "\n" * blank_lines + python


def statement(cell: str, node: ast.stmt, lines: Sequence[bytes]) -> Statement:
    """One node of a cell, as code that can stand alone."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = list(lines[first - 1 : node.end_lineno])
    own[-1] = own[-1][: node.end_col_offset]  # A semicolon may put others on the same line.
    indent, own[0] = own[0][: node.col_offset], own[0][node.col_offset :]
    if indent.isspace() and len(own) > 1:  # Taking the indent off would change its strings.
        first, own = first - 1, [b"if True:", indent + own[0], *own[1:]]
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
        case ast.Expr(ast.Call(function, args, keywords)) if _root(function) in IN_PLACE:
            outputs = [keyword.value for keyword in keywords if keyword.arg == "out"]
            found.changes, found.is_doubtful = set(map(_root, outputs or args[:1])) - {""}, True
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


def without_scratch(found: Sequence[Statement], graded: Collection[str]) -> Iterator[Statement]:
    """A graded function that is written here is not replaced by a stub, by a result as in
    `gae = gae(...)`, or by a later exercise's import of it.
    """
    written = {name for s in found if s.node and not is_stub(s.node) for name in s.sets}
    functions: set[str] = set()
    answered: set[str] = set()  # Those of the functions that are more than stubs.
    for s in found:
        if isinstance(s.node, ast.FunctionDef):
            functions |= s.sets.intersection(graded)
            if not is_stub(s.node):
                answered |= s.sets & functions
        elif isinstance(s.node, ast.ImportFrom):
            if s.sets & answered and EXERCISE.fullmatch(s.node.module or ""):
                continue
        elif isinstance(s.node, ast.Assign) and not isinstance(s.node.value, ast.Lambda):
            called = {_root(part.func) for part in ast.walk(s.node) if isinstance(part, ast.Call)}
            if s.sets & functions and not called.isdisjoint(graded):
                continue
        if not (is_stub(s.node) and s.sets <= written):
            yield s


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
        return [i for i, s in later.items() if s.is_import or not (s.line or i == moment)]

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
