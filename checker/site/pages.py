"""The site's pages: the contents, one for each exercise, and what their scripts need to know."""

import ast
import hashlib
import json
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from checker.course import COURSE, Course, Exercise
from checker.course.ending import ending_of
from checker.course.parts import import_file
from checker.course.source import parse, without_docstrings
from checker.course.stubs import stub
from checker.site import lessons
from checker.workspace.notebooks.advice import for_site

TEMPLATES = Path(__file__).parent / "templates"


def files(course: Course, pictures: Mapping[str, bytes]) -> dict[str, bytes]:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    chapters = [list(group) for _, group in groupby(course.exercises, lambda e: e.chapter)]
    lab = _lab_pages(course)
    shared = {"course": course, "chapters": chapters, "lab": lab, "label": _label}
    known = json.dumps({e.id: _for_scripts(course, e) for e in course.exercises})
    shared |= {"site_title": course.title or "Bellman katas", "release": _digest(known.encode())}

    pages = {
        "index.html": templates.get_template("index.html").render(shared, ending=ending_of(course))
    }
    for exercise in course.exercises:
        parts = _parts(course, exercise, pictures, list(lab))
        pages[f"{exercise.id}.html"] = templates.get_template("exercise.html").render(
            shared | parts
        )
    pages = lessons.with_equations(pages) | {"course.json": known}
    return {name: text.encode() for name, text in pages.items()}


def split(source: str) -> tuple[str, str]:
    """A file's lesson, with the blank lines after it, and its code."""
    module = parse(source)
    end = module.body[0].end_lineno if ast.get_docstring(module) is not None else 0
    code = "\n".join(source.split("\n")[end:]).lstrip("\n")
    return source.removesuffix(code), code


def _parts(
    course: Course, exercise: Exercise, pictures: Mapping[str, bytes], lab: list[str]
) -> dict[str, Any]:
    source = stub(exercise)
    series = [other for other in course.exercises if other.track == exercise.track]
    position = series.index(exercise)
    picture = next((name for name in pictures if Path(name).stem == exercise.id), None)
    answers = _answers(course, exercise)
    # A hand-out has no reference, even to an exercise that it does not set.
    has_reference = not course.handout and exercise.solution.is_file()

    places = {"try": "#try", "check": "#check", "list": "index.html"}
    places |= {"show": "#picture"} if picture else {}
    places |= {"answers": "#answers"} if answers else {}
    places |= {"solution": "#compare"} if has_reference else {}
    lesson = ast.get_docstring(parse(source)) or exercise.title
    if lab:
        places["lab"] = lab[-1] if "Jack's page" in " ".join(lesson.split()) else lab[0]
    title, body = lessons.html(for_site(lesson, places))
    return {
        "exercise": exercise,
        "title": title,
        "lesson": body,
        "code": lessons.highlighted(split(source)[1]),
        "picture": picture,
        "quiz": any(map(_has_quiz, course.exercises)),
        "predicts": "`kata answers" in lesson,
        "answers": answers and lessons.html(for_site(f"Answers\n\n{answers}", places))[1],
        "reference": _listing(exercise.solution) if has_reference else None,
        "tuned": _listing(exercise.fast_solution, whole=True) if has_reference else None,
        "previous": series[position - 1] if position else None,
        "next": series[position + 1] if position + 1 < len(series) else None,
    }


def _answers(course: Course, exercise: Exercise) -> str:
    """They explain the whole chapter, so a hand-out that sets any of it has none."""
    is_set = any(e.is_set and e.chapter == exercise.chapter for e in course.exercises)
    if (course.handout and is_set) or not exercise.answers.is_file():
        return ""
    return exercise.answers.read_text(encoding="utf-8")


def _listing(file: Path | None, whole: bool = False) -> str:
    if not file:
        return ""
    if whole:
        return lessons.highlighted(file.read_text(encoding="utf-8-sig"))
    return lessons.highlighted("\n".join(line for _, line in without_docstrings(file.read_bytes())))


def _for_scripts(course: Course, exercise: Exercise) -> dict[str, Any]:
    lesson, code = split(stub(exercise))
    return {
        "id": exercise.id,
        "lesson": lesson,
        "code": code,
        "given": exercise.given,
        "hasQuiz": _has_quiz(exercise),
        "counts": exercise.is_set,
        "maySkip": course.may_skip(exercise),
        "mayLocate": exercise.may_locate and (course.locate or not course.handout),
        "checks": _digest(exercise.checks.read_bytes()),
    }


def _has_quiz(exercise: Exercise) -> bool:
    """An instructor's own questions are not handed out, since their answers need the solution."""
    return not exercise.is_own and exercise.part("quiz").is_file()


def _lab_pages(course: Course) -> dict[str, str]:
    """The title of each, by its address. A hand-out's checker may have no lab."""
    lab = COURSE / "lab" / "site.py"
    return import_file(lab).pages(course) if lab.is_file() else {}


def _label(exercise: Exercise) -> str:
    return exercise.id.partition("_")[0]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
