"""Brings a new lesson into a learner's file, and removes no line that they wrote.

A line is ours if its fingerprint is among those of the stubs that the file may have come from.
"""

import ast
import hashlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import takewhile

from checker.course import cells
from checker.course.source import is_stub, parse

RECORD = "tests/fingerprints.json"
AS_SCRIPT = "from checker.models import Array  # Lets the next line work in a script."
IMPORTS, CONSTANTS = (ast.Import, ast.ImportFrom), (ast.Assign, ast.AnnAssign)

Splice = tuple[int, int, list[str]]  # A slice of the file's lines, and what takes its place.


def fingerprint(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:8]


def fingerprints(text: str) -> set[str]:
    """Of the whole text, and of each line."""
    return {fingerprint(part) for part in (text, "", *text.split("\n"))}


def record(files: Mapping[str, bytes], earlier: Mapping[str, object] | None = None) -> bytes:
    """The fingerprints of what is handed out, with those of all that was before."""
    known = {name: set(str(words).split()) for name, words in (earlier or {}).items()}
    for name, data in files.items():
        if not (name.startswith("tests/") or name.endswith((".whl", ".ipynb"))):
            text = data.decode("utf-8-sig", "replace")
            new = fingerprints(text) if name.startswith("exercises/") else {fingerprint(text)}
            known.setdefault(name, set()).update(new)
    words = {name: " ".join(sorted(known[name])) for name in sorted(known)}
    return f"{json.dumps(words, indent=1)}\n".encode()


def merge(source: str, stub: str, known: Collection[str]) -> str:
    """The file with the stub's docstrings and, where there is work left, what else is new.

    Raises SyntaxError if the file is not valid Python.
    """
    mine, new = Module(source), Module(stub)
    ours = {*known, *fingerprints(stub)}
    if _are(mine.lines, ours) and all(map(is_stub, mine.functions.values())):
        return stub
    edits = [*_lesson(mine, new, known), *_docstrings(mine, new, known)]
    missing = [node for name, node in new.functions.items() if name not in mine.names]
    if cells.EVERYTHING in mine.names:  # `import *` may bring them, and a stub would hide them.
        missing = []
    is_unfinished = any(is_stub(mine.functions.get(name)) for name in new.functions)
    if missing or (is_unfinished and not _are(new.lines, known)):
        edits += _preamble(mine, new)
    end = len(mine.lines) - (mine.lines[-1] == "")
    edits += [(end, end, ["", "", *new.text(node)]) for node in missing]
    return runnable(_edited(mine.lines, edits))


def runnable(source: str) -> str:
    """To run as a script, a file must import from checker.models before it imports an exercise."""
    module = Module(source)
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("checker."):
            break
        if re.match(r"(from|import) (\.|exercises\b)", module.text(node)[0]):
            return _edited(module.lines, [(node.lineno - 1, node.lineno - 1, [AS_SCRIPT])])
    return source


def merge_docstrings(source: str, stub: str, known: Collection[str]) -> str:
    """The same for a notebook's cell, which has only some functions."""
    mine = Module(source)
    return _edited(mine.lines, list(_docstrings(mine, Module(stub), known)))


class Module:
    def __init__(self, source: str) -> None:
        self.lines, self.body = source.split("\n"), parse(source).body
        self.functions = {n.name: n for n in self.body if isinstance(n, ast.FunctionDef)}
        self.names, self.top = _bound(source), int(source.startswith("#!"))

    def text(self, node: ast.stmt) -> list[str]:
        return self.lines[node.lineno - 1 : node.end_lineno]

    def after(self, kinds: tuple[type, ...]) -> int:
        """The index of the line after the docstring and the opening statements of these kinds."""
        opening = takewhile(
            lambda n: isinstance(n, kinds) or n is self.docstring(self.body), self.body
        )
        return max((node.end_lineno or 0 for node in opening), default=self.top)

    def docstring(self, body: list[ast.stmt]) -> ast.stmt | None:
        """One that has its lines to itself."""
        match body:
            case [ast.Expr(ast.Constant(str())) as node, *_]:
                lines = [line.encode() for line in self.text(node)]
                around = lines[0][: node.col_offset] + lines[-1][node.end_col_offset :]
                return node if around.strip()[:1] in (b"", b"#") else None
        return None


def _bound(source: str) -> set[str]:
    return {name for s in cells.statements("", source) for name in s.sets | s.changes}


def _are(lines: Iterable[str], known: Collection[str]) -> bool:
    return all(fingerprint(line) in known for line in lines)


def _has_our_words(lines: Iterable[str], known: Collection[str]) -> bool:
    return any(fingerprint(line) in known for line in lines if line.strip(" \t\"'"))


def _lesson(mine: Module, new: Module, known: Collection[str]) -> Iterator[Splice]:
    if not (lesson := new.docstring(new.body)):
        return
    # With an import above it, the old lesson is no longer the module's docstring.
    strings = filter(None, (mine.docstring([node]) for node in mine.body))
    ours = (s for s in strings if _has_our_words(mine.text(s), known))
    is_news, old = not _are(new.text(lesson), known), next(ours, mine.docstring(mine.body))
    if old and (is_news or fingerprint(mine.text(old)[0]) in known):
        yield from _replacing(mine, old, new.text(lesson), known)
    elif is_news:
        yield mine.top, mine.top, [*new.text(lesson), ""]


def _docstrings(mine: Module, new: Module, known: Collection[str]) -> Iterator[Splice]:
    """A stub is replaced whole. A docstring that is all the learner's own is left alone."""
    for name in mine.functions.keys() & new.functions.keys():
        function, stub = mine.functions[name], new.functions[name]
        old, docstring = mine.docstring(function.body), new.docstring(stub.body)
        if is_stub(function) and _are(mine.text(function), known):
            yield function.lineno - 1, function.end_lineno or 0, new.text(stub)
        elif old and docstring and _has_our_words(mine.text(old), known):
            lines = [line[docstring.col_offset :] for line in new.text(docstring)]
            yield from _replacing(mine, old, lines, known)


def _replacing(
    mine: Module, old: ast.stmt, new: list[str], known: Collection[str]
) -> Iterator[Splice]:
    """What the learner wrote in a docstring becomes comments below the new one."""
    ours = {*known, *map(fingerprint, new)}
    notes = [line.strip() for line in mine.text(old) if fingerprint(line) not in ours]
    rest = [line.split() for line in mine.text(old) if line.strip() and line.strip() not in notes]
    if rest != [line.split() for line in new if line.strip()]:
        indent = mine.lines[old.lineno - 1][: old.col_offset]
        lines = [*new, *(f"# {note}" for note in notes)]
        yield old.lineno - 1, old.end_lineno or 0, [indent + line if line else "" for line in lines]


def _preamble(mine: Module, new: Module) -> Iterator[Splice]:
    """The imports and constants that are missing. Old ones stay, as the code may use them."""
    for node in new.body:
        names = set() if isinstance(node, ast.FunctionDef) else _bound("\n".join(new.text(node)))
        if not names - mine.names:
            continue
        lines = new.text(node)
        if isinstance(node, ast.ImportFrom) and names & mine.names:
            wanted = [a for a in node.names if (a.asname or a.name) not in mine.names]
            lines = [ast.unparse(ast.ImportFrom(node.module, wanted, node.level))]
        place = mine.after(IMPORTS if isinstance(node, IMPORTS) else IMPORTS + CONSTANTS)
        yield place, place, lines


def _edited(lines: list[str], edits: list[Splice]) -> str:
    lines = list(lines)
    for start, end, new in sorted(edits, key=lambda edit: edit[:2])[::-1]:  # Ties keep their order.
        lines[start:end] = new
    return "\n".join(lines)
