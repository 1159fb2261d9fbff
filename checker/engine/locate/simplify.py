"""Simpler forms of an edit. If one of them passes too, the edit had a part that does nothing."""

import ast
import difflib
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from checker.engine.locate.scope import first_lines, repeats
from checker.engine.locate.source import (
    Edit,
    Source,
    indented,
    names_in,
    nodes_in,
    shared_start,
    tokens,
)

CHOOSERS = {"min", "max", "minimum", "maximum", "abs", "where", "clip", "round"}
MAX_CHANGES = 6
NAME = re.compile(r"(?<![\w.])\w+(?:\.\w+\b(?!\())?")  # With its attribute, but not its method.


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
        children = ast.iter_child_nodes(node)
        numbers = [each for each in children if isinstance(each, ast.Constant | ast.Attribute)]
        if isinstance(node, ast.BinOp) and any(number not in around for number in numbers):
            continue  # The learner's own `/ 2` or `* mdp.gamma` stays, even if it is not needed.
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


def without_older_code(source: Source, edit: Edit) -> Iterator[Edit]:
    """The edit, without a statement or a factor that already used something which it brings in.

    If one of these passes too, the edit does that code's work again, and leaves the mistake there.
    """
    if len(tokens(edit.text)) <= len(tokens(source.text[edit.start : edit.end])):
        return  # To put one thing in place of another is not to add work.
    edited = source.after(edit)
    part = edited.part_at(edit.line)
    counters = {name for loop in nodes_in(part, ast.For) for name in names_in(loop.target)}
    own = first_lines(part).keys() - counters
    gained = _inputs(part) - _inputs(source.part_at(edit.line))
    added = {name for name in gained if name.partition(".")[0] in own}
    for node in _rivals(edited, edit):
        if not added.isdisjoint(_inputs(node)):
            yield _joined(edit, edited, Edit(0, *edited.line_span(node), "", node.lineno))
    made: set[str] = set()  # The variables that come from what was added.
    for node in sorted(nodes_in(part, ast.Assign), key=edited.span):
        if not _is_touched(edited, edit, node) and (added | made) & _inputs(node.value).keys():
            made.update(first_lines(node))
    for product in (each for each in nodes_in(part, ast.BinOp) if isinstance(each.op, ast.Mult)):
        for factor, rest in itertools.permutations([product.left, product.right]):
            if not made.isdisjoint(names_in(factor)):
                yield _joined(edit, edited, edited.replace(0, product, edited.operand(rest)))


def _rivals(edited: Source, edit: Edit) -> Iterator[ast.stmt]:
    """The other statements, in the blocks around an edit, that set a variable which it sets."""
    statements = nodes_in(edited.part_at(edit.line), ast.stmt)
    touched = [node for node in statements if _is_touched(edited, edit, node)]
    written = {name for node in touched if not hasattr(node, "body") for name in _outputs(node)}
    for node in statements:
        is_beside = edited.parents[node] in touched and node not in touched
        if is_beside and not repeats(node) and written & _outputs(node):
            yield node


def _is_touched(edited: Source, edit: Edit, node: ast.stmt) -> bool:
    start, end = edited.line_span(node)
    return start < edit.start + len(edit.text) and edit.start < end


def _inputs(node: ast.AST) -> Counter[str]:
    return Counter(NAME.findall(ast.unparse(node)))


def _outputs(node: ast.AST) -> set[str]:
    stored = [each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store)]
    return {ast.unparse(each).partition("[")[0] for each in stored}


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
