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


def read_sheet(path: Path, lines: Lines, delimiter: str, wanted: str | None) -> Sheet | None:
    """Only who the students are and the column to fill: an import posts every cell that differs."""
    start = next((n for n, line in enumerate(lines) if "id" in map(key, line[1:3])), None)
    if start is None:
        return None
    header = lines[start]
    body = [padded(line, len(header)) for line in lines[start + 1 :] if not is_blank(line)]
    id_at = [*map(key, header)].index("id")
    last_id = max(n for n, title in enumerate(header) if n == id_at or key(title) in IDENTITY)
    logins = [n for n in range(id_at + 1, last_id + 1) if key(header[n]) != "rootaccount"]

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
        if id := line[id_at].strip().removesuffix(".0"):
            name = ", ".join(line[:id_at])
            aliases = [line[n] for n in logins]
            person = Person(kept[-1], id, name, aliases)
            person.group = line[group_at].strip() if group_at else ""
            person.is_test_student = any(TEST_STUDENT.fullmatch(key(x)) for x in (name, *aliases))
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
