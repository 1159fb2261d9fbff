"""Puts references in place of the earlier graded functions that a learner's function calls.

A reference is a module of its own, `_right_ID`. One line at the end of the learner's module takes
a function from it, so the learner's helpers, constants and line numbers all stay as they were.
"""

import ast
import functools
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import takewhile

from checker.course import Course, Exercise, built_in
from checker.course.imports import reached
from checker.course.uses import definitions, only, used_by
from checker.runtime.child.code import Code

RIGHT = "_right_"


class StandIns:
    """The references that one function may be given. Its own is never among them.

    `may_use` says whether an exercise's solution may run beside the learner's code.
    """

    def __init__(
        self,
        course: Course,
        code: Code,
        exercise: Exercise,
        function: str,
        may_use: Callable[[Exercise], bool] = lambda exercise: True,
    ) -> None:
        self.code, self.exercise, self.function, self.may_use = code, exercise, function, may_use
        self.earlier = {other.id: other for other in earlier_than(exercise, course)}
        modules = {**dict.fromkeys(self.earlier, b""), **code.modules}
        self.modules = {name: modules[name] for name in reached(modules, exercise.id)}
        self.imported = [other for id, other in self.earlier.items() if id in self.modules]
        # Each earlier graded function, and the exercise that it belongs to.
        self.homes = {name: other for other in self.earlier.values() for name in other.functions}
        self.homes |= dict.fromkeys(takewhile(function.__ne__, exercise.functions), exercise)
        self.homes.pop(function, None)
        used = used_by([function], self.modules.values())
        self.called = [name for name in self.homes if name in used and self._holders(name)]

    def replacing(self, functions: Collection[str], broken: Collection[str] = ()) -> Code:
        """The code with a reference for each of these functions, where there is one.

        An earlier module that is missing, or is `broken` and can't be imported, is replaced whole.
        """
        modules = dict(self.modules)
        for id in (other.id for other in self.imported):
            if (id in broken or id not in self.code.modules) and (right := self._references(id)):
                modules |= right | {id: f"from .{RIGHT}{id} import *".encode()}
        for name in filter(self.has_reference, functions):
            id = self.homes[name].id
            modules |= self._references(id)
            for holder in self._holders(name):
                modules[holder] += f"\n\nfrom .{RIGHT}{id} import {name}\n".encode()
        return self.code.replacing({name: source for name, source in modules.items() if source})

    def has_reference(self, function: str) -> bool:
        home = self.homes[function]
        if home == self.exercise and function not in self.called:
            return False
        return bool(self._holders(function) and self._references(home.id))

    def _holders(self, function: str) -> list[str]:
        """The function's own module, and any with an exact copy, as one file for all has."""
        home = self.homes[function].id
        graded = _text_of(function, self.code.modules.get(home, b""))
        return [
            name
            for name, source in self.modules.items()
            if name == home or (graded and graded == _text_of(function, source))
        ]

    def _references(self, id: str) -> dict[str, bytes]:
        """An exercise's solution and those that it imports, or none unless all can be had."""
        exercises = {**self.earlier, self.exercise.id: self.exercise}
        needed = reached(self._solutions, id)
        if not all(self._solutions[other] and self.may_use(exercises[other]) for other in needed):
            return {}
        names = re.compile(rf"\b(?=({'|'.join(needed)})\b)".encode())
        return {RIGHT + id: names.sub(RIGHT.encode(), self._solutions[id]) for id in needed}

    @functools.cached_property
    def _solutions(self) -> dict[str, bytes]:
        """Of the function's own exercise, only the earlier functions that it calls."""
        own = [name for name in self.called if self.homes[name] == self.exercise]
        part = only(own, _solution(self.exercise))
        gives_it_away = self.function in definitions(part)
        earlier = {id: _solution(other) for id, other in self.earlier.items()}
        return earlier | {self.exercise.id: b"" if gives_it_away else part}


@functools.lru_cache(maxsize=64)
def earlier_than(exercise: Exercise, course: Course) -> list[Exercise]:
    """The exercises before this one. Those that the assignment leaves out count as given."""
    ours = takewhile(lambda e: exercise.is_own or e.id != exercise.id, built_in().exercises)
    left_out = [replace(e, given=True) for e in ours if e.id not in course]
    return [*left_out, *course.exercises[: course.exercises.index(exercise)]]


def _solution(exercise: Exercise) -> bytes:
    return exercise.solution.read_bytes() if exercise.solution.is_file() else b""


def _text_of(function: str, source: bytes) -> str:
    """A definition, in a form that comments and layout don't change."""
    node = definitions(source).get(function)
    return ast.dump(node) if node else ""
