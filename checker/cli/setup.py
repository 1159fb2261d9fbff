"""`kata init` and `kata gradescope`: the commands that set an assignment up."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import click

from checker.course import Course, CourseError, assignment, counted, handout
from checker.files import write_whole
from checker.workspace.root import Workspace

assignment_option = click.option(
    "--assignment",
    "assignment_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The assignment file. The default is the nearest kata.toml, or else the whole course.",
)


def chosen_course(assignment_file: Path | None) -> Course:
    """The course that an instructor's command is about. None of their checks may go unused."""
    from checker.course.check_files import unused

    course = handout.for_instructor(_course_in(assignment_file))
    if problems := list(unused(course)):
        raise CourseError("\n".join(problems))
    return course


def course_to_grade(assignment_file: Path | None) -> Course:
    course = chosen_course(assignment_file)
    for exercise in course.exercises:
        for path in (exercise.solution, exercise.checks):
            if not path.is_file():
                raise CourseError(
                    f"{path} is missing. Grade with your own kata.toml and its folder."
                )
    return course


def prepare_zip(out: Path) -> None:
    """The ending guards against overwriting some other file by mistake."""
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out must end in .zip, and {out} does not.")
    out.parent.mkdir(parents=True, exist_ok=True)


def _course_in(assignment_file: Path | None) -> Course:
    return assignment.read(assignment_file) if assignment_file else Workspace.find().course


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@assignment_option
@click.option("--notebooks", is_flag=True, help="Also write a notebook for each exercise.")
@click.option(
    "--install-from",
    default="",
    metavar="URL",
    help="Where hosted notebooks get the checker, once you have put notebooks/*.whl there.",
)
def init(folder: Path, assignment_file: Path | None, notebooks: bool, install_from: str) -> None:
    """Make a workspace in DIR, with no solutions. Nothing is ever overwritten.

    Made from an assignment, it is a hand-out: no command in it shows or swaps in an answer.
    """
    from checker.course.check_files import unused
    from checker.workspace import merging, starter, update
    from checker.workspace.notebooks import writing

    course = _course_in(assignment_file)
    if (
        not (assignment_file or handout.is_assignment(course))
        and (folder / assignment.NAME).is_file()
    ):
        course = assignment.read(folder / assignment.NAME)
    if assignment_file or handout.is_assignment(course):
        course = handout.for_students(course)
    files = starter.files(course)
    if notebooks := notebooks or bool(install_from):
        files |= writing.files(course, files, install_from)
    created = starter.create(folder, update.wanted_in(folder, files))
    ours = {name: files[name] for name in created.written + created.same}
    record = {update.record_name(folder): merging.record(ours)}
    created.written += starter.create(folder, record).written

    kept = len(created.same + created.different)
    also = f", and kept {kept} that were there already" if kept else ""
    click.echo(f"Wrote {counted(len(created.written), 'file')} in {folder}{also}.")
    _list(created.written)
    if created.different:
        click.echo("These were kept, and differ from what would be written now:")
        _list(created.different)
    if assignment.NAME in created.different:
        click.echo(f"{folder / assignment.NAME} was kept, and it sets something else.")
    click.echo(f"It sets {course.summary}.")
    for warning in [*unused(course), *_answers_inside(course)]:
        click.secho(f"Warning: {warning}", fg="yellow")
    if not course.handout:
        start = f"open the first notebook in {folder / 'notebooks'}"
        click.echo(f"Next: {start if notebooks else 'go to that folder and run `kata`'}.")
    elif created.different or _holds_more(folder, {*files, merging.RECORD}):
        click.echo("That folder holds other things too. To hand it out, start from an empty one.")
    else:
        click.echo("Next: zip that folder for the class. They run `python kata.py` in it.")


def _holds_more(folder: Path, names: set[str]) -> bool:
    """Such as solutions that were tried out there, or their backups."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return any(path.as_posix() not in names and path.parts[0] != ".git" for path in found)


def _list(names: Iterable[str]) -> None:
    """One paragraph for each folder."""
    wrapper = textwrap.TextWrapper(100, subsequent_indent=" " * 22, break_on_hyphens=False)
    paths = sorted(map(PurePosixPath, names), key=lambda path: (path.parent, path.name))
    for parent, inside in itertools.groupby(paths, lambda path: path.parent):
        text = "  ".join(path.name for path in inside)
        wrapper.initial_indent = f"  {parent}/ ".ljust(22)
        click.echo(wrapper.fill(text))


def _answers_inside(course: Course) -> Iterator[str]:
    if given := [exercise.id for exercise in course.exercises if exercise.given]:
        yield (
            f"These come filled in: {', '.join(given)}. If an earlier homework sets any of them, "
            "hand this out only once that is in."
        )
        for file, ids in handout.answers_given_away(course).items():
            yield f"This gives away the answers to {', '.join(ids)}, which {file} sets."


@click.command()
@click.option(
    "--out",
    default="autograder.zip",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="ZIP",
    help="The file to write.",
)
@assignment_option
def gradescope(out: Path, assignment_file: Path | None) -> None:
    """Build the autograder zip for Gradescope."""
    from checker.grade.autograder import autograder
    from checker.grade.references import try_references
    from checker.grade.seed import private_seed

    course = course_to_grade(assignment_file)
    prepare_zip(out)
    seed = private_seed(course, out.with_suffix(".seed"), click.echo)
    for warning in try_references(course, seed):
        click.secho(warning, fg="yellow")
    write_whole(out, autograder(course, seed))
    click.echo(f"Wrote {out}, which grades {course.summary}.")
    click.echo("Upload it under Configure Autograder. It holds the solutions: keep it to yourself.")
    if course.late:
        click.echo("It does not apply [late]. Set the late policy in Gradescope.")


COMMANDS = [init, gradescope]
