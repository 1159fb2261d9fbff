"""`kata lab`."""

from pathlib import Path

import click

from checker.cli.checking import impl_option, solutions_option
from checker.course import CourseError
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

DEFAULT_PORT = 8421
PORTS_TO_TRY = 50


@click.command()
@impl_option
@solutions_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Serve on this port; 0 is any. The default is the first free one from {DEFAULT_PORT}.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, but don't open it.")
def lab(impl: Path | None, solutions: bool, port: int | None, no_browser: bool) -> None:
    """Open an illustrated lesson in the browser, running on your code.

    Each panel uses your function once it passes, and the reference until then.
    Saving a file refreshes the panels. The page opens only on this computer, and only with
    the token in the printed address.
    """
    import secrets
    import threading
    import webbrowser

    from checker.course import COURSE
    from checker.course.parts import import_file

    if impl and solutions:
        raise CourseError("Give --impl or --solutions, not both.")
    if not (server_file := COURSE / "lab" / "server.py").is_file():
        raise CourseError("The lab has no page for the exercises of this hand-out.")
    workspace, server = Workspace.find(), import_file(server_file)
    course, folder = workspace.course, None
    if not solutions and (impl or workspace.exercises.is_dir()):
        folder = Folder.of(workspace, impl)
    ports = range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TO_TRY) if port is None else [port]
    # Other users can read a browser's command line, so the token that goes there works only once.
    token, single_use = secrets.token_hex(24), secrets.token_hex(24)
    with server.listen(ports) as listener:
        url = "http://{}:{}/?token=".format(*listener.getsockname())
        click.echo(f"The lab is at {url}{token}")
        if not (folder or solutions):
            click.echo("There is no exercises folder here. `kata init DIR` makes a workspace.")
        if course.handout:
            click.echo("This hand-out lacks reference solutions: a panel starts once yours pass.")
        code = f"your code in {folder.path}" if folder else "the reference solutions"
        click.echo(f"It runs on {code}. Press Ctrl+C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url + single_use], daemon=True).start()
        server.serve(listener, course, folder, token, single_use)


COMMANDS = [lab]
