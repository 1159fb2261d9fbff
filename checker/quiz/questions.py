"""Draws versions of a question. The answers, right and wrong, all come from the catalogue."""

import functools
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from checker.course import CourseError, Exercise
from checker.course.parts import part_of
from checker.engine.diagnosis import catalogue_of
from checker.engine.reference import reference_for
from checker.engine.report import Table
from checker.engine.slips import slips_in
from checker.mistakes.catalogue import Mistake
from checker.mistakes.steps import Function, Run, dashed

MAX_DRAWS = 500
APART = 0.1  # So that an answer which is rounded to one decimal can't be taken for another.


@dataclass
class Problem:
    """One version of a question, with its numbers."""

    text: str  # What is given, apart from the tables.
    ask: str  # What to work out, as a sentence.
    solve: Callable[[Function], Any]  # The answer, given a version of the graded function.
    working: str = ""
    tables: Sequence[Table] = ()
    choices: Sequence[str] = ()  # If the answer is an action, their names. `solve` gives its index.

    def spelled(self, value: float) -> str:
        if self.choices:
            return self.choices[int(value)]
        return f"{round(value, 4) + 0.0:.10g}"


class Wrong(NamedTuple):
    value: float
    name: str  # The catalogue's.
    phrase: str  # It completes "2.5 is what you get ...".


@dataclass
class Version:
    name: str  # The question's, such as "e05 one-q".
    problem: Problem
    answer: float
    wrong: list[Wrong] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Question:
    function: str
    draw: Callable[[random.Random], Problem]
    mistakes: Mapping[str, str]


def question(
    function: str, /, **mistakes: str
) -> Callable[[Callable[[random.Random], Problem]], Question]:
    """Makes `draw(rng)` a question about a graded function.

    Each keyword is a mistake of that function's catalogue, with _ for -. Its value completes the
    sentence "2.5 is what you get ...".
    """
    phrases = {dashed(name): phrase for name, phrase in mistakes.items()}
    return lambda draw: Question(function, draw, phrases)


def questions_of(exercise: Exercise) -> list[Question]:
    with slips_in(exercise.part("quiz")):
        module = part_of(exercise, "quiz")
    return [q for q in vars(module).values() if isinstance(q, Question)] if module else []


def name_of(exercise: Exercise, question: Question) -> str:
    return f"{exercise.id.partition('_')[0]} {dashed(question.draw.__name__)}"


def any_version(exercise: Exercise, rng: random.Random) -> Version:
    if not (questions := questions_of(exercise)):
        raise CourseError(f"{exercise.part('quiz')} has no function under @question.")
    return draw(exercise, rng.choice(questions), rng)


def draw(exercise: Exercise, question: Question, rng: random.Random) -> Version:
    """The first version in which each mistake gives an answer of its own."""
    right, mistakes = _functions(exercise, question)
    for _ in range(MAX_DRAWS):
        with slips_in(exercise.part("quiz")):
            problem = question.draw(rng)
            version = Version(name_of(exercise, question), problem, float(problem.solve(right)))
            for name, phrase in question.mistakes.items():
                with Run(mistakes[name].changes):  # `solve` may take the catalogue's steps itself.
                    value = float(problem.solve(mistakes[name]))
                version.wrong.append(Wrong(value, name, phrase))
        values = [version.answer, *(wrong.value for wrong in version.wrong)]
        if all(abs(one - other) > APART + 1e-9 for one, other in combinations(values, 2)):
            return version
    raise CourseError(
        f"In {MAX_DRAWS} versions of the question {name_of(exercise, question)}, the right answer "
        f"and those of its mistakes were never all more than {APART} apart."
    )


@functools.cache
def _functions(exercise: Exercise, question: Question) -> tuple[Function, dict[str, Mistake]]:
    """The right function, and the first way to make each mistake."""
    where = f"The question {name_of(exercise, question)}"
    if question.function not in exercise.functions:
        raise CourseError(f"{where} is about {question.function}, which is not a graded function.")
    catalogue = catalogue_of(exercise, question.function)
    mistakes = {m.entry.name: m for m in reversed(catalogue.mistakes)} if catalogue else {}
    if unknown := question.mistakes.keys() - mistakes.keys():
        known = ", ".join(sorted(mistakes)) or "there are none"
        raise CourseError(f"{where} has {min(unknown)}, which is not among its mistakes: {known}.")

    def solution(*args: Any, **kwargs: Any) -> Any:
        return reference_for(exercise).call(question.function, args, kwargs)

    return catalogue.right if catalogue else solution, mistakes
