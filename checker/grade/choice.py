"""Which of one student's files counts for each exercise. docs/grading.md lists the rules."""

import re
from dataclasses import dataclass, replace

from checker.course import Course, Exercise
from checker.course.notebooks import Notebook, combine, origin
from checker.course.source import holds_work, same_text, written
from checker.grade.search import File


@dataclass
class FileChoice:
    file: File  # A notebook comes with the source of the module that is made from it.
    rivals: list[File]  # These hold other work, which the student may have meant to count.
    is_unusual: bool  # It does not have the usual name, or is not in the usual place.


def choose(
    files: list[File], notebooks: dict[File, Notebook], course: Course
) -> dict[str, FileChoice]:
    """By exercise. Of two files or notebooks that are as good, the one given first wins."""
    candidates = {e.id: _candidates(e, files, course) for e in course.exercises}
    named = {id: _source_by_name(id, found) for id, found in candidates.items()}
    modules, passed_over = combine(course, named, list(notebooks.values()))
    by_name = {notebook.name: file for file, notebook in notebooks.items()}

    choices = {}
    for exercise in course.exercises:
        id, found = exercise.id, candidates[exercise.id]
        best = found[0] if found else None
        if (module := modules.get(id)) and (made_from := origin(module)):
            notebook = by_name.get(made_from.notebook) or next(iter(notebooks))
            if written(module, exercise) or not (best and holds_work(best.source, exercise)):
                best = replace(notebook, source=module)
        if not best:
            continue
        rivals = [file for file in found if _is_rival(file, best, exercise)]
        rivals += [by_name[name] for name in passed_over.get(id, [])]
        rivals = [file for file in rivals if not _was_uploaded_again(file, best)]
        beat_a_stub = best.folder != "exercises" and any(f.folder == "exercises" for f in found)
        choices[id] = FileChoice(
            best, rivals, best.module != id or best.in_solutions or beat_a_stub
        )
    return choices


def _candidates(exercise: Exercise, files: list[File], course: Course) -> list[File]:
    """The files with the exercise's name, then those with its functions. Work beats no work."""
    number = exercise.id.partition("_")[0]
    is_for_another = re.compile(rf"(?!{number}_)[etms]\d\d_|test_|conftest", re.IGNORECASE).match
    named, others = [], []
    for file in files:
        name = re.sub(r"\W", "_", file.module.lower())
        if name == exercise.id or (exercise.id in name and _defines(file, exercise)):
            named.append(file)
        elif not exercise.is_set or name in course or is_for_another(name):
            continue
        elif exercise.id in name or _defines(file, exercise):
            others.append(file)

    def lack_of_work(file: File) -> tuple[bool, bool]:
        return not written(file.source, exercise), not holds_work(file.source, exercise)

    return sorted(named + others, key=lack_of_work)


def _defines(file: File, exercise: Exercise) -> bool:
    text = file.source.decode("utf-8-sig", errors="replace")
    return bool(re.search(rf"(?m)^def +({'|'.join(exercise.functions)}) *\(", text))


def _source_by_name(id: str, candidates: list[File]) -> bytes:
    """The module that would beat a notebook if it held work. In a workspace there is only one."""
    in_workspace = [f for f in candidates if f.path.parts[-2:] == ("exercises", f"{id}.py")]
    named = [file for file in candidates if file.module.lower() == id]
    shallowest = sorted(in_workspace, key=lambda file: (-file.order, len(file.path.parts)))
    return next((file.source for file in shallowest + named), b"")


def _is_rival(file: File, best: File, exercise: Exercise) -> bool:
    if same_text(file.source, best.source) or not holds_work(file.source, exercise):
        return False
    if exercise.id in best.module.lower() and exercise.id not in file.module.lower():
        return not written(file.source, exercise) <= written(best.source, exercise)
    return True


def _was_uploaded_again(file: File, best: File) -> bool:
    return file.module == best.module and file.order < best.order
