"""Does for a learner's test what pytest and Hypothesis would, but alike on every run.

Hypothesis is imported late, since most exercises have no need of it. Its version is pinned.
"""

import ast
import contextlib
import functools
import importlib.util
import inspect
import itertools
import linecache
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.runtime.child.accidents import Accident
from checker.runtime.child.assertions import NAME, Assertions

EXAMPLES = 30  # That Hypothesis draws, whatever the test's own settings say.
Test = Callable[..., Any]


class Enough(BaseException):
    """Stops Hypothesis before it has finished."""


def is_stub(test: Any) -> bool:
    body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
    return inspect.isfunction(body) and body.__code__.co_names == ("NotImplementedError",)


def stored(case: dict[str, Any]) -> bytes:
    """Empty if the case can't be used again, as when it draws more while the test runs."""
    with contextlib.suppress(Exception):
        if b"hypothesis" not in (data := pickle.dumps(case)):
            return data
    return b""


def replaying(test: Any, cases: list[bytes]) -> Test:
    """A test on the cases that an earlier run drew, since drawing takes most of the time."""
    from hypothesis.control import BuildContext
    from hypothesis.errors import UnsatisfiedAssumption
    from hypothesis.internal.conjecture.data import ConjectureData

    @functools.wraps(test)
    def replay(**fixtures: Any) -> None:
        for case in cases:
            context = BuildContext(ConjectureData.for_choices([]), wrapped_test=test)
            with context, contextlib.suppress(UnsatisfiedAssumption):  # For note() and assume().
                test.hypothesis.inner_test(**fixtures, **pickle.loads(case))

    return replay


def source_of(module: Any) -> str:
    return str(module.__loader__.text(module.__name__.partition(".")[2]))


def afresh(module: Any, assertions: Assertions | None = None) -> dict[str, Any]:
    """A new copy of a module, so that a run learns nothing from those before it."""
    # Hypothesis reads the source of a lambda, and a grader has no file to read it from.
    lines = source_of(module).splitlines(keepends=True)
    linecache.cache[module.__file__] = 0, None, lines, module.__file__
    copy = sys.modules[module.__name__] = importlib.util.module_from_spec(module.__spec__)
    if assertions:
        tree = ast.fix_missing_locations(assertions.visit(ast.parse(source_of(module))))
        vars(copy).update({"__file__": module.__file__, NAME: assertions})
        exec(compile(tree, module.__file__, "exec", dont_inherit=True), vars(copy))
    else:
        module.__loader__.exec_module(copy)
    return vars(copy)


def ignore_local_constants() -> None:
    """Hypothesis mixes constants from whichever local modules are imported into its cases.

    It has no setting to stop that. Left alone, two front ends could give one function two verdicts.
    """
    from hypothesis.internal.conjecture import providers

    providers._get_local_constants = lambda: providers._local_constants


def make_repeatable(seed: int) -> None:
    import hypothesis.core
    from hypothesis import HealthCheck, Phase, Verbosity, settings
    from hypothesis.internal.conjecture import engine

    ignore_local_constants()
    # Otherwise most of so few cases would be small variations of each other.
    engine.ConjectureRunner.generate_mutations_from = lambda *_: None  # type: ignore[method-assign]
    hypothesis.core.global_force_seed = seed  # type: ignore[assignment]
    settings.register_profile(
        "kata",
        settings.get_profile("default"),
        max_examples=EXAMPLES,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    settings.load_profile("kata")
    random.seed(seed)
    np.random.seed(seed)
    # This is where a NumPy generator with no seed gets one.
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits


@contextlib.contextmanager
def restoring() -> Iterator[None]:
    """Undoes `make_repeatable`, where the same Hypothesis also draws the checks' own cases."""
    from hypothesis import core, settings
    from hypothesis.internal.conjecture.engine import ConjectureRunner

    mutate, profile = ConjectureRunner.generate_mutations_from, settings.get_current_profile_name()
    try:
        yield
    finally:
        ConjectureRunner.generate_mutations_from = mutate  # type: ignore[method-assign]
        core.global_force_seed = None
        settings.load_profile(profile)


def marks(test: Test, *names: str) -> list[Any]:
    return [mark for mark in getattr(test, "pytestmark", []) if mark.name in names]


def parameter_sets(test: Test) -> Iterator[dict[str, Any]]:
    """The arguments of each call that pytest.mark.parametrize asks for."""

    def options(argnames: Any, argvalues: Any, *_: Any, **__: Any) -> Iterator[dict[str, Any]]:
        names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
        for values in argvalues:
            if type(values).__name__ == "ParameterSet":
                values = values.values
            elif isinstance(argnames, str) and len(names) == 1:
                values = [values]
            yield dict(zip(names, values, strict=True))

    tables = [options(*mark.args, **mark.kwargs) for mark in marks(test, "parametrize")]
    for parts in itertools.product(*tables):
        yield {name: value for part in parts for name, value in part.items()}


def invoke(function: Test, known: dict[str, Any], scope: dict[str, Any]) -> Any:
    """Call a test or a fixture as pytest would, with the file's own fixtures."""
    parameters = inspect.signature(function).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    for name in needed:
        if name in known:
            continue
        if "fixture" in f"{type(scope.get(name))} {dir(scope.get(name))}".lower():
            made = invoke(inspect.unwrap(scope[name]), known, scope)
            known[name] = next(made) if inspect.isgenerator(made) else made
        elif is_stub(function):
            known[name] = None
        else:
            problem = f"Nothing gives {function.__name__} its argument `{name}`."
            raise Accident("wrong", problem, mistake="given-missing")
    return function(**{name: known[name] for name in needed})
