"""Known mistakes in epsilon_greedy, q_learning and sarsa."""

import numpy as np

from checker.mistakes import Trial
from checker.mistakes.sampled import Choices, Sampled, fits
from checker.mistakes.trials import error_sign
from checker.models import Array
from checker.runtime.child.sampling import RngRecipe, Sample
from course.common.playing import exploring
from course.common.playing_signs import draw_not_called, not_a_method_of_rng, returned, samples_in
from course.s03_control.agents import (
    agent,
    best_value,
    chosen,
    next_action_drawn_twice,
    sarsa_for_q_learning,
    taken_value,
    untied,
)


def row_choices(sample: Sample, q: Array, epsilon: float, rng: RngRecipe) -> Choices:
    actions = np.array(sample.results, int)
    return untied(actions, np.tile(q, (rng.calls, 1)), epsilon, np.ones(rng.calls, bool))


def value_for_action(trials: list[Trial]) -> bool:
    pairs = [(t.args[0].tolist(), x) for t, s in samples_in(trials[1:]) for x in s.results]
    return any(isinstance(x, float) and x in q for q, x in pairs)


def not_an_action(trials: list[Trial]) -> bool:
    pairs = [(len(t.args[0]), x) for t, s in samples_in(trials) for x in s.results]
    return any(isinstance(x, int) and not 0 <= x < A for A, x in pairs)


def chances_for_action(trials: list[Trial]) -> bool:
    return any(returned(s).shape == t.args[0].shape for t, s in samples_in(trials[1:]))


def action_is_not_an_int(trials: list[Trial]) -> bool:
    results = [x for _, sample in samples_in(trials) for x in sample.results]
    return not all(isinstance(x, int) or getattr(x, "shape", None) == () for x in results)


def same_draw_every_call(trials: list[Trial]) -> bool:
    return all(len(np.unique(sample.results)) == 1 for _, sample in samples_in(trials))


def near_ties_merged(trials: list[Trial]) -> bool:
    (first, sample), *panel = samples_in(trials)
    q, epsilon, _ = first.args
    close = epsilon == 0 and np.allclose(q[sample.results], q.max(), 1e-4, 0.1)
    return close and fits(exploring, [row_choices(s, *t.args) for t, s in panel])


def best_action_missed(trials: list[Trial]) -> bool:
    """With epsilon = 0 the choice is steady, so nothing explores, but it is not always the best."""
    greedy = [
        t.args[0][s.results] - t.args[0].max() for t, s in samples_in(trials) if not t.args[1]
    ]
    return all(np.ptp(gaps) == 0 for gaps in greedy) and any(gaps[0] < -0.1 for gaps in greedy)


epsilon_greedy = Sampled(
    chosen,
    [
        (np.array([1.5, 7.5, -9.5, 2.5]), 0.0, RngRecipe(1, calls=300)),
        (np.array([-3.5, -1.5, -2.5]), 0.0, RngRecipe(2, calls=20)),
        (np.array([0.5, 2.5, 1.5, 3.5]), 0.0, RngRecipe(5, calls=20)),
        (np.array([6.5, 2.5, 4.5, 3.5]), 0.0, RngRecipe(6, calls=20)),
        (np.array([0.5, -4.5, 6.5, 1.5, 2.5]), 1.0, RngRecipe(3, calls=200)),
        (np.array([4.5, 0.5, 1.5]), 0.4, RngRecipe(4, calls=500)),
    ],
    exploring,
    row_choices,
    faults=[
        not_a_method_of_rng,
        draw_not_called,
        error_sign("chances-do-not-sum-to-one", "robabilities do not sum to 1"),
        value_for_action,
        not_an_action,
        chances_for_action,
        action_is_not_an_int,
    ],
    signs=[same_draw_every_call, near_ties_merged, best_action_missed],
)


q_learning = agent(best_value, sarsa_for_q_learning)
sarsa = agent(taken_value, next_action_drawn_twice)
