"""A learner's code and the reference, laid out to be compared."""

from rich import box
from rich.console import Group, RenderableType
from rich.syntax import Syntax
from rich.table import Table

from checker.course.source import without_docstrings
from checker.runtime.child.accidents import printable
from checker.terminal.render import Line

WIDE = 120  # Columns. With fewer, code that would have to wrap is stacked instead.
MAX_CHARACTERS = 20_000


def highlighted(text: str) -> RenderableType:
    return Syntax(text.rstrip("\n"), "python", theme="ansi_dark", word_wrap=True)


def side_by_side(yours: bytes, reference: bytes, width: int) -> RenderableType:
    texts = {"Yours": without_lesson(yours), "Reference": without_lesson(reference)}
    panes = {title: highlighted(text) for title, text in texts.items()}
    needed = sum(max(map(len, text.split("\n"))) for text in texts.values()) + len(" | ")
    if width < min(needed, WIDE):
        first, second = (Group(Line(t), p) for t, p in panes.items())
        return Group(first, "", second)
    table = Table(*panes, box=box.MINIMAL, show_edge=False, pad_edge=False, border_style="dim")
    table.add_row(*panes.values())
    return table


def without_lesson(source: bytes) -> str:
    """The code without its docstrings, which both versions share. All of it if it won't parse."""
    text = "\n".join(line for _, line in without_docstrings(source))
    return printable(text.strip("\n"), MAX_CHARACTERS)
