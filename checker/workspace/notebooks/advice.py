"""The commands that a lesson advises, as they are typed in a notebook."""

import re

COMMAND = re.compile(r"`kata\s([^`]+)`")
PIP = re.compile(r"`\.venv/bin/pip ([^`]+)`([^`(]*?)\s\(on Windows[^)]*\)")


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
