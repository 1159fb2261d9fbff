"""How the checks judge code that draws random numbers. None of them fixes what is drawn.

The environment records each step. What was learned from those steps is then checked exactly, by
making the same updates again. What was chosen is checked by counting, with room for luck.
"""

import itertools

import numpy as np

from checker.expect import Mismatch, numbers
from checker.oracle import choices, replay
from checker.runtime.child.sampling import Sample


def played(reply, episodes):
    """The function's results and the steps that it took, if it played so many whole episodes."""
    sample = Sample(*reply)
    steps = sample.steps
    if len(sample.seeds) != episodes:
        raise Mismatch(
            f"Your code played {len(sample.seeds):,} episodes, not {episodes:,}. "
            "Each is one env.reset() and the steps that follow it."
        )
    for t, (step, after) in enumerate(itertools.zip_longest(steps, steps[1:])):
        if not (step.terminated or step.truncated or (after and after.episode == step.episode)):
            raise Mismatch(
                f"Your code stopped after {place(steps, t)}, before the episode had ended."
            )
    if episodes > 100 and len(set(sample.seeds)) == 1 and sample.seeds[0] is not None:
        raise Mismatch(f"Every episode starts with env.reset(seed={sample.seeds[0]}).")
    return sample.results, steps


def place(steps, t):
    episode = steps[t].episode
    return f"episode {episode + 1}, step {sum(s.episode == episode for s in steps[: t + 1])}"


def expect_updates(got, steps, right, gamma, alpha, law):
    """Compare V or Q with a replay. A failure lists its entries in the order of their updates."""
    table = got.reshape(right.Q.shape)
    if not (wrong := replay.wrong_entries(table, right.Q)).any():
        return
    last = {(step.state, step.action if got.ndim == 2 else 0): t for t, step in enumerate(steps)}
    entries = sorted(np.ndindex(table.shape), key=lambda entry: last.get(entry, len(steps)))
    names = [f"Q[s{s}, a{a}]" if got.ndim == 2 else f"V[s{s}]" for s, a in entries]
    index = tuple(zip(*entries))
    first = wrong[index].argmax()
    if (t := last.get(entries[first])) is None:
        working = f"No step was taken from there, so {names[first]} stays 0."
    else:
        step, old = steps[t], right.rows[t, entries[first][1]]
        later = "" if step.terminated else f" + {gamma:g} * {right.next_values[t]:g}"
        flags = [flag for flag in ("terminated", "truncated") if getattr(step, flag)]
        ending = f", {' and '.join(flags)}" if flags else ""
        working = (
            f"In {place(steps, t)}, a{step.action} in s{step.state} paid {step.reward:g} and led "
            f"to s{step.next_state}{ending}.\n{names[first]} = {old:g} + {alpha:g} * "
            f"({step.reward:g}{later} - {old:g}) = {right.Q[entries[first]]:g}"
        )
        if step.terminated and step.next_state == step.state:
            law = "When a step terminates, its target is the reward alone, whatever next_state is."
    updated = [place(steps, last[entry]) if entry in last else "never" for entry in entries]
    columns = {"last updated in": updated}
    raise Mismatch(
        law, table[index], right.Q[index], wrong[index], [names], working=working, columns=columns
    )


def expect_chances(tables, law):
    for tallies in tables:
        tallies = [tally for tally in tallies if tally.occasions]
        if any(unlikely := [tally.is_unlikely() for tally in tallies]):
            what, hits, occasions, chances = map(np.array, zip(*tallies))
            raise Mismatch(
                f"{law} Your choices are further from that than luck can explain.",
                (hits / occasions).round(3),
                chances,
                np.array(unlikely),
                [what.tolist()],
                relation="expected about",
                columns={"chosen": [f"{k:,} of {n:,}" for k, n in zip(hits, occasions)]},
            )


def expect_follows(steps, policy):
    law = "Each action is drawn afresh, with the probabilities in policy[state]."
    for t, step in enumerate(steps):
        if policy[step.state, step.action] == 0:
            raise Mismatch(
                f"{law} But in {place(steps, t)}, your code took a{step.action} in s{step.state}, "
                "where its probability is 0."
            )
    if len(steps) > 100:
        expect_chances(choices.policy_tallies(steps, policy), law)


def expect_epsilon_greedy(steps, rows, epsilon):
    """`rows` has each step's row of Q, as it was at that step."""
    best = replay.greedy_actions(steps, rows, epsilon)
    episodes, actions = np.array([(step.episode, step.action) for step in steps]).T
    if epsilon == 0 and not (greedy := best[np.arange(len(steps)), actions]).all():
        t = greedy.argmin()
        row = ", ".join(f"{value:g}" for value in rows[t])
        raise Mismatch(
            f"With epsilon = 0, every action is greedy. But in {place(steps, t)}, your code took "
            f"a{actions[t]} in s{steps[t].state}, whose row of Q was then [{row}]."
        )
    if len(steps) > 100:
        law = "At every step, an action that is not the best has the chance epsilon / A."
        expect_chances(choices.exploring_tallies(best, actions, epsilon, episodes), law)


def learned(reply, episodes, shape):
    """The V or Q that an agent returned, and the steps that it took."""
    (result,), steps = played(reply, episodes)
    return numbers(result, shape), steps
