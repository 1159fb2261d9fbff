"""Writes files whole or not at all, and tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from checker.files import write_whole

# Where the list separator is a semicolon, a spreadsheet starts a cell after each of those too.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@])""")


def save(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.encode(errors="replace") if isinstance(content, str) else content)


def table(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """CSV, with the mark by which Excel knows UTF-8."""
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return "\ufeff" + text.getvalue()


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return FORMULA.sub(r"\1'", cell)


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")
