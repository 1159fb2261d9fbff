"""Rules that an edit must keep. Passing every check does not make it one that a teacher shows."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Sequence

from checker.engine.locate.scope import first_lines, main_loop, repeats
from checker.engine.locate.source import Edit, Source, names_in, nodes_in, tokens

# Numbers that a mistake is often named after, and that learners seldom give another name.
SETTINGS = {"alpha", "epsilon", "fee", "gamma", "lam", "slip", "tol"}


def makes_sense(source: Source, edit: Edit, mistake: str) -> bool:
    """Whether an edit adds no flaw to the code, and fits the name of the mistake, if it has one."""
    parts = source.part_at(edit.line), source.after(edit).part_at(edit.line)
    functions = zip(*(nodes_in(part, ast.FunctionDef) for part in parts))  # A class has several.
    is_flawed = any(_adds_a_flaw(source, old, new) for old, new in functions)
    return not is_flawed and _agrees(source, edit, mistake)


def _adds_a_flaw(source: Source, old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    return (
        bool((_unread(new) - _unread(old)) & first_lines(old).keys())
        or bool(_stale(new) - _stale(old))
        or _empties_a_branch(old, new)
        or _idle(new) > _idle(old)
        or bool(_set_counters(new) - _set_counters(old))
        or _goes_round_a_loop(old, new)
        or _misplaced(new) > _misplaced(old)
        or _overwrites(old, new)
        or _changes_a_limit(old, new)
        or _adds_to_a_limit(old, new)
        or _changes_a_meaning(source, old, new)
    )


def _unread(function: ast.FunctionDef) -> set[str]:
    """The variables whose values are computed for nothing. To fill one is not to read it."""
    filled = [n.value for n in nodes_in(function, ast.Subscript) if isinstance(n.ctx, ast.Store)]
    filled += [n.value for n in nodes_in(function, ast.Attribute) if n.attr in ("append", "extend")]
    while inner := [node.value for node in filled if isinstance(node, ast.Subscript)]:
        filled = inner + [node for node in filled if not isinstance(node, ast.Subscript)]
    for update in nodes_in(function, ast.Assign):  # As in `total = total + x`.
        filled += [n for n in nodes_in(update, ast.Name) if n.id == ast.unparse(update.targets[0])]
    names = [name for name in nodes_in(function, ast.Name) if name not in filled]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    return first_lines(function).keys() - read - {"_"}


def _stale(function: ast.FunctionDef) -> set[str]:
    """The variables that may be read when their only value is left from an earlier iteration."""
    own, stale = first_lines(function).keys(), set()

    def walk(block: Sequence[ast.stmt], known: set[str]) -> set[str]:
        """Gives the variables that are sure to have a value after a block."""
        for node in block:
            match node:
                case ast.If(test, body, orelse):
                    known = use(test, known)
                    known = walk(body, known) & walk(orelse, known)
                case ast.For(target, items, body):
                    counters = set(names_in(target))
                    known = (walk(body, use(items, known) | counters) - counters) | known
                case ast.While(test, body):
                    known = walk(body, use(test, known))
                case ast.Assign(_, value):
                    known = use(node, use(value, known))
                case ast.AugAssign(target):
                    stale.update((own & names_in(target)) - known)
                    known = use(node, known)
                case ast.Return() | ast.Continue() | ast.Raise():
                    return use(node, known) | own  # Nothing that follows is reached from here.
                case _:
                    known = use(node, known)
        return known

    def use(node: ast.AST, known: set[str]) -> set[str]:
        written = set(first_lines(node))
        stale.update((own & names_in(node)) - known - written)
        return known | written

    walk(function.body, {argument.arg for argument in nodes_in(function.args, ast.arg)})
    return stale


def _empties_a_branch(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether an `if` and its `else` both set a variable, and now only one of them does."""

    def branches(function: ast.FunctionDef) -> list[list[set[str]]]:
        blocks = [(node.body, node.orelse) for node in nodes_in(function, ast.If) if node.orelse]
        return [[set(first_lines(ast.Module(block, []))) for block in pair] for pair in blocks]

    pairs = zip(branches(old), branches(new))
    return any(one & other & (first ^ second) for (one, other), (first, second) in pairs)


def _idle(function: ast.FunctionDef) -> int:
    """How many pieces of code do nothing, can't be reached, or use a value that means nothing."""
    count = 0
    for node in ast.walk(function):
        match node:
            case (
                ast.Compare(one, _, [other])
                | ast.Assign([one], other)
                | ast.BinOp(one, ast.Sub() | ast.Div(), other)
            ) if ast.unparse(one) == ast.unparse(other):
                count += 1
            case ast.Compare(ast.Call(ast.Attribute(_, "any" | "all") | ast.Name("any" | "all"))):
                count += 1
            case ast.Name("_", ast.Load()):
                count += 1
            case ast.If(ast.Constant()) | ast.If(_, [ast.Pass()]):
                count += 1
            case ast.For(body=[*_, ast.Break() | ast.Continue() | ast.Return()]):
                count += 1
            case ast.AugAssign(_, ast.Add() | ast.Sub(), ast.Constant(0)):
                count += 1
            case ast.BinOp(_, _, ast.Constant(0)) | ast.BinOp(ast.Constant(0)):
                count += 1
        if isinstance(body := getattr(node, "body", None), list):
            count += any(itertools.starmap(_is_wasted, itertools.pairwise(body)))
    return count


def _is_wasted(first: ast.stmt, then: ast.stmt) -> bool:
    """Whether the second statement is never reached, or throws away all that the first did."""
    match first, then:
        case ast.Return() | ast.Break() | ast.Continue(), _:
            return True
        case ast.While(ast.Constant()), ast.For() | ast.While() | ast.Assign():
            return not nodes_in(first, ast.Break)
        case ast.Expr(ast.Call(ast.Attribute(items, "append"))), ast.Assign([target]):
            return ast.unparse(target) == f"{ast.unparse(items)}[-1]"
        case ast.For(), ast.Assign([ast.Subscript() as row], value):  # V[t] after each V[t, s].
            whole = ast.unparse(row)
            filled = [ast.unparse(node.targets[0]) for node in nodes_in(first, ast.Assign)]
            is_filled = any(entry.startswith((f"{whole}[", f"{whole[:-1]},")) for entry in filled)
            return is_filled and whole not in ast.unparse(value)
    return False


def _goes_round_a_loop(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether a variable that a loop worked out now comes from one call, the same every time."""

    def constant_calls(function: ast.FunctionDef) -> dict[str, bool]:
        found: dict[str, bool] = {}
        for loop in (node for node in function.body if isinstance(node, ast.For)):
            for node in nodes_in(loop, ast.Assign):
                is_constant = first_lines(loop).keys().isdisjoint(names_in(node.value))
                name = ast.unparse(node.targets[0]).partition("[")[0]
                found[name] = found.get(name) or (is_constant and isinstance(node.value, ast.Call))
        return found

    before = constant_calls(old)
    return any(now and before.get(name) is False for name, now in constant_calls(new).items())


def _misplaced(function: ast.FunctionDef) -> int:
    """How many assignments are in a loop over items, but share none of that loop's variables."""
    count = 0
    for loop in (node for node in nodes_in(function, ast.For) if not repeats(node)):
        shared = {name for name in first_lines(loop) if names_in(loop).count(name) > 1}
        assignments = [node for node in loop.body if isinstance(node, ast.Assign)]
        count += sum(shared.isdisjoint(names_in(node)) for node in assignments)
    return count


def _set_counters(function: ast.FunctionDef) -> set[str]:
    """The variables of `for` loops that are also given a value inside their loop."""
    return {
        name
        for loop in nodes_in(function, ast.For)
        for name in names_in(loop.target)
        if name != "_" and any(name in first_lines(node) for node in loop.body)
    }


def _overwrites(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether a block sets a variable once more, when the line that sets it should have changed."""

    def repeated(function: ast.FunctionDef) -> int:
        blocks = [node.body for node in nodes_in(function, ast.stmt) if hasattr(node, "body")]
        targets = [
            [ast.unparse(node.targets[0]) for node in block if isinstance(node, ast.Assign)]
            for block in blocks
        ]
        return sum(len(names) - len(set(names)) for names in targets)

    is_longer = len(nodes_in(new, ast.Assign)) > len(nodes_in(old, ast.Assign))
    return is_longer and repeated(new) > repeated(old)


def _changes_a_limit(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether a loop that ran a fixed number of times now runs some other number of times."""
    before, after = ([n for n in nodes_in(f, ast.For) if repeats(n)] for f in (old, new))
    fixed = {ast.unparse(loop.iter) for loop in before if names_in(loop.iter) == ["range"]}
    return len(before) == len(after) and not fixed <= {ast.unparse(loop.iter) for loop in after}


def _adds_to_a_limit(old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether a fixed range keeps its number and gains a name, as in `range(LIMIT + n)`."""
    ranges = (
        [call for call in nodes_in(function, ast.Call) if ast.unparse(call.func) == "range"]
        for function in (old, new)
    )
    for before, after in zip(*ranges):
        is_fixed = first_lines(old).keys().isdisjoint(names_in(before))
        limit = set(tokens(ast.unparse(before))) - {"range", "0", "1", "+", "-", ","}
        is_kept = bool(limit) and limit <= set(tokens(ast.unparse(after)))
        if is_fixed and is_kept and len(names_in(after)) > len(names_in(before)):
            return True
    return False


def _changes_a_meaning(source: Source, old: ast.FunctionDef, new: ast.FunctionDef) -> bool:
    """Whether a variable's value now goes through one more of the course's functions.

    Its name is then no longer true, as in `Q = advantages(compute_Q(mdp, V), V)`.
    """

    known = set(source.definitions)

    def makers(function: ast.FunctionDef) -> dict[str, set[str]]:
        assignments = nodes_in(function, ast.Assign)
        return {ast.unparse(n.targets[0]): known & set(names_in(n.value)) for n in assignments}

    now = makers(new)
    grown = [
        now[name] - made
        for name, made in makers(old).items()
        if made and made < now.get(name, made)
    ]
    return any(added - {"np", "math"} for added in grown)


def _agrees(source: Source, edit: Edit, mistake: str) -> bool:
    """Whether an edit is about what the words of the mistake's name are about."""
    words, part = mistake.split("-"), source.part_at(edit.line)
    old = source.text[edit.start : edit.end]
    if re.fullmatch(r"silent-\w+-cap", mistake):  # The limit has to go, and nothing else.
        return set(Counter(tokens(edit.text)) - Counter(tokens(old))) <= {"while", "True"}
    if "-starts-at-" in mistake:
        return edit.line in first_lines(part).values()
    if mistake.endswith("-start-policy") and (loop := main_loop(part)):
        return edit.line < loop.lineno
    if old.split() == edit.text.split():  # A wrong indent can look like almost any mistake.
        return True
    fix = source.as_fix(edit, "")
    mentioned = set(re.findall(r"[a-z]+", f"{fix.before} {fix.after}"))
    return {"abs", *SETTINGS & first_lines(part).keys()} & set(words) <= mentioned
