"""The versions of each exercise among one student's files. docs/grading.md has the rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checker.course import Course, Exercise
from checker.course.imports import reached
from checker.course.notebooks import Notebook, named_after
from checker.course.source import holds_work, same_text, written
from checker.grade.search import File
from checker.runtime.child.code import Code


@dataclass(frozen=True)
class Version(Code):
    """An exercise's module with those around it, and the path that each was handed in under."""

    paths: Mapping[str, str] = field(default_factory=dict)

    def path(self, file: str) -> str:
        """What the student calls a module's file."""
        return self.paths.get(file.removesuffix(".py"), file)

    def beside(self, others: Mapping[str, "Version"], id: str) -> "Version":
        """With other versions of the exercises that this one may import."""
        used = [name for name in reached(self.modules, id) if name in others]
        modules = {name: others[name].modules[name] for name in used}
        paths = {name: others[name].path(f"{name}.py") for name in used}
        return Version(self.folder, {**self.modules, **modules}, {**self.paths, **paths})


@dataclass
class Offer:
    """What one file has for an exercise. A notebook may have more than one module."""

    file: File
    modules: list[bytes]


def offers(
    exercise: Exercise, files: Sequence[File], notebooks: Mapping[File, Notebook], course: Course
) -> list[Offer]:
    """The files that hold different work, likeliest first. If none does, the likeliest stub."""
    sources = {file: [file.source] for file in files if _may_be(exercise, file, course)}
    for file, notebook in notebooks.items():
        if modules := notebook.versions(exercise):
            sources[file] = modules + sources.get(file, [])
    found = [Offer(file, modules) for file, modules in sources.items()]
    found.sort(key=lambda offer: named_after(offer.file.path.name, course) != exercise)

    for has_work in (written, holds_work):
        if work := [o for o in found if any(has_work(m, exercise) for m in o.modules)]:
            latest = [o for o in work if not any(o.file.gave_way_to(w.file) for w in work)]
            return _different(latest)
    return [replace(offer, modules=offer.modules[:1]) for offer in found[:1]]


def _may_be(exercise: Exercise, file: File, course: Course) -> bool:
    """Whether a Python file has the exercise's name, or its functions and no other's name."""
    name, number = re.sub(r"\W", "_", file.module.lower()), exercise.id.partition("_")[0]
    text = file.source.decode("utf-8-sig", errors="replace")
    defines = bool(re.search(rf"(?m)^def +({'|'.join(exercise.functions)}) *\(", text))
    if name == exercise.id or (exercise.id in name and defines):
        return True
    is_for_another = name in course or re.match(rf"(?!{number}_)[a-z]\d\d_|test_|conftest", name)
    return exercise.is_set and not is_for_another and (exercise.id in name or defines)


def _different(found: list[Offer]) -> list[Offer]:
    kept: list[Offer] = []
    for offer in found:
        if not any(same_text(b"".join(offer.modules), b"".join(k.modules)) for k in kept):
            kept.append(offer)
    return kept
