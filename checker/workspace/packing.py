"""Chooses the files of the checker that goes with a course. A hand-out gets only what it needs."""

import fnmatch
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w

from checker.course import COURSE, HOME, PACKAGE, Course, Exercise, built_in
from checker.course.check_files import public_checks
from checker.course.imports import imports_of, names_used
from checker.course.manifest import HANDOUT_SETTINGS, STUBS
from checker.course.stubs import stub
from checker.course.trimming import trimmed
from checker.workspace.wheel import contents

Files = dict[str, bytes]
LAUNCHER = "kata.py"
INSIDE = "checker/_course"  # Where an installed checker looks for the course's own files.

# Every hand-out has these, from checker/. Any other module goes in only if something imports it.
CORE = ["__init__.py", "__main__.py", "expect.py", "files.py", "pytest_plugin.py"]
CORE += ["cli/*", "course/*", "engine/*", "grade/*", "models/*", "notebook/*", "runtime/*"]
CORE += ["quiz/*", "show/*", "site/*", "terminal/*", "watch/*", "workspace/*"]
CORE += ["demos/driver.py", "oracle/__init__.py", "strategies/__init__.py"]
# The modules of an exercise's folder that go in with it.
PARTS = ["mistakes", "picture", "quiz"]
# One of these modules may hold several exercises' truth, so it keeps only what is used.
TRIMMED = ["checker/oracle/*", "checker/strategies/*", "course/common/stories/*"]


def checker_files(course: Course) -> Files:
    """The checker for a course, with its checks and stubs, by each file's name in the wheel.

    It never has a solution, another right version or a corpus.
    """
    ours = [exercise for exercise in course.exercises if not exercise.is_own]
    stubs = {f"{STUBS}/{e.file}": stub(e).encode() for e in ours if not e.given}
    files = public_checks(ours) | stubs | {LAUNCHER: (HOME / LAUNCHER).read_bytes()}
    files |= _for_handout(course) if course.handout else _whole()
    return dict(sorted(inside(files).items()))


def inside(files: Mapping[str, bytes]) -> Files:
    """Files that are named as in a checkout, under their names in the wheel."""
    return {n if n.startswith("checker/") else f"{INSIDE}/{n}": files[n] for n in files}


def _whole() -> Files:
    files = contents(PACKAGE, "checker")
    for shared in ("common", "lab"):
        files |= contents(COURSE / shared, f"course/{shared}")
    paths = [COURSE / "__init__.py", COURSE / "course.toml", COURSE / "ending.toml"]
    for exercise in built_in().exercises:
        paths += [*exercise.folder.glob("[!.]*.py"), exercise.answers]
        paths += [exercise.folder / "exercise.toml"]
    return files | {p.relative_to(HOME).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def _for_handout(course: Course) -> Files:
    whole = _whole()
    ours = [exercise for exercise in course.exercises if not exercise.is_own]
    wanted = [f"checker/{pattern}" for pattern in CORE]
    wanted += ["course/course.toml", "course/ending.toml", *_lab(ours, whole)]
    wanted += [f"course/{exercise.id}/{part}.py" for exercise in ours for part in PARTS]
    wanted += [f"course/{e.id}/{e.answers.name}" for e in ours if _may_answer(e, course)]
    files = _matching(whole, wanted)

    checks = list(public_checks(list(course.exercises)).values())
    # The lab's files are all listed, since it imports only the pages that it finds.
    modules = {n: whole[n] for n in whole if n.endswith(".py") and not n.startswith("course/lab/")}
    files |= _imported(modules, [*checks, *_sources(files)])
    files |= _advice(whole, [*checks, *_sources(files)])
    files |= _outline(ours, whole, course.hints)
    settings = {"handout": True, "hints": course.hints, "locate": course.locate}
    return files | {HANDOUT_SETTINGS: _dumped(settings)}


def _may_answer(exercise: Exercise, course: Course) -> bool:
    """A chapter's answers explain all of its exercises, so none of them may be set."""
    return not any(e.is_set and e.chapter == exercise.chapter for e in course.exercises)


def _lab(exercises: list[Exercise], whole: Files) -> list[str]:
    """The files of the pages that these exercises reach."""
    lab, ids = _loaded(whole.get("course/lab/pages.toml", b"")), {e.id for e in exercises}
    pages = [page for page in lab.get("page", []) if ids.intersection(page["exercises"])]
    parts = [lab, *pages] if pages else []
    return [f"course/lab/{pattern}" for part in parts for pattern in part["files"]]


def _imported(modules: Files, sources: list[bytes]) -> Files:
    """The modules that these sources lead to. Each round adds what the last one's files use."""
    by_name = {_dotted(name): name for name in modules}
    to_trim = {n for n in _matching(modules, TRIMMED) if not n.endswith("__init__.py")}
    imported, used, found = set[str](), set[str](), Files()
    while sources:
        for source in sources:
            imported.update(*map(_with_parents, imports_of(source)))
            used |= names_used(source)
        before, found = found, {}
        for module in imported.intersection(by_name):
            name = by_name[module]
            found[name] = modules[name]
            if name in to_trim and module not in used and f"{module}.*" not in imported:
                inner = [n for n in imported | used if n.startswith(f"{module}.")]
                members = {n.removeprefix(f"{module}.").partition(".")[0] for n in inner}
                found[name] = trimmed(modules[name], members)
        sources = [found[name] for name in found if found[name] != before.get(name)]
    return found


def _dotted(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _with_parents(dotted: str) -> list[str]:
    parts = dotted.split(".")
    return [".".join(parts[: n + 1]) for n in range(len(parts))]


def _advice(whole: Files, sources: list[bytes]) -> Files:
    """The advice for the mistakes that these sources name, and for their families."""
    text = b"\n".join(sources).decode("utf-8", "replace").lower().replace("_", "-")
    named = set(re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", text))
    every: dict[str, str] = {}
    families: dict[str, list[str]] = {}
    for data in _matching(whole, ["course/common/advice/*.toml"]).values():
        for key, value in _loaded(data).items():
            every |= value if isinstance(value, dict) else {key: value}
            if isinstance(value, dict):
                families.setdefault(key, []).extend(sorted(named.intersection(value)))
    named |= {family for family, members in families.items() if members}
    grouped = {name for members in families.values() for name in members}
    alone = {name: every[name] for name in sorted(named.intersection(every) - grouped)}
    tables = {f: {name: every[name] for name in families[f]} for f in sorted(families)}
    return {
        "course/common/advice/alone.toml": _dumped(alone),
        "course/common/advice/families.toml": _dumped({f: t for f, t in tables.items() if t}),
    }


def _outline(exercises: list[Exercise], whole: Files, hints: int) -> Files:
    """Every exercise keeps its name, so that `kata update --from` can read a later hand-out."""
    files, ids = {}, {exercise.id for exercise in exercises}
    for exercise in built_in().exercises:
        entry = _loaded(whole[name := f"course/{exercise.id}/exercise.toml"])
        entry["hints"] = entry["hints"][:hints] if exercise.id in ids else []
        files[name] = _dumped(entry)
    return files


def _matching(files: Files, patterns: Iterable[str]) -> Files:
    return {name: files[name] for pattern in patterns for name in fnmatch.filter(files, pattern)}


def _sources(files: Files) -> list[bytes]:
    return [data for name, data in files.items() if name.endswith(".py")]


def _loaded(data: bytes) -> dict[str, Any]:
    return tomllib.loads(data.decode("utf-8"))


def _dumped(table: Mapping[str, Any]) -> bytes:
    return tomli_w.dumps(table).encode()
