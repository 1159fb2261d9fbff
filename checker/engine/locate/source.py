"""A module's text, the parts of it that one function needs, and edits to them."""

import ast
import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from checker.course.source import parse
from checker.engine.report import Fix
from checker.runtime.child.accidents import printable

# Brackets that an edit adds to be safe. Those that turn out not to be needed are taken out again.
OPEN, CLOSE = "\x01", "\x02"
BRACKETS = str.maketrans(OPEN + CLOSE, "()")
TOKEN = re.compile(r"\d[\d.]*(?:e-?\d+)?|\.?\w+|[^\w\s()\x01\x02]+")  # Round brackets are none.
Placed = ast.expr | ast.stmt | ast.keyword
Proposal = tuple[float, str]  # A rank, and the text that might take a node's place.
Node = TypeVar("Node", bound=ast.AST)


class Edit(NamedTuple):
    """Puts `text` in place of the characters from `start` to `end`. Low ranks are tried first."""

    rank: float
    start: int
    end: int
    text: str
    line: int  # Where to tell the learner to look.


class Source:
    def __init__(self, data: bytes) -> None:
        self.text = re.sub("\r\n?", "\n", data.decode("utf-8-sig", "replace")).rstrip("\n") + "\n"
        self.lines = self.text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.tree = parse(self.text)
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        # Where a name is defined twice, the later one counts.
        self.definitions = {name: node for node in self.tree.body for name in _defined_by(node)}

    def needed_by(self, name: str) -> list[ast.stmt]:
        """A function, then the module's own functions, classes and constants that it leads to."""
        found = [self.definitions[name]] if name in self.definitions else []
        for node in found:
            used = [self.definitions.get(name) for name in names_in(node)]
            found += [other for other in dict.fromkeys(used) if other and other not in found]
        return [node for node in found if not isinstance(node, ast.Import | ast.ImportFrom)]

    def part_at(self, line: int) -> ast.stmt:
        """The last top-level statement to begin by this line."""
        begun = [node for node in self.tree.body if node.lineno <= line]
        return begun[-1] if begun else self.tree.body[0]

    def span(self, node: Placed) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:  # A node counts its columns in bytes.
            return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        return (
            offset(node.lineno, node.col_offset),
            offset(node.end_lineno or 0, node.end_col_offset or 0),
        )

    def line_span(self, node: ast.stmt) -> tuple[int, int]:
        """A statement's whole lines, with its decorators."""
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        return self._starts[first - 1], self._starts[node.end_lineno or 0]

    def of(self, node: Placed) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def text_of(self, block: Sequence[ast.stmt]) -> str:
        return self.text[self.line_span(block[0])[0] : self.line_span(block[-1])[1]]

    def operand(self, node: ast.expr) -> str:
        """An expression's text, safe to put inside another."""
        return bracketed(self.of(node))

    def indent(self, node: ast.stmt) -> str:
        return self.lines[node.lineno - 1][: node.col_offset]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def replace(self, rank: float, node: Placed, text: str) -> Edit:
        return Edit(rank, *self.span(node), text, node.lineno)

    def edited(self, edit: Edit, start: int = 0, end: int | None = None) -> str:
        """The text with an edit made, or the stretch that was from `start` to `end`."""
        new = edit.text.translate(BRACKETS)
        return self.text[start : edit.start] + new + self.text[edit.end : end]

    def after(self, edit: Edit) -> "Source":
        return Source(self.edited(edit).encode())

    def tidied(self, edit: Edit) -> Edit:
        """The same edit without the brackets that change nothing."""
        meaning = ast.dump(parse(self.edited(edit)))
        if self.text[edit.start - 1 : edit.start] + self.text[edit.end : edit.end + 1] == "()":
            edit = edit._replace(start=edit.start - 1, end=edit.end + 1, text=bracketed(edit.text))
        doubled = f"\\(({OPEN}[^{OPEN}{CLOSE}]*{CLOSE})\\)"
        edit = edit._replace(text=re.sub(doubled, r"\1", edit.text))
        while pair := re.search(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}", edit.text):
            head, tail = edit.text[: pair.start()], edit.text[pair.end() :]
            bare = edit._replace(text=head + pair[1] + tail)
            try:
                is_same = ast.dump(parse(self.edited(bare))) == meaning
            except SyntaxError:
                is_same = False
            edit = bare if is_same else edit._replace(text=f"{head}({pair[1]}){tail}")
        return edit

    def as_fix(self, edit: Edit, file: str) -> Fix:
        """The fewest whole lines that hold an edit. New lines come with a line beside them."""
        old, new = self.lines, self.edited(edit).split("\n")
        first = shared_start(old, new)
        same = shared_start(old[first:][::-1], new[first:][::-1])
        if first + same == len(old):
            first, same = (first - 1, same) if first >= edit.line else (first, same - 1)
        before, after = ("\n".join(lines[first : len(lines) - same]) for lines in (old, new))
        return Fix(file, first + 1, printable(before, len(before)), printable(after, len(after)))


def bracketed(text: str) -> str:
    return f"{OPEN}{text}{CLOSE}"


def indented(lines: str, indent: str) -> str:
    return textwrap.indent(textwrap.dedent(lines), indent)


def tokens(text: str) -> list[str]:
    return TOKEN.findall(text)


def height(node: Placed) -> int:
    return (node.end_lineno or 0) - node.lineno + 1


def nodes_in(node: ast.AST, kind: type[Node]) -> list[Node]:
    """Those of one kind, outermost first. Docstrings are left out."""
    return [each for each in ast.walk(node) if isinstance(each, kind) and not is_docstring(each)]


def names_in(node: ast.AST) -> list[str]:
    return [each.id for each in nodes_in(node, ast.Name)]


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(itertools.takewhile(bool, map(str.__eq__, one, other)))


def _defined_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign(targets) if not any(isinstance(t, ast.Subscript) for t in targets):
            return [name for target in targets for name in names_in(target)]
        case ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
    return []
