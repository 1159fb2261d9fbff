"""`kata update`."""

import sys
from pathlib import Path

import click

from checker.course import CourseError, counted
from checker.workspace.root import Workspace


@click.command()
@click.option(
    "--from",
    "handout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Take everything from this new copy of a hand-out, not from the checker.",
)
@click.option("--no-pull", is_flag=True, help="In a clone, do not get new commits first.")
def update(handout: Path | None, no_pull: bool) -> None:
    """Bring in new lessons, checks and exercises.

    Every line of your code stays, and `kata undo` takes the update back.
    In a clone, use this in place of `git pull`.
    """
    from checker.terminal.render import short
    from checker.workspace import update as updating

    workspace = Workspace.find()
    workspace.backups()  # It refuses a wrong folder, before git changes anything.
    if handout:
        if updating.is_clone(workspace.root) or handout.samefile(workspace.root):
            raise CourseError("Run this in your old hand-out, and name the new one after --from.")
        course, fresh = updating.from_folder(handout)
    else:
        if updating.is_clone(workspace.root) and not no_pull:
            updating.note_lessons(workspace)
            _pull_and_restart(workspace.root)
        course, fresh = workspace.course, updating.from_checker(workspace)

    outcome = updating.update(workspace, course, fresh)
    if backup := outcome.backup:
        paths = {workspace.root / name: old for name, old in backup.replaced.items()}
        for folder in (workspace.exercises, workspace.root / "notebooks"):
            for path in [path for path in paths if path.parent == folder and path.exists()]:
                click.echo(f"{'New    ' if paths.pop(path) is None else 'Updated'}  {short(path)}")
        if not updating.is_clone(workspace.root):
            click.echo(f"Updated  {counted(len(paths), 'other file')}: the checks and the set-up")
        click.echo(f"What was there is in {short(backup.folder)}. `kata undo` brings it back.")
        click.echo("Next: reopen these files if they are open, and run `kata check`.")
    elif not outcome.skipped:
        click.echo(f"Everything is up to date with {handout or 'this checker'}.")
    for name, reason in outcome.skipped.items():
        problem = f"{short(workspace.root / name)} {reason}"
        click.secho(f"{problem}, so it is as it was. Fix it, and update again.", fg="yellow")
    raise SystemExit(1 if outcome.skipped else 0)


def _pull_and_restart(root: Path) -> None:
    """If there are new commits, the checker that they bring finishes the job."""
    import subprocess

    from checker.workspace import pull

    if not pull.remote_of(root):
        click.echo("This folder has no git remote, so no new commits were fetched.")
        return
    try:
        changed = pull.pull(root)
    except pull.GitError as error:
        raise CourseError(f"{error}\nTo go on without git, run `kata update --no-pull`.") from None
    if changed:
        click.echo(f"Git brought {counted(len(changed), 'changed file')}.")
        checker = ["kata.py"] if "pyproject.toml" in changed else ["-m", "checker"]
        command = [sys.executable, *checker, "update", "--no-pull"]
        raise SystemExit(subprocess.call(command, cwd=root))


COMMANDS = [update]
