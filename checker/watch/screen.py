"""The one screen of watch mode: a heading, a body that is made to fit, progress, and the keys."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment, SegmentLines
from rich.table import Table as Grid
from rich.text import Text

from checker.course.notebooks import origin
from checker.engine.report import Failure, Result
from checker.runtime.child.accidents import printable, quoted
from checker.show import subject_for, subjects
from checker.terminal import render
from checker.terminal.ending import ending, predictions
from checker.watch.session import Session
from checker.workspace.skipping import is_finished

Page = Literal["verdict", "details", "list", "picture"]
MARGINS = 6  # The lines above and below the body.


class Screen:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.page: Page = "verdict"
        self.scroll = 0
        self.picture = Text()
        self.edit_for = ("", 0)  # The exercise, and the save, whose edit has been asked for.
        self.hinted: set[str] = set()  # The exercises whose latest hint stays in view.

    def press(self, key: str) -> None:
        session = self.session
        if key in ("up", "down", "page up", "page down"):
            lines = {"up": -1, "down": 1, "page up": -10, "page down": 10}[key]
            if self.page == "list":
                place = session.exercises.index(session.focus) + lines
                session.go_to(session.exercises[max(0, min(place, len(session.exercises) - 1))])
            else:
                self.scroll += lines
        elif key in ("l", "d"):
            page: Page = "list" if key == "l" else "details"
            self.turn_to("verdict" if page == self.page else page)
        elif key == "h":
            session.folder.hints.one_more(session.focus)
            self.hinted.add(session.focus.id)
            result = session.results.get(session.focus.id)
            self.turn_to("details" if result and result.status == "passed" else "verdict")
        elif key == "e" and self._has_edit():
            self.edit_for = session.focus.id, session.saves
        elif key == "n":
            session.go_on()
            self.turn_to("verdict")
        elif key == "back":
            self.turn_to("verdict")

    def show(self, picture: str) -> None:
        self.picture = Text.from_ansi("\n".join(picture.splitlines()))
        self.turn_to("picture" if picture else "verdict")

    def turn_to(self, page: Page) -> None:
        self.page, self.scroll = page, 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        session, options = self.session, options.reset_height()
        room = max(console.height - MARGINS, 1)
        tries = 0
        for body in self._bodies():  # Each is shorter than the last.
            lines, tries = console.render_lines(body, options), tries + 1
            if len(lines) <= room:
                break
        if self.page == "list":
            cursor = next(i for i, line in enumerate(lines) if line[0].text.startswith(">"))
            self.scroll = cursor - room // 2
        self.scroll = max(0, min(self.scroll, len(lines) - room))
        shown, below = lines[self.scroll :][:room], len(lines) - room - self.scroll

        yield from self._heading()
        yield render.Line()
        yield SegmentLines(shown + [[Segment("")]] * (room - len(shown)), new_lines=True)
        more = "d shows the whole case" if tries > 1 else ""
        more = f"{below} more below: use the arrow keys" if below > 0 else more
        if error := session.search_error:
            more = more or f"the search for the line failed: {type(error).__name__}"
        yield render.Line(more, "right")
        yield _one_line(self.progress())
        yield _one_line(self._keys())

    def progress(self) -> Text:
        """Of the track that has the focus, or else of the main course with the tracks beside it."""
        session, rows = self.session, self.session.rows_in_focus
        pending = [row.id for row in rows if row.id in session.pending]
        tracks = [row for e, row in zip(session.exercises, session.rows) if e.optional]
        beside = [] if session.focus.optional else tracks
        return render.progress(rows, session.swapped, pending, beside)

    def _heading(self) -> Iterator[RenderableType]:
        session, focus = self.session, self.session.focus
        result = session.results.get(focus.id)
        state = render.status(result) if result else Text("checking", "dim")
        state.stylize("bold")
        grid = Grid.grid(expand=True, padding=(0, 2))
        grid.add_column(ratio=1)
        grid.add_column(justify="right", no_wrap=True)
        grid.add_row(_one_line(render.heading(focus)), state)
        yield grid
        source = origin(session.snapshot.code.modules.get(focus.id, b""))
        path = render.short(session.folder.path / (source.notebook if source else focus.file))
        note = f"  ({session.swapped[focus.id]})" if focus.id in session.swapped else ""
        yield _one_line(Text.assemble(("Edit  ", "dim"), (path, "cyan"), note))

    def _keys(self) -> Text:
        keys = {"h": "hint", "n": "next", "l": "list"}
        if subject_for(self.session.focus.id):
            keys["s"] = "show"
        keys["d"] = "details"
        if self._has_edit():
            keys["e"] = "show the edit"
        if self.page == "list":
            keys = {"up/down": "choose", "enter": "open"}
        elif self.page != "verdict":
            keys = {"up/down": "scroll", "enter": "back"}
        pairs = (keys | {"q": "quit"}).items()
        return Text("   ").join(Text.assemble((key, "bold cyan"), f" {job}") for key, job in pairs)

    def _has_edit(self) -> bool:
        result = self.session.shown(self.session.focus)
        failures = result.failures[: None if self.page == "details" else 1] if result else []
        return any(failure.fix for failure in failures)

    def _bodies(self) -> Iterator[RenderableType]:
        session, focus, folder = self.session, self.session.focus, self.session.folder.path
        if self.page == "list":
            yield render.overview(
                session.exercises, session.rows, session.swapped, session.pending, cursor=focus.id
            )
            return
        if self.page == "picture":
            yield self.picture
            return
        result, seen = session.shown(focus), session.folder.hints.seen(focus)
        hint: list[RenderableType] = []
        if focus.id in self.hinted or (seen and self.page == "details"):
            hint = ["", render.hints(focus, seen, only_last=self.page == "verdict")]
        # Other notes can wait for a pass, but not one on which version of the code this is.
        note = getattr(session.snapshot.code, "notes", {}).get(focus.id)
        if note and result and result.status != "passed":
            hint = ["", render.notes(replace(result, notes=[note])), *hint]
        if result is None:
            yield Group(*self._checking())
        elif result.status == "passed":
            yield Group(*self._passed(result), *(hint if self.page == "details" else []))
        elif not result.failures:
            yield Group(*self._to_do(result), *hint)
        elif self.page == "details":
            first, *rest = map(self._failure, result.failures)
            gap = Group("", render.Line())
            yield Group(first, *(Group(gap, later) for later in rest), *hint)
        else:
            blocked = [render.next_step(result, folder), Text()] if result.blocked_by else []
            for found, _ in groupby(shorter_and_shorter(result.failures[0])):  # No repeats.
                yield Group(*blocked, self._failure(found), *hint)

    def _failure(self, found: Failure) -> RenderableType:
        session = self.session
        edit = self.edit_for == (session.focus.id, session.saves)
        searching = session.searching and bool(found.function) and not found.cause
        return render.failure(found, session.folder.path, edit, searching)

    def _checking(self) -> Iterator[Text]:
        yield Text("Checking...", "dim")
        if place := self.session.running:
            (module, line), code = place, self.session.snapshot.code
            where = origin(code.modules.get(module, b""), line) or f"line {line} of {module}.py"
            yield Text(printable(f"\nStill running at {where}", 200), "yellow")
            yield Text(f"    {quoted(code, module, line) or ''}")
            yield Text("\nIs that an endless loop? Saving the file starts the check again.", "dim")

    def _to_do(self, result: Result) -> Iterator[Text]:
        focus = self.session.focus
        if focus.purpose:
            yield Text(f"{focus.purpose}\n")
        if result.score:
            yield Text("What you have written passes.\n", "green")
        elif result.todo[0].endswith(f" in {focus.file}"):
            yield Text("Open the file in your editor, and read the lesson at the top.")
            yield Text("Whenever you save it, the verdict appears here.\n")
        yield render.next_step(result, self.session.folder.path)
        if self.session.folder.course.may_skip(focus):
            yield Text("\nYou may skip this exercise: press n.")

    def _passed(self, result: Result) -> Iterator[RenderableType]:
        session, course = self.session, self.session.folder.course
        kata = "python kata.py" if Path("kata.py").exists() and not shutil.which("kata") else "kata"
        more_to_do = any(row.status != "passed" for row in session.rows)
        part_is_done = all(row.status == "passed" for row in session.rows_in_focus)
        at_end = is_finished(course, session.results) and not (
            session.focus.optional and more_to_do
        )

        yield Text("Every check passes.\n", "bold green")
        if result.notes:
            yield Group(render.notes(result), "")
        yield from predictions(session.focus, kata)
        if session.focus.optional and part_is_done:
            yield Text("That is the whole track. Well done!")
        if more_to_do:
            yield Text("Press n for the next exercise.")
        for track in course.tracks:
            if track.after == result.id and not at_end:
                yield Text(f'The track "{track.title}" is now open. Press l to find it.')
        if subject_for(result.id):
            yield Text("Press s to see your code at work.")
        if at_end:
            yield Group("", ending(course, session.results, kata))
        number = result.id.partition("_")[0]
        commands = {f"try {number}": "runs your code at a prompt"}
        if (name := subject_for(result.id)) and subjects()[name].plays:
            commands[f"show {number} --play"] = "shows your policy in action"
        if session.focus.solution.is_file():
            commands[f"solution {number}"] = "shows the reference beside yours"
        yield Text("\nIn another terminal:", "dim")
        for command, does in commands.items():
            yield Text(f"  {kata} {command:{max(map(len, commands))}}  {does}", "dim")


def shorter_and_shorter(found: Failure) -> Iterator[Failure]:
    """A failure, then the same with less and less around the problem, the advice and the place."""
    yield found
    lines = found.printed.splitlines()
    if len(lines) > 3:
        lines = [*lines[:3], "..."]
    found = replace(found, printed="\n".join(lines))
    yield found
    if found.working:  # The problem names the wrong entry, and its sum needs the inputs.
        yield replace(found, comparison=None)
    yield (found := replace(found, inputs=[]))
    if table := found.comparison:
        rows = [table.rows[index] for index in table.marked[:3]]
        table = replace(table, rows=rows, marked=list(range(len(rows))))
        yield replace(found, comparison=table)
    yield (found := replace(found, comparison=None))
    yield (found := replace(found, printed=""))
    yield (found := replace(found, call=""))
    yield replace(found, working="")


def _one_line(text: Text) -> Text:
    text.no_wrap, text.overflow = True, "crop"
    return text
