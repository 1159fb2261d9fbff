"""What must hold of every built-in catalogue. `kata verify` runs their mistakes one by one."""

import itertools

import numpy as np
import pytest

from checker.course import built_in
from checker.engine import patterns
from checker.engine.diagnosis import catalogue_of
from checker.mistakes import HANGS, Trial, same
from checker.mistakes.matching import Matcher
from checker.mistakes.trials import raised
from checker.models import MDP, chain
from checker.runtime.child.accidents import Accident
from checker.runtime.child.wire import Foreign

COURSE = built_in()
EXERCISES = [*COURSE.select(()), *COURSE.select(("m",))]
FUNCTIONS = [(e, name) for e in EXERCISES for name in e.steps + e.functions]
catalogues = pytest.mark.parametrize(("exercise", "name"), FUNCTIONS, ids=[n for _, n in FUNCTIONS])


@catalogues
def test_the_model_is_right_and_every_mistake_has_advice(exercise, name):
    catalogue = catalogue_of(exercise, name)
    assert all(mistake.entry.advice for mistake in catalogue.mistakes)
    for args, want in zip(catalogue.panel, catalogue.wanted):
        assert same(catalogue.seen(catalogue.model(*args), args), want)


def odd_results(right):
    """What a learner might return in place of the right result."""
    yield from [None, "text", 0, [], (), {}, [[1], [2, 3]], (None, None), Foreign("x"), chain()]
    yield from [np.array([np.nan, np.inf]), 10**400, Accident("error", "ValueError: no", error="E")]
    yield Accident("timeout", "Timed out")
    for change in (np.zeros_like, np.transpose, lambda x: np.full(np.shape(x), np.nan), np.ravel):
        if isinstance(right, tuple):
            yield from [(change(right[0]), *right[1:]), (*right[:-1], change(right[-1]))]
        elif not isinstance(right, MDP):
            yield change(right)
    yield right


@catalogues
def test_no_odd_result_breaks_a_sign_or_a_pattern(exercise, name):
    catalogue = catalogue_of(exercise, name)

    def trial(args, want, result):
        got = catalogue.seen(result, args)
        if isinstance(result, Accident):
            got = HANGS if result.kind == "timeout" else raised(result.error, result.problem)
        return Trial(args, {}, got, want, result)

    with np.errstate(all="ignore"):
        by_call = [
            [trial(args, want, odd) for odd in odd_results(catalogue.right(*args))]
            for args, want in zip(catalogue.panel, catalogue.wanted)
        ]
        *odd, right = zip(*by_call)
        for panel, shown in itertools.chain(*([(o, o), (right, o), (o, right)] for o in odd)):
            trials = [shown[0], *panel]
            for _, test in catalogue.signs:
                assert test(trials) in (True, False)
            found = list(patterns.exact(trials))
            assert not found or trials[0].error > 0
        assert not Matcher(catalogue, [right[0], *right]).sign()
