"""The steps of the agent: what it learns from a batch, and how it chooses its actions."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Trial, step
from checker.mistakes.matching import Finding
from checker.mistakes.sampled import Choices, Sampled, sample_in
from checker.models import Array
from checker.oracle.gradients import softmax
from checker.runtime.child.sampling import EnvRecipe, Sample, Transition
from course.common.playing import certain, drawn, play
from course.f04_actor_critic.estimates import advantages, gradient

Tables = tuple[Array, Array]  # theta and V.


def learn(theta: Array, V: Array, batches: list[list[Transition]], *settings: float) -> Tables:
    """The tables after the last of the batches played."""
    steps = buffer(batches)
    gamma, lam, alpha, beta = read(*settings)
    _, states, actions, rewards, next_states, terminated, truncated = map(np.array, zip(*steps))
    ends = episode_ends(terminated, truncated)

    def estimate(V: Array) -> Array:
        values = looked_up(V, states, next_states)
        return advantages(rewards, *values, *stored(terminated, truncated), gamma, lam)

    A = estimate(V)
    new_V = critic(V, states, A, alpha)
    weights = for_actor(A, V[states], lambda: estimate(new_V))
    return actor(theta, gradient(theta, states, actions, weights, ends, gamma), beta), new_V


@step
def buffer(batches: list[list[Transition]]) -> list[Transition]:
    return batches[-1]


def _from_first_states(batches: list[list[Transition]]) -> list[Transition]:
    first = {taken.episode: taken.state for taken in reversed(batches[-1])}
    return [taken._replace(state=first[taken.episode]) for taken in batches[-1]]


buffer.mistakes(
    old_batches_kept=lambda batches: [taken for batch in batches for taken in batch],
    last_episode_of_batch_only=lambda batches: [
        taken for taken in batches[-1] if taken.episode == batches[-1][-1].episode
    ],
    state_not_advanced=_from_first_states,
    state_advanced_too_soon=lambda batches: [t._replace(state=t.next_state) for t in batches[-1]],
)


@step
def read(gamma: float, lam: float, alpha: float, beta: float) -> tuple[float, ...]:
    return gamma, lam, alpha, beta


read.mistakes(step_sizes_swapped=lambda gamma, lam, alpha, beta: (gamma, lam, beta, alpha))


@step
def looked_up(V: Array, states: Array, next_states: Array) -> Tables:
    return V[states], V[next_states]


looked_up.mistakes(
    values_swapped=lambda V, states, after: (V[after], V[states]),
    bootstraps_own_state=lambda V, states, after: (V[states], V[states]),
    next_value_from_next_episode=[
        lambda V, states, after: (V[states], V[np.append(states[1:], after[-1])]),
        lambda V, states, after: (V[states], np.append(V[states[1:]], 0)),
        lambda V, states, after: (V[states], np.roll(V[states], -1)),
    ],
)


@step
def stored(terminated: Array, truncated: Array) -> tuple[Array, Array]:
    return terminated, truncated


stored.mistakes(
    end_flags_swapped=lambda term, trunc: (trunc, term),
    truncation_taken_as_termination=lambda term, trunc: (term | trunc, trunc),
    truncation_hides_termination=lambda term, trunc: (term & ~trunc, trunc),
    next_value_kept_at_termination=lambda term, trunc: (term & False, term | trunc),
    sum_crosses_truncation=lambda term, trunc: (term, trunc & False),
)


@step
def episode_ends(terminated: Array, truncated: Array) -> Array:
    return np.logical_or(terminated, truncated)


episode_ends.mistakes(
    ends_miss_truncations=lambda term, trunc: term,
    both_flags_miss_the_end=lambda term, trunc: term ^ trunc,
)


@step
def for_actor(A: Array, values: Array, estimate_again: Callable[[], Array]) -> Array:
    return A


for_actor.mistakes(
    actor_given_returns=lambda A, values, again: A + values,
    advantage_normalised=lambda A, values, again: (A - A.mean()) / (A.std() + 1e-8),
    critic_updated_too_soon=lambda A, values, again: again(),
)


@step
def actor(theta: Array, gradient: Array, beta: float) -> Array:
    return theta + beta * gradient


actor.mistakes(
    actor_walks_downhill=lambda theta, gradient, beta: theta - beta * gradient,
    beta_omitted=lambda theta, gradient, beta: theta + gradient,
    theta_overwritten=lambda theta, gradient, beta: beta * gradient,
)


@step
def critic(V: Array, states: Array, A: Array, alpha: float) -> Array:
    counts = np.bincount(states, minlength=len(V)).clip(1)
    return np.asarray(V + alpha * np.bincount(states, A, len(V)) / counts)


def _by_last_visit(V: Array, states: Array, A: Array, alpha: float) -> Array:
    V = V.copy()
    V[states] += alpha * A
    return V


critic.mistakes(
    critic_never_updated=lambda V, states, A, alpha: V,
    critic_adds_every_visit=lambda V, states, A, alpha: V + alpha * np.bincount(states, A, len(V)),
    critic_averaged_over_buffer=lambda V, states, A, alpha: (
        V + alpha * np.bincount(states, A, len(V)) / len(A)
    ),
    critic_learns_advantages=lambda V, states, A, alpha: critic(V, states, A - V[states], alpha),
    repeated_state_counted_once=_by_last_visit,
    alpha_omitted=lambda V, states, A, alpha: critic(V, states, A, 1.0),
    moves_away_from_target=lambda V, states, A, alpha: critic(V, states, -A, alpha),
)


@step
def acting(preferences: Array) -> Array:
    return softmax(preferences)


acting.mistakes(
    likeliest_action_taken=lambda rows: certain(rows.argmax(axis=1), rows),
    actor_not_followed=lambda rows: softmax(0 * rows),
    policy_read_as_preferences=lambda rows: softmax(softmax(rows)),
)


def _batch(env: Any, theta: Array, size: int, rng: np.random.Generator) -> list[Transition]:
    policy = acting(theta)
    return [taken for taken, _ in play(env, size, lambda state: drawn(policy[[state]], rng))]


def played(env: Any, batches: int, size: int, *args: Any) -> Tables:
    *settings, rng = args
    theta = np.zeros((env.observation_space.n, env.action_space.n))
    V, so_far = np.zeros(len(theta)), []
    for _ in range(batches):
        so_far.append(_batch(env, theta, size, rng))
        theta, V = learn(theta, V, so_far, *settings)
    return theta, V


def _history(env: EnvRecipe, batches: int, size: int, *args: Any) -> list[Tables]:
    """The tables before each batch of the recorded steps, and after the last."""
    *settings, _rng, steps = args
    history = [(np.zeros(env.mdp.R.shape), np.zeros(env.mdp.n_states))]
    so_far = []
    for _, batch in itertools.groupby(steps, lambda taken: taken.episode // size):
        so_far.append(list(batch))
        history.append(learn(*history[-1], so_far, *settings))
    return history


def replayed(*args: Any) -> Array:
    return np.column_stack(_history(*args)[-1])


def choices(sample: Sample, env: EnvRecipe, batches: int, size: int, *args: Any) -> Choices:
    thetas = np.array([theta for theta, _ in _history(env, batches, size, *args, sample.steps)])
    episodes, states, actions = np.array([taken[:3] for taken in sample.steps]).T
    rows = thetas[episodes // size, states]
    return Choices(actions, (rows,), np.diff(episodes, prepend=-1) > 0, states)


class SampledPair(Sampled):
    """Matches theta and V as one table, with V as its last column."""

    def finding(
        self, trials: list[Trial], patterns: Callable[..., Iterable[tuple[str, float]]]
    ) -> Finding | None:
        return super().finding([_joined(trial) for trial in trials], patterns)


def _joined(trial: Trial) -> Trial:
    if not (sample := sample_in(trial)):
        return trial
    try:
        theta, V = sample.results[0]
        if np.ndim(V) != 1:
            return trial
        return replace(trial, result=sample._replace(results=[np.column_stack([theta, V])]))
    except (TypeError, ValueError):
        return trial
