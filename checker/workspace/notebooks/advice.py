"""The commands that a lesson advises, as they are typed in a notebook or found on the site."""

import re
from collections.abc import Mapping

COMMAND = re.compile(r"`kata\s([^`]+)`")
PIP = re.compile(r"`\.venv/bin/pip\s([^`]+)`([^`(]*?)\s\(on\sWindows[^)]*\)")
ADVISED = re.compile(rf"(?P<start>[.?]\s+|\n\n)?(?P<run>\brun\s)?{COMMAND.pattern}")
ON_THE_SITE = {
    "answers": "the Answers panel",
    "check": "the Check button",
    "lab": "the lab",
    "list": "the contents page",
    "show": "the Picture panel",
    "solution": "the Reference panel",
    "try": "the Try panel",
}
# What the lessons say that holds only at a terminal, and what the site says there.
# A space matches the end of a line too.
REWORDED = {
    r"with your code, and save\.": "with your code, and press Check.",
    r" \(At a terminal's prompt,[^)]*\)": "",
    r"(`kata show chain) --right 0\.9": r"\1",  # That is its default.
    PIP.pattern: r"`pip \1`\2 to a Python on your own computer",
}


def for_site(lesson: str, places: Mapping[str, str]) -> str:
    """A command becomes a link to its place on the site. One with no place there stays."""

    def link(found: re.Match[str]) -> str:
        command, *words = found[3].split()
        if command == "show" and words[1:]:  # The panel takes no options.
            return f"{found[0]} (in a terminal)"
        if command not in places:
            return found[0]
        text = f"{'open ' if found['run'] else ''}[{ON_THE_SITE[command]}]({places[command]})"
        return found["start"] + text.replace("[the", "[The") if found["start"] else text

    for pattern, replacement in REWORDED.items():
        lesson = re.sub(pattern.replace(" ", r"\s"), replacement, lesson)
    return ADVISED.sub(link, lesson)


def for_notebook(lesson: str) -> str:
    lesson = COMMAND.sub(lambda found: f"`{_command(found[1].split())}`", lesson)
    return PIP.sub(r"`%pip \1`\2", lesson)


def _command(words: list[str]) -> str:
    """`show`, `check` and `hint` are functions, which see the kernel's code. %kata has the rest."""
    line = " ".join(words)
    call = re.fullmatch(r"(show|check|hint) (\w[\w-]*)((?: --[a-z-]+ -?[0-9.]+)*)", line)
    if not call:
        return f"%kata {line}"
    function, name, options = call.groups()
    arguments = [str(int(name)) if name.isdecimal() else f'"{name}"']
    for option, value in re.findall(r" --(\S+) (\S+)", options):
        arguments.append(f"{option.replace('-', '_')}={value}")
    return f"{function}({', '.join(arguments)})"
