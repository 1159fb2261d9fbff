"""Moodle's downloads, its grading worksheet, and what it takes back as feedback."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from checker.course import CourseError
from checker.grade.platforms.sheet import Person, Sheet, SubmissionStatus, choose_column
from checker.grade.tables import Lines, is_blank, padded, parse_number

# The id is a participant's or, from Moodle 4.1, a group's. The default group has none.
ENTRY = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d@,;\t]*?)(?P<id>\d+)")  # "Participant 123".

# A worksheet is in the instructor's language.
STATUS = re.compile(
    r"^\s*(e?stat|estad|tila|stav|стат|состоян|状[态態]|狀態|ステータス|상태)", re.I
)
GROUP = re.compile(r"gro[eu]p|grup|team|ryhmä|csoport|skupin|груп|グループ|组|組|그룹", re.I)
COMMENTS = re.compile(r"[ck]omm?ent|feedback|opmerk|коммент|отзыв|コメント|评语|評語", re.I)
LATE = re.compile(
    r"\b(late|spät(er)?|verspätet|laat|retard|ritardo|retraso|después|tard|atrasado|fora de prazo"
    r"|prepozno|beranduago|sonras\u0131|muộn)\b|之后",
    re.I,
)
DAYS_IN = {
    r"year|jahr|jaar|an|añ": 365.0,
    r"day|tag|jour|d[ií]a|giorn|dag": 1.0,
    r"hour|stund|heure|h?or[ae]|uur|uren|tim": 1 / 24,
    r"min": 1 / (24 * 60),
    r"se[ckg]": 1 / (24 * 60 * 60),
}


def _table(lines: Lines) -> tuple[list[str], list[tuple[list[str], re.Match[str]]]]:
    """The header, and each participant's line and identifier. There are none in other tables."""
    lines = [line for line in lines if not is_blank(line[1:])]  # A title may end in a number too.
    ids = [PARTICIPANT.fullmatch(line[0].strip()) for line in lines]
    above = lines[: next((n for n, id in enumerate(ids) if id), 0)]
    # There may be a note above the students too, but the header has the most text.
    header = max(reversed(above), key=lambda line: len({*line} - {""}), default=[])
    if len(header) < 3:
        return [], []
    return header, [(padded(line, len(header)), id) for line, id in zip(lines, ids) if id]


def read_people(lines: Lines) -> list[Person]:
    """Who is in a worksheet, whether or not it has a column for marks."""
    header, members = _table(lines)
    is_blind = bool(header and STATUS.search(header[1]))
    return [Person(line, id["id"], id[0] if is_blind else line[1], []) for line, id in members]


def read_sheet(path: Path, lines: Lines, delimiter: str, wanted: str | None) -> Sheet | None:
    header, members = _table(lines)
    if not members:
        return None
    body = [line for line, _ in members]

    # The maximum follows the grade, and is the same in every row.
    same = [n for n in range(2, len(header)) if len({line[n].strip() for line in body}) == 1]
    grades = [n - 1 for n in same if parse_number(body[0][n]) is not None]
    grades = [n for n in grades if header[n].strip() == "Grade"] or grades[-1:]
    if not grades and not wanted:
        raise CourseError(f"{path} has no maximum grade. Is the assignment graded in points?")
    column = choose_column(path, header, grades, wanted, first=2)
    out_of = body[0][column + 1].strip() if column in grades else ""

    status = _titled(STATUS, header, range(1, column))
    group = _titled(GROUP, header, range((status or 1) + 1, column))
    people = []
    for line, id in members:
        name = id[0] if status == 1 else line[1]  # Blind marking leaves out the names.
        aliases = [id[0], id["word"], *line[2 : status or group or column]]
        person = Person(line, id["id"], name, aliases)
        person.group = line[group].strip() if group else ""
        person.status = read_status(line[status] if status else "")
        people.append(person)
    comments = _titled(COMMENTS, header, range(column + 2, len(header)))
    return Sheet(path, [header, *body], delimiter, column, out_of, people, comments)


def _titled(pattern: re.Pattern[str], header: list[str], among: range) -> int | None:
    """The last of these columns whose title fits."""
    return next((n for n in reversed(among) if pattern.search(header[n])), None)


def read_status(cell: str) -> SubmissionStatus:
    """From text such as "Draft (not submitted) - 2 days 3 hours late - Graded"."""
    first, *rest = cell.split(" - ")
    draft = bool(re.search(r"[(\uff08]", first))  # No other status has brackets.
    # The other parts that have numbers are an extension, with its year, and "overdue by:".
    times = [part for part in rest if re.search(r"\d", part) and not re.search(r"\d{4}|:", part)]
    if late := next(filter(LATE.search, times), None):
        return SubmissionStatus(True, _days(late), draft)
    return SubmissionStatus(draft=draft, unclear=" - ".join(times))


def _days(duration: str) -> float | None:
    total = 0.0
    for count, unit in re.findall(r"(\d+)\s*(\D*)", duration):
        days = next((n for word, n in DAYS_IN.items() if re.match(word, unit, re.I)), None)
        if days is None:
            return None
        total += int(count) * days
    return total


def comment(paragraphs: Sequence[str]) -> str:
    """The HTML for the comments column. No part of it can start a formula in a spreadsheet."""
    escaped = (html.escape(" ".join(text.split()), quote=False) for text in paragraphs)
    return re.sub(
        r'(?<=;)[ "]*[=+\-@][ "=+\-@]*',
        lambda match: "".join(f"&#{ord(letter)};" for letter in match[0]),
        "".join(f"<p>{text}</p>" for text in escaped),
    )


def feedback_file(entries: Sequence[str], text: bytes) -> tuple[str, bytes] | None:
    """A file for "Upload multiple feedback files in a zip", given one student's downloads.

    Moodle splits the name at underscores, wants the id second, and skips hidden files.
    """
    match = ENTRY.fullmatch(entries[0])
    if not match or not match["id"]:
        return None
    name = match["name"].replace("_", " ").lstrip(".~")
    return f"{name}_{match['id']}_assignsubmission_file_feedback.txt", text
