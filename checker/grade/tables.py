"""CSV and numbers, as spreadsheets read and write them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from checker.course import CourseError

MAX_MB = 50
TEXT, WORKBOOK = "csv|tsv|txt", "xls[xmb]?|ods|numbers"
DECIMAL = re.compile(r"[+-]?([0-9]+([.,][0-9]+)*|[.,][0-9]+)(E[+-][0-9]{1,2})?")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each of those too.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@])""")

Lines = list[list[str]]


def find(folder: Path, name: str) -> Path:
    """A table, under any name that saving or downloading may have given it. It may not exist."""
    word = name.removesuffix("s.csv")
    spelling = re.compile(rf"{word}s?( ?\(\d+\))?(\.({TEXT}|{WORKBOOK}))*", re.IGNORECASE)
    found = sorted(p for p in folder.glob("*") if spelling.fullmatch(p.name) and p.is_file())
    if len(found) > 1:
        raise CourseError(f"Both {found[0]} and {found[1].name} could be {name}. Keep one of them.")
    if found and re.fullmatch(WORKBOOK, found[0].suffix[1:], re.IGNORECASE):
        raise CourseError(
            f'{found[0]} is a workbook, which is not read. Save it as "CSV UTF-8" under the name '
            f"{name}, and move the workbook to another folder."
        )
    return found[0] if found else folder / name


def plain_id(cell: str) -> str:
    """A whole number without the ".0" that a spreadsheet may add. Other text is as it was."""
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell)


def readings(path: Path) -> Iterator[tuple[Lines, str]]:
    """The file's lines under each delimiter in turn. The caller knows the header to look for."""
    if path.stat().st_size > MAX_MB * 10**6:
        raise CourseError(f"{path} is over the limit of {MAX_MB} MB.")
    csv.field_size_limit(MAX_MB * 10**6)  # A Moodle worksheet holds each student's online text.
    try:
        text = path.read_bytes().decode("utf-8-sig")
        for delimiter in ",;\t":
            yield list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)), delimiter
    except (UnicodeDecodeError, csv.Error) as error:
        raise CourseError(
            f'{path} is not CSV in UTF-8. In Excel, save it as "CSV UTF-8".'
        ) from error


def records(path: Path, columns: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row below the header that has these columns, with the row's number."""
    for lines, _ in readings(path):
        for start, line in enumerate(lines, 1):
            header = [title.strip().casefold() for title in line]
            if set(columns) <= set(header):
                rows = enumerate(lines[start:], start + 1)
                return [(n, _record(header, row, path, n)) for n, row in rows if not is_blank(row)]
    if is_blank(cell for line in lines for cell in line):
        return []
    raise CourseError(f"{path} needs a header row with the columns {', '.join(columns)}.")


def _record(header: list[str], row: list[str], path: Path, number: int) -> dict[str, str]:
    if not is_blank(row[len(header) :]):
        raise CourseError(
            f"{path}, row {number}: there are more cells than columns. "
            "Put double quotes around a cell that has a comma in it."
        )
    return {title: cell.strip() for title, cell in zip(header, padded(row, len(header)))}


def is_blank(cells: Iterable[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def padded(row: list[str], width: int) -> list[str]:
    """Spreadsheets drop empty cells from the ends of rows. This puts them back."""
    return row + [""] * (width - len(row))


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """CSV, with the byte-order mark by which Excel knows UTF-8."""
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return "\ufeff" + text.getvalue()


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return FORMULA.sub(r"\1'", cell)


def number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def parse_number(cell: str) -> float | None:
    """The last point or comma is the decimal mark, and any others set thousands apart."""
    if not DECIMAL.fullmatch(cell := cell.strip()):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", "."))
