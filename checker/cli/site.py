"""`kata site`."""

import contextlib
from pathlib import Path

import click

from checker.cli.setup import assignment_option
from checker.course import assignment, handout
from checker.workspace.root import Workspace

DEFAULT_PORT = 8420


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder to write. It must be new, empty, or a site that was built before.",
)
@assignment_option
@click.option("--serve", is_flag=True, help="Then serve it, to this computer only.")
@click.option(
    "--port",
    default=DEFAULT_PORT,
    show_default=True,
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port for --serve; 0 is any. A browser keeps separate work for each port.",
)
def site(out: Path, assignment_file: Path | None, serve: bool, port: int) -> None:
    """Build the course as a static site, where learners need only a browser.

    Made from an assignment, it holds no more than the hand-out. Building needs npm.
    """
    from checker.site import build

    course = assignment.read(assignment_file) if assignment_file else Workspace.find().course
    if assignment_file or handout.is_assignment(course):
        course = handout.for_students(course)
    build.build(course, out)
    click.echo(f"Wrote the site in {out}. It sets {course.summary}.")
    if not serve:
        click.echo("Next: put that folder on any file host, or add --serve to try it here.")
        return
    with build.server(out, port) as server, contextlib.suppress(KeyboardInterrupt):
        click.echo(f"It is at http://127.0.0.1:{server.server_port}/. Press Ctrl+C to stop.")
        server.serve_forever()


COMMANDS = [site]
