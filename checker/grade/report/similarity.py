"""Finds work that is like another student's, or like a solution. It never changes a mark."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz, process

from checker.course import Course, Exercise
from checker.course.stubs import stub
from checker.grade.report.spool import Spool
from checker.grade.report.structure import tokens_of

MIN_PERCENT = 92
# Less code than this has too few ways to be written.
MIN_TOKENS, MIN_TOKENS_ACROSS_EXERCISES = 60, 100

# No student has these names, since theirs come from files.
SOLUTION, FAST_SOLUTION = "solutions/", "solutions/fast/"
REST = "short functions, taken together"


class Passage(NamedTuple):
    """What is compared: a long function, an exercise's short ones, or all the rest together."""

    title: str
    exercises: list[str]
    tokens: str  # One letter each.


@dataclass(frozen=True)
class Likeness:
    title: str
    exercises: list[str]
    percent: float
    size: int  # In tokens.
    students: int  # How many in the class wrote it like this.


@dataclass
class Pair:
    first: str  # A student, or a solution.
    second: str
    identical: bool  # The whole submissions are, but for names, comments and layout.
    likenesses: list[Likeness] = field(default_factory=list)

    @property
    def exercises(self) -> list[str]:
        return sorted({id for likeness in self.likenesses for id in likeness.exercises})

    @property
    def weight(self) -> float:
        return sum(likeness.size * likeness.percent for likeness in self.likenesses)


class Similarity:
    """Each passage is paired with its nearest match only, so the list grows as the class does."""

    def __init__(self, course: Course, spool: Spool) -> None:
        self.exercises, self.spool = course.select(()), spool
        # Each kind of token gets a letter when it is first seen, so that code compares as text.
        self.letters: dict[str, str] = defaultdict(lambda: chr(len(self.letters) % 50_000))
        self.stubs = {e.id: self._functions(stub(e).encode(), e) for e in self.exercises}
        self.titles: set[str] = set()
        self.hashes: dict[str, int] = {}
        for name, modules in solutions(course).items():
            self.add(name, modules)

    def add(self, name: str, modules: Mapping[str, bytes]) -> None:
        passages = list(self._passages(modules))
        self.hashes[name] = hash(repr(passages))
        for passage in passages:
            if passage.title != REST or len(passage.tokens) >= MIN_TOKENS_ACROSS_EXERCISES:
                self.titles.add(passage.title)
                self.spool.add(passage.title, (name, passage))

    def pairs(self) -> list[Pair]:
        """Those with the most code in common come first."""
        pairs: dict[tuple[str, str], Pair] = {}
        for title in sorted(self.titles):
            passages = {name: Passage(*passage) for name, passage in sorted(self.spool.read(title))}
            for first, second, likeness in _alike(passages):
                new = Pair(first, second, self.hashes[first] == self.hashes[second])
                pairs.setdefault((first, second), new).likenesses.append(likeness)
        return sorted(pairs.values(), key=lambda pair: (-pair.weight, pair.first, pair.second))

    def _passages(self, modules: Mapping[str, bytes]) -> Iterator[Passage]:
        rest = {}
        for exercise in self.exercises:
            id, short = exercise.id, ""
            for function, tokens in self._functions(modules.get(id, b""), exercise).items():
                if tokens == self.stubs[id].get(function):
                    continue
                if len(tokens) >= MIN_TOKENS:
                    yield Passage(f"{id}.{function}", [id], tokens)
                else:
                    short += tokens
            if len(short) >= MIN_TOKENS:
                yield Passage(id, [id], short)
            elif short:
                rest[id] = short
        yield Passage(REST, [*rest], "".join(rest.values()))

    def _functions(self, source: bytes, exercise: Exercise) -> dict[str, str]:
        functions = tokens_of(source, exercise.functions)
        return {
            name: "".join(self.letters[t] for t in tokens) for name, tokens in functions.items()
        }


def _alike(passages: dict[str, Passage]) -> Iterator[tuple[str, str, Likeness]]:
    """Each student's match with a solution, and with an earlier student who is nearer still."""
    solved = {
        name: passages.pop(name).tokens for name in (SOLUTION, FAST_SOLUTION) if name in passages
    }
    earlier: dict[str, str] = {}
    family: dict[str, str] = {}  # Where each student's chain of matches ends.
    matches = []
    for name, passage in passages.items():
        family[name], nearest = name, 0.0
        for known in (solved, earlier):
            best = process.extractOne(
                passage.tokens, known, scorer=fuzz.ratio, score_cutoff=MIN_PERCENT
            )
            if best and best[1] > nearest:
                _, nearest, other = best
                family[name] = family.get(other, other)
                matches.append((other, name, nearest))
        if nearest < 100:
            earlier[name] = passage.tokens
    sizes = Counter(family.values())
    for other, name, percent in matches:
        title, exercises, tokens = passages[name]
        yield other, name, Likeness(title, exercises, percent, len(tokens), sizes[family[name]])


def solutions(course: Course) -> dict[str, dict[str, bytes]]:
    """The modules of the published solutions. An instructor's own exercise has only theirs."""
    found: dict[str, dict[str, bytes]] = {SOLUTION: {}, FAST_SOLUTION: {}}
    for exercise in course.select(()):
        found[SOLUTION][exercise.id] = exercise.solution.read_bytes()
        for name, modules in found.items():
            if (path := exercise.home / name / exercise.file).is_file():
                modules[exercise.id] = path.read_bytes()
    return found
