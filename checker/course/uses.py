"""Which of a folder's top-level names a function may use, read from the source. Nothing is run."""

import ast
import functools
from collections.abc import Iterable

from checker.course.source import tree_of


def used_by(names: Iterable[str], sources: Iterable[bytes]) -> set[str]:
    """These names, and every name that their definitions in these modules may lead to."""
    links = [link for source in sources for link in _links(source)]
    used = set(names)
    while more := {to for name, to in links if name in used} - used:
        used |= more
    return used


def only(functions: Iterable[str], source: bytes) -> bytes:
    """A module without the functions that these, and its other statements, have no use for."""
    statements = [s for s in tree_of(source).body if not _is_main_guard(s)]
    others = [s for s in statements if not isinstance(s, ast.FunctionDef)]
    used = used_by(set(functions).union(*map(_mentioned, others)), [source])
    kept = [s for s in statements if not isinstance(s, ast.FunctionDef) or s.name in used]
    return "\n".join(map(ast.unparse, kept)).encode()


@functools.lru_cache(maxsize=256)
def definitions(source: bytes) -> dict[str, ast.stmt]:
    """The statement that last gives each top-level name its value. Imports are left out."""
    return {name: statement for statement in tree_of(source).body for name in _defined(statement)}


@functools.lru_cache(maxsize=256)
def _links(source: bytes) -> set[tuple[str, str]]:
    """Pairs of a name, and another that its definition mentions."""
    links = set()
    for statement in tree_of(source).body:
        mentioned = _mentioned(statement)
        links |= {(name, to) for name in _defined(statement) for to in mentioned}
        aliases = [node for node in ast.walk(statement) if isinstance(node, ast.alias)]
        links |= {(alias.asname, alias.name) for alias in aliases if alias.asname}
    return links


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
    return names


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in _mentioned(statement.test)


def _mentioned(statement: ast.AST) -> set[str]:
    nodes = list(ast.walk(statement))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return attributes | {node.id for node in nodes if isinstance(node, ast.Name)}
