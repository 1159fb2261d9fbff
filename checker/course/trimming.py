"""Cuts a module down to some of its definitions, which keep their comments and layout."""

import ast
import symtable
from collections.abc import Collection


def trimmed(source: bytes, names: Collection[str]) -> bytes:
    """These definitions, with the others and the imports that they use."""
    body, needed = ast.parse(source).body, set(names)
    uses = {node: _globals(symtable.symtable(ast.unparse(node), "", "exec")) for node in body}
    while more := {n for node in body if _is_kept(node, needed) for n in uses[node]} - needed:
        needed |= more

    lines, kept, start = source.splitlines(keepends=True), [], 0
    for node in body:  # Each statement owns the blank lines and comments above it.
        if _is_kept(node, needed):
            if isinstance(node, ast.ImportFrom) and not _defined(node) <= needed:
                node.names = [alias for alias in node.names if _bound(alias) in needed]
                kept += [*lines[start : node.lineno - 1], f"{ast.unparse(node)}\n".encode()]
            else:
                kept += lines[start : node.end_lineno]
        start = node.end_lineno or start
    return b"".join(kept)


def _globals(scope: symtable.SymbolTable) -> set[str]:
    """The module's names that some code reads. A local variable may have the same name."""
    names = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return names.union(*map(_globals, scope.get_children()))


def _is_kept(node: ast.stmt, needed: set[str]) -> bool:
    """A statement that defines nothing, such as the docstring, always stays."""
    defined = _defined(node)
    return not defined or not defined.isdisjoint(needed)


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Import() | ast.ImportFrom():
            return set(map(_bound, node.names))
        case ast.Assign():
            return {n.id for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name)}
        case ast.AnnAssign(ast.Name(name)):
            return {name}
    return set()


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
