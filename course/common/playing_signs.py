"""What an error message, or the record of steps, gives away about an agent's loop."""

import itertools

import numpy as np

from checker.mistakes import Trial
from checker.mistakes.sampled import fits, sample_in
from checker.mistakes.trials import error_sign
from checker.models import Array
from checker.runtime.child.sampling import Sample, Transition
from checker.strategies.samples import HIGH_STAKES
from course.common.playing import earlier_states, following, policy_choices


def samples_in(trials: list[Trial]) -> list[tuple[Trial, Sample]]:
    return [(trial, sample) for trial in trials if (sample := sample_in(trial))]


def returned(sample: Sample) -> Array:
    """The first result as floats, or a single NaN if it is not numbers."""
    try:
        return np.array(sample.results[0], float)
    except (TypeError, ValueError):
        return np.array(np.nan)


def episodes_of(sample: Sample) -> list[list[Transition]]:
    return [list(steps) for _, steps in itertools.groupby(sample.steps, lambda s: s.episode)]


def episodes_asked(trial: Trial) -> int:
    """It is the only argument that is a count, if the function takes one."""
    return int(next((a for a in trial.args if isinstance(a, int)), 1) * trial.args[-1].calls)


def reset_pair_taken_as_state(trials: list[Trial]) -> bool:
    return all(t.says("only integers, slices|unhashable type: 'dict'|not tuple") for t in trials)


def reset_missing(trials: list[Trial]) -> bool:
    if trials[0].says("no episode has started"):
        return True
    single = [trial for trial in trials if episodes_asked(trial) == 1]
    return trials[0].says("the episode was") and all(map(sample_in, single))


def episodes_abandoned(trials: list[Trial]) -> bool:
    ends = [steps[-1] for _, sample in samples_in(trials[:1]) for steps in episodes_of(sample)]
    return not all(end.terminated or end.truncated for end in ends)


def one_episode_only(trials: list[Trial]) -> bool:
    counts = {len(sample.seeds) for _, sample in samples_in(trials)}
    return counts == {1} and episodes_asked(trials[0]) > 1 and all(map(sample_in, trials))


def episodes_miscounted(trials: list[Trial]) -> bool:
    return any(len(sample.seeds) != episodes_asked(t) for t, sample in samples_in(trials[:1]))


def same_seed_every_episode(trials: list[Trial]) -> bool:
    seeds = [sample.seeds for _, sample in samples_in(trials[:1])]
    return any(len(some) > 100 and len(set(some)) == 1 and some[0] is not None for some in seeds)


def large_numbers_clipped(trials: list[Trial]) -> bool:
    """Runs as short as this one have passed already, with small rewards."""
    return trials[0].args[0] is HIGH_STAKES and episodes_asked(trials[0]) <= 2


def one_action_for_the_episode(trials: list[Trial]) -> bool:
    episodes = [steps for _, sample in samples_in(trials) for steps in episodes_of(sample)]
    longer = [{step.action for step in steps} for steps in episodes if len(steps) > 1]
    return len(longer) > 20 and all(len(actions) == 1 for actions in longer)


def chosen_in_an_earlier_state(trials: list[Trial]) -> bool:
    """For a function that follows a policy."""
    made = [(policy_choices(s, *t.args), earlier_states(s.steps)) for t, s in samples_in(trials)]
    return not fits(following, [choices for choices, _ in made]) and any(
        fits(following, [c._replace(arguments=(c.arguments[0], old[i])) for c, old in made])
        for i in (0, 1)
    )


def same_draw_every_call(trials: list[Trial]) -> bool:
    """Episodes that start in the same state always start with the same action."""
    starts = [steps[0] for _, sample in samples_in(trials[-1:]) for steps in episodes_of(sample)]
    return len(starts) > 100 and len({s[1:3] for s in starts}) == len({s.state for s in starts})


def chances_distorted(trials: list[Trial]) -> bool:
    made = [policy_choices(sample, *trial.args) for trial, sample in samples_in(trials)]
    possible = all(policy[states, actions].all() for actions, (policy, states), *_ in made)
    return possible and not fits(following, made)


def _holds_values_when_terminal(trial: Trial, sample: Sample) -> bool:
    terminal, table = trial.args[0].mdp.terminal, returned(sample)
    return table.shape[:1] == terminal.shape and bool((abs(table[terminal]) > 0).any())


def table_starts_above_zero(trials: list[Trial]) -> bool:
    """The table holds values even in a world that pays nothing."""
    unpaid = [sample for trial, sample in samples_in(trials) if not trial.args[0].mdp.R.any()]
    return any((abs(returned(sample)) > 0).any() for sample in unpaid)


def terminal_state_given_a_value(trials: list[Trial]) -> bool:
    return sum(_holds_values_when_terminal(*pair) for pair in samples_in(trials[1:3])) == 2


not_a_method_of_rng = error_sign("not-a-method-of-rng", "Generator' object has no attribute")
draw_not_called = error_sign("draw-not-called", "not supported between instances of .*method'")
TABLE_SIGNS = [table_starts_above_zero, terminal_state_given_a_value]
POLICY_SIGNS = [chosen_in_an_earlier_state, same_draw_every_call, chances_distorted]
LOOP_FAULTS = [
    reset_pair_taken_as_state,
    error_sign("fraction-used-as-index", "only integers, slices|indices must be integers"),
    error_sign("old-gym-interface", r"too many values to unpack \(expected [34]"),
    error_sign("space-taken-as-size", "'Discrete'|Discrete\\("),
    error_sign("env-has-no-model", "'RecordedEnv' object has no attribute"),
    not_a_method_of_rng,
    draw_not_called,
    error_sign("not-an-action", "an action must be"),
    reset_missing,
    error_sign("termination-ignored", "the episode was terminated"),
    error_sign("truncation-ignored", "the episode was truncated"),
    episodes_abandoned,
    one_episode_only,
    episodes_miscounted,
    same_seed_every_episode,
    one_action_for_the_episode,
]
POLICY_FAULTS = [
    *LOOP_FAULTS,
    error_sign("choice-of-wrong-size", "a'? and '?p'? must have same size|p'? must be 1-dim"),
    error_sign("row-passed-as-size", "'numpy.float64' object cannot be interpreted as an integer"),
]
