"""The learner's commands: `kata hint`, `solution`, `answers`, `try`, `swap`, `reset` and `undo`."""

from collections.abc import Mapping

import click

from checker.course import Course, CourseError, Exercise
from checker.course.source import is_reference
from checker.workspace.folder import Folder
from checker.workspace.root import Workspace

exercise_argument = click.argument("name", required=False, metavar="[EXERCISE]")
exercises_argument = click.argument("names", nargs=-1, metavar="[EXERCISE]...")


@click.command()
@exercise_argument
@click.option("--all", "all_", is_flag=True, help="Show every hint at once.")
@click.option(
    "--edit", is_flag=True, help="Show a small edit that makes your code pass, if there is one."
)
def hint(name: str | None, all_: bool, edit: bool) -> None:
    """Give one more hint each time.

    The default is the first unfinished exercise.
    """
    from checker.terminal import render

    folder = Folder.of(Workspace.find())
    exercise = folder.course.find(name) if name else folder.first_unfinished(folder.read())
    if exercise is None:
        click.echo("You have finished. To read an exercise's hints, name it: `kata hint 4`.")
        return
    if edit:
        show_edits(folder, exercise)
        return
    if not exercise.hints:
        click.echo(f"{exercise.id} has no hints{' in this hand-out' * folder.course.handout}.")
        return
    seen = exercise.hints if all_ else folder.hints.one_more(exercise)
    console = render.terminal()
    console.print(render.heading(exercise), "", render.hints(exercise, seen), sep="\n")
    if len(seen) < len(exercise.hints):
        console.print("\nAsk again for the next hint.", style="dim")
    elif exercise.solution.is_file():
        last = f"\nThere are no more hints. `kata solution {exercise.id}` shows the answer."
        console.print(last, style="dim")


def show_edits(folder: Folder, exercise: Exercise) -> None:
    from checker.terminal import render
    from checker.workspace.notebooks.places import placed

    if not exercise.may_locate:
        raise CourseError(f"{exercise.id} is set in this assignment, so the edit is withheld.")
    code = folder.read()
    [result] = folder.progress.locate(code, folder.progress.check(code, [exercise]))
    console = render.terminal()
    for failure in placed(result, code).failures:
        console.print(failure.function or failure.file, style="bold")
        missed = f"{failure.clue or 'No one small edit fixes it.'} {failure.message}"
        console.print(render.fix(failure.fix, code.folder) if failure.fix else missed)
    if not result.failures:
        console.print(f"Nothing that you have written in {exercise.id} is wrong.")


@click.command()
@exercise_argument
@click.option("--yes", "-y", is_flag=True, help="Don't ask, even if yours has not passed.")
@click.option("--fast", is_flag=True, help="Show the tuned version, where there is one.")
def solution(name: str | None, yes: bool, fast: bool) -> None:
    """Show the reference solution beside yours.

    The default is the exercise that you are in the middle of, or else the one just finished.
    Until yours passes, it asks first.
    """
    from checker.course.notebooks import without_places
    from checker.terminal import listing, render

    folder = Folder.of(Workspace.find())
    code = folder.read()
    exercise = folder.course.find(name) if name else folder.latest_begun(code)
    reference = fast_solution_of(exercise, folder.course) if fast else solution_of(exercise)
    if not yes and folder.progress.check(code, [exercise])[0].status != "passed":
        question = f"{exercise.id} has not passed yet, and `kata hint` may be enough. Show it?"
        if not click.confirm(question, err=True):
            raise SystemExit(1)
    console = render.terminal()
    if fast:
        shown = listing.highlighted(reference.decode("utf-8-sig"))
    else:
        yours = without_places(code.modules.get(exercise.id, b""))
        shown = listing.side_by_side(yours, reference, console.width)
    console.print(render.heading(exercise), "", shown, sep="\n")
    if exercise.fast_solution and not fast:
        console.print(f"\n`kata solution {exercise.id} --fast` shows a tuned one.", style="dim")


@click.command()
@exercise_argument
def answers(name: str | None) -> None:
    """Answer the predictions that end a chapter.

    Name any exercise of the chapter. The default is the one that you are in the middle of, or else
    the one just finished.
    """
    workspace = Workspace.find()
    course = workspace.course
    if name:  # That needs no exercises folder, which a hosted notebook lacks.
        exercise = course.find(name)
    else:
        folder = Folder.of(workspace)
        exercise = folder.latest_begun(folder.read())
    onwards = course.exercises[course.exercises.index(exercise) :]
    chapter = [other for other in onwards if other.chapter == exercise.chapter]
    if not (asking := next((other for other in chapter if other.answers.is_file()), None)):
        if course.handout:
            raise CourseError(f"In this hand-out, any answers after {exercise.id} are withheld.")
        raise CourseError(f"This course asks for no predictions after {exercise.id}.")
    refuse_if_withheld(asking)
    click.secho(f"{asking.chapter}: the predictions in {asking.id}\n", bold=True)
    click.echo(asking.answers.read_text(encoding="utf-8"))
    click.echo(f"To see your own code agree, type these lines in `kata try {asking.id}`.")


@click.command("try")
@exercise_argument
def try_(name: str | None) -> None:
    """Open a Python prompt with your code loaded.

    The default is the exercise that you are in the middle of, or else the one just finished.
    """
    from checker.workspace.playground import play

    folder = Folder.of(Workspace.find())
    code, exercises = folder.read(), folder.course.exercises
    exercise = folder.course.find(name) if name else folder.latest_begun(code)
    play(code, exercises[: exercises.index(exercise) + 1])


def refuse_if_withheld(exercise: Exercise) -> None:
    if exercise.withheld:
        raise CourseError(f"{exercise.id} is set in this assignment, so its answers are withheld.")


def fast_solution_of(exercise: Exercise, course: Course) -> bytes:
    refuse_if_withheld(exercise)
    if exercise.fast_solution is None:
        tuned = ", ".join(e.id for e in course.exercises if e.fast_solution)
        others = f" These have one: {tuned}." if tuned else ""
        raise CourseError(f"{exercise.id} has no tuned solution.{others}")
    return exercise.fast_solution.read_bytes()


def solution_of(exercise: Exercise) -> bytes:
    refuse_if_withheld(exercise)
    if not exercise.solution.is_file():
        raise CourseError(f"This course comes without a solution to {exercise.id}.")
    return exercise.solution.read_bytes()


def stub_of(exercise: Exercise) -> bytes:
    from checker.course.stubs import stub

    if not exercise.lesson.is_file():
        raise CourseError(f"There is no stub of {exercise.id} here. Ask for a new copy of it.")
    return stub(exercise).encode()


@click.command()
@exercises_argument
def swap(names: tuple[str, ...]) -> None:
    """Put reference solutions into exercises/.

    The default is all of them. Your files are backed up, and `kata undo` brings them back.
    """
    workspace = Workspace.find()
    exercises = workspace.course.select(names)
    if not names:
        exercises = [e for e in exercises if e.solution.is_file()] or exercises
    put(workspace, "swap", {e: solution_of(e) for e in exercises}, "the reference solution")


@click.command()
@exercises_argument
def reset(names: tuple[str, ...]) -> None:
    """Put the stubs back into exercises/.

    The default is all of them. Your files are backed up, and `kata undo` brings them back.
    """
    workspace = Workspace.find()
    exercises = workspace.course.select(names) if names else workspace.course.exercises
    put(workspace, "reset", {e: stub_of(e) for e in exercises}, "the stub")


def put(workspace: Workspace, command: str, sources: Mapping[Exercise, bytes], what: str) -> None:
    from checker.terminal.render import short

    backups = workspace.backups()
    files = {f"exercises/{exercise.file}": source for exercise, source in sources.items()}
    before = backups.undoable()
    try:
        backup = backups.replace(command, files)
    except (CourseError, OSError, KeyboardInterrupt):
        if backups.undoable() != before:  # The backup was made, so some files may have changed.
            click.echo(f"The {command} stopped partway. `kata undo` restores your files.", err=True)
        raise
    if backup is None:
        click.echo(f"Nothing to {command}: {what} is there already.")
        return
    for name in backup.replaced:
        click.echo(f"{short(workspace.root / name)} now holds {what}.")
    click.echo(f"What was there is in {short(backup.folder)}. `kata undo` brings it back.")


@click.command()
def undo() -> None:
    """Take back the last swap, reset or update.

    Repeat it to go further back. Edits that you made since are kept in a backup.
    """
    from checker.terminal.render import short

    workspace = Workspace.find()
    backup, kept = workspace.backups().undo()
    if not kept:
        click.echo(f"Undid the {backup.command}, which changed no file.")
        return
    if backup.command == "update":
        click.echo(f"Undid the update. The files as they were just now are in {short(kept.folder)}")
        return
    for name, source in kept.replaced.items():
        path = workspace.root / name
        click.echo(f"{short(path)} is {'back' if path.exists() else 'gone'}, as before.")
        if source is not None and is_learners(workspace.course, path.stem, source):
            copy = short(kept.copy_of(name))
            click.secho(f"  Your edits since the {backup.command} are kept in {copy}", fg="yellow")
    click.echo(f"Undid the {backup.command}.")


def is_learners(course: Course, id: str, source: bytes) -> bool:
    """Whether a module holds anything but its stub or its reference solution."""
    if id not in course or not course[id].lesson.is_file():
        return True
    return not is_reference(source, course[id]) and source != stub_of(course[id])


COMMANDS = [hint, solution, answers, try_, swap, reset, undo]
