"""`kata check`, `kata list` and `kata watch`."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from checker.course import CourseError, Exercise
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

if TYPE_CHECKING:
    from checker.engine.report import Result
    from checker.runtime.child.code import Code

impl_option = click.option(
    "--impl",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use this folder of exercise modules, not exercises/.",
)
solutions_option = click.option("--solutions", is_flag=True, help="Use the reference solutions.")
json_option = click.option("--json", "json_", is_flag=True, help="Print JSON, for programs.")


def chosen_code(workspace: Workspace, impl: Path | None, solutions: bool) -> Code:
    from checker.runtime.child.code import Code

    if impl and solutions:
        raise CourseError("Give --impl or --solutions, not both.")
    if solutions:
        return Code.reference(workspace.course.exercises)
    return Folder.of(workspace, impl).read()


def report(
    names: tuple[str, ...],
    impl: Path | None,
    solutions: bool,
    json_: bool,
    checking: bool,
    locate: bool = False,
) -> list[Result]:
    """Print the named exercises' results. `checking` makes them afresh and explains a failure."""
    from checker.workspace.notebooks.places import placed

    gc.set_threshold(50_000)  # The run is short, and nearly all that it imports lives to the end.
    workspace = Workspace.find()
    if solutions and workspace.course.handout:
        raise CourseError("This is an assignment, so its solutions are withheld.")
    exercises = workspace.course.select(names)
    code = chosen_code(workspace, impl, solutions)
    folder = Folder(workspace.course, code.folder) if solutions else Folder.of(workspace, impl)
    # Only the listing for people shows the tracks unasked.
    optional = [e for e in workspace.course.exercises if e.optional and not (checking or json_)]
    found = folder.progress.check(code, [*exercises, *optional], afresh=checking)
    if locate and any(result.failures for result in found):
        from checker.terminal import render

        with render.searching():
            found = folder.progress.locate(code, found)
    shown = {result.id: placed(result, code) for result in found}
    results = [shown[exercise.id] for exercise in exercises]
    if json_:
        click.echo(json.dumps(folder.as_json(code, results)))
    else:
        from checker.terminal import ending, render, tracks
        from checker.workspace import skipping

        course, swapped = workspace.course, folder.swapped(code)
        skipped = [] if names else skipping.skipped(course, shown)
        summary = render.summary(
            exercises,
            results,
            code.folder,
            swapped,
            detail=checking,
            chapters=not names,
            more=[tracks.tracks(course, shown, swapped)] if optional else [],
            tracks=[shown[exercise.id] for exercise in optional],
            skipped=skipped,
        )
        (console := render.terminal()).print(summary, crop=False)
        if not (names or solutions) and skipping.is_finished(course, shown):
            console.print("", ending.ending(course, shown), sep="\n")
        elif len(results) == 1 and results[0].status == "passed" and not solutions:
            for offer in ending.predictions(exercises[0]):
                console.print(offer)
        failed = next((e for e in exercises if shown[e.id].failures and e.id not in skipped), None)
        if checking and failed and failed.may_locate and not (impl or solutions):
            console.print(_tip(failed, shown[failed.id], locate), style="dim", end="")
    return results


def _tip(exercise: Exercise, result: Result, located: bool) -> str:
    """The next step towards the answer, for a learner who is stuck."""
    name, first = exercise.id.partition("_")[0], result.failures[0]
    if first.fix:
        return f"`kata hint {name} --edit` shows the edit.\n"
    can_search = first.function and not (located or result.blocked_by or first.cause)
    return f"Stuck? `kata check {name} --locate` looks for the line.\n" if can_search else ""


def in_terminal() -> bool:
    """Whether there is a keyboard, and a screen that can be redrawn."""
    streams = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return streams and os.environ.get("TERM") not in ("dumb", "unknown")


@click.command()
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@impl_option
@solutions_option
@json_option
@click.option("--locate", is_flag=True, help="Also search for the line that is wrong.")
def check(
    names: tuple[str, ...], impl: Path | None, solutions: bool, json_: bool, locate: bool
) -> None:
    """Check exercises, and explain the first failure.

    EXERCISE is a name, a number or part of a name; the default is all of them.
    The exit status is 0 if they all pass, 1 if not, and 2 if the command is wrong.
    """
    results = report(names, impl, solutions, json_, checking=True, locate=locate)
    raise SystemExit(0 if all(result.status == "passed" for result in results) else 1)


@click.command("list")
@impl_option
@solutions_option
@json_option
def list_(impl: Path | None, solutions: bool, json_: bool) -> None:
    """Show your progress, by chapter and exercise."""
    report((), impl, solutions, json_, checking=False)


@click.command()
@impl_option
@json_option
def watch(impl: Path | None, json_: bool) -> None:
    """Check again at every save. Plain `kata` does this too.

    With --json it prints one object a line: once at the start, and once after each save.
    """
    from checker.watch import interact, stream

    folder = Folder.of(Workspace.find(), impl)
    with contextlib.suppress(KeyboardInterrupt):
        if in_terminal() and not json_:
            interact(folder)
        else:
            stream(folder, json_)


COMMANDS = [check, list_, watch]
