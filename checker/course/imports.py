"""What a module imports, read from its source without running it."""

import ast
import functools
from collections.abc import Mapping

from checker.course.source import tree_of


@functools.lru_cache(maxsize=256)
def imports_of(source: bytes) -> frozenset[str]:
    """The dotted names that a module may import, anywhere in it. None, if it can't be parsed.

    A module of the same folder has its bare name, however it is imported. What comes after
    `from scipy import` may be a module too, so that gives "scipy.stats" as well as "scipy".
    """
    names: set[str] = set()
    for node in ast.walk(tree_of(source)):
        match node:
            case ast.Import():
                names.update(alias.name for alias in node.names)
            case ast.ImportFrom():
                names.add(module := node.module or "")
                names.update(f"{module}.{alias.name}" for alias in node.names)
            case ast.Call(
                ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                names.add(name)
    return frozenset(n.removeprefix("exercises.").lstrip(".") for n in names) - {"", "exercises"}


@functools.lru_cache(maxsize=256)
def names_used(source: bytes) -> frozenset[str]:
    """The full names that a module uses of what it imports: "numpy.eye" for `np.eye`."""
    nodes = list(ast.walk(tree_of(source)))
    bound: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            bound |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
        elif isinstance(node, ast.Import):
            for alias in node.names:
                first = alias.name.partition(".")[0]
                bound[alias.asname or first] = alias.name if alias.asname else first

    def full_name(node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute) and (owner := full_name(node.value)):
            return f"{owner}.{node.attr}"
        return bound.get(node.id) if isinstance(node, ast.Name) else None

    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    return frozenset(filter(None, (full_name(node) for node in nodes if node not in owners)))


def reached(modules: Mapping[str, bytes], name: str) -> list[str]:
    """This module, then each of the folder's modules that importing it may lead to."""
    found = list(dict.fromkeys([name, *modules.keys() & {"__init__"}]))
    for module in found:
        wanted = {dotted.partition(".")[0] for dotted in imports_of(modules.get(module, b""))}
        found += sorted(wanted.intersection(modules).difference(found))
    return found
