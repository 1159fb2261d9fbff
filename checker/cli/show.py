"""`kata show`, with a subcommand for each registered subject."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli.checking import chosen_code, impl_option, solutions_option
from checker.course import CourseError, built_in
from checker.show import NO_PICTURES, no_picture_of, subject_for, subjects
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

if TYPE_CHECKING:
    from checker.demos.learner import Learner
    from checker.show.picture import PictureSubject


class SubjectGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(subjects())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        """A subject, by its own name or by that of an exercise which it illustrates."""
        try:
            name = cmd_name if cmd_name in subjects() else subject_for(built_in().find(cmd_name).id)
            return _command(subjects()[name or ""])
        except (CourseError, KeyError):
            ctx.fail(no_picture_of(cmd_name))


def _figure_file(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter(f"{path} must end in .png or .svg.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
    return path


save_option = click.option(
    "--save",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_figure_file,
    metavar="FILE",
    help="Also save a figure, as FILE.png or FILE.svg.",
)


@click.group(cls=SubjectGroup, invoke_without_command=True, subcommand_metavar="SUBJECT [OPTIONS]")
@solutions_option
@impl_option
@save_option
@click.pass_context
def show(ctx: click.Context, impl: Path | None, solutions: bool, save: Path | None) -> None:
    """Draw what your code computes.

    `kata show SUBJECT --help` lists a subject's own options.
    """
    if ctx.invoked_subcommand:
        return
    if not subjects():
        raise CourseError(NO_PICTURES)
    if save:
        ctx.fail(f"Name the subject to save: {', '.join(subjects())}.")
    click.echo("Pictures of your own code at work, and the exercise that each one follows:\n")
    for name, subject in subjects().items():
        about = _command(subject).get_short_help_str(60)
        click.echo(f"  {click.style(name.ljust(15), bold=True)}{subject.exercises[0][:3]}  {about}")
    example = f"kata show {next(iter(subjects()))}"
    click.echo(f"\nRun `{example}`, for example. Add --solutions to see one ahead of time,")
    click.echo("--save FILE.png to keep a figure, or --help for the numbers that you can change.")


def _command(subject: "PictureSubject") -> click.Command:
    flags = {name: f"--{name.replace('_', '-')}" for name in subject.options}
    params: list[click.Parameter] = [
        click.Option(
            [flags[name], name],
            type=int if option.is_whole else float,
            nargs=1 + option.is_pair,
            default=option.default,
            show_default=True,
            metavar="N" if option.is_whole else "X Y" if option.is_pair else "X",
            help=f"{option.label}: {option.low} to {option.high}.",
        )
        for name, option in subject.options.items()
    ]

    @click.command(subject.name, help=subject.help, params=params)
    @solutions_option
    @impl_option
    @save_option
    @click.pass_context
    def command(ctx: click.Context, /, **given: Any) -> None:
        earlier = ctx.parent.params if ctx.parent else {}  # These may also precede the subject.
        common = {name: given[name] or earlier.get(name) for name in ("impl", "solutions", "save")}
        values = {n: option.checked(flags[n], given[n]) for n, option in subject.options.items()}
        _draw(subject, values, **common)

    return command


def _draw(
    subject: "PictureSubject", values: dict[str, Any], impl: Any, solutions: Any, save: Path | None
) -> None:
    from checker.course.notebooks import origin
    from checker.demos.versions import Broken, checked, references
    from checker.terminal import render

    workspace = Workspace.find()
    code = chosen_code(workspace, impl, solutions)
    own = None if solutions else checked(Folder.of(workspace, impl).progress, code)
    try:
        drawing = subject.draw(own or references(workspace.course), _progress, **values)
    except Broken as broken:
        if found := origin(code.modules.get(broken.file.removesuffix(".py"), b""), broken.line):
            broken.file, broken.line = found.place, found.line
        elif broken.file:
            broken.file = render.short(code.folder / broken.file)
        click.secho("There is no picture yet.", fg="red", err=True)
        click.echo(broken, err=True)
        if own and not workspace.course.handout:
            other_way = f"`kata show {subject.name} --solutions`"
            click.echo(f"\n{other_way} draws it with the reference solutions.", err=True)
        raise SystemExit(1) from None
    render.terminal().print(drawing)
    if save:
        save.write_bytes(drawing.image(save.suffix[1:].lower()))
        click.echo(f"\nSaved {save}")


@contextlib.contextmanager
def _progress(learner: "Learner") -> Iterator[None]:
    """On standard error: any warning of a long wait and, in a terminal, what is running."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False)
    way_out = "Ctrl+C stops it, as does 5 minutes in one call."
    learner.warn = lambda warning: console.print(warning, way_out, style="yellow")
    columns = TimeElapsedColumn(), "{task.fields[learner].progress}"
    line = Progress(*columns, console=console, transient=True, disable=not console.is_interactive)
    line.add_task("", learner=learner)
    with line:
        yield


COMMANDS: list[click.Command] = [show]
