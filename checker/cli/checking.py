"""`kata check` and `kata list`."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

import click

from checker.code import Code
from checker.course import Course, CourseError, Exercise
from checker.report import Result, as_json
from checker.workspace import Workspace

MAX_WORKERS = 4

impl_option = click.option(
    "--impl",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use this folder of exercise modules, not exercises/.",
)
solutions_option = click.option("--solutions", is_flag=True, help="Use the reference solutions.")
json_option = click.option("--json", "json_", is_flag=True, help="Print JSON, for programs.")


def chosen_code(workspace: Workspace, impl: Path | None, solutions: bool) -> Code:
    if impl and solutions:
        raise CourseError("Give --impl or --solutions, not both.")
    if solutions:
        return Code.reference(workspace.course.exercises)
    return Code.read(impl or workspace.require_exercises())


def judge(course: Course, code: Code, exercises: Sequence[Exercise]) -> list[Result]:
    """Check these exercises now, on a worker for each core."""
    from checker.runner import Worker

    with contextlib.ExitStack() as stack:
        count = min(len(exercises), os.cpu_count() or 1, MAX_WORKERS)
        workers = [stack.enter_context(Worker()) for _ in range(count)]
        from checker.engine import Judge  # The workers start up while Hypothesis loads.

        return list(Judge(course, code).check_all(exercises, workers))


def report(exercises: Sequence[Exercise], results: list[Result], code: Code, detail: bool) -> None:
    """Print progress, the first failure if `detail` is set, and the one thing to do next."""
    from checker import render

    console = render.terminal()
    console.print(render.overview(exercises, results))
    unfinished = [result for result in results if result.status != "passed"]
    first = next((result for result in unfinished if result.failures), None)
    if detail and first:
        console.print()
        console.rule(first.id, align="left", style="dim")
        console.print(render.failure(first.failures[0], code.folder))
    console.print("", render.progress(results), sep="\n")
    if unfinished:
        console.print(render.next_step(first or unfinished[0], code.folder), soft_wrap=True)


@click.command()
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@impl_option
@solutions_option
@json_option
def check(names: tuple[str, ...], impl: Path | None, solutions: bool, json_: bool) -> None:
    """Check exercises, and explain the first failure.

    EXERCISE is a name, a number or part of a name; the default is all of them.
    The exit status is 0 if they all pass, 1 if not, and 2 for a wrong call.
    """
    workspace = Workspace.find()
    exercises = workspace.course.select(names)
    code = chosen_code(workspace, impl, solutions)
    results = judge(workspace.course, code, exercises)
    if json_:
        click.echo(json.dumps(as_json(results)))
    else:
        report(exercises, results, code, detail=True)
    raise SystemExit(0 if all(result.status == "passed" for result in results) else 1)


@click.command("list")
@impl_option
@solutions_option
def list_(impl: Path | None = None, solutions: bool = False) -> None:
    """Show your progress, by chapter and exercise."""
    workspace = Workspace.find()
    exercises = workspace.course.exercises
    code = chosen_code(workspace, impl, solutions)
    report(exercises, judge(workspace.course, code, exercises), code, detail=False)


COMMANDS = [check, list_]
