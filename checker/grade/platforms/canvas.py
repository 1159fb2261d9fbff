"""Canvas's downloads, its gradebook, and the files that it takes back as feedback."""

import io
import json
import re
import tarfile
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path

from checker.grade.names import key
from checker.grade.platforms.sheet import ASSIGNMENT, Person, Sheet, choose_column
from checker.grade.tables import Lines, is_blank, padded, parse_number
from checker.workspace.wheel import zipped

_UPLOAD = r"((?P<attachment>[1-9]\d*)_(?P<file>.+)|(link|text)\.html)"
ENTRY = re.compile(rf"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_{_UPLOAD}")
ANONYMOUS_ENTRY = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]+))_{_UPLOAD}")

IDENTITY = {"sisuserid", "sisloginid", "integrationid", "rootaccount"}
TEST_STUDENT = re.compile(r"studenttest|teststudent|[0-9a-f]{40}")  # Its name, or its login.


def _table(lines: Lines) -> tuple[list[str], Lines]:
    """The header, which is empty if there is none, and the lines below it."""
    for n, header in enumerate(lines):
        if "id" in map(key, header[1:3]):
            return header, [padded(row, len(header)) for row in lines[n + 1 :] if not is_blank(row)]
    return [], []


def _id_columns(header: list[str]) -> tuple[int, int]:
    """The first, which has Canvas's own id, and the last."""
    id_at = [*map(key, header)].index("id")
    return id_at, max(n for n, title in enumerate(header) if n == id_at or key(title) in IDENTITY)


def _person(header: list[str], line: list[str], id_at: int, last_id: int) -> Person:
    logins = [line[n] for n in range(id_at + 1, last_id + 1) if key(header[n]) != "rootaccount"]
    person = Person(line, line[id_at].strip().removesuffix(".0"), ", ".join(line[:id_at]), logins)
    person.is_test_student = any(TEST_STUDENT.fullmatch(key(x)) for x in (person.name, *logins))
    return person


def read_people(lines: Lines) -> list[Person]:
    """Who is in a gradebook, whatever columns it has for marks."""
    header, body = _table(lines)
    if not header:
        return []
    columns = _id_columns(header)
    return [person for line in body if (person := _person(header, line, *columns)).id]


def read_sheet(path: Path, lines: Lines, delimiter: str, wanted: str | None) -> Sheet | None:
    """Only who the students are and the column to fill: an import posts every cell that differs."""
    header, body = _table(lines)
    if not header:
        return None
    id_at, last_id = _id_columns(header)

    # The row of points possible is above the students, with a title in the instructor's language.
    above = takewhile(lambda line: not line[id_at].strip(), body)
    possible = {
        n: cell.strip()
        for line in above
        for n, cell in enumerate(line)
        if parse_number(cell) is not None
    }
    graded = [n for n, t in enumerate(header) if n in possible or ASSIGNMENT.fullmatch(t.strip())]
    column = choose_column(path, header, graded, wanted, first=last_id + 1)
    width = last_id + 1 + (last_id + 1 not in (*graded, column))  # The section follows the ids.
    group_at = next((n for n, t in enumerate(header) if key(t) in ("group", "groupname")), None)

    kept, people = [[*header[:width], header[column]]], []
    for line in body:
        kept.append([*line[:width], line[column]])
        if (person := _person(header, line, id_at, last_id)).id:
            person.cells = kept[-1]
            person.group = line[group_at].strip() if group_at else ""
            people.append(person)
    return Sheet(path, kept, delimiter, width, possible.get(column, ""), people, is_canvas=True)


def feedback_file(entries: Sequence[str], text: bytes) -> tuple[str, bytes] | None:
    """A file for "Re-Upload Submissions", given the names of one student's downloaded files.

    Canvas finds the student by the ids in the name, and then shows the file under the name of
    their own upload. So it must be of that upload's kind, or it would not open.
    """
    kinds: dict[tuple[str, ...], Callable[[bytes], bytes]] = {
        (".py", ".txt", ".md"): bytes,
        (".zip",): lambda text: zipped({"feedback.txt": text}),
        (".ipynb",): _notebook,
        (".tar.gz", ".tgz"): _tar,
    }
    for endings, wrap in kinds.items():
        for entry in entries:
            if entry.lower().endswith(endings):
                return entry, wrap(text)
    return None


def _tar(text: bytes) -> bytes:
    member = tarfile.TarInfo("feedback.txt")
    member.size = len(text)
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text))
    return data.getvalue()


def _notebook(text: bytes) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": text.decode(errors="replace")}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook).encode()
