"""Simpler forms of an edit. If one of them passes too, the edit had a part that does nothing."""

import ast
import difflib
import itertools
import re
from collections.abc import Iterator

from checker.engine.locate.source import Edit, Source, indented, nodes_in, shared_start, tokens

CHOOSERS = {"min", "max", "minimum", "maximum", "abs", "where", "clip"}
MAX_CHANGES = 6


def partial(source: Source, edit: Edit) -> Iterator[Edit]:
    """Only some of an edit's changes, so that more of the line stays as the learner wrote it."""
    edit = source.tidied(edit)
    texts = source.text[edit.start : edit.end], edit.text
    if "\n" in "".join(texts) or _is_reordered(*texts):
        return
    old, new = (re.findall(r"[\w.]+|[<>=!*/+-]+|\W", text) for text in texts)
    stretches = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    choices = [dict.fromkeys(["".join(old[i:j]), "".join(new[k:m])]) for _, i, j, k, m in stretches]
    if sum(len(choice) > 1 for choice in choices) <= MAX_CHANGES:
        for pieces in itertools.product(*choices):
            if (text := "".join(pieces)) not in texts:
                changes = sum(piece != next(iter(c)) for piece, c in zip(pieces, choices))
                yield edit._replace(rank=changes, text=text)


def simpler(source: Source, edit: Edit) -> Iterator[Edit]:
    """The edit with one thing around its change cut out. The shortest result ranks first."""
    edit = source.tidied(edit)
    edited = source.after(edit)
    around = list(_around(source, edit, edited))
    for node in around:
        numbers = [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.Constant)]
        if isinstance(node, ast.BinOp) and any(number not in around for number in numbers):
            continue  # The learner's own `/ 2` stays, even if the checks can do without it.
        for cut in _cuts(edited, node):
            yield _joined(edit, edited, cut._replace(rank=len(cut.text) - cut.end + cut.start))


def with_constant_conditions(source: Source, edit: Edit) -> Iterator[Edit]:
    """The edit with True, and with False, in place of each comparison that it changes.

    If one of these passes too, the edit only switches some of the learner's code off.
    """
    edited = source.after(edit)
    for node in _around(source, edit, edited):
        if isinstance(node, ast.Compare):
            for truth in ("True", "False"):
                yield _joined(edit, edited, edited.replace(0, node, truth))


def _around(source: Source, edit: Edit, edited: Source) -> Iterator[ast.expr | ast.stmt]:
    """The expressions that touch the changed characters, and the statements that they belong to."""
    old = source.text[edit.start : edit.end]
    new = edited.text[edit.start : edit.start + len(edit.text)]
    if _is_reordered(old, new) or (not new and old.endswith("\n")):
        return  # The learner's own code was only moved or deleted.
    same = shared_start(old, new)
    first = edit.start + same
    last = edit.start + len(new) - shared_start(old[same:][::-1], new[same:][::-1])
    for statement in nodes_in(edited.part_at(edit.line), ast.stmt):
        header = getattr(statement, "test", None) or getattr(statement, "iter", statement)
        start, end = edited.span(header)
        if start <= last and first <= end and not isinstance(getattr(header, "body", 0), list):
            yield statement
            for node in nodes_in(header, ast.expr):
                start, end = edited.span(node)
                if start <= last and first <= end:
                    yield node


def _is_reordered(old: str, new: str) -> bool:
    return sorted(tokens(old)) == sorted(tokens(new))


def _cuts(source: Source, node: ast.expr | ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.expr):
        for operand in _operands(node):
            for kept in [operand, *_operands(operand)]:  # As in `n - 1 + 1`.
                yield source.replace(0, node, source.operand(kept))
    elif isinstance(node, ast.While):
        if not isinstance(node.test, ast.Constant):
            yield source.replace(0, node.test, "True")
    elif source.indent(node).isspace():
        start, end = source.line_span(node)
        yield Edit(0, start, end, "", node.lineno)
        if isinstance(parent := source.parents[node], ast.If) and parent.body == [node]:
            yield Edit(0, *source.line_span(parent), "", node.lineno)
        for block in filter(None, [node.body, node.orelse]) if isinstance(node, ast.If) else ():
            text = indented(source.text_of(block), source.indent(node))
            yield Edit(0, start, end, text, node.lineno)


def _operands(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(one, _, other) | ast.IfExp(_, one, other):
            return [one, other]
        case ast.BoolOp(_, values):
            return values
        case ast.UnaryOp(_, ast.UnaryOp(_, inner)):  # A single sign always means something.
            return [inner]
        case ast.Attribute(inner, "T") | ast.Subscript(inner, ast.Slice()):
            return [inner]
        case ast.Call(ast.Attribute(inner, "max" | "mean" | "min" | "sum"), []):  # Of one number.
            return [inner]
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in CHOOSERS:
            return arguments
    return []


def _joined(edit: Edit, edited: Source, then: Edit) -> Edit:
    """One edit that does what `edit` does, and `then` after it."""
    edit_end = edit.start + len(edit.text)
    start, end = min(edit.start, then.start), max(edit_end, then.end)
    text = edited.text[start : then.start] + then.text + edited.text[then.end : end]
    return Edit(then.rank, start, edit.end + end - edit_end, text, edit.line)
