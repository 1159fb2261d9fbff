"""`kata quiz`."""

import random
from pathlib import Path

import click

from checker.cli.setup import assignment_option, chosen_course
from checker.course import Course, CourseError, Exercise
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace


@click.command()
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a sheet for each student of this table or gradebook export, and a key.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the sheets and the key go.",
)
@click.option("--sitting", type=click.IntRange(1, 99), metavar="N", help="2 gives new numbers.")
@click.option("--spares", type=click.IntRange(0, 500), metavar="N", help="Add unnamed sheets.")
@assignment_option
def quiz(
    names: tuple[str, ...],
    roster: Path | None,
    out: Path | None,
    sitting: int | None,
    spares: int | None,
    assignment_file: Path | None,
) -> None:
    """Ask a question to work by hand, or print a test for a class.

    With no exercise named, it draws on those that you have passed. With --roster, it draws on
    those of the assignment.
    """
    if roster and out:
        from checker.grade.quiz import write_sheets

        course = chosen_course(assignment_file)
        write_sheets(
            course, course.select(names), roster, out, sitting or 1, spares or 0, click.echo
        )
    elif roster or out or sitting or spares or assignment_file:
        raise CourseError("To write sheets for a class, give both --roster FILE and --out DIR.")
    else:
        workspace = Workspace.find()
        _ask(workspace.course.select(names) if names else _passed(workspace), workspace.course)


def _with_questions(exercises: list[Exercise]) -> list[Exercise]:
    return [exercise for exercise in exercises if exercise.part("quiz").is_file()]


def _passed(workspace: Workspace) -> list[Exercise]:
    folder, asked = Folder.of(workspace), _with_questions(list(workspace.course.exercises))
    results = folder.progress.check(folder.read(), asked)
    passed = [exercise for exercise, result in zip(asked, results) if result.status == "passed"]
    if asked and not passed:
        raise CourseError(
            "You have not yet passed an exercise that has a question. To try one anyway, name it: "
            f"`kata quiz {asked[0].id.partition('_')[0]}`."
        )
    return passed


def _ask(exercises: list[Exercise], course: Course) -> None:
    from rich.columns import Columns
    from rich.padding import Padding

    from checker.quiz import answers, questions
    from checker.terminal import render

    if not (exercises := _with_questions(exercises)):
        others = ", ".join(e.id.partition("_")[0] for e in _with_questions(list(course.exercises)))
        advice = f"These have one: {others}." if others else "No exercise here has one."
        raise CourseError(f"There is no question on that. {advice}")
    exercise, console = random.choice(exercises), render.terminal()
    version = questions.any_version(exercise, random.Random())
    problem = version.problem
    console.print(render.heading(exercise), "", problem.text, sep="\n")
    if problem.tables:
        console.print(Padding(Columns(map(render.table, problem.tables), (1, 4)), (1, 0, 0, 2)))
    console.print(f"\n{problem.ask}", style="bold")
    while (typed := answers.read(click.prompt("Your answer"), problem)) is None:
        console.print(answers.how_to_answer(problem), style="yellow")
    is_right, text = answers.reply(typed, version)
    console.print(f"\n{text}", style="green" if is_right else "red")
    if problem.working:
        console.print(Padding(problem.working, (1, 0, 0, 2), expand=False))


COMMANDS = [quiz]
