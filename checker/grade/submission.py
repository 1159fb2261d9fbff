"""One student's code as it will be graded, with a note of each doubt about their files."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from checker.course import Course, Exercise
from checker.course.notebooks import MAX_BYTES as MAX_NOTEBOOK_BYTES
from checker.course.notebooks import Notebook, UnreadableNotebook, origin
from checker.course.source import is_reference, written
from checker.grade import tree
from checker.grade.choice import choose
from checker.grade.search import File, FileSearch, Upload
from checker.runtime.child.accidents import printable
from checker.runtime.child.code import MAX_BYTES, Code

MAX_CODE_MB, MAX_NOTEBOOKS_MB = 20, 100  # For one student. The likeliest are read first.
MAX_REFUSALS, MAX_OTHERS = 12, 10
MAY_BE_WORK = re.compile(
    r"\.(pdf|docx?|odt|pages|rtf|txt|html?|rar|7z|zipx|gz|bz2|xz|zst)$", re.IGNORECASE
)
FOLDER = Path("exercises")  # What feedback calls the student's folder.


@dataclass
class Submission:
    code: Code
    notes: list[str]
    passed_over: list[str]  # A few files that were not graded.
    in_doubt: bool  # What was graded may not be what the student meant to hand in.
    readable: bool  # It can stand for the student's work, even if it is only stubs.


def submission_at(path: Path, course: Course) -> Submission:
    """A folder or archive that is all one student's."""
    with tree.opened(path) as top:
        return read_submission([Upload(replace(top, name=""))], course)


def read_submission(uploads: Sequence[Upload], course: Course) -> Submission:
    with contextlib.ExitStack() as opened:
        search = FileSearch(tree.Allowance(opened))
        search.walk(uploads)
        files = _without_our_solutions(_python_files(search, course), course)
        notebooks = _notebooks(search, course)
    choices = choose(files, notebooks, course)
    chosen = {id: choice.file for id, choice in choices.items()}
    used = _beside(list(chosen.values()), files, course) | chosen
    code = Code(FOLDER, {name: file.source for name, file in used.items()})
    refusals, passed_over = search.refusals[:MAX_REFUSALS], _passed_over(search, used.values())
    if not chosen:
        only = f", only {_listed(passed_over)}" if passed_over else ""
        note = f"No exercise found{only}." if only or refusals else "The submission is empty."
        return Submission(code, [*refusals, note], passed_over, in_doubt=True, readable=False)

    notes = list(refusals)
    for id, choice in choices.items():
        if rivals := _listed(file.path for file in choice.rivals):
            notes.append(f"Ambiguous: graded {choice.file.path} as {id}, and not {rivals}.")
        elif choice.is_unusual:
            notes.append(f"Graded {choice.file.path} as {id}.")
    work = {e: written(code.modules.get(e.id, b""), e) for e in course.select(())}
    unfinished = [e for e, functions in work.items() if functions != set(e.functions)]
    if unread := [path for path in search.others if _may_hold(path, unfinished)]:
        notes.append(f"Not read, though it may hold missing work: {_listed(unread)}.")
    all_read = not (refusals or unread)
    in_doubt = not all_read or any(c.rivals or c.file.in_solutions for c in choices.values())
    return Submission(code, notes, passed_over, in_doubt, readable=all_read or any(work.values()))


def _passed_over(search: FileSearch, used: Iterable[File]) -> list[str]:
    graded = {file.path for file in used}
    files = [f for f in search.notebooks + search.files if f.module not in ("__init__", "kata")]
    left = [file.path for file in files if file.path not in graded] + search.others + search.skipped
    return list(map(str, left[:MAX_OTHERS]))


def _may_hold(path: PurePosixPath, exercises: Sequence[Exercise]) -> bool:
    """Whether a file that is not code could be the work for one of these exercises."""
    is_document, words = MAY_BE_WORK.search(path.name), re.split(r"[\W_]", path.name.lower())
    return any(is_document or exercise.id.partition("_")[0] in words for exercise in exercises)


def _python_files(search: FileSearch, course: Course) -> list[File]:
    """With their sources, in the order in which they count."""
    named = {file for file in search.files if file.module.lower() in course}
    exercises_in = Counter(file.path.parent for file in named)

    def rank(file: File) -> tuple[object, ...]:
        folder, is_copy = file.path.parent, file.path.name != f"{file.module}.py"
        depth = len(folder.parts)
        place = (0, depth) if folder.name == "exercises" else (1, file.in_solutions)
        return -file.order, *place, -exercises_in[folder], depth, str(folder), is_copy

    def reading_order(file: File) -> tuple[object, ...]:
        return file not in named, file.path.parent not in exercises_in, rank(file)

    sources = search.read(sorted(search.files, key=reading_order), MAX_BYTES, MAX_CODE_MB * 10**6)
    return sorted((replace(file, source=source) for file, source in sources), key=rank)


def _notebooks(search: FileSearch, course: Course) -> dict[File, Notebook]:
    """The latest upload comes first, then `notebooks/`, then an original before its copies."""

    def rank(file: File) -> tuple[object, ...]:
        return -file.order, file.folder != "notebooks", len(file.path.parts), len(file.path.name)

    ranked = sorted(search.notebooks, key=rank)
    found = {}
    for file, data in search.read(ranked, MAX_NOTEBOOK_BYTES, MAX_NOTEBOOKS_MB * 10**6):
        try:
            found[file] = Notebook.read(str(file.path), data, course)
        except UnreadableNotebook as reason:
            search.refusals.append(f"{file.path} {printable(str(reason), 200)}.")
    return found


def _without_our_solutions(files: list[File], course: Course) -> list[File]:
    """Beside `exercises/`, a `solutions/` with one of our solutions in it is the repository's."""
    beside = {
        file.path.parent.with_name("solutions") for file in files if file.folder == "exercises"
    }
    there = [file for file in files if file.path.parent in beside and file.module in course]
    ours = {file.path.parent for file in there if is_reference(file.source, course[file.module])}
    return [file for file in files if ours.isdisjoint(file.path.parents)]


def _beside(chosen: list[File], files: list[File], course: Course) -> dict[str, File]:
    """The other modules of the chosen files' folders, as `kata check` would have seen them."""
    folders = {file.path.parent for file in chosen}
    for folder in [file.path.parent for file in chosen if origin(file.source)]:
        root = folder.parent if folder.name in ("exercises", "notebooks") else folder
        folders |= {root, root / "exercises", root / "notebooks"}
    beside = [file for file in files if file.path.parent in folders and file.module.isidentifier()]
    beside.sort(key=lambda file: file.folder != "exercises")
    return {file.module: file for file in reversed(beside) if file.module not in course}


def _listed(paths: Iterable[PurePosixPath | str]) -> str:
    names = list(map(str, paths))
    return ", ".join(names[:3]) + " and more" * (len(names) > 3)
