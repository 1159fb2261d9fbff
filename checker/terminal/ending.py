"""The end of the course, and of a chapter, as a terminal shows them."""

from collections.abc import Iterable, Mapping

from rich.console import Group, RenderableType
from rich.text import Text

from checker.course import Course, Exercise
from checker.course.ending import ending_of
from checker.engine.report import Result
from checker.workspace.skipping import skipped


def ending(course: Course, results: Mapping[str, Result], kata: str = "kata") -> RenderableType:
    """`kata` is the command as the learner types it."""
    words, left = ending_of(course), skipped(course, results)
    parts: list[RenderableType] = [Text(words.headline, "bold green")]
    parts += [Text(f"You skipped {id}. You can go back to it at any time.") for id in left]
    parts += _section("You can now", map(Text, words.skills))
    if course.is_whole:
        command = (f"`{kata} show all --save pictures.html`", "cyan")
        parts += ["", Text.assemble("To keep your pictures on one page: ", command)]
    parts += _section("Where to go next: the tracks", _named(words.tracks))
    parts += _section(words.book, _named(words.topics))
    return Group(*parts)


def predictions(exercise: Exercise, kata: str = "kata") -> list[Text]:
    """The offer of the predictions that end a lesson, if their answers may be read."""
    if exercise.withheld or not exercise.answers.is_file():
        return []
    command = (f"`{kata} answers {exercise.id.partition('_')[0]}`", "cyan")
    return [Text.assemble("Try the predictions in this lesson. ", command, " has the answers.")]


def _named(entries: Mapping[str, str]) -> list[Text]:
    return [Text.assemble((name, "cyan"), f": {about}") for name, about in entries.items()]


def _section(title: str, items: Iterable[Text]) -> list[RenderableType]:
    from rich.table import Table

    grid = Table.grid(padding=(0, 1))
    for item in items:
        grid.add_row("-", item)
    return ["", Text(title, "bold"), grid] if grid.rows else []
