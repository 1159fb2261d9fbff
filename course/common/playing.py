"""How an agent chooses its actions and plays its episodes."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from checker.mistakes import each, step
from checker.mistakes.catalogues.arrays import normalised
from checker.mistakes.sampled import Choices
from checker.models import Array
from checker.oracle.gradients import softmax
from checker.runtime.child.sampling import Sample, Transition

Move = tuple[Transition, int | None]  # A step, and the action that was chosen after it.


def play(env: Any, episodes: int, choose: Callable[[int], int]) -> Iterator[Move]:
    for episode in range(episodes):
        state, over = env.reset()[0], False
        action = choose(state)
        while not over:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action, over = choose(next_state), terminated or truncated
            outcome = reward, next_state, terminated, truncated
            yield Transition(episode, state, action, *outcome), next_action
            state, action = next_state, next_action


def drawn(chances: Array, rng: np.random.Generator) -> int:
    """An action, from a table of one row."""
    return int(chances[0].cumsum().searchsorted(rng.random() * chances.sum(), "right"))


def certain(actions: Array | int, rows: Array) -> Array:
    """Chances that are 1 for one action of each row."""
    return np.eye(rows.shape[1])[actions] + np.zeros(rows.shape)


def shared(allowed: Array) -> Array:
    """Equal chances for each row's allowed actions, or for all if it has none."""
    return normalised(allowed | ~allowed.any(axis=1, keepdims=True))


@step
def following(policy: Array, states: Array) -> Array:
    return policy[states]


def _not_accumulated(policy: Array, states: Array) -> Array:
    """The first action whose own probability is above one draw, or else the last."""
    reached = np.maximum.accumulate(policy[states], axis=1)
    reached[:, -1] = 1
    return np.diff(reached, prepend=0)


def _drawn_in_turn(policy: Array, states: Array) -> Array:
    passed = (1 - policy[states]).cumprod(axis=1)
    passed[:, -1] = 0
    return -np.diff(passed, prepend=1)


following.mistakes(
    likeliest_action_taken=lambda policy, s: certain(policy[s].argmax(axis=1), policy[s]),
    actions_drawn_uniformly=[
        lambda policy, s: shared(policy[s] >= 0),
        lambda policy, s: shared(policy[s] > 0),
    ],
    policy_read_as_preferences=lambda policy, s: softmax(policy[s]),
    one_policy_row_for_all=lambda policy, s: policy[0 * s],
    chances_not_accumulated=[_not_accumulated, _drawn_in_turn],
)


def steps_by_policy(env: Any, policy: Array, episodes: int, rng: Any) -> list[Transition]:
    moves = play(env, episodes, lambda state: drawn(following(policy, np.array([state])), rng))
    return [taken for taken, _ in moves]


def policy_choices(sample: Sample, env: Any, policy: Array, *_: Any) -> Choices:
    episodes, states, actions = np.array([step[:3] for step in sample.steps]).T
    return Choices(actions, (policy, states), np.diff(episodes, prepend=-1) > 0, states)


def earlier_states(steps: list[Transition]) -> list[Array]:
    """For each step, the first state of its episode. Then for each, the state before it."""
    episodes, states = np.array([step[:2] for step in steps]).T
    first = episodes.searchsorted(episodes)
    return [states[first], states[np.maximum(np.arange(len(steps)) - 1, first)]]


@step
def exploring(rows: Array, epsilon: float) -> Array:
    return _mixed(rows, epsilon, True)


def _mixed(rows: Array, epsilon: float, explored: Any, best: Array | int | None = None) -> Array:
    greedy = certain(rows.argmax(axis=1) if best is None else best, rows)
    return (1 - epsilon) * greedy + epsilon * shared(explored & (rows == rows))


def _all_but(index: int, rows: Array, epsilon: float) -> Array:
    return _mixed(rows, epsilon, certain(index, rows) == 0)


exploring.mistakes(
    never_explores=lambda q, epsilon: exploring(q, 0.0),
    likeliest_action_taken=lambda q, epsilon: certain(exploring(q, epsilon).argmax(axis=1), q),
    always_explores=lambda q, epsilon: exploring(q, 1.0),
    epsilon_reversed=lambda q, epsilon: exploring(q, 1 - epsilon),
    epsilon_hard_coded=each([0.1, 0.05, 0.2], lambda fixed, q, epsilon: exploring(q, fixed)),
    explores_too_seldom=[
        lambda q, epsilon: exploring(q, epsilon / q.shape[1]),
        lambda q, epsilon: exploring(q, epsilon / 2),
        lambda q, epsilon: exploring(q, epsilon**2),
        lambda q, epsilon: exploring(q, epsilon / 100),
    ],
    explores_too_often=[
        lambda q, epsilon: exploring(q, 1 - (1 - epsilon) ** 2),
        lambda q, epsilon: exploring(q, min(2 * epsilon, 1)),
    ],
    coin_is_not_uniform=[
        lambda q, epsilon: exploring(q, (1 + math.erf(epsilon / 2**0.5)) / 2),
        lambda q, epsilon: exploring(q, 0.5 * (epsilon > 0)),
    ],
    one_draw_used_twice=lambda q, epsilon: (
        (1 - epsilon) * exploring(q, 0.0)
        + np.diff(np.linspace(0, 1, q.shape[1] + 1).clip(0, epsilon))
    ),
    best_misses_its_share=lambda q, epsilon: normalised(  # A lone action keeps a trace of weight.
        exploring(q, epsilon) - exploring(q, 0.0) * epsilon / q.shape[1] + 1e-15
    ),
    exploration_skips_an_action=each([0, -1], _all_but),
    exploration_skips_the_best=lambda q, epsilon: _mixed(q, epsilon, certain(q.argmax(1), q) == 0),
    explores_one_action=lambda q, epsilon: _mixed(q, epsilon, np.arange(q.shape[1]) < 1),
    explores_among_two=lambda q, epsilon: _mixed(q, epsilon, np.arange(q.shape[1]) < 2),
    worst_action_chosen=lambda q, epsilon: _mixed(q, epsilon, True, q.argmin(axis=1)),
    largest_size_chosen=lambda q, epsilon: _mixed(q, epsilon, True, abs(q).argmax(axis=1)),
    best_starts_at_zero=lambda q, epsilon: _mixed(q, epsilon, True, q.clip(0).argmax(axis=1)),
    greedy_action_fixed=each([0, -1], lambda a, q, epsilon: _mixed(q, epsilon, True, a)),
)
