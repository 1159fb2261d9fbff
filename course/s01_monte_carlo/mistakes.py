"""Known mistakes in run_episode and mc_prediction."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from checker.mistakes import Catalogue, Identity, Trial, always, each, step
from checker.mistakes.catalogues.arrays import powers
from checker.mistakes.catalogues.backup import discount
from checker.mistakes.sampled import Sampled
from checker.mistakes.trials import error_sign
from checker.models import Array
from checker.runtime.child.sampling import RngRecipe, Transition
from checker.strategies.samples import MAZE_POLICY, line, maze
from course.common.playing import following, policy_choices, steps_by_policy
from course.common.playing_signs import POLICY_FAULTS, POLICY_SIGNS

Episode = list[tuple[int, int, float]]


def played_episode(env: Any, policy: Array, rng: np.random.Generator) -> list[Any]:
    return listed(steps_by_policy(env, policy, 1, rng))


def replayed_episode(env: Any, policy: Array, rng: Any, steps: list[Transition]) -> list[Any]:
    return listed([taken for taken in steps if taken.episode == 0])


def listed(steps: list[Transition]) -> list[Any]:
    return gathered([entry(taken) for taken in kept(steps)])


gathered = Identity[list[Any]]()
gathered.mistakes(
    step_in_wrong_form=[lambda rows: list(zip(*rows)), lambda rows: [*itertools.chain(*rows)]]
)


kept = Identity[list[Transition]]()


def _paid(steps: list[Transition], rewards: Any) -> list[Transition]:
    return [taken._replace(reward=reward) for taken, reward in zip(steps, rewards)]


kept.mistakes(
    last_step_not_listed=[
        lambda steps: steps[:-1],
        lambda steps: [taken for taken in steps if not taken.terminated],
        lambda steps: [taken for taken in steps if not taken.truncated],
    ],
    unpaid_steps_not_listed=lambda steps: [taken for taken in steps if taken.reward],
    step_number_for_state=lambda steps: [s._replace(state=t) for t, s in enumerate(steps)],
    only_last_step_listed=lambda steps: steps[-1:],
    steps_listed_backwards=lambda steps: steps[::-1],
    final_state_listed=lambda steps: [
        *steps,
        steps[-1]._replace(state=steps[-1].next_state, action=0, reward=0),
    ],
    state_not_advanced=lambda steps: [taken._replace(state=steps[0].state) for taken in steps],
    total_for_reward=lambda steps: _paid(steps, itertools.accumulate(s.reward for s in steps)),
    reward_of_the_step_before=lambda steps: _paid(steps, [0, *(s.reward for s in steps)]),
)


@step
def entry(taken: Transition) -> tuple[float, ...]:
    return taken.state, taken.action, taken.reward


entry.mistakes(
    state_advanced_too_soon=lambda t: (t.next_state, t.action, t.reward),
    step_in_wrong_form=[
        lambda t: (t.state, t.reward, t.action),
        lambda t: (t.action, t.state, t.reward),
        lambda t: (t.state, t.reward),
        lambda t: (t.state, t.action, t.next_state),
        lambda t: (t.state, t.next_state, t.reward),
        lambda t: (t.state, t.action),
        lambda t: (t.state, t.action, t.reward, t.next_state),
    ],
)

run_episode = Sampled(
    played_episode,
    [
        (line([2.5]), np.ones((2, 1)), RngRecipe()),
        (line([2, 5], [7, 3], [-1, 4]), np.eye(2)[[1, 0, 1, 0]], RngRecipe()),
        (line([0], [4.5], [0]), np.ones((4, 1)), RngRecipe()),
        (maze(ending=0, max_steps=5), MAZE_POLICY, RngRecipe(1)),
        (maze(ending=0.3, seed=1), MAZE_POLICY, RngRecipe(2, calls=300)),
    ],
    following,
    policy_choices,
    replayed_episode,
    faults=POLICY_FAULTS,
    signs=POLICY_SIGNS,
)


def mean_returns(episodes: list[Episode], n_states: int, gamma: float) -> Array:
    totals, counts, visits = np.zeros((3, n_states))
    G = 0.0
    for episode in counted(episodes):
        states, actions, rewards = map(np.array, zip(*episode))
        steps = credited(states, actions)
        found = each_afresh(along(steps, rewards, discount(gamma), left_over(G)), steps)
        for t in averaged(steps, found):
            totals[states[t]] = added(totals[states[t]], found[t], counts[states[t]])
            counts[states[t]] += 1
        visits += np.bincount(states, minlength=n_states)
        G = found[0]
    totals, counts = kept_apart(totals, counts)
    return np.where(counts > 0, mean(totals, counts, visits, len(episodes)), unvisited(0.0))


@step
def kept_apart(totals: Array, counts: Array) -> tuple[Array, Array]:
    return totals, counts


kept_apart.mistakes(
    states_share_one_list=lambda totals, counts: (
        0 * totals + totals.sum(),
        0 * counts + counts.sum(),
    )
)


counted = Identity[list[Episode]]()
counted.mistakes(
    return_inside_loop=lambda episodes: episodes[:1],
    last_episode_only=lambda episodes: episodes[-1:],
    episodes_joined=lambda episodes: [[*itertools.chain(*episodes)]] if episodes else [],
    action_read_as_state=lambda episodes: [[(a, a, r) for _, a, r in e] for e in episodes],
    step_number_for_state=lambda episodes: [
        [(t, a, r) for t, (_, a, r) in enumerate(e)] for e in episodes
    ],
    action_read_as_reward=lambda episodes: [[(s, a, a) for s, a, _ in e] for e in episodes],
)


@step
def left_over(G: float) -> float:
    return 0.0


left_over.mistakes(return_carried_over=lambda G: G, return_starts_above_zero=always(1.0))


@step
def along(steps: Array, rewards: Array, gamma: float, G: float) -> Array:
    return returns(rewards, gamma, G)


def _first_visits_only(steps: Array, rewards: Array, gamma: float, G: float) -> Array:
    found, steps = np.zeros(len(rewards)), np.sort(steps)
    found[steps] = returns(rewards[steps], gamma, G)
    return found


along.mistakes(later_visits_pay_nothing=_first_visits_only)


@step
def returns(rewards: Array, gamma: float, G: float) -> Array:
    return np.array([G := reward + gamma * G for reward in rewards[::-1]], float)[::-1]


returns.mistakes(
    one_reward_for_all=lambda r, gamma, G: r * returns(np.ones(len(r)), gamma, G),
    reward_for_return=lambda r, gamma, G: r,
    return_of_whole_episode=[
        lambda r, gamma, G: np.full(len(r), returns(r, gamma, G)[0]),
        lambda r, gamma, G: returns(r, gamma, G)[0] / powers(gamma, r),
    ],
    return_of_earlier_rewards=[
        lambda r, gamma, G: returns(r[::-1], gamma, G)[::-1],
        lambda r, gamma, G: (r * powers(gamma, r)).cumsum(),
    ],
    return_overwritten=lambda r, gamma, G: r[-1] * powers(gamma, r)[::-1],
    one_discount_for_all=lambda r, gamma, G: returns(r, 1.0, G) * powers(gamma, r),
    discount_multiplied_by_steps=lambda r, gamma, G: np.array(
        [gamma * np.arange(len(r) - t) @ r[t:] for t in range(len(r))]
    ),
    returns_left_backwards=lambda r, gamma, G: returns(r, gamma, G)[::-1],
    discounted_from_episode_start=lambda r, gamma, G: returns(r, gamma, G) * powers(gamma, r),
    own_reward_left_out=[
        lambda r, gamma, G: np.append(returns(r, gamma, G)[1:], 0),
        lambda r, gamma, G: returns(r, gamma, G) - r,
    ],
    last_reward_skipped=lambda r, gamma, G: returns(np.append(r[:-1], 0), gamma, G),
    first_reward_discounted=lambda r, gamma, G: gamma * returns(r, gamma, G),
    gamma_on_reward_only=lambda r, gamma, G: gamma * returns(r, 1.0, G),
    discount_not_compounded=lambda r, gamma, G: r + gamma * (returns(r, 1.0, G) - r),
    added_to_running_return=lambda r, gamma, G: returns(r, 1 + gamma, G),
    discount_reversed=[
        lambda r, gamma, G: np.array([np.polyval(r[t:], gamma) for t in range(len(r))]),
        lambda r, gamma, G: returns(r * powers(gamma, r)[::-1], 1.0, G),
    ],
)


@step
def credited(states: Array, actions: Array) -> Array:
    """The steps whose returns count."""
    return np.unique(states, return_index=True)[1]


credited.mistakes(
    every_visit_counted=lambda states, _: np.arange(len(states)),
    last_visit_counted=lambda states, a: len(states) - 1 - credited(states[::-1], a),
    first_visit_of_each_pair=lambda states, a: credited(states * 100 + a, a),
    stops_at_a_second_visit=lambda states, a: np.flatnonzero(
        np.isin(range(len(states)), credited(states, a)).cumprod()
    ),
    only_later_visits_counted=lambda states, a: np.setdiff1d(range(len(a)), credited(states, a)),
    start_state_only=lambda *_: np.array([0]),
    first_step_skipped=lambda states, a: np.setdiff1d(credited(states, a), [0]),
    last_step_skipped=lambda states, a: np.setdiff1d(credited(states, a), [len(states) - 1]),
)


@step
def each_afresh(found: Array, steps: Array) -> Array:
    return found


each_afresh.mistakes(
    return_carried_over=lambda found, steps: (found * np.isin(range(len(found)), steps)).cumsum()
)


@step
def averaged(steps: Array, found: Array) -> Array:
    return steps


averaged.mistakes(zero_return_not_counted=lambda steps, found: steps[found[steps] != 0])


@step
def added(total: float, G: float, count: float) -> float:
    return total + G


added.mistakes(
    total_overwritten=lambda total, G, count: G,
    running_mean_wrong=[
        lambda total, G, count: total / max(count, 1) * (count + 1) + G,
        lambda total, G, count: total + G * (count + 1),
    ],
    halfway_to_each_return=[
        lambda total, G, count: (total / count + G) / 2 * (count + 1) if count else G,
        lambda total, G, count: (total / max(count, 1) + G) / 2 * (count + 1),
    ],
)


@step
def mean(totals: Array, counts: Array, visits: Array, episodes: int) -> Array:
    return totals / counts.clip(1)


mean.mistakes(
    returns_not_averaged=lambda totals, *_: totals,
    divided_by_all_episodes=lambda totals, counts, visits, episodes: totals / max(episodes, 1),
    divided_by_all_counts=lambda totals, counts, *_: totals / max(counts.sum(), 1),
    visited_state_given_zero=[
        lambda totals, counts, *rest: mean(totals, counts, *rest) * (counts > 1),
        lambda *args: mean(*args).clip(0),
    ],
    last_state_skipped=lambda *args: np.append(mean(*args)[:-1], 0),
    divided_by_all_visits=lambda totals, counts, visits, _: totals / visits.clip(1),
    count_starts_above_zero=each(
        [1, 1e-5, 1e-8], lambda n, totals, counts, *_: totals / (counts + n)
    ),
    whole_numbers_only=lambda *args: np.trunc(mean(*args)),
)


unvisited = Identity[float]()
unvisited.mistakes(unvisited_state_divided=always(np.nan))


def _in_first_episode(s: int, episodes: list[Episode], n_states: int, gamma: float) -> Array:
    return mean_returns([e for e in episodes if s in [t[0] for t in e]][:1], n_states, gamma)


def visits_remembered_across_episodes(trials: list[Trial]) -> bool:
    firsts = ([_in_first_episode(s, *t.args)[s] for s in range(t.args[1])] for t in trials)
    return all(t.shaped and np.allclose(t.got, V) for t, V in zip(trials, firsts))


def latest_return_kept(trials: list[Trial]) -> bool:
    backwards = [replace(t, args=(t.args[0][::-1], *t.args[1:])) for t in trials]
    return visits_remembered_across_episodes(backwards)


mc_prediction = Catalogue(
    mean_returns,
    [
        ([[(0, 1, 3.0), (1, 0, -1.5), (2, 1, 7.0)]], 3, 0.6),
        ([[(1, 0, 2.0)], [(1, 1, 5.0)], [(0, 0, 1.25)]], 2, 0.7),
        ([[(0, 0, 1.0), (1, 0, 4.0), (0, 1, -2.0), (1, 0, 0.5)]], 2, 0.8),
        ([[(2, 0, 1.5), (0, 1, 2.0)], [(0, 0, -3.0), (2, 0, 6.5)]], 4, 0.3),
        ([[(1, 1, 1.0), (1, 1, 2.0), (0, 0, 4.0)], [(0, 0, 9.0), (1, 0, 0.25)]], 2, 1.0),
        ([[(0, 0, 2.5), (1, 1, 1.0)], [(1, 0, 3.0), (0, 1, 0.5)], [(0, 0, 7.0)]], 2, 0.45),
        ([[(0, 1, 2.0), (0, 0, -6.5), (1, 0, -1.0)]], 2, 0.9),
        ([[(1, 0, 5.5)]], 3, 0.123),
        ([[(0, 0, 2.5), (1, 0, 0.0)], [(1, 1, 3.5)]], 2, 0.55),
    ],
    signs=[
        visits_remembered_across_episodes,
        latest_return_kept,
        error_sign("unvisited-state-divided", "division by zero"),
    ],
)
