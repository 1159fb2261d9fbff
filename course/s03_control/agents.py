"""What Q-learning and Sarsa add to the update: a next value, and choices made from Q."""

import functools
import itertools
from typing import Any

import numpy as np

from checker.mistakes import Trial, each, same, step
from checker.mistakes.catalogue import Test
from checker.mistakes.sampled import CannotReplay, Choices, Sampled, chance_of_so_many, fits
from checker.models import Array
from checker.oracle import replay
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample, Transition
from checker.strategies.samples import line, loop, maze
from course.common.learning import Moment, learn
from course.common.playing import drawn, exploring, play
from course.common.playing_signs import (
    LOOP_FAULTS,
    TABLE_SIGNS,
    large_numbers_clipped,
    returned,
    samples_in,
)


def chosen(q: Array, epsilon: float, rng: np.random.Generator) -> int:
    return drawn(exploring(q[None], epsilon), rng)


def untied(actions: Array, rows: Array, epsilon: float, first: Array) -> Choices:
    """The choices from rows with no two entries alike, which no tie-break can have affected."""
    distinct = (np.diff(np.sort(rows)) > 1e-9).all(axis=1)
    rows = rows[distinct]
    return Choices(actions[distinct], (rows, epsilon), first[distinct], rows.argmax(axis=1))


@step
def best_value(Q: Array, now: Moment, epsilon: float) -> float:
    return float(Q[now.step.next_state].max())


@step
def taken_value(Q: Array, now: Moment, epsilon: float) -> float:
    row = Q[now.step.next_state]
    return row.max() if now.next_action is None else row[now.next_action]


WRONG_VALUES: dict[str, Any] = {
    "next_value_of_same_action": lambda Q, now, _: Q[now.step.next_state, now.step.action],
    "next_value_of_fixed_action": each([0, -1], lambda a, Q, now, _: Q[now.step.next_state, a]),
    "next_values_added_up": lambda Q, now, _: Q[now.step.next_state].sum(),
    "next_value_averaged": [
        lambda Q, now, _: Q[now.step.next_state].mean(),
        lambda Q, now, epsilon: exploring.right(Q, epsilon)[(s := now.step.next_state)] @ Q[s],
    ],
}
best_value.mistakes(
    sarsa_for_q_learning=taken_value.right,
    action_for_value=lambda Q, now, _: Q[now.step.next_state].argmax(),
    best_of_the_wrong_entries=[
        lambda Q, now, _: Q.max(),
        lambda Q, now, _: Q[:, now.step.action].max(),
        lambda Q, now, _: Q[now.step.next_state, Q[now.step.state].argmax()],
    ],
    worst_action_chosen=lambda Q, now, _: Q[now.step.next_state].min(),
    best_starts_at_zero=lambda Q, now, _: Q[now.step.next_state].max(initial=0),
    **WRONG_VALUES,
)
taken_value.mistakes(
    q_learning_for_sarsa=best_value.right,
    next_action_for_its_value=lambda Q, now, _: now.next_action or 0,
    **WRONG_VALUES,
)


def played(
    value: Any, env: Any, episodes: int, gamma: float, alpha: float, epsilon: float, rng: Any
) -> Array:
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    moves = play(env, episodes, lambda state: chosen(Q[state], epsilon, rng))
    return learn(Q, moves, gamma, alpha, lambda Q, now: value(Q, now, epsilon))


def replayed(value: Any, env: EnvRecipe, *args: Any) -> Array:
    _, gamma, alpha, epsilon, _, steps = args
    if env.mdp.n_actions > 1 and any(taken.truncated for taken in steps):
        raise CannotReplay
    moves = zip(steps, next_actions(steps))
    return learn(np.zeros(env.mdp.R.shape), moves, gamma, alpha, lambda *at: value(*at, epsilon))


def next_actions(steps: list[Transition]) -> list[int | None]:
    pairs = itertools.zip_longest(steps, steps[1:])
    return [then.action if then and then.episode == now.episode else None for now, then in pairs]


def agent_choices(value: Any, sample: Sample, env: EnvRecipe, *args: Any, lag: int = 0) -> Choices:
    """Those up to the first truncation, after which Sarsa's Q can't be known.

    With a `lag` of 1, each is taken to be made from the row of the step before it.
    """
    (_, gamma, alpha, epsilon, _), steps = args, sample.steps
    steps = steps[: next((t + 1 for t, taken in enumerate(steps) if taken.truncated), None)]
    following = next_actions(steps) if value is taken_value else ()
    rows = replay.replay(steps, env.mdp.R.shape, gamma, alpha, following).rows
    episodes, _, actions = np.array([taken[:3] for taken in steps]).T
    first, moved = np.diff(episodes, prepend=-1) > 0, ~replay.stayed(steps)
    rows = np.where(first[:, None], rows, np.roll(rows, lag, axis=0))
    return untied(actions[moved], rows[moved], epsilon, first[moved])


FORK = line([13, 7], [-5, 31])
COSTLY = line([-1, -3, -2], [-9, -4, -6])
CROSSED = line([2] * 12, [3] * 12)
BANDIT = line([3, 1, 4, 1.5, 9, 2, 6, 5, 3.5, 8])


def _is_replayed(value: Any, trial: Trial, sample: Sample) -> bool:
    return same(returned(sample), replayed(value, *trial.args, sample.steps))


def _fits_some_next_actions(trial: Trial, sample: Sample) -> bool:
    """Whether Q comes of some actions in FORK's second state, if not of those that were taken."""
    _, episodes, gamma, alpha, *_ = trial.args
    for guess in itertools.product((0, 1), repeat=episodes):
        following = [action for first in guess for action in (first, None)]
        Q = replay.replay(sample.steps, FORK.mdp.R.shape, gamma, alpha, following).Q
        if same(returned(sample), Q):
            return True
    return False


def _draws_its_next_value(value: Any, trials: list[Trial]) -> bool:
    forks = [(t, s) for t, s in samples_in(trials) if t.args[0] is FORK]
    if not (forks and all(_fits_some_next_actions(*fork) for fork in forks)):
        return False
    # With epsilon = 0, any draw gives a best action, so it would make no difference to Q.
    greedy = [(t, s) for t, s in samples_in(trials) if t.args[0] is COSTLY]
    is_right_when_greedy = all(_is_replayed(value, *pair) for pair in greedy)
    return is_right_when_greedy and not all(_is_replayed(value, *fork) for fork in forks)


def next_action_drawn_twice(trials: list[Trial]) -> bool:
    return _draws_its_next_value(taken_value, trials)


def sarsa_for_q_learning(trials: list[Trial]) -> bool:
    return _draws_its_next_value(best_value, trials)


def q_not_returned(trials: list[Trial]) -> bool:
    return all(returned(s).shape == (t.args[0].mdp.n_states,) for t, s in samples_in(trials))


def q_transposed(trials: list[Trial]) -> bool:
    shapes = [(returned(s).shape, t.args[0].mdp.R.shape) for t, s in samples_in(trials)]
    return any(got == want[::-1] != want for got, want in shapes)


def states_share_one_row(trials: list[Trial]) -> bool:
    tables = [returned(sample) for _, sample in samples_in(trials)]
    return all(Q.ndim == 2 and (Q[0] == Q).all() for Q in tables) and any(map(np.any, tables))


def action_advanced_too_soon(trials: list[Trial]) -> bool:
    """In the first state, the entries that change are those of the second step's actions."""
    for trial, sample in samples_in(trials):
        if trial.args[0] is CROSSED and (Q := returned(sample)).shape == CROSSED.mdp.R.shape:
            first, second = ({t.action for t in sample.steps if t.state == s} for s in (0, 1))
            return bool(set(Q[0].nonzero()[0]) == second != first)
    return False


def no_exploring_at_truncation(trials: list[Trial]) -> bool:
    """Only the check of this law makes several calls at once, and it comes after all the others."""
    return bool(trials[0].args[-1].calls > 1)


def _part(choices: Choices, first: bool, exploring: bool = True) -> Choices:
    """Only the episodes' first choices, or only their later ones."""
    (rows, epsilon), kept = choices.arguments, choices.first == first
    return untied(choices.actions[kept], rows[kept], epsilon * exploring, choices.first[kept])


def choice_signs(value: Any) -> list[Test]:
    """Mistakes in what an agent passes to a right epsilon_greedy."""

    def made(trials: list[Trial], lag: int = 0) -> list[Choices]:
        return [agent_choices(value, s, *t.args, lag=lag) for t, s in samples_in(trials)]

    def explains(trials: list[Trial], choices: list[Choices]) -> bool:
        """Only where the updates are right is it known what each choice was made from."""
        if not fits(exploring, choices) or fits(exploring, made(trials)):
            return False
        return all(_is_replayed(value, *pair) for pair in samples_in(trials[1:]))

    def explores_by_argument(trials: list[Trial], index: int) -> bool:
        pairs = zip(made(trials), (trial.args[index] for trial, _ in samples_in(trials)))
        return explains(trials, [c._replace(arguments=(c.arguments[0], x)) for c, x in pairs])

    def gamma_for_epsilon(trials: list[Trial]) -> bool:
        return explores_by_argument(trials, 2)

    def alpha_for_epsilon(trials: list[Trial]) -> bool:
        return explores_by_argument(trials, 3)

    def chosen_in_an_earlier_state(trials: list[Trial]) -> bool:
        return explains(trials, made(trials, lag=1))

    def first_action_not_chosen(trials: list[Trial]) -> bool:
        return explains(trials, [_part(choices, first=False) for choices in made(trials)])

    def explores_on_first_step_only(trials: list[Trial]) -> bool:
        return explains(
            trials, [_part(c, f, exploring=f) for c in made(trials) for f in (True, False)]
        )

    return [
        alpha_for_epsilon,
        gamma_for_epsilon,
        chosen_in_an_earlier_state,
        first_action_not_chosen,
        explores_on_first_step_only,
    ]


def epsilon_shrinks(trials: list[Trial]) -> bool:
    """With epsilon = 1, early episodes stray from the best action more than luck can explain.

    Ties and small rows make straying rarer, and those are early, so they can't be the cause.
    """
    episodes, strayed = [], []
    for trial, sample in samples_in(trials[1:]):
        env, _, gamma, alpha, epsilon, _ = trial.args
        if env is BANDIT and len({taken.action for taken in sample.steps}) == 1:
            return False  # It did not explore even at the start.
        if epsilon == 1:
            rows = replay.replay(sample.steps, env.mdp.R.shape, gamma, alpha).rows
            for row, taken in zip(rows, sample.steps):
                if taken.terminated and np.ptp(row) > 0:  # There, both agents learn the same.
                    episodes.append(taken.episode)
                    strayed.append(row[taken.action] < row.max())
    return any(
        chance_of_so_many(np.array(strayed), np.array(episodes) < early) < 1e-3
        for early in (4, 10, 30, 100, 250)
    )


PANEL = [
    (line([7.5]), 1, 0.6, 0.3, 0.0, RngRecipe()),
    (line([13], [-5], [31]), 3, 0.7, 0.4, 0.0, RngRecipe()),
    (loop(9.5, max_steps=3), 1, 0.8, 0.35, 0.0, RngRecipe()),
    (line([0]), 1, 0.6, 0.3, 0.0, RngRecipe()),
    (FORK, 7, 0.45, 0.8, 1.0, RngRecipe(1)),
    (FORK, 7, 0.85, 0.6, 1.0, RngRecipe(2)),
    (line([3, 2], [-7, -19]), 6, 0.65, 0.7, 0.9, RngRecipe(3)),
    (maze(ending=0.25, seed=1), 5, 0.75, 0.45, 0.7, RngRecipe(4)),
    (COSTLY, 40, 0.6, 0.9, 0.0, RngRecipe(5)),
    (line([-3, -1, -2]), 60, 0.6, 0.9, 0.5, RngRecipe(8)),
    (CROSSED, 3, 0.6, 0.5, 1.0, RngRecipe(9)),
    (BANDIT, 500, 0.6, 0.5, 1.0, RngRecipe(7)),
    (maze(ending=0.3, seed=2), 120, 0.6, 0.2, 0.4, RngRecipe(6)),
]


def agent(value: Any, drawn_again: Test) -> Sampled:
    shapes = [q_not_returned, q_transposed, states_share_one_row, action_advanced_too_soon]
    return Sampled(
        functools.partial(played, value),
        PANEL,
        exploring,
        functools.partial(agent_choices, value),
        functools.partial(replayed, value),
        faults=[*LOOP_FAULTS, no_exploring_at_truncation],
        signs=[large_numbers_clipped, *shapes, *TABLE_SIGNS, drawn_again, *choice_signs(value)],
        drifts=[epsilon_shrinks],
    )
