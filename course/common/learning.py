"""The steps of the update that TD(0), Q-learning and Sarsa share. TD's V is a Q of one column."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from checker.mistakes import Identity, always, each, step
from checker.mistakes.catalogues.backup import discount
from checker.models import Array
from checker.runtime.child.sampling import Transition
from course.common.playing import Move


class Moment(NamedTuple):
    """A step, with what a mistake might remember from earlier in its episode."""

    step: Transition
    next_action: int | None
    first: Transition
    total: float  # Of the rewards so far.

    def but(self, **changes: float) -> "Moment":
        return self._replace(step=self.step._replace(**changes))  # type: ignore[arg-type]


NextValue = Callable[[Array, Moment], float]


def learn(Q: Array, moves: Iterable[Move], gamma: float, alpha: float, value: NextValue) -> Array:
    """Update Q in place, so that the moves can be chosen from it as they are needed."""
    Q += initial(0.0)
    gamma, alpha = rates(gamma, alpha)
    counts, first, total, frozen = np.zeros(Q.shape), None, 0.0, Q
    for taken, next_action in in_order(moves):
        if first is None or taken.episode != first.episode:
            Q[:] = carried_over(Q)
            first, total, frozen = taken, 0.0, Q.copy()
        total += taken.reward
        if is_cleared(taken):
            Q[taken.next_state] = 0
        now = remembered(Moment(taken, next_action, first, total))
        if is_learned_from(taken):
            entry = now.step.state, now.step.action
            counts[entry] += 1
            ahead = value(read_from(Q, frozen, entry, alpha), now) if goes_on(taken) else 0.0
            old = baseline(Q, now)
            change = error(now.step, discount(gamma), ahead, old)
            size = slowed(step_size(alpha, counts[entry], taken), counts.sum() - 1)
            entries = written(now)
            Q[entries] = branched(
                taken, Q[entries], size, bracketed(change, taken.reward, old, size)
            )
    return reported(Q, first.episode + 1 if first else 1)


def _backwards(moves: Iterable[Move]) -> Iterator[Move]:
    for _, episode in itertools.groupby(moves, lambda move: move[0].episode):
        yield from reversed(list(episode))


def _from_the_last_end(moves: Iterable[Move]) -> Iterator[Move]:
    last = None
    for taken, next_action in moves:
        yield taken._replace(state=last.next_state) if last else taken, next_action
        last = taken


in_order = Identity[Iterable[Move]]()
in_order.mistakes(updates_made_backwards=_backwards, reset_state_ignored=_from_the_last_end)


@step
def is_cleared(taken: Transition) -> bool:
    """Whether the next state's entries are set to 0 before the update."""
    return False


is_cleared.mistakes(
    last_state_cleared=[
        lambda taken: taken.terminated,
        lambda taken: taken.terminated or taken.truncated,
    ]
)


@step
def reported(Q: Array, episodes: int) -> Array:
    return Q


reported.mistakes(table_divided_by_episodes=lambda Q, episodes: Q / episodes)


@step
def baseline(Q: Array, now: Moment) -> float:
    return float(Q[now.step.state, now.step.action])


baseline.mistakes(
    error_measured_from_best=lambda Q, now: Q[now.step.state].max(),
    error_measured_from_next_state=[
        lambda Q, now: Q[now.step.next_state, now.step.action],
        lambda Q, now: Q[now.step.next_state, now.next_action or 0],
    ],
)


@step
def written(now: Moment) -> tuple[int, ...]:
    return now.step.state, now.step.action


written.mistakes(
    whole_row_updated=lambda now: (now.step.state,),
    whole_table_updated=always(()),
    next_state_updated=lambda now: (now.step.next_state, now.step.action),
)


initial = Identity[float]()
initial.mistakes(table_starts_above_zero=always(1.0, 0.5))


@step
def rates(gamma: float, alpha: float) -> tuple[float, float]:
    return gamma, alpha


rates.mistakes(
    alpha_and_gamma_swapped=lambda gamma, alpha: (alpha, gamma),
    alpha_for_gamma=lambda gamma, alpha: (alpha, alpha),
    gamma_in_step_size=[
        lambda gamma, alpha: (gamma, gamma),
        lambda gamma, alpha: (gamma, alpha * gamma),
    ],
)


carried_over = Identity[Array]()
carried_over.mistakes(table_cleared_each_episode=np.zeros_like)


remembered = Identity[Moment]()
remembered.mistakes(
    state_not_advanced=lambda now: now.but(state=now.first.state),
    state_advanced_too_soon=lambda now: now.but(state=now.step.next_state),
    next_state_updated=lambda now: now.but(state=now.step.next_state, next_state=now.step.state),
    bootstraps_own_state=lambda now: now.but(next_state=now.step.state),
    total_for_reward=lambda now: now.but(reward=now.total),
)


@step
def is_learned_from(taken: Transition) -> bool:
    return True


is_learned_from.mistakes(
    last_step_not_learned=[
        lambda taken: not (taken.terminated or taken.truncated),
        lambda taken: not taken.terminated,
        lambda taken: not taken.truncated,
    ],
    only_last_step_learned=lambda taken: taken.terminated or taken.truncated,
)


@step
def goes_on(taken: Transition) -> bool:
    return not taken.terminated


goes_on.mistakes(
    truncation_taken_as_termination=lambda taken: not (taken.terminated or taken.truncated),
    future_omitted=always(False),
    next_value_kept_at_termination=always(True),
    truncation_hides_termination=lambda taken: taken.truncated or not taken.terminated,
)


@step
def read_from(Q: Array, frozen: Array, entry: tuple[int, int], alpha: float) -> Array:
    return Q


def _half_updated(Q: Array, frozen: Array, entry: tuple[int, int], alpha: float) -> Array:
    Q = Q.copy()
    Q[entry] *= 1 - alpha
    return Q


read_from.mistakes(
    next_value_out_of_date=lambda Q, frozen, *_: frozen, next_value_half_updated=_half_updated
)


@step
def error(taken: Transition, gamma: float, ahead: float, old: float) -> float:
    return taken.reward + gamma * ahead - old


error.mistakes(
    old_value_not_subtracted=[
        lambda t, gamma, ahead, old: t.reward + gamma * ahead,
        lambda t, gamma, ahead, old: t.reward + gamma * ahead - old * (not t.terminated),
    ],
    old_value_discounted=lambda t, gamma, ahead, old: t.reward + gamma * (ahead - old),
    gamma_on_reward=[
        lambda t, gamma, ahead, old: gamma * (t.reward + ahead) - old,
        lambda t, gamma, ahead, old: gamma**t.terminated * t.reward + gamma * ahead - old,
    ],
    last_reward_counted_twice=lambda t, gamma, ahead, old: (
        t.reward + gamma * (t.reward if t.terminated else ahead) - old
    ),
    discount_shrinks=lambda t, gamma, ahead, old: t.reward + gamma**t.episode * ahead - old,
    error_overwritten=lambda t, gamma, ahead, old: (
        t.reward - old if t.terminated else gamma * ahead
    ),
    old_value_added=lambda t, gamma, ahead, old: t.reward + gamma * ahead + old,
    gamma_on_reward_only=lambda t, gamma, ahead, old: gamma * t.reward + ahead - old,
    future_subtracted=lambda t, gamma, ahead, old: t.reward - gamma * ahead - old,
    reward_omitted=lambda t, gamma, ahead, old: gamma * ahead - old,
    last_reward_dropped=lambda t, gamma, ahead, old: (
        (t.reward + gamma * ahead) * (not t.terminated) - old
    ),
)


@step
def step_size(alpha: float, visits: float, taken: Transition) -> float:
    return alpha


step_size.mistakes(
    alpha_omitted=[*always(1.0), lambda alpha, _, taken: 1.0 if taken.terminated else alpha],
    alpha_hard_coded=always(0.1, 0.5, 0.01),
    alpha_complemented=lambda alpha, *_: 1 - alpha,
    alpha_shrinks=[
        lambda alpha, visits, taken: 1 / visits,
        lambda alpha, visits, taken: alpha / visits,
        lambda alpha, visits, taken: alpha / (taken.episode + 1),
        *each([0.9, 0.99, 0.995, 0.999], lambda decay, alpha, _, t: alpha * decay**t.episode),
    ],
)


@step
def slowed(alpha: float, updates: float) -> float:
    """The step size after this many updates in all."""
    return alpha


slowed.mistakes(
    alpha_shrinks=each([0.9, 0.99, 0.999], lambda decay, alpha, updates: alpha * decay**updates)
)


@step
def bracketed(error: float, reward: float, old: float, alpha: float) -> float:
    """What alpha multiplies."""
    return error


bracketed.mistakes(
    alpha_on_part_of_error=[
        lambda error, reward, old, alpha: reward + (error - reward) / alpha,
        lambda error, reward, old, alpha: reward / alpha + error - reward,
        lambda error, reward, old, alpha: reward - old + (error - reward + old) / alpha,
    ]
)


@step
def moved(old: float, alpha: float, error: float) -> float:
    return old + alpha * error


moved.mistakes(
    old_value_overwritten=[
        lambda old, alpha, error: alpha * error,
        lambda old, alpha, error: alpha * (error + old),
    ],
    old_value_counted_twice=lambda old, alpha, error: 2 * old + alpha * error,
    old_value_subtracted_twice=lambda old, alpha, error: (1 - alpha) * old + alpha * error,
    error_made_positive=[
        lambda old, alpha, error: old + alpha * abs(error),
        lambda old, alpha, error: old + alpha * error**2,
    ],
    moves_away_from_target=lambda old, alpha, error: old - alpha * error,
    whole_numbers_only=lambda old, alpha, error: np.trunc(old + alpha * error),
)


@step
def branched(taken: Transition, old: float, alpha: float, error: float) -> float:
    """Code may have a line of its own for a step that terminates, and be wrong in only one line."""
    return moved(old, alpha, error)


branched.style(lambda taken, *args: (moved if taken.terminated else moved.right)(*args), [moved])
branched.style(lambda taken, *args: (moved.right if taken.terminated else moved)(*args), [moved])
