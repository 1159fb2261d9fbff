"""Finds work that students share with each other, or with published code. It changes no mark."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz, process

from checker.course import Course
from checker.course.notebooks import without_places
from checker.engine.cache import digest
from checker.grade.report.published import MIN_PERCENT, MIN_TOKENS, Copy, Published
from checker.grade.report.spool import Spool
from checker.grade.report.structure import structures

MIN_TOKENS_ACROSS_EXERCISES = 100
MIN_IDENTICAL_TOKENS = 30  # Two people may well type the same three lines.
MIN_OWN_TOKENS = 30  # What classmates share must have this much that they were not taught.
WHOLE, REST = "the whole submission", "short functions, taken together"


@dataclass
class Passage:
    exercise: str
    function: str
    lines: dict[str, list[int]]  # By student: the lines of their module that hold it.
    exact: bool  # The same but for names, comments and layout. Otherwise it is nearly the same.
    original: str = ""  # The published code that it matches.


@dataclass
class Group:
    """Students who share work: two or more, or any number who match a `source`."""

    students: list[str]
    source: str = ""  # What they match that is no student.
    identical: bool = False  # Each exercise that they began is the same text.
    passages: list[Passage] = field(default_factory=list)
    size: int = 0  # In tokens.


class Function(NamedTuple):
    exercise: str
    name: str
    tokens: str
    lines: list[int]


Work = dict[str, list[Function]]  # By student.


class Similarity:
    """It compares each long function, each exercise's short ones, and all the rest together."""

    def __init__(self, course: Course, spool: Spool) -> None:
        self.exercises, self.spool = course.select(()), spool
        self.published = Published(course)
        self.titles: set[str] = set()
        self.by_text: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, student: str, modules: Mapping[str, bytes]) -> None:
        functions = list(self._written(modules))
        if len(_tokens(functions)) >= MIN_IDENTICAL_TOKENS:
            begun = sorted({function.exercise for function in functions})
            texts = [without_places(modules[id]).strip().splitlines() for id in begun]
            self.by_text[digest(*texts)].append(student)
            self.spool.add((WHOLE, student), functions)
        for title, part in _parts(functions).items():
            self.titles.add(title)
            self.spool.add(title, (student, part))

    def groups(self) -> list[Group]:
        """Identical submissions come first, then what classmates share, the most first."""
        identical = [self._identical(names) for names in self.by_text.values() if len(names) > 1]
        twins = {name: group for group in identical for name in group.students}
        groups: dict[tuple[str, ...], Group] = {}
        for title in sorted(self.titles):
            work = {name: [Function(*f) for f in part] for name, part in self.spool.read(title)}
            for new in self._shared(work):
                first = twins.get(new.students[0])
                if new.source or not (first and set(new.students) <= set(first.students)):
                    empty = Group(new.students, new.source)
                    group = groups.setdefault((new.source, *new.students), empty)
                    group.passages += new.passages
                    group.size += new.size
        found = [*identical, *groups.values()]
        return sorted(found, key=lambda g: (not g.identical, bool(g.source), -g.size, g.students))

    def _written(self, modules: Mapping[str, bytes]) -> Iterator[Function]:
        for exercise in self.exercises:
            source = modules.get(exercise.id, b"")
            found = structures(source, exercise.functions, self.published.graded)
            for name, structure in found.items():
                tokens = self.published.spelled(structure.tokens)
                if tokens != self.published.stubs.get((exercise.id, name)):
                    yield Function(exercise.id, name, tokens, structure.lines)

    def _identical(self, students: list[str]) -> Group:
        whole = {name: next(self.spool.read((WHOLE, name))) for name in students}
        group = _group({name: [Function(*f) for f in found] for name, found in whole.items()})
        group.identical = True
        return group

    def _shared(self, work: Work) -> Iterator[Group]:
        """A copy of published code is set beside that, and never beside a classmate's."""
        same: defaultdict[tuple[object, ...], Work] = defaultdict(dict)
        for name, functions in work.items():
            same[_places(functions), _tokens(functions)][name] = functions
        copies: defaultdict[Copy, Work] = defaultdict(dict)
        own = []
        for writers in same.values():
            functions = next(iter(writers.values()))
            tokens = _tokens(functions)
            if copy := self.published.copy_in(tokens, _places(functions)):
                copies[copy].update(writers)
            elif self.published.own_tokens(tokens) >= MIN_OWN_TOKENS:
                own.append(writers)
        for copy, writers in copies.items():
            group = _group(writers)
            group.source = copy.source
            for passage, text in zip(group.passages, copy.texts):
                passage.original, passage.exact = text, copy.is_exact
            yield group
        yield from (_group(writers) for writers in _clusters(own) if len(writers) > 1)


def _parts(functions: list[Function]) -> dict[str, list[Function]]:
    """What is long enough to compare, by a title that the same part has for every student."""
    parts: dict[str, list[Function]] = {}
    rest = []
    for id in dict.fromkeys(function.exercise for function in functions):
        own = [function for function in functions if function.exercise == id]
        parts |= {f"{id}.{f.name}": [f] for f in own if len(f.tokens) >= MIN_TOKENS}
        short = [function for function in own if len(function.tokens) < MIN_TOKENS]
        if len(_tokens(short)) >= MIN_TOKENS:
            parts[id] = short
        else:
            rest += short
    if len(_tokens(rest)) >= MIN_TOKENS_ACROSS_EXERCISES:
        parts[REST] = rest
    return parts


def _clusters(versions: list[Work]) -> list[Work]:
    """Each version joins the nearest commoner one, if that is near enough. Names play no part."""
    clusters: defaultdict[object, dict[str, Work]] = defaultdict(dict)
    firsts = [(next(iter(writers.values())), writers) for writers in versions]
    for functions, writers in sorted(firsts, key=lambda v: (-len(v[1]), _tokens(v[0]))):
        known, tokens = clusters[_places(functions)], _tokens(functions)
        near = process.extractOne(tokens, list(known), scorer=fuzz.ratio, score_cutoff=MIN_PERCENT)
        known.setdefault(near[0] if near else tokens, {}).update(writers)
    return [writers for known in clusters.values() for writers in known.values()]


def _group(work: Work) -> Group:
    """Each of the students has written the same functions."""
    students = sorted(work)
    group = Group(students, size=len(_tokens(work[students[0]])))
    for versions in zip(*(work[name] for name in students)):
        lines = {name: version.lines for name, version in zip(students, versions)}
        is_exact = len({version.tokens for version in versions}) == 1
        group.passages.append(Passage(versions[0].exercise, versions[0].name, lines, is_exact))
    return group


def _tokens(functions: list[Function]) -> str:
    return "".join(function.tokens for function in functions)


def _places(functions: list[Function]) -> tuple[tuple[str, str], ...]:
    return tuple((function.exercise, function.name) for function in functions)
