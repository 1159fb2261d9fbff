"""`kata --help` groups the commands by who uses them."""

import re

from click.testing import CliRunner

from checker.cli import main


def groups():
    text = CliRunner().invoke(main, ["--help"]).output
    sections = re.findall(r"(?m)^(For .*):\n((?:  .*\n)+)", text)
    return {heading: re.findall(r"(?m)^  (\w+)", rows) for heading, rows in sections}


def test_every_command_is_listed_once():
    assert sorted(name for names in groups().values() for name in names) == sorted(main.commands)


def test_learners_come_first_and_grading_is_not_theirs():
    found = groups()
    assert next(iter(found)) == "For learners"
    assert {"watch", "check", "hint"} <= set(found["For learners"])
    assert {"grade", "verify"} <= set(found["For instructors and authors"])
