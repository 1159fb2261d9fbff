"""What a learner's module holds, read from its source. Nothing is run."""

import ast
import codecs
import functools
import warnings

from checker.course.manifest import Exercise

UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)


def parse(source: str | bytes) -> ast.Module:
    """Raises one of UNPARSABLE if it is not Python."""
    with warnings.catch_warnings(action="ignore"):  # Such as for "\d" in a learner's string.
        return ast.parse(source)


def tree_of(source: bytes) -> ast.Module:
    """A file's syntax tree, however it was saved. It is empty if the file is not Python."""
    try:
        return parse(source.decode("utf-8-sig", "replace"))
    except UNPARSABLE:
        return ast.Module([], [])


def same_text(one: bytes, other: bytes) -> bool:
    """Whether two files differ only in how an editor saved them."""
    first, second = (data.removeprefix(codecs.BOM_UTF8).strip() for data in (one, other))
    return first.splitlines() == second.splitlines()


def is_reference(source: bytes, exercise: Exercise) -> bool:
    return exercise.solution.is_file() and same_text(source, exercise.solution.read_bytes())


def is_stub(node: ast.AST | None) -> bool:
    """Whether this is a function that has nothing but a docstring and the stub's `raise`."""
    if not isinstance(node, ast.FunctionDef):
        return False
    match node.body[ast.get_docstring(node) is not None :]:
        case [ast.Raise(exc=ast.Name("NotImplementedError"))]:
            return True
    return False


def written(source: bytes, exercise: Exercise) -> set[str]:
    """The exercise's functions that a module gives a meaning, other than as stubs."""
    names = _top_level_names(source)
    return {name for name in exercise.functions if names.get(name, "*" in names)}


def holds_work(source: bytes, exercise: Exercise) -> bool:
    """Whether a module is more than empty or a stub. Any release's stub is known by its code."""
    if not all(_top_level_names(source).values()):  # It has a stub.
        return bool(written(source, exercise))
    lines = source.removeprefix(codecs.BOM_UTF8).splitlines()
    return any(line.partition(b"#")[0].strip() for line in lines)


@functools.lru_cache(maxsize=64)
def _top_level_names(source: bytes) -> dict[str, bool]:
    """Each name that a module binds, and whether to more than a stub. "*" may be any name."""
    try:
        statements = parse(source.decode("utf-8-sig", "replace")).body
    except UNPARSABLE:
        return {"*": True}  # It has been worked on, or it would parse.
    names: dict[str, bool] = {}
    for statement in statements:
        for node in [statement] if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
            match node:
                case ast.FunctionDef(name=name):
                    names[name] = not is_stub(node)
                case ast.Name(id=name, ctx=ast.Store()):
                    names[name] = True
                case ast.alias(name="*"):
                    names = dict.fromkeys([*names, "*"], True)
                case ast.alias(name=name, asname=alias):
                    names[alias or name] = True
    return names


def without_docstrings(source: bytes) -> list[tuple[int, str]]:
    """A module's numbered lines, for a person to read. Its docstrings are mostly the stub's."""
    lines = [line.decode("utf-8-sig", "replace").rstrip() for line in source.splitlines()]
    hidden: set[int] = set()
    module = tree_of(source)
    for owner in [module, *module.body]:
        if isinstance(owner, ast.Module | ast.FunctionDef) and ast.get_docstring(owner):
            docstring = owner.body[0]
            if not lines[docstring.lineno - 1][: docstring.col_offset].strip():
                hidden.update(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    return [(number, line) for number, line in enumerate(lines, 1) if number not in hidden]
