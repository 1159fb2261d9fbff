"""Known mistakes in explore: in what it writes down, and in the plans that it follows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker import oracle
from checker.mistakes import Trial, step
from checker.mistakes.sampled import Choices, Sampled
from checker.mistakes.steps import Identity, Run
from checker.models import Array
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample, Transition
from checker.strategies.samples import ENDS_IN_PLACE, ENDS_WITH_BOTH_FLAGS, line, loop, maze
from course.common.playing_signs import LOOP_FAULTS, samples_in
from course.f03_learned_model.model import counted, optimistic

Steps = list[Transition]


@step
def written(steps: Steps) -> list[tuple[Any, ...]]:
    return [taken[1:6] for taken in steps]


written.mistakes(
    truncation_recorded_as_the_end=lambda steps: written(
        [t._replace(terminated=t.terminated or t.truncated) for t in steps]
    ),
    termination_lost_at_the_limit=lambda steps: written(
        [t._replace(terminated=t.terminated and not t.truncated) for t in steps]
    ),
    state_advanced_too_soon=lambda steps: written([t._replace(state=t.next_state) for t in steps]),
    state_not_advanced=lambda steps: written(
        [t._replace(state=next(u.state for u in steps if u.episode == t.episode)) for t in steps]
    ),
    last_step_not_listed=lambda steps: written(
        [t for t in steps if not (t.terminated or t.truncated)]
    ),
    earlier_episodes_not_returned=lambda steps: written(
        [t for t in steps if t.episode == steps[-1].episode]
    ),
)


@step
def remembered(steps: Steps, episode: int, enough: int) -> tuple[Steps, int]:
    """The steps that a plan is made from, and the tries that make a pair known."""
    return [taken for taken in steps if taken.episode < episode], enough


# Without any steps, every action is a best one. So that mistake fits any play, and comes last.
remembered.mistakes(
    plans_at_every_step=lambda steps, episode, enough: (steps, enough),
    plans_from_the_last_episode=lambda steps, episode, enough: (
        [taken for taken in steps if taken.episode == episode - 1],
        enough,
    ),
    old_steps_counted_again=lambda steps, episode, enough: (
        [taken for taken in steps for _ in range(episode - taken.episode)],
        enough,
    ),
    plans_without_optimism=lambda steps, episode, enough: remembered(steps, episode, 0),
    plan_is_never_renewed=lambda steps, episode, enough: ([], enough),
)


def best_actions(
    steps: Steps, enough: int, shape: tuple[int, int], gamma: float, r_max: float
) -> Array:
    with Run({}):  # The earlier functions are right, and their mistakes are not explore's.
        mdp = optimistic(*counted([t[1:6] for t in steps], *shape), gamma, enough, r_max)
    Q = oracle.q_values(mdp, oracle.optimal_value(mdp))
    return np.asarray(Q.max(axis=1, keepdims=True) - Q <= 1e-6)


def played(env: Any, episodes: int, gamma: float, enough: int, r_max: float, rng: Any) -> Any:
    shape = env.observation_space.n, env.action_space.n
    steps: Steps = []
    for episode in range(episodes):
        state, over, planned = env.reset()[0], False, None
        while not over:
            if (memory := remembered(steps[:], episode, enough)) != planned:
                planned, best = memory, best_actions(*memory, shape, gamma, r_max)
            action = int(best[state].argmax())
            next_state, reward, *flags, _ = env.step(action)
            steps.append(Transition(episode, state, action, reward, next_state, *flags))
            state, over = next_state, any(flags)
    return written(steps)


def _follows(memory: Callable[..., Any], trial: Trial, sample: Sample) -> bool:
    """Whether every action is a best one for an agent that remembers in this way."""
    (env, _, gamma, enough, r_max, _), steps = trial.args, sample.steps
    for t, taken in enumerate(steps[:60]):
        known, needed = memory(steps[:t], taken.episode, enough)
        best = best_actions(known, needed, env.mdp.R.shape, gamma, r_max)
        if not best[taken.state, taken.action]:
            return False
    return True


def _keeps_one_policy(sample: Sample) -> bool:
    return len({t[1:3] for t in sample.steps}) == len({t.state for t in sample.steps})


def _sign(name: str, memory: Callable[..., Any]) -> Callable[[list[Trial]], bool]:
    def sign(trials: list[Trial]) -> bool:
        runs = samples_in(trials)
        if name == "plan-is-never-renewed" and not all(_keeps_one_policy(s) for _, s in runs):
            return False
        is_wrong = not _follows(remembered.right, *runs[0])
        return is_wrong and all(_follows(memory, *run) for run in runs)

    sign.__name__ = name
    return sign


def no_draws(sample: Sample, env: EnvRecipe, *_: Any) -> Choices:
    """Ties may be broken in any way, so there are no probabilities to test."""
    none = np.zeros(0, int)
    return Choices(none, (np.zeros((0, env.mdp.n_actions)),), none > 0, none)


explore = Sampled(
    played,
    [
        (loop(1.5, 3.5, max_steps=2), 1, 0.5, 1, 5.0, RngRecipe(6)),
        (line([2.5], [1.5]), 1, 0.5, 1, 5.0, RngRecipe(7)),
        (line([1.5, 3.5, 2.5]), 6, 0.5, 1, 5.0, RngRecipe(1)),
        (line([-3.5, -1.5, -2.5]), 5, 0.5, 2, 1.0, RngRecipe(2)),
        (loop(1.5, 3.5, 2.5, max_steps=3), 4, 0.5, 2, 5.0, RngRecipe(3)),
        (ENDS_IN_PLACE, 2, 0.5, 1, 10.0, RngRecipe(4)),
        (ENDS_WITH_BOTH_FLAGS, 1, 0.5, 1, 10.0, RngRecipe(4)),
        (maze(ending=0.2, max_steps=3), 6, 0.5, 1, 4.0, RngRecipe(5)),
    ],
    Identity[Array](),
    no_draws,
    lambda *args: written(args[-1]),
    faults=LOOP_FAULTS[:-1],  # One action for a whole episode is no fault here.
    signs=[_sign(name, memory) for name, memory in remembered.wrong],
)
