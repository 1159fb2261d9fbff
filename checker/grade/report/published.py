"""The code that every student can read: the solutions, the hints, the lessons and the oracle."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from checker.course import PACKAGE, Course, Exercise
from checker.course.source import parse, without_docstrings
from checker.course.stubs import stub
from checker.grade.report.structure import code_in, each_definition, structures

SOLUTIONS, ORACLE = "the solutions", "the checker's own code"
MIN_PERCENT = 92  # Of tokens in common, for two passages to be nearly the same.
MIN_TOKENS = 60  # About six lines. Less code has too few ways to be written.
RUN = 10  # This many tokens in a row, about one expression, are enough to recognise.
MIN_SHARE = 0.8  # Of the runs of one of the oracle's functions, for a copy of it.

Place = tuple[str, str]  # An exercise's id, and one of its functions.


class Original(NamedTuple):
    tokens: str
    text: str


class Copy(NamedTuple):
    source: str
    places: tuple[Place, ...]
    texts: tuple[str, ...]  # The published code, for each place.
    is_exact: bool


class Published:
    """Each kind of token gets a letter when it is first seen, so that code compares as text."""

    def __init__(self, course: Course) -> None:
        self.graded = {name for exercise in course.exercises for name in exercise.functions}
        self._letters: dict[str, str] = defaultdict(lambda: chr(len(self._letters) % 50_000))
        self.stubs: dict[Place, str] = {}
        self._solutions: list[dict[Place, Original]] = [{}, {}, {}]
        self._taught: set[str] = set()
        for exercise in course.select(()):
            self._read(exercise)

    @cached_property
    def _oracle(self) -> list[tuple[Original, set[str]]]:
        """Each of its functions, with the runs of tokens in it that were not taught."""
        sources = [path.read_bytes() for path in sorted(PACKAGE.glob("oracle/*.py"))]
        return [
            (Original(self.spelled(tokens), text), own)
            for source in sources
            for text, tokens in each_definition(source)
            if len(own := _runs(self.spelled(tokens)) - self._taught) >= RUN
        ]

    def spelled(self, tokens: Iterable[str]) -> str:
        return "".join(self._letters[token] for token in tokens)

    def own_tokens(self, tokens: str) -> int:
        """How much of a passage is in no solution, hint or lesson."""
        starts = [n for n in range(len(tokens)) if tokens[n : n + RUN] in self._taught]
        return len(tokens) - len({n + step for n in starts for step in range(RUN)})

    def copy_in(self, tokens: str, places: tuple[Place, ...]) -> Copy | None:
        """What these functions are a copy of, if anything."""
        for solution in self._solutions:
            if all(place in solution for place in places):
                theirs = "".join(solution[place].tokens for place in places)
                # Short functions that follow their lessons are nearly the solutions anyway.
                if fuzz.ratio(tokens, theirs) >= (MIN_PERCENT if len(places) == 1 else 100):
                    texts = tuple(solution[place].text for place in places)
                    return Copy(SOLUTIONS, places, texts, tokens == theirs)
        runs = _runs(tokens)
        copied = [found for found, own in self._oracle if len(own & runs) >= MIN_SHARE * len(own)]
        if sum(len(found.tokens) for found in copied) >= MIN_TOKENS:
            text = "\n\n\n".join(found.text for found in copied)
            return Copy(ORACLE, places, (text,) * len(places), False)
        return None

    def _read(self, exercise: Exercise) -> None:
        handed_out = stub(exercise).encode()
        for name, structure in structures(handed_out, exercise.functions, self.graded).items():
            self.stubs[exercise.id, name] = self.spelled(structure.tokens)
        ours = exercise.home / "solutions"
        paths = ours / exercise.file, exercise.solution, ours / "fast" / exercise.file
        for solution, path in zip(self._solutions, paths):
            source = path.read_bytes() if path.is_file() else b""
            lines = dict(without_docstrings(source))
            for name, structure in structures(source, exercise.functions, self.graded).items():
                text = "\n".join(lines[n] for n in structure.lines if n in lines)
                solution[exercise.id, name] = Original(self.spelled(structure.tokens), text)
                self._taught |= _runs(self.spelled(structure.tokens))
        for prose in [ast.get_docstring(parse(handed_out)) or "", *exercise.hints]:
            for tokens in code_in(prose):
                self._taught |= _runs(self.spelled(tokens))


def _runs(tokens: str) -> set[str]:
    return {tokens[n : n + RUN] for n in range(len(tokens) - RUN + 1)}
