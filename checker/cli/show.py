"""`kata show`, with a subcommand for each registered subject."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli.checking import chosen_code, impl_option, solutions_option
from checker.course import CourseError, counted
from checker.show import NO_PICTURES, subject_named, subjects
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

if TYPE_CHECKING:
    from checker.demos.learner import Learner
    from checker.show.picture import PictureSubject


class SubjectGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*subjects(), "all"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return show_all if cmd_name == "all" else _command(subject_named(cmd_name))


def _save_option(help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("--save", type=file, metavar="FILE", help=help)


def _common_options(ctx: click.Context, suffixes: list[str]) -> dict[str, Any]:
    """Those that may also come before the subject. The file to save must have one of `suffixes`."""
    earlier = ctx.parent.params if ctx.parent else {}
    common = {name: ctx.params[name] or earlier.get(name) for name in ("impl", "solutions", "save")}
    if path := common["save"]:
        if path.suffix.lower() not in suffixes:
            ctx.fail(f"--save: {path} must end in {' or '.join(suffixes)}.")
        if not path.parent.is_dir():
            ctx.fail(f"--save: there is no folder {path.parent}.")
    return common


@click.group(cls=SubjectGroup, invoke_without_command=True, subcommand_metavar="SUBJECT [OPTIONS]")
@solutions_option
@impl_option
@_save_option("Also save a figure, as FILE.png or FILE.svg.")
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
    if playing := [name for name, subject in subjects().items() if subject.plays]:
        click.echo(f"Add --play to {' or '.join(playing)} to watch your policy move.")
    click.echo("`kata show all --save FILE.html` puts all of your pictures on one page.")


@click.command("all")
@solutions_option
@impl_option
@_save_option("The page to write, as FILE.html.")
@click.pass_context
def show_all(ctx: click.Context, /, **_: Any) -> None:
    """Save the pictures of all that you have passed, on one page."""
    common = _common_options(ctx, [".html"])
    if not common["save"]:
        ctx.fail("Name the page to write: `kata show all --save pictures.html`.")
    _save_album(**common)


def _save_album(impl: Any, solutions: Any, save: Path) -> None:
    from checker.demos.versions import Broken, checked, references
    from checker.files import write_whole
    from checker.show import album

    workspace = Workspace.find()
    course, code = workspace.course, chosen_code(workspace, impl, solutions)
    folder = Folder(course, code.folder) if solutions else Folder.of(workspace, impl)
    versions = references(course) if solutions else checked(folder.progress, code)
    ours = {s.name: s for s in subjects().values() if s.exercises[0] in course}
    entries, missing, swapped = [], {}, folder.swapped(code)
    for name, subject in ours.items():
        exercise = course[subject.exercises[0]]
        if not solutions and folder.progress.check(code, [exercise])[0].status != "passed":
            missing[name] = f"{exercise.id} has not passed yet."
            continue
        click.echo(f"Drawing {name}", err=True)
        borrowed = exercise.given or exercise.id in swapped
        note = "This exercise began as the reference solution." if borrowed else ""
        try:
            entries.append(album.Entry(subject, subject.draw(versions, _progress), note))
        except Broken as broken:
            missing[name] = broken.problem
    if not entries:
        first = next(iter(missing.values()), "These exercises have no pictures.")
        raise CourseError(f"There is no picture to save. {first}")
    title = f"Bellman katas, drawn by {'the reference solutions' if solutions else 'my own code'}"
    write_whole(save, album.page(title, entries, missing).encode())
    click.echo(f"Saved {counted(len(entries), 'picture')} in {save}")
    if missing:
        click.echo(f"Not drawn yet: {', '.join(missing)}. The page says why.")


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

    suffixes = [".png", ".svg"]
    if subject.plays:
        suffixes.append(".gif")
        about = "Watch your policy move, before and after learning."
        params.append(click.Option(["--play"], is_flag=True, help=about))

    @click.command(subject.name, help=subject.help, params=params)
    @solutions_option
    @impl_option
    @_save_option(f"Also save a figure, as {' or '.join(f'FILE{end}' for end in suffixes)}.")
    @click.pass_context
    def command(ctx: click.Context, /, **given: Any) -> None:
        common = _common_options(ctx, suffixes)
        values = {n: option.checked(flags[n], given[n]) for n, option in subject.options.items()}
        _draw(subject, values, given.get("play", False), **common)

    return command


def _draw(
    subject: "PictureSubject",
    values: dict[str, Any],
    play: bool,
    impl: Any,
    solutions: Any,
    save: Path | None,
) -> None:
    from checker.demos.versions import Broken, checked, references
    from checker.terminal import render

    workspace = Workspace.find()
    code = chosen_code(workspace, impl, solutions)
    own = None if solutions else checked(Folder.of(workspace, impl).progress, code)
    try:
        drawing = subject.draw(own or references(workspace.course), _progress, **values)
    except Broken as broken:
        if broken.file.endswith(".py"):
            broken.file = render.short(code.folder / broken.file)
        click.secho("There is no picture yet.", fg="red", err=True)
        click.echo(broken, err=True)
        if own and not workspace.course.handout:
            other_way = f"`kata show {subject.name} --solutions`"
            click.echo(f"\n{other_way} draws it with the reference solutions.", err=True)
        raise SystemExit(1) from None
    console, format = render.terminal(), save.suffix[1:].lower() if save else ""
    if play or format == "gif":
        drawing.picture = replay = drawing.picture.replay()
        if play and console.is_interactive:
            replay.animate(console)
    console.print(drawing)
    if save:
        save.write_bytes(replay.gif() if format == "gif" else drawing.image(format))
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
