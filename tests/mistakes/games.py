"""Known mistakes in gambler_mdp."""

import numpy as np

from checker.mistakes import Catalogue
from checker.models import MDP
from checker.oracle.episodes import gambler

from .refusals import default_changed, graded, refused

GAMES = [(2, 0.3), (4, 0.25), (5, 0.4), (6, 0.75), (7, 0.125), (5, 0.7), (8, 0.45)]

gambler_mdp = Catalogue(gambler, GAMES, view=lambda mdp, *_: graded(mdp, slice(1, -1)))
gambler_mdp.sign(default_changed)


def changed(goal, heads, **edits):
    """The right MDP, but for the fields that these functions of it replace."""
    mdp = gambler(goal, heads)
    return MDP(**vars(mdp) | {field: edit(mdp) for field, edit in edits.items()})


def without(goal, heads, banned):
    """`banned(s, a)` strikes out stakes of the states in which the game is on."""
    s, a = np.ogrid[: goal + 1, : goal // 2 + 1]
    return changed(goal, heads, legal=lambda mdp: mdp.legal & ~(banned(s, a) & (s % goal > 0)))


@gambler_mdp.mistake
def coin_reversed(goal, heads):
    """Heads and tails have changed places. `heads` is the chance of gaining the stake."""
    return gambler(goal, 1 - heads)


@gambler_mdp.mistake
def coin_reversed(goal, heads):
    return changed(goal, heads, P=lambda _: gambler(goal, 1 - heads).P)


@gambler_mdp.mistake
def coin_reversed(goal, heads):
    return changed(goal, heads, R=lambda _: gambler(goal, 1 - heads).R)


@gambler_mdp.mistake(fixed=[0.4, 0.5])
def coin_assumed(goal, heads, fixed):
    """Your coin is always the same. Use the `heads` that you are given."""
    return gambler(goal, fixed)


@gambler_mdp.mistake
def reward_not_weighted(goal, heads):
    """A stake that could reach the goal is paid as if it always did. R is the expected reward, and
    the toss may be lost."""
    return changed(goal, heads, R=lambda _: gambler(goal, 1).R)


@gambler_mdp.mistake
def reward_omitted(goal, heads):
    """Nothing is ever paid before the game is over. The book gives the goal a value of 1, but here
    terminal states are worth 0: it is the toss that reaches the goal that pays."""
    return changed(goal, heads, R=lambda mdp: 0 * mdp.R)


@gambler_mdp.mistake
def ruin_punished(goal, heads):
    """Losing everything has a negative reward. It has none, so that V is the chance of winning."""
    return changed(goal, heads, R=lambda mdp: mdp.R - mdp.P[:, :, 0])


@gambler_mdp.mistake
def ruin_rewarded(goal, heads):
    """Any toss that ends the game is paid. Only reaching the goal is."""
    return changed(goal, heads, R=lambda mdp: mdp.R + mdp.P[:, :, 0])


@gambler_mdp.mistake(loss=[0, 1])
def reward_in_coins(goal, heads, loss):
    """You pay the coins that change hands. The only reward is 1, for reaching the goal."""
    gain = (heads - loss * (1 - heads)) * np.arange(goal // 2 + 1)
    return changed(goal, heads, R=lambda mdp: mdp.legal * gain)


@gambler_mdp.mistake
def reward_in_coins(goal, heads):
    return changed(goal, heads, R=lambda mdp: mdp.R * goal)


@gambler_mdp.mistake(kept=[0, -1])
def one_end_only(goal, heads, kept):
    """Only one of the two ends is terminal. The game is over both at 0 and at the goal."""
    return changed(goal, heads, terminal=lambda _: np.eye(goal + 1)[kept])


@gambler_mdp.mistake
def terminal_not_passed(goal, heads):
    """No state is terminal. The game is over at 0 and at the goal, and MDP has to be told."""
    return changed(goal, heads, terminal=lambda _: None)


@gambler_mdp.mistake(gamma=[0.9, 0.95, 0.99])
def discount_added(goal, heads, gamma):
    """Your MDP is discounted. A late win is as good as an early one, so gamma is 1."""
    return changed(goal, heads, gamma=lambda _: gamma)


@gambler_mdp.mistake
def zero_stake_left_out(goal, heads):
    """A stake of 0 is not legal in your MDP. It is useless, but it is allowed in every state."""
    return without(goal, heads, lambda s, a: a == 0)


@gambler_mdp.mistake
def largest_stake_left_out(goal, heads):
    """The largest stake is missing. She may stake all that she has, or all that she still needs:
    remember that a range stops one short."""
    return without(goal, heads, lambda s, a: a == np.minimum(s, goal - s))


@gambler_mdp.mistake(over=[False, True])
def stake_limit_one_sided(goal, heads, over):
    """You limit a stake by only one of two things: what she has, and what she still needs."""
    s, a = np.indices((goal + 1, goal // 2 + 1))
    to = np.eye(goal + 1)
    P = heads * to[(s + a).clip(0, goal)] + (1 - heads) * to[(s - a).clip(0, goal)]
    legal = a <= s if over else a <= goal - s
    return MDP(P, P[:, :, goal], 1.0, s[:, 0] % goal == 0, legal)


@gambler_mdp.mistake
def illegal_stakes_allowed(goal, heads):
    """Every stake is legal in your MDP. Pass `legal`, to rule out those that are too large."""
    stay = np.eye(goal + 1)[:, None]
    P = np.where((mdp := gambler(goal, heads)).legal[..., None], mdp.P, stay)
    return MDP(P, mdp.R, 1.0, mdp.terminal)


@refused(gambler_mdp, last=["heads", "tails"])
def zero_stake_overwritten(goal, heads, last):
    """With a stake of 0, heads and tails lead to the same capital, and one probability overwrites
    the other. They add up."""
    P = gambler(goal, heads).P.copy()
    P[:, 0] *= heads if last == "heads" else 1 - heads
    return changed(goal, heads, P=lambda _: P)


@refused(gambler_mdp, masked=[False, True])
def legal_row_empty(goal, heads, masked):
    """Some state has no stake at all, or a stake that counts as legal has no probabilities. Stake 0
    is legal everywhere, the terminal states included, and `legal` must rule out what is not."""
    mdp = gambler(goal, heads)
    P = mdp.P * ~mdp.terminal[:, None, None]
    return MDP(P, mdp.R, 1.0, mdp.terminal, P.any(axis=2) if masked else None)


def wrong_size(trials, axis):
    """Whether each wrong result is an MDP, and has the wrong length along this axis of R."""
    sizes = [(t.result, gambler(*t.args).R.shape[axis]) for t in trials if t.wrong]
    return bool(sizes) and all(
        isinstance(mdp, MDP) and mdp.R.shape[axis] != size for mdp, size in sizes
    )


@gambler_mdp.sign
def capitals_miscounted(trials):
    """The number of states is wrong. The capitals run from 0 to the goal, both included."""
    return wrong_size(trials, 0)


@gambler_mdp.sign
def stakes_miscounted(trials):
    """The number of actions is wrong. The stakes run from 0 to goal // 2, both included."""
    return wrong_size(trials, 1)


@gambler_mdp.example("capitals-miscounted")
def always_a_hundred(goal, heads):
    return gambler(100, heads)


@gambler_mdp.example("stakes-miscounted")
def half_rounded_up(goal, heads):
    mdp, extra = gambler(goal, heads), [(0, 0), (0, goal % 2)]
    P = np.pad(mdp.P, [*extra, (0, 0)])
    return MDP(P, np.pad(mdp.R, extra), 1.0, mdp.terminal, np.pad(mdp.legal, extra))


@gambler_mdp.example("default-changed")
def fair_by_default(goal=100, heads=0.5):
    return gambler(goal, heads)
