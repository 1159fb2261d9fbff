"""`kata init` and `kata verify`."""

from pathlib import Path

import click

from checker.course import built_in
from checker.workspace import Workspace, create


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a workspace in DIR. Nothing is ever overwritten."""
    written, kept = create(folder, built_in())
    also = f", and kept {len(kept)} that were there already" if kept else ""
    click.echo(f"Wrote {len(written)} files in {folder}{also}.")
    click.echo("Next: go to that folder and run `kata`.")


@click.command()
@click.argument("names", nargs=-1, metavar="[EXERCISE]...")
def verify(names: tuple[str, ...]) -> None:
    """Prove the course sound.

    Solutions and other right versions must pass, stubs must be unsolved, and every catalogued
    mistake must be caught and given its own name or its family's.
    """
    from checker.verify import verify_all

    workspace = Workspace.find()
    audits = []
    for audit in verify_all(workspace.course, workspace.course.select(names)):
        audits.append(audit)
        verdict = click.style("unsound", "red") if audit.faults else click.style("sound  ", "green")
        counts = f"{audit.right} right versions, {audit.wrong} wrong"
        click.echo(f"{audit.id:32} {verdict}  {counts}")
        for fault in audit.faults:
            click.echo(f"    {fault}")
    right, wrong = sum(a.right for a in audits), sum(a.wrong for a in audits)
    names_given = {name for audit in audits for name in audit.names}
    faults = sum(len(audit.faults) for audit in audits)
    click.echo(
        f"\n{right} right versions and {wrong} wrong ones, with {len(names_given)} names: "
        f"{faults} faults."
    )
    raise SystemExit(1 if faults else 0)


COMMANDS = [init, verify]
