"""`kata grade`."""

import importlib.util
import os
import sys
from pathlib import Path

import click

from checker.cli.setup import assignment_option, course_to_grade
from checker.course import Course, CourseError, assignment, built_in
from checker.workspace.root import Workspace


@click.command()
@click.argument("source", metavar="FOLDER_OR_ZIP", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the marks, the feedback and the report go.",
)
@assignment_option
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="CSV",
    help="Fill in a copy of this Canvas gradebook or Moodle grading worksheet.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column to fill, or part of it.")
@click.option("--no-scale", is_flag=True, help="Don't scale marks to that column's maximum.")
@click.option("--lower", is_flag=True, help="Also lower marks that an earlier run put there.")
@click.option(
    "--individually",
    is_flag=True,
    help="Canvas is set to mark each member of a group individually.",
)
@click.option(
    "--replace", is_flag=True, help="Also replace marks that a person entered there, except EX."
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 60),
    metavar="N",
    help="Students at once. The default is one a core.",
)
@click.option("--no-sandbox", is_flag=True, help="Run submissions unconfined. This is dangerous.")
def grade(
    source: Path,
    out: Path,
    assignment_file: Path | None,
    gradebook: Path | None,
    column: str | None,
    no_scale: bool,
    lower: bool,
    individually: bool,
    replace: bool,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Grade a class, each submission in a sandbox.

    Each entry of FOLDER_OR_ZIP is one student; Canvas and Moodle downloads work as they are,
    and a .tar.gz will do for a zip. If it is interrupted, the same command resumes.
    """
    if not gradebook and (column or no_scale or lower or replace or individually):
        raise CourseError(
            "--column, --no-scale, --lower, --replace and --individually go with --gradebook."
        )
    if out.resolve() == source.resolve():
        raise CourseError("--out must not be the folder of submissions itself.")
    if not importlib.util.find_spec("rapidfuzz"):
        raise CourseError("This is a student's checker. Grade with the one in a clone.")
    if not assignment_file:
        _refuse_a_students_assignment(source)
    course = course_to_grade(assignment_file)
    if gradebook and not assignment_file:
        _refuse_a_guessed_assignment(course, source)

    from checker.grade import platforms, sandbox
    from checker.grade.classroom import Classroom
    from checker.grade.outputs import Outputs
    from checker.grade.platforms.cells import Policy
    from checker.runtime.pool import cores
    from checker.terminal.render import terminal

    def say(text: str) -> None:
        terminal().print(text, soft_wrap=True)

    sheet = platforms.read_sheet(gradebook, column) if gradebook else None
    if no_sandbox:
        jail = sandbox.Sandbox()
        say("Warning: there is no sandbox. Submissions can do all that you can.")
    else:
        homes = {path for e in course.exercises for path in (e.home, e.solution.parent)}
        homes |= {course.file.parent} if course.file else set()
        jail = sandbox.bubblewrap([source, out, *homes, *filter(None, [gradebook])])
        if sys.platform == "linux" and os.geteuid() == 0 and not jail.other_user:
            say("Warning: the number of processes can't be limited here. Grade as another user.")
    jobs = jobs or cores()
    policy = Policy(lower, replace, individually, zero_for_missing=bool(sheet and sheet.is_canvas))
    try:
        Classroom(course, jail, jobs, Outputs(out), say, sheet, not no_scale, policy).grade(source)
    except KeyboardInterrupt:
        say("Interrupted. Run the same command to resume.")
        raise SystemExit(130) from None


def _refuse_a_students_assignment(source: Path) -> None:
    """Such a file could set the points, and name checks that would run outside the sandbox."""
    root, source = Workspace.find().root.resolve(), source.resolve()
    is_submission = root != source or (root / "exercises").is_dir()
    if (root / assignment.NAME).is_file() and root.is_relative_to(source) and is_submission:
        raise CourseError(
            f"{root / assignment.NAME} is part of a submission, so it can't be trusted. "
            "Grade from another folder, or give your own with --assignment."
        )


def _refuse_a_guessed_assignment(course: Course, source: Path) -> None:
    """Marks for the wrong exercises look like any others once they are in a gradebook."""
    here, source = Path.cwd().resolve(), source.resolve()
    others = [
        folder / assignment.NAME for folder in source.parents if not here.is_relative_to(folder)
    ]
    if course == built_in():  # The file that was found sets nothing, and may be any workspace's.
        others += sorted(
            p for p in here.glob(f"*/{assignment.NAME}") if not p.is_relative_to(source)
        )
    theirs = next(filter(Path.is_file, others), None)
    if course.file and not theirs:
        return
    if course.file:
        problem = f"Both {course.file} and {theirs} could be the assignment."
    else:
        problem = "There is no kata.toml here or above, so no assignment was chosen."
    raise CourseError(
        f"{problem} To fill a gradebook, go to the assignment's folder, "
        f"or add --assignment {theirs or 'FILE'}."
    )


COMMANDS = [grade]
