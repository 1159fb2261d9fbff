"""`kata verify`."""

import random
from dataclasses import replace
from pathlib import Path

import click

from checker.cli.setup import assignment_option, chosen_course
from checker.course import Course, CourseError, counted


@click.command()
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
@assignment_option
@click.option(
    "--seeds",
    type=click.IntRange(0, 1000),
    default=1,
    show_default=True,
    metavar="N",
    help="Also try the right versions on the cases of N private seeds, as a grader would.",
)
def verify(names: tuple[str, ...], assignment_file: Path | None, seeds: int) -> None:
    """Prove the course sound.

    Solutions and other right versions must pass, hidden checks too. Stubs must be unsolved, and
    every catalogued mistake must be caught and given its own name or its family's.
    """
    from checker.engine.verify import verify_all
    from checker.quiz.questions import draw, questions_of

    # A solution that is handed out filled in must be sound too.
    exercises = chosen_course(assignment_file).exercises
    course = Course(
        tuple(replace(e, given=False, optional=False, points=e.points or 1.0) for e in exercises)
    )
    audits = []
    for audit in verify_all(course, course.select(names), seeds):
        audits.append(audit)
        try:  # A question is built on the rest, so it would only repeat a fault there.
            for question in [] if audit.faults else questions_of(course[audit.id]):
                draw(course[audit.id], question, random.Random(0))
        except CourseError as error:
            audit.faults.append(str(error))
        verdict = click.style("unsound", "red") if audit.faults else click.style("sound  ", "green")
        counts = f"{counted(audit.right, 'right version')}, {audit.wrong} wrong"
        click.echo(f"{audit.id:32} {verdict}  {counts}")
        for fault in audit.faults:
            click.echo(f"    {fault}")
    right, wrong = sum(a.right for a in audits), sum(a.wrong for a in audits)
    names_given = {name for audit in audits for name in audit.names}
    faults = sum(len(audit.faults) for audit in audits)
    click.echo(
        f"\n{counted(right, 'right version')} and {counted(wrong, 'wrong one')}, "
        f"with {counted(len(names_given), 'name')}: {counted(faults, 'fault')}."
    )
    raise SystemExit(1 if faults else 0)


COMMANDS = [verify]
