"""`kata submit`."""

from pathlib import Path

import click

from checker.cli.setup import prepare_zip
from checker.files import write_whole
from checker.workspace.root import Workspace


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="ZIP",
    help="The file to write. The default is submission.zip in the workspace.",
)
def submit(out: Path | None) -> None:
    """Build the zip to hand in, and grade it as a grader will.

    Nothing is sent anywhere: upload the zip yourself.
    """
    from checker.grade import feedback
    from checker.grade.preview import preview, work_in
    from checker.grade.tables import number
    from checker.workspace import wheel
    from checker.workspace.notebooks.reading import read_code

    workspace = Workspace.find()
    course, out = workspace.course, out or workspace.root / "submission.zip"
    files = work_in(workspace)
    prepare_zip(out)
    write_whole(out, wheel.zipped(files))
    click.echo(f"Wrote {out}, which holds:")
    click.echo("".join(f"  {name}\n" for name in files))

    submission, marks = preview(out, course)
    for note in submission.notes:
        click.secho(note, fg="yellow" if submission.in_doubt else None)
    for note in read_code(workspace.exercises, course).notes.values():
        click.secho(f"`kata check` says: {note}", fg="yellow")
    for mark in marks:
        click.echo(feedback.heading(mark, course[mark.id]))
    if first := next((mark for mark in marks if mark.status != "passed"), None):
        click.echo(f"\nThe first marks are lost in {first.id}:\n\n{feedback.explanation(first)}")
    total = number(sum(mark.score for mark in marks))
    click.secho(f"\nThe zip scores {total} of {number(course.points)}.", bold=True)
    click.echo("A grader's own cases and hidden checks may find more faults.")
    if first and course.handout:
        click.echo("You may get more where a function fails only through one that it calls.")
    click.echo("Nothing has been sent: hand the zip in as your instructor asks.")


COMMANDS = [submit]
