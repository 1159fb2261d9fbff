"""The one table of mistakes' names and advice, read from every file in course/common/advice/."""

import functools
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from checker.course import COURSE, CourseError

FOLDER = COURSE / "common" / "advice"


class Entry(NamedTuple):
    name: str
    advice: str
    family: str = ""  # What is said when several of its members fit alike.


@functools.cache
def table(folder: Path = FOLDER) -> dict[str, Entry]:
    """A line is `name = "Advice."`. A heading `[name]` starts the family of that name."""
    entries: dict[str, Entry] = {}
    for path in sorted(folder.glob("*.toml")):
        for key, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            family, lines = (key, value) if isinstance(value, dict) else ("", {key: value})
            for name, advice in lines.items():
                if name in entries:
                    raise CourseError(f"{path.name}: the mistake {name} has advice already.")
                if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
                    raise CourseError(f"{path.name}: {name} must be lower-case words and dashes.")
                if not (isinstance(advice, str) and advice.endswith((".", "?"))):
                    raise CourseError(f"{path.name}: the advice for {name} must be sentences.")
                entries[name] = Entry(name, advice, family)
    if missing := {entry.family for entry in entries.values()} - {"", *entries}:
        raise CourseError(f"The family {min(missing)} has no advice of its own.")
    return entries
