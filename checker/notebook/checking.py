"""Runs what a kernel defines in a worker, to check it or to draw with it."""

import atexit
import base64
import functools
import html
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from checker.course import Course, CourseError, Exercise
from checker.course.notebooks import MAX_CODE, RECORD, Notebook, record, without_places
from checker.engine.cache import Verdicts
from checker.engine.report import Result
from checker.notebook import earlier_work, kernel, output, showing
from checker.runtime.child.code import Code
from checker.runtime.pool import Pool
from checker.terminal import render
from checker.workspace.folder import Folder
from checker.workspace.notebooks.places import placed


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
    held = kernel.Kernel(output.shell(), folder.course, exercise.id)
    verdicts = _verdicts(folder.course)
    module = held.notebook.module(exercise)
    code = earlier_work.saved_code(folder, module).replacing({exercise.id: module})
    with _pool().branch() as pool:  # Interrupting the kernel closes it, which stops the worker.
        [result] = verdicts.check(code, [exercise], pool, afresh=True)
        linked = _linked(folder, held.notebook, exercise) if result.failures else code
        if linked.modules[exercise.id] != module:  # The fault may be in an earlier exercise here.
            [other] = verdicts.check(linked, [exercise], pool, afresh=True)
            if other.passed == result.passed:
                code, result = linked, other
    if (locate or edit) and result.failures:
        [result] = verdicts.locate(code, [result])
    verdict = Verdict(**vars(placed(result, code)))
    verdict.notes += held.notes(exercise)
    verdict.show(*output.rendered(_report(exercise, verdict, code, folder.course, edit)))
    if result.passed or result.blocked_by:
        _publish(module, exercise, result)
    return verdict


def _linked(folder: Folder, notebook: Notebook, *wanted: Exercise) -> Code:
    """Saved work, with a module of its own for each exercise that the kernel holds whole."""
    whole = [e for e in folder.course.exercises if _is_whole(notebook, e)]
    own = {exercise.id: exercise for exercise in [*whole, *wanted]}
    modules = {id: notebook.module(exercise, own) for id, exercise in own.items()}
    return earlier_work.saved_code(folder, b"".join(modules.values())).replacing(modules)


def _is_whole(notebook: Notebook, exercise: Exercise) -> bool:
    is_begun = bool(notebook.work(exercise))
    return is_begun and len(notebook.definitions(exercise)) >= len(exercise.functions)


def _publish(module: bytes, exercise: Exercise, result: Result) -> None:
    """Put the code that was judged in the cell's output, where saving the notebook keeps it."""
    if len(module) > MAX_CODE:
        print("This code is too large to save here, so only the notebook's cells will count.")
        return
    title = "The code that was checked is kept in this output. Save the notebook to make it count."
    code = html.escape(without_places(module).decode())
    page = (
        f"<details><summary>{title}</summary><pre class='{output.NO_MATH}'>{code}</pre></details>"
    )
    data = {"text/plain": title, "text/html": page, RECORD: record(module, exercise, result.passed)}
    output.shell().display_pub.publish(data)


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
        return f"fix {result.blocked_by[0]}, which this one uses."
    if result.failures:
        first = result.failures[0]
        return f"fix {first.cause or first.function or 'the error'}, and run its cell again."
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
    from checker.show import subject_named

    subject = subject_named(name)
    play = subject.plays and options.pop("play", False)
    folder = earlier_work.current_folder()
    if output.shell():
        code = _linked(folder, kernel.Kernel(output.shell(), folder.course).notebook)
    else:
        code = earlier_work.saved_code(folder, b"")
    drawing = subject.draw(checked(_verdicts(folder.course), code), **options)
    if not play:
        output.display(*output.rendered(drawing))
        showing.show_picture(drawing.picture.draw, save)
        return
    if save and Path(save).suffix.lower() != ".gif":
        raise CourseError(f"With play=True, {save} must end in .gif.")
    drawing.picture = replay = drawing.picture.replay()
    text, html = output.rendered(drawing)
    gif = replay.gif()
    source = f"data:image/gif;base64,{base64.b64encode(gif).decode()}"
    output.display(text, f'<img src="{source}" alt="{replay.title}">{html}')
    if save:
        Path(save).write_bytes(gif)
