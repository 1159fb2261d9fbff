"""Makes a notebook from an exercise's stub, and brings a new one into a learner's notebook."""

import ast
import contextlib
import doctest
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from checker.course import Course, CourseError, Exercise
from checker.course.notebooks import UnreadableNotebook, read
from checker.workspace.merging import Module, fingerprint, merge_docstrings
from checker.workspace.notebooks import BUNDLE, FOLDER
from checker.workspace.notebooks.advice import for_notebook
from checker.workspace.notebooks.typeset import markdown
from checker.workspace.starter import students_wheel

Cell = dict[str, Any]
KEY = "kata"  # In metadata: the fingerprints of the cells as they were handed out.
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

SET_UP = """\
from importlib.util import find_spec

if not find_spec("checker"):  # {advice}
    %pip install --quiet "{source}"
    print("No restart is needed for the checker.")

from checker.notebook import check, hint, show

%reload_ext checker.notebook.commands"""
YOUR_TURN = """\
## Your turn

Run each cell, and write the functions as you go. The next cell also lets you run `kata` \
commands here, with a `%` in front. `%kata --help` lists them. They read what you have saved."""
LOCATE = """\
If a function fails and you can't see why, `check({name}, locate=True)` searches for the line that \
is wrong. `check({name}, edit=True)` also shows a small edit that fixes it, if there is one."""
EARLIER = """\
The next cell imports your earlier work. On Colab or another host, upload those notebooks first: \
{names}."""


def files(course: Course, workspace: Mapping[str, bytes], address: str = "") -> dict[str, bytes]:
    """A notebook for each exercise among a workspace's files, and the wheel that a host installs.

    A host has no workspace, so the wheel carries what it needs of this one.
    With an `address`, the notebooks install that wheel from there.
    """
    if not re.fullmatch(r"([\w+]+://[\w./:@%?=&#+~,-]+)?", address):
        raise CourseError(f"{address!r} is not an address such as https://example.org/katas/.")
    given = [f"exercises/{exercise.file}" for exercise in course.exercises if exercise.given]
    needed = [name for name in workspace if name.startswith(("kata.toml", "tests/", *given))]
    wheel, data = students_wheel(course, {f"{BUNDLE}/{name}": workspace[name] for name in needed})
    if address:
        source = address + wheel * address.endswith("/")
        set_up = SET_UP.format(advice="As on Colab, or another host.", source=source)
    else:
        set_up = SET_UP.format(advice="On Colab, upload the .whl file first.", source=f"./{wheel}")

    made = {f"{FOLDER}/{wheel}": data}
    for exercise in course.exercises:
        if not exercise.given:
            stub = _without_package(workspace[f"exercises/{exercise.file}"].decode())
            cells = list(_cells(exercise, Module(stub), set_up, course))
            made[f"{FOLDER}/{exercise.id}.ipynb"] = _notebook(cells, address)
    return made


def _without_package(stub: str) -> str:
    """A notebook is in no package, so it can't have relative imports."""
    stub = stub.replace("from . import", "from exercises import")
    return re.sub(r"\bfrom \.(\w+ import)", r"from exercises.\1", stub)


def _cells(exercise: Exercise, stub: Module, set_up: str, course: Course) -> Iterator[Cell]:
    lesson = ast.get_docstring(ast.Module(stub.body, [])) or exercise.title
    yield _cell("markdown", markdown(for_notebook(lesson)))
    yield _cell("markdown", YOUR_TURN)
    yield _cell("code", set_up)

    needs = {exercise.id}
    for other in reversed(course.exercises):
        needs.update(other.needs if other.id in needs else ())
    earlier = [e.id for e in course.exercises if e.id in needs - {exercise.id} and not e.given]
    if earlier:
        yield _cell("markdown", EARLIER.format(names=", ".join(f"`{id}`" for id in earlier)))
    for source in _sources(stub):
        yield _cell("code", source)

    name = _short_name(exercise)
    yield _cell("code", f"check({name})  # Stuck? Run hint({name}).")
    if exercise.may_locate:
        yield _cell("markdown", LOCATE.format(name=name))
    if examples := list(_examples(lesson)):
        yield _cell("markdown", "## Try it\n\nThe lesson's examples, to run on your own code.")
        # The tag lets "Run All" go on while the functions are still stubs.
        yield from (_cell("code", source, tags=["raises-exception"]) for source in examples)


def _short_name(exercise: Exercise) -> str:
    """As an argument of `check`: 4 for e04, and "s3" for s03."""
    if exercise.is_own:
        return f'"{exercise.id}"'
    number = int(exercise.id[1:3])
    return f'"{exercise.track.letter}{number}"' if exercise.track else str(number)


def _sources(stub: Module) -> Iterator[str]:
    """Each function, and each run of other statements."""
    start, run = 0, list[str]()
    for node in stub.body:
        text, start = stub.lines[start : node.end_lineno], node.end_lineno or start
        if isinstance(node, ast.FunctionDef):
            yield from filter(None, ("\n".join(part).strip("\n") for part in (run, text)))
            run = []
        elif node is not stub.docstring(stub.body):
            run += [line.split("  # noqa")[0] for line in text]
    yield from filter(None, ["\n".join(run).strip("\n")])


def _examples(lesson: str) -> Iterator[str]:
    """A cell for each paragraph of examples. It ends early at a value, which only then is shown."""
    for paragraph in re.split(r"\n *\n", lesson):
        lines: list[str] = []
        for example in doctest.DocTestParser().get_examples(paragraph):
            lines += example.source.splitlines()
            lines += [f"# {line}" for line in example.want.splitlines()]
            if example.want and "print(" not in example.source:
                yield "\n".join(lines)
                lines = []
        if lines:
            yield "\n".join(lines)


def _cell(kind: str, source: str, **metadata: Any) -> Cell:
    cell = {"cell_type": kind, "source": source, "metadata": {KEY: fingerprint(source), **metadata}}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _notebook(cells: list[Cell], address: str) -> bytes:
    keys = [cell["metadata"][KEY] for cell in cells]
    cells = [cell | {"id": f"{key}-{n}"} for n, (cell, key) in enumerate(zip(cells, keys))]
    metadata = {"kernelspec": KERNEL, KEY: {"install_from": address, "cells": keys}}
    return _as_bytes({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _as_bytes(notebook: Mapping[str, Any]) -> bytes:
    import nbformat

    text: str = nbformat.v4.writes(nbformat.from_dict(notebook))  # type: ignore[no-untyped-call]
    return f"{text}\n".encode()


def install_address(notebook: Path) -> str:
    """The address that a notebook was made with, if any."""
    with contextlib.suppress(UnreadableNotebook, AttributeError, KeyError):
        return str(read(notebook.read_bytes()).metadata[KEY]["install_from"])
    return ""


def merge(mine: bytes, new: bytes, stub: str, known: Collection[str]) -> bytes:
    """Cells that are still as they were handed out give way to the new ones. All others stay."""
    notebook, fresh = read(mine), read(new)
    handed_out = notebook.metadata.get(KEY, {}).get("cells", [])
    wanted = fresh.metadata[KEY]["cells"]
    if handed_out == wanted:
        return mine
    outdated = set(handed_out) - set(wanted)
    kept = [cell for cell in notebook.cells if fingerprint(cell.source) not in outdated]
    position = 0
    for cell in fresh.cells:
        same = [i for i, old in enumerate(kept) if _key(old) == _key(cell)]
        written = [i for i, old in enumerate(kept) if _functions(old) & _functions(cell)]
        for old in (kept[i] for i in written if not same):
            with contextlib.suppress(SyntaxError):
                old.source = merge_docstrings(old.source, stub, known)
        if same or written:
            position = (same or written)[0] + 1
        elif _key(cell) not in handed_out:  # Otherwise the learner has deleted it.
            if notebook.nbformat_minor < 5:  # Cells had no ids.
                del cell["id"]
            kept.insert(position, cell)
            position += 1
    notebook.cells, notebook.metadata[KEY] = kept, fresh.metadata[KEY]
    return _as_bytes(notebook)


def _key(cell: Any) -> str:
    return str(cell.metadata.get(KEY) or fingerprint(cell.source))


def _functions(cell: Any) -> set[str]:
    is_code = cell.cell_type == "code"
    return set(re.findall(r"(?m)^def (\w+)", cell.source)) if is_code else set()
