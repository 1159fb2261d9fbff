"""An exercise's stub is built from the parts of its solution that give nothing away."""

import ast
import io
import tokenize

from checker.course import CourseError, Exercise

CODE = (ast.Lambda, ast.comprehension, ast.NamedExpr)  # A constant with one of these is a helper.


def stub(exercise: Exercise) -> str:
    """The solution's lesson, imports, constants, and the signature and docstring of each task.

    An instructor's comments stay out too. An exercise that comes filled in keeps everything.
    """
    try:
        source = exercise.lesson.read_text(encoding="utf-8-sig")
        if exercise.given:
            return source
        module = ast.parse(source)
    except (SyntaxError, UnicodeDecodeError) as error:
        raise CourseError(f"{exercise.lesson} is not Python in UTF-8: {error}") from error
    if exercise.is_own:
        module = ast.parse(source := _without_comments(source))

    lines, allowed = source.split("\n"), _allowed(module, exercise)
    kept: list[str] = []
    start = 0  # Each statement owns the blank lines and comments above it.
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node in allowed:
            if ast.get_docstring(node) is None:
                raise CourseError(f"{node.name} in {exercise.lesson} needs a docstring.")
            docstring = node.body[0]
            same_line = lines[docstring.lineno - 1].encode()[: docstring.col_offset]
            before_raise = "; " if same_line.strip() else f"\n{same_line.decode()}"
            opening = _text(lines, node, docstring)
            kept += ["", "", f"{opening}{before_raise}raise NotImplementedError"]
        elif node in allowed:
            kept += [*lines[start : node.lineno - 1], _text(lines, node, node)]
        start = node.end_lineno or start
    return "\n".join(kept).lstrip("\n") + "\n"


def _allowed(module: ast.Module, exercise: Exercise) -> list[ast.stmt]:
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    if missing := [name for name in exercise.functions if name not in functions]:
        raise CourseError(f"{exercise.lesson} needs a `def {missing[0]}`, to cut its stub from.")
    tasks = [functions[name] for name in functions if name in exercise.steps + exercise.functions]
    in_signatures = {name for f in tasks for part in (f.args, f.returns) for name in _names(part)}

    allowed: list[ast.stmt] = [*tasks, *module.body[: ast.get_docstring(module) is not None]]
    left_out = set(functions)
    for node in module.body:
        if _only_imports(node) or _is_constant(node, in_signatures, left_out):
            allowed.append(node)
        elif isinstance(node, ast.ClassDef):
            left_out.add(node.name)
        elif not isinstance(node, ast.FunctionDef):
            left_out |= _names(node, ast.Store)
    return allowed


def _only_imports(node: ast.stmt) -> bool:
    statements = [inner for inner in ast.walk(node) if isinstance(inner, ast.stmt)]
    return all(isinstance(s, ast.Import | ast.ImportFrom | ast.If | ast.Try) for s in statements)


def _is_constant(node: ast.stmt, in_signatures: set[str], left_out: set[str]) -> bool:
    """Data under a public name. One in small letters must hold nothing but literals."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    if any(isinstance(part, CODE) for part in ast.walk(node)) or _names(node) & left_out:
        return False
    targets, is_literal = _names(node, ast.Store), not _names(node.value)
    return bool(targets) and all(
        name in in_signatures or name[0].isupper() or (is_literal and name[0] != "_")
        for name in targets
    )


def _names(node: ast.AST | None, use: type[ast.expr_context] = ast.Load) -> set[str]:
    parts = ast.walk(node) if node else ()
    return {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, use)}


def _text(lines: list[str], first: ast.stmt, last: ast.stmt) -> str:
    """The source from one statement to another, without others that share their lines."""
    rows = [line.encode() for line in lines[first.lineno - 1 : last.end_lineno]]
    if not rows[-1][last.end_col_offset :].lstrip().startswith(b"#"):
        rows[-1] = rows[-1][: last.end_col_offset]
    return b"\n".join(rows)[first.col_offset :].decode()


def _without_comments(source: str) -> str:
    lines = source.split("\n")
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            code = lines[row - 1][:column].rstrip()
            lines[row - 1 : row] = [code] if code else []
    return "\n".join(lines)
