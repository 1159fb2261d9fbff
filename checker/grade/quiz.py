"""A quiz on paper: a sheet for each student, with numbers of their own, and the key."""

import random
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checker.course import Course, CourseError, Exercise, assignment, counted
from checker.grade.names import listed
from checker.grade.outputs import Outputs
from checker.grade.platforms.people import read_people
from checker.grade.report.pages import PAGES
from checker.grade.seed import kept_seed
from checker.grade.tables import as_csv, as_text
from checker.quiz.questions import Version, draw, name_of, questions_of

MAX_SHEETS = 5000
NEW_SEED = "The numbers are drawn from a new seed. Keep {}, so that another run gives the same."


@dataclass
class Paper:
    """One student's sheet, or a spare."""

    source: str  # The part of the seed that is this sheet's own.
    name: str
    id: str = ""
    is_spare: bool = False
    versions: list[Version] = field(default_factory=list)


def write_sheets(
    course: Course,
    exercises: Sequence[Exercise],
    roster: Path,
    out: Path,
    sitting: int,
    spares: int,
    say: Callable[[str], None],
) -> None:
    """Writes sheets.html, key.html and key.csv. Earlier ones that differ are moved to `kept`."""
    questions = [(exercise, q) for exercise in exercises for q in questions_of(exercise)]
    if not questions:
        able = [exercise.id for exercise in course.exercises if questions_of(exercise)]
        others = f" These have some: {listed(able)}." if able else ""
        raise CourseError(f"There is no question on {listed([e.id for e in exercises])}.{others}")
    _refuse_what_students_get(out)
    papers = _students(roster)
    if len(papers) + spares > MAX_SHEETS:
        raise CourseError(
            f"That would be {len(papers) + spares:,} sheets, and the limit is {MAX_SHEETS:,}. "
            "Split the roster, or ask for fewer spares."
        )
    papers += [Paper(f"spare {n}", f"Spare {n}", is_spare=True) for n in range(1, spares + 1)]

    seed = kept_seed(course, out / ".progress" / "kata.seed", say, NEW_SEED)
    for paper in papers:
        for exercise, question in questions:
            rng = random.Random(f"{seed}/{sitting}/{name_of(exercise, question)}/{paper.source}")
            paper.versions.append(draw(exercise, question, rng))

    # The record is never saved, so nothing is overwritten: an earlier key may still be needed.
    outputs = Outputs(out)
    title = f"Quiz on {course.title}" if course.title else "Quiz"
    title += f", sitting {sitting}" if sitting > 1 else ""
    for page in ("sheets.html", "key.html"):
        outputs.write(page, PAGES.get_template(f"quiz/{page}").render(title=title, papers=papers))
    outputs.write("key.csv", as_csv(_key_rows(papers, sitting)))

    size = f"{counted(len(papers), 'sheet')} of {counted(len(questions), 'question')}"
    say(f"Wrote {size} in {out}. Print sheets.html, and keep key.html and key.csv to yourself.")
    if without := [exercise.id for exercise in exercises if not questions_of(exercise)]:
        say(f"There is no question on {listed(without)}.")
    if outputs.moved:
        say(f"The earlier files are now in {outputs.kept}: {listed(outputs.moved)}.")


def _refuse_what_students_get(out: Path) -> None:
    for folder in (out.resolve(), *out.resolve().parents):
        is_site = (folder / "kata-site.json").is_file()
        if is_site or any(c.handout for c in assignment.readable(folder.glob(assignment.NAME))):
            raise CourseError(
                f"{folder} is a {'site' if is_site else 'hand-out'}, so students would get the "
                "key. Give --out a folder outside it."
            )


def _students(roster: Path) -> list[Paper]:
    """In the roster's order."""
    papers: dict[str, Paper] = {}
    for person in read_people(roster):
        source = f"id {_plain(person.id)}" if person.id else f"name {_plain(person.name)}"
        name = unicodedata.normalize("NFC", " ".join(person.name.split()))
        if source in papers:
            who = f"the id {person.id}" if person.id else name
            raise CourseError(
                f"{roster} has {who} twice. List each student once, and give namesakes "
                "different ids in a column named id."
            )
        papers[source] = Paper(source, name, person.id)
    if not papers:
        raise CourseError(f"{roster} lists no students.")
    return list(papers.values())


def _plain(text: str) -> str:
    """Without what retyping or a spreadsheet may change: case, spacing and leading zeros."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).lstrip("0")


def _key_rows(papers: Sequence[Paper], sitting: int) -> Iterator[list[str]]:
    yield ["student", "id", "sitting", "number", "question", "answer", "working", "wrong answers"]
    namesakes = Counter(paper.name for paper in papers)
    for paper in papers:
        name = (
            f"{paper.name} ({paper.id})" if paper.id and namesakes[paper.name] > 1 else paper.name
        )
        for number, version in enumerate(paper.versions, 1):
            problem = version.problem
            answer = problem.spelled(version.answer)
            wrong = " | ".join(f"{w.phrase}: {problem.spelled(w.value)}" for w in version.wrong)
            yield [
                *map(as_text, [name, paper.id, str(sitting), str(number), version.name]),
                as_text(answer) if problem.choices else answer,  # A negative number stays a number.
                *map(as_text, [problem.working, wrong]),
            ]
