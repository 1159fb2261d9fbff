"""Brings a fresh workspace's files into one that is in use."""

import codecs
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from checker.course import Course, CourseError, assignment
from checker.course.manifest import STUBS
from checker.course.notebooks import UnreadableNotebook
from checker.course.source import UNPARSABLE
from checker.course.stubs import stub
from checker.files import recall, remember
from checker.workspace import merging, starter
from checker.workspace.backups import Backup, Backups
from checker.workspace.merging import RECORD, fingerprint
from checker.workspace.notebooks import FOLDER, writing
from checker.workspace.packing import LAUNCHER
from checker.workspace.root import Workspace
from checker.workspace.starter import WORKFLOW

# The first release left no record in its workspaces. This is what it would have held.
FIRST_RELEASE = Path(__file__).with_name("first_release.json")
WHEELS = "*/bellman_katas-*.whl"
HANDED_OUT = ["exercises/*.py", f"{FOLDER}/*.ipynb", "tests/*/**/*.py", ".vscode/*.json", WHEELS]
HANDED_OUT += [assignment.NAME, LAUNCHER, WORKFLOW, "README.md", "pytest.ini"]
HANDED_OUT += ["tests/recorded/*.json"]


@dataclass
class Update:
    backup: Backup | None = None
    skipped: dict[str, str] = field(default_factory=dict)  # Why, by file.


def is_clone(root: Path) -> bool:
    return (root / "checker" / "course").is_dir()


def wanted_in(root: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A clone takes only the exercises and the notebooks. Git brings it the rest."""
    wanted = ("exercises/", f"{FOLDER}/") if is_clone(root) else ""
    return {name: data for name, data in files.items() if name.startswith(wanted)}


def record_name(root: Path) -> str:
    return ".kata/fingerprints.json" if is_clone(root) else RECORD


def from_checker(workspace: Workspace) -> dict[str, bytes]:
    """What this checker would hand out for the workspace's course."""
    course, files = workspace.course, starter.files(workspace.course)
    paths = [workspace.root / FOLDER / f"{exercise.id}.ipynb" for exercise in course.exercises]
    if notebooks := [path for path in paths if path.is_file()]:
        address = next(filter(None, map(writing.install_address, notebooks)), "")
        files |= writing.files(course, files, address)
    del files[assignment.NAME]
    return wanted_in(workspace.root, files)


def from_folder(folder: Path) -> tuple[Course, dict[str, bytes]]:
    """The course and the files of a new hand-out."""
    if not ((folder / assignment.NAME).is_file() and (folder / "exercises").is_dir()):
        raise CourseError(f"{folder} is no hand-out: it needs a kata.toml and an exercises folder.")
    paths = [path for pattern in HANDED_OUT for path in folder.glob(pattern) if path.is_file()]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return assignment.described(folder / assignment.NAME), files


def note_lessons(workspace: Workspace) -> None:
    """Record the stubs that a clone's files came from, before git replaces them."""
    stubs = {}
    for exercise in workspace.course.exercises:
        path, original = workspace.exercises / exercise.file, stub(exercise).encode()
        lesson = original.partition(b'\n"""')[0]
        if path.is_file() and set(lesson.splitlines()) <= set(path.read_bytes().splitlines()):
            stubs[f"exercises/{exercise.file}"] = original
    file = workspace.root / record_name(workspace.root)
    remember(file, json.loads(merging.record(stubs, recall(file))))


def update(workspace: Workspace, course: Course, fresh: Mapping[str, bytes]) -> Update:
    """Merge or replace each file, all in one step that `kata undo` takes back."""
    root, record = workspace.root, record_name(workspace.root)
    records = [recall(FIRST_RELEASE), recall(root / record)]
    given = {f"exercises/{exercise.file}" for exercise in course.exercises if exercise.given}

    def known(name: str) -> set[str]:
        found = {word for record in records for word in str(record.get(name, "")).split()}
        if (original := root / STUBS / PurePosixPath(name).name).is_file():
            found |= merging.fingerprints(_text(original.read_bytes()))
        return found

    def merged(name: str, mine: bytes, new: bytes) -> bytes:
        if name.endswith(".ipynb"):
            module = f"exercises/{PurePosixPath(name).stem}.py"
            return writing.merge(mine, new, _text(fresh.get(module, b"")), known(module))
        if name.startswith(("tests/", assignment.NAME)) or name.endswith(".whl"):
            return new
        if name.startswith("exercises/") and name not in given and new:
            return _like(mine, merging.merge(_text(mine), _text(new), known(name)))
        return new if fingerprint(mine.decode("utf-8-sig", "replace")) in known(name) else mine

    outcome, files = Update(), dict[str, bytes | None]()
    for name in sorted(fresh.keys() - {RECORD}):
        mine = (root / name).read_bytes() if (root / name).exists() else None
        try:
            new = fresh[name] if mine is None else merged(name, mine, fresh[name])
        except UnicodeDecodeError:
            outcome.skipped[name] = "is not UTF-8 text"
        except UnreadableNotebook as reason:
            outcome.skipped[name] = str(reason)
        except UNPARSABLE as error:
            outcome.skipped[name] = f"has a syntax error in line {getattr(error, 'lineno', 1)}"
        else:
            if mine is None or mine.splitlines() != new.splitlines():
                files[name] = new
    files |= dict.fromkeys(_old_wheels(root, fresh, files))
    if files:
        done = {name: fresh[name] for name in fresh.keys() - outcome.skipped.keys()}
        files[record] = merging.record(done, records[1])
        outcome.backup = Backups(root).replace("update", files)
    return outcome


def _old_wheels(root: Path, fresh: Mapping[str, bytes], changed: Mapping[str, object]) -> list[str]:
    """Those that a new one replaces, unless a workflow of the learner's own installs them."""
    workflow = root / WORKFLOW
    in_use = workflow.read_bytes() if workflow.is_file() and WORKFLOW not in changed else b""
    folders = {name.partition("/")[0] for name in fresh if name.endswith(".whl")}
    folders |= {".github"} if "vendor" in folders else set()  # Where the first release put it.
    names = [p.relative_to(root).as_posix() for p in root.glob(WHEELS) if p.parent.name in folders]
    return [name for name in names if name not in fresh and name.encode() not in in_use]


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def _like(original: bytes, text: str) -> bytes:
    """Text with the line endings and the byte-order mark of the file that it replaces."""
    text = text.replace("\n", "\r\n") if b"\r\n" in original else text
    return text.encode("utf-8-sig" if original.startswith(codecs.BOM_UTF8) else "utf-8")
