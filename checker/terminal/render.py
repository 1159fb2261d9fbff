"""Results as a terminal shows them. A learner's text is always Text, never markup.

The tables of rich are imported where they are used, so that `kata list` stays quick.
"""

import difflib
import io
import os
import sys
import textwrap
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from checker.course import Exercise
from checker.engine.report import Failure, Fix, Result, Table, position

STYLES = {"passed": "green", "failed": "red", "blocked": "yellow", "todo": "dim"}
CHANGES = {"-": "red", "+": "green", " ": "dim"}
BAR_WIDTH = 30
EQUATION_WIDTH = 78
SEARCHING = "Searching for the line that is wrong..."


@dataclass
class Line:
    """A line across the screen, in characters that the console has."""

    title: str = ""
    align: Literal["left", "right"] = "left"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        characters = "-" if options.ascii_only else "─"
        yield Rule(Text(self.title), characters=characters, style="dim", align=self.align)


def terminal() -> Console:
    """The console. What its encoding lacks comes out as "?", never as an error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    return Console(highlight=False, markup=False, emoji=False)


def searching() -> AbstractContextManager[object]:
    """Says, on a terminal and for as long as it lasts, that the search for the line is running."""
    return Console(stderr=True).status(SEARCHING, spinner="line")


def plain(renderable: RenderableType, width: int = 100) -> str:
    """The same without colour, for files and other programs."""
    console = Console(file=(text := io.StringIO()), width=width, color_system=None, markup=False)
    console.print(renderable)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def short(path: Path) -> str:
    """A path as the learner would type it from here."""
    here, path = Path.cwd(), Path(os.path.normpath(path))
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def heading(exercise: Exercise) -> Text:
    return Text.assemble((exercise.id, "bold"), f"  {exercise.title}")


def status(result: Result, pending: Collection[str] = ()) -> Text:
    """`pending` names the exercises whose results only stand in for a verdict to come."""
    if result.id in pending:
        return Text("...", "dim")
    return Text("to do" if result.status == "todo" else result.status, STYLES[result.status])


def progress(
    results: Sequence[Result],
    swapped: Collection[str] = (),
    pending: Collection[str] = (),
    tracks: Sequence[Result] = (),
) -> Text:
    """The exercises of the `tracks` are counted beside the score, and are no part of it."""
    in_tracks = sum(result.status == "passed" for result in tracks)
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    passed = [result.id for result in results if result.status == "passed"]
    borrowed = sum(id in swapped for id in passed)
    filled = int(BAR_WIDTH * score / most + 1e-3) if most else 0
    return Text.assemble(
        "[",
        ("#" * filled, "green"),
        ("-" * (BAR_WIDTH - filled), "dim"),
        f"]  {len(passed)} of {len(results)} passed",
        f" ({borrowed} swapped in)" if borrowed else "",
        (f", checking {len(pending)}", "dim") if pending else f", score {_score(results)}",
        f", tracks {in_tracks} of {len(tracks)}" if tracks else "",
    )


def overview(
    exercises: Sequence[Exercise],
    results: Sequence[Result],
    remarks: Mapping[str, str] | None = None,
    pending: Collection[str] = (),
    cursor: str = "",
    chapters: bool = True,
) -> RenderableType:
    """Each chapter with its score, and under it a line for each exercise."""
    width = max(len(name) for e in exercises for name in (f"  {e.id}", e.chapter * chapters))
    score_width = max(len(_score([result])) for result in results)

    def line(name: Text, state: Text, score: Text, note: Text) -> Text:
        name.align("left", width)
        state.align("left", len("blocked"))
        score.pad_right(score_width - len(score))
        whole = Text(" ", no_wrap=True, overflow="crop").join([name, state, score, note])
        whole.rstrip()
        return whole

    lines = []
    for chapter, group in groupby(zip(exercises, results), lambda both: both[0].chapter):
        members = list(group)
        if chapters:
            total = Text(_score([result for _, result in members]), "bold")
            lines.append(line(Text(chapter, "bold"), Text(), total, Text()))
        for exercise, result in members:
            name = Text(f"> {cursor}", "cyan") if result.id == cursor else Text(f"  {result.id}")
            note = Text(_cause(result) or exercise.title, "dim")
            if remarks and exercise.id in remarks:
                note = Text.assemble((remarks[exercise.id], "cyan"), (f"  {_cause(result)}", "dim"))
            lines.append(line(name, status(result, pending), Text(_score([result]), "dim"), note))
            if chapters and exercise.purpose:
                lines.append(Text(f"    {exercise.purpose}", "dim", no_wrap=True, overflow="crop"))
    return Group(*lines)


def summary(
    exercises: Sequence[Exercise],
    results: Sequence[Result],
    folder: Path,
    swapped: Mapping[str, str],
    detail: bool = True,
    chapters: bool = True,
    more: Sequence[RenderableType] = (),
    tracks: Sequence[Result] = (),
    skipped: Collection[str] = (),
) -> RenderableType:
    """Progress, `more`, the first failure if `detail` is set, and last the one thing to do next."""
    parts = [overview(exercises, results, swapped, chapters=chapters), *more]
    unfinished = [r for r in results if r.status != "passed" and r.id not in skipped]
    first = next((result for result in unfinished if result.failures), None)
    if detail and first:
        parts += ["", Line(first.id), failure(first.failures[0], folder)]
        if others := ", ".join(later.function for later in first.failures[1:]):
            parts.append(Text(f"Also failing: {others}", "dim"))
    if detail and any(result.notes for result in results):
        parts += ["", notes(*results)]
    parts += ["", progress(results, swapped, tracks=tracks)]
    if unfinished:
        step = next_step(first or unfinished[0], folder)
        step.overflow = "ignore"  # A path that is not broken can be clicked.
        parts.append(step)
    return Group(*parts)


def failure(
    found: Failure, folder: Path, edit: bool = False, searching: bool = False
) -> RenderableType:
    """What was called, what came back, what was expected, and where to look.

    A fix gives the answer away, so it is shown only if `edit` is set. While `searching`, the place
    may still change, and the learner is told so.
    """
    from rich.columns import Columns

    parts: list[RenderableType] = []
    if found.call:
        parts.append(Text.assemble(("Called  ", "dim"), (found.call, "bold")))
    if found.inputs:
        parts.append(Padding(Columns(map(table, found.inputs), padding=(0, 3)), (1, 0, 0, 2)))
    if found.printed:
        printed = Padding(Text(_first_lines(found.printed, 12)), (0, 2))
        parts += ["", Text("It printed", "dim"), printed]
    if found.comparison:
        parts.append(Padding(table(found.comparison), (1, 0, 0, 2)))
    if parts:
        parts.append("")
    parts.append(Text(found.problem, "red"))
    parts += [_equation(line) for line in found.working.splitlines()]
    if found.advice:
        name = (f"{found.mistake}: " if found.mistake else "", "bold yellow")
        parts += ["", Text.assemble(name, (found.advice, "yellow"))]
    if later := ", ".join(found.mistakes[1:]):
        parts.append(Text(f"There is more after this: {later}.", "yellow"))
    if found.fix and edit:
        return Group(*parts, "", fix(found.fix, folder))
    parts += ["", _place("Look in", folder / found.file, found.line, found.cell)]
    if found.source:
        parts.append(Text(f"    {found.source}"))
    if searching:
        parts.append(Text(SEARCHING, "cyan"))
    elif found.fix:
        parts.append(Text("One small edit here passes every check.", "dim"))
    elif found.clue:
        parts.append(Text(found.clue, "dim"))
    return Group(*parts)


def fix(edit: Fix, folder: Path) -> RenderableType:
    """The lines to change, and what to change them to."""
    before = edit.before.splitlines()
    lines = textwrap.dedent(f"{edit.before}\n{edit.after}").splitlines()
    changes = difflib.ndiff(lines[: len(before)], lines[len(before) :])
    return Group(
        _place("This edit passes every check:", folder / edit.file, edit.line, edit.cell),
        *(Text(f"  {line}", CHANGES[line[0]]) for line in changes if line[0] in CHANGES),
    )


def notes(*results: Result) -> RenderableType:
    """What is worth knowing, though it costs no points. Each note is said once."""
    rows = []
    for note in dict.fromkeys(note for result in results for note in result.notes):
        where = ", ".join(r.id.partition("_")[0] for r in results if note in r.notes)
        label = f"{where}: " if len(results) > 1 else ""
        rows.append(("Note", Text.assemble((label, "cyan"), note)))
    return _labelled(rows, "bold cyan")


def hints(exercise: Exercise, seen: Sequence[str], only_last: bool = False) -> RenderableType:
    if not exercise.hints:
        return Text(f"{exercise.id} has no hints.")
    rows = [(f"Hint {n}/{len(exercise.hints)}", Text(hint)) for n, hint in enumerate(seen, 1)]
    return _labelled(rows[-1:] if only_last else rows, "bold magenta")


def table(data: Table) -> RenderableType:
    from rich.table import Table as Grid

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    grid.show_header = any(data.columns)
    for column in [*data.columns, ""] if data.marked else data.columns:
        grid.add_column(Text(column), header_style="dim", overflow="fold")
    for index, row in enumerate(data.rows):
        wrong = index in data.marked
        cells = [*row, "<- wrong"] if wrong else row
        grid.add_row(*map(Text, cells), style="red" if wrong else "")
    title, note = Text(data.title, "bold"), Text(data.note, "dim")
    return Group(*(part for part in (title, grid, note) if part))


def next_step(result: Result, folder: Path) -> Text:
    """The one thing to do about an exercise that has not passed."""
    if result.blocked_by and result.failures[0].cell:
        task = f"fix the exercise that this one imports, {result.blocked_by[0]}"
        return Text.assemble(("Next: ", "bold"), task)
    if result.blocked_by:
        task, file = "fix the exercise that this one imports,", f"{result.blocked_by[0]}.py"
    elif result.failures:
        first = result.failures[0]
        task, file = f"fix {first.cause or first.function or 'the error'} in", first.file
    else:
        function, _, file = result.todo[0].rpartition(" in ")
        task = f"write {function} in" if function else f"run `kata reset {file[:-3]}` to restore"
    return Text.assemble(("Next: ", "bold"), f"{task} ", (short(folder / file), "cyan"))


def _labelled(rows: Sequence[tuple[str, Text]], style: str) -> RenderableType:
    """Paragraphs, each with a label in this style beside it."""
    from rich.table import Column
    from rich.table import Table as Grid

    grid = Grid.grid(Column(style=style, no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    return grid


def _place(label: str, file: Path, line: int | None, cell: str) -> Text:
    return Text.assemble((f"{label}  ", "dim"), (short(file) + position(line, cell), "cyan"))


def _equation(line: str) -> Text:
    """One line of a sum. If it is too long, its figures go on a line of their own."""
    steps = line.rsplit(" = ", 2)
    if len(line) > EQUATION_WIDTH and len(steps) == 3:
        line = f"{steps[0]}\n      = {steps[1]} = {steps[2]}"
    return Text(f"  {line}")


def _score(results: Sequence[Result]) -> str:
    score, most = sum(r.score for r in results), sum(r.max_score for r in results)
    return f"{round(score, 2):g}/{round(most, 2):g}"


def _cause(result: Result) -> str:
    if result.blocked_by:
        return f"by {result.blocked_by[0]}"
    return next((f.mistake or f"{f.function or f.file}: {f.kind}" for f in result.failures), "")


def _first_lines(text: str, count: int) -> str:
    lines = text.rstrip().splitlines()
    if len(lines) > count:
        lines = [*lines[:count], "(the rest is left out)"]
    return "\n".join(lines)
