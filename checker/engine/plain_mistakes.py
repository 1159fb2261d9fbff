"""Makes a Catalogue from plain wrong functions, the solution and the calls of the public checks."""

import functools
import inspect
import zlib
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from checker.course import CourseError, Exercise
from checker.course.uses import definitions
from checker.engine.checks import checks_of
from checker.engine.impl import Call, Impl
from checker.engine.reference import reference_for
from checker.mistakes.catalogue import Catalogue, Mistake
from checker.mistakes.steps import dashed
from checker.mistakes.table import Entry
from checker.models import Array
from checker.runtime.child.sampling import taking_recipes
from checker.runtime.child.wire import FIELDS, pack

PANEL = 16  # About this many calls are taken, from all over the checks.
SECONDS = 0.5  # Nobody chose these calls to be quick.


@functools.cache
def plain_catalogue(exercise: Exercise, function: str, module: ModuleType) -> Catalogue | None:
    wrong = [f for f in _public_functions(module) if _owner(f, exercise) == function]
    if not wrong or not exercise.solution.is_file():
        return None
    reference = Impl(reference_for(exercise))

    def right(*args: Any, **kwargs: Any) -> Any:
        return reference_for(exercise).call(function, args, kwargs)

    panel = _panel(exercise, function)
    catalogue = Catalogue(right, panel, lambda r, *_: _numbers(r), seconds=SECONDS)
    for version in wrong:
        name = dashed(version.__name__.removeprefix(f"{function}_"))
        if not (advice := " ".join((version.__doc__ or "").split())):
            raise CourseError(
                f"{version.__name__} in {module.__file__} needs a docstring with its advice, "
                "or a name that starts with _ if it is a helper."
            )
        call: Callable[..., Any] = version
        if list(inspect.signature(version).parameters)[:1] == ["reference"]:
            call = functools.partial(version, reference)
        catalogue.mistakes.append(Mistake(Entry(name, advice), taking_recipes(call)))
    return catalogue


def _public_functions(module: ModuleType) -> Iterator[FunctionType]:
    for name, value in vars(module).items():
        is_own = isinstance(value, FunctionType) and value.__module__ == module.__name__
        if is_own and not name.startswith("_"):
            yield value


def _owner(version: FunctionType, exercise: Exercise) -> str:
    """The function that its name starts with, or else the exercise's only graded one."""
    name = version.__name__
    if owners := [f for f in exercise.steps + exercise.functions if name.startswith(f"{f}_")]:
        return max(owners, key=len)
    if len(exercise.functions) > 1:
        raise CourseError(
            f"The mistake {name} must start with the function of {exercise.id} that it gets "
            f"wrong, as in {exercise.functions[0]}_{name}."
        )
    return exercise.functions[0]


def _panel(exercise: Exercise, function: str) -> list[tuple[Any, ...]]:
    passes: list[Impl] = []
    for check in checks_of(exercise).get(function, []):
        check.run(reference_for(exercise), passes=passes)
    definition: Any = definitions(exercise.solution.read_bytes())[function]
    parameters = [argument.arg for argument in definition.args.args]
    calls = [call for impl in passes for call in impl._calls if call.function == function]
    found = filter(None, (_by_position(call, parameters) for call in calls))
    distinct = list({pack(args): args for args in found}.values())
    return distinct[:: max(1, len(distinct) // PANEL)]


def _by_position(call: Call, parameters: list[str]) -> tuple[Any, ...]:
    """A call's arguments in order, or none if its keywords leave a gap."""
    following = parameters[len(call.args) :][: len(call.kwargs)]
    if set(following) != set(call.kwargs):
        return ()
    return (*call.args, *(call.kwargs[name] for name in following))


def _numbers(result: Any) -> Array:
    """A result as one array. Parts of different shapes, as in (V, policy), are laid end to end."""
    if result is None or isinstance(result, str):
        return np.array(float(zlib.crc32(str(result).encode())))
    if isinstance(result, dict | set | frozenset):
        result = sorted(result.items() if isinstance(result, dict) else result, key=repr)
    if type(result) in FIELDS:  # A model is compared without its labels.
        names = [name for name in FIELDS[type(result)] if name not in ("states", "actions")]
        result = [getattr(result, name) for name in names]
    if not isinstance(result, list | tuple):
        return np.asarray(result, dtype=float)
    parts = [_numbers(part) for part in result]
    if len({part.shape for part in parts}) > 1:
        return np.concatenate([part.ravel() for part in parts])
    return np.array(parts)
