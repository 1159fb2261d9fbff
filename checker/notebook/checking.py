"""Runs what a kernel defines in a worker, to check it or to draw with it."""

import atexit
import contextlib
import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from checker.course import Course, CourseError, Exercise
from checker.course.imports import imports_of
from checker.course.notebooks import Notebook, origin
from checker.course.source import holds_work
from checker.engine.cache import Verdicts
from checker.engine.report import Result
from checker.files import write_whole
from checker.notebook import earlier_work, kernel, output, showing
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.terminal import render
from checker.workspace.folder import Folder
from checker.workspace.notebooks.places import placed
from checker.workspace.notebooks.reading import unsaved_file

FILE_COUNTS = (
    "`kata list`, later exercises and graders use the work in {id}.py, not this. "
    "To use this notebook, run `kata reset {id}`."
)


@dataclass
class Verdict(Result):
    """A result that `check` has shown. As the value of that same cell, it is not shown twice."""

    def show(self, text: str, html: str) -> None:
        self._shown = text, html, output.shell().execution_count
        output.display(text, html)

    def _repr_html_(self) -> str:
        return self._shown[1]

    def _ipython_display_(self) -> None:
        if self._shown[2] != output.shell().execution_count:
            output.display(*self._shown[:2])


@functools.cache
def _pool() -> Pool:
    atexit.register((pool := Pool(1)).close)
    return pool


_verdicts = functools.cache(Verdicts)


def check(name: str, locate: bool, edit: bool) -> Result:
    if not output.shell():
        raise CourseError(f"check() needs a notebook. In a terminal, run `kata check {name}`.")
    folder = earlier_work.current_folder()
    exercise = folder.course.find(name)
    with _pool().branch() as pool:  # Interrupting the kernel closes it, which stops the worker.
        notebook = kernel.current(output.shell(), [exercise], folder.course)
        code = _code(folder, notebook, [exercise])
        [result] = _verdicts(folder.course).check(code, [exercise], pool, afresh=True)
    if (locate or edit) and result.failures:
        [result] = _verdicts(folder.course).locate(code, [result])
    verdict = Verdict(**vars(placed(result, code)))
    verdict.notes += _keep_unsaved(folder, notebook, exercise, verdict)
    verdict.show(*output.rendered(_report(exercise, verdict, code, folder.course, edit)))
    return verdict


def _code(folder: Folder, notebook: Notebook, exercises: list[Exercise]) -> Code:
    """Saved work, with the kernel's version of these exercises.

    A notebook that imports no exercise holds the earlier ones itself, so they are the kernel's too.
    """
    course = folder.course
    alone = {exercise.id: notebook.module(exercise) for exercise in exercises}
    imported = {name for source in alone.values() for name in imports_of(source)}
    modules = alone
    if not any(name in course for name in imported):
        own = {*alone, *(exercise.id for exercise in _written(notebook))}
        modules = {id: notebook.module(course[id], own) for id in own}
    return earlier_work.saved_code(folder, b"".join(alone.values())).replacing(modules)


def _written(notebook: Notebook) -> list[Exercise]:
    return [e for e in notebook.course.exercises if len(notebook.work(e)) >= len(e.functions)]


def _keep_unsaved(
    folder: Folder, notebook: Notebook, exercise: Exercise, result: Result
) -> list[str]:
    """Let other notebooks and `kata list` see a pass at once. Gives a note if they will not."""
    file = unsaved_file(folder.path, exercise)
    with contextlib.suppress(OSError):
        file.unlink(missing_ok=True)
    saved = folder.read().modules.get(exercise.id, b"")
    if holds_work(saved, exercise) and not origin(saved):
        return [FILE_COUNTS.format(id=exercise.id)] if notebook.work(exercise) else []
    needed, _ = notebook.program.needed_by(notebook.functions(exercise))
    is_saved = all(f"{s.text}\n".encode(errors="replace") in saved for s in needed if s.cell)
    if result.status == "passed" and not is_saved:
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, notebook.module(exercise), durable=False)
    return []


def _report(
    exercise: Exercise, result: Result, code: Code, course: Course, edit: bool
) -> RenderableType:
    count = f"  {len(result.passed)} of {len(exercise.functions)} functions pass"
    lines: list[RenderableType] = [
        Text.assemble(render.heading(exercise), "  ", render.status(result), (count, "dim"))
    ]
    if result.failures:
        first, *others = result.failures
        folder = Path() if first.file == kernel.NAME else code.folder
        lines += ["", render.failure(first, folder, edit)]
        lines += [Text(f"Also failing: {other.function}", "dim") for other in others]
    lines += ["", render.notes(result)] if result.notes else []
    if step := _next_step(exercise, result, code.folder, course):
        lines.append(Text.assemble(("\nNext: ", "bold"), step))
    return Group(*lines)


def _next_step(exercise: Exercise, result: Result, folder: Path, course: Course) -> str:
    if result.blocked_by:
        return f"mend {result.blocked_by[0]}, which this one uses."
    if result.failures:
        return f"mend {result.failures[0].function or 'the error'}, and run its cell again."
    if result.todo:
        function, _, file = result.todo[0].partition(" in ")
        if not file:
            return earlier_work.missing(Path(function).stem)
        if file == kernel.NAME:
            return f"write {function}, and run its cell."
        return f"write {function} in {Path(file).name}."
    later = course.exercises[course.exercises.index(exercise) + 1 :]
    following = next((e.id for e in later if not e.given and e.track == exercise.track), None)
    return f"save this notebook, and open {following}." if following else ""


def show_subject(name: str, save: str | Path | None, options: dict[str, Any]) -> None:
    """A picture of `kata show`. What the kernel defines comes before what is saved."""
    from checker.demos.versions import checked
    from checker.show import subjects

    if name not in subjects():
        raise CourseError(f"There is no picture of {name!r}. Choose from {', '.join(subjects())}.")
    folder = earlier_work.current_folder()
    course, code = folder.course, earlier_work.saved_code(folder, b"")
    if output.shell():
        written = _written(kernel.current(output.shell(), [], course))
        code = _code(folder, kernel.current(output.shell(), written, course), written)
    drawing = subjects()[name].draw(checked(_verdicts(course), code), **options)
    output.display(*output.rendered(drawing))
    showing.show_picture(drawing.picture.draw, save)
