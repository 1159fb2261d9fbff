"""Known mistakes in jack_mdp. Each changes one step of `build`, or one field of the right MDP."""

import functools
import re
from dataclasses import replace

import numpy as np

from checker.mistakes import Catalogue, same
from checker.models import MDP
from checker.oracle import jack as truth
from checker.strategies.jack import BUSY, SMALL

from .e11_one_day import after_move, legal_moves
from .e12_jack_transitions import all_but, jack_reward, mean_reward, rates, transitions
from .jack_lots import cut_table
from .refusals import refused

SIZES = [(1, 1), (2, 0), (2, 1), (0, 1), (1, 2), (3, 2)]
PANEL = [*((replace(SMALL, capacity=c, max_move=m),) for c, m in SIZES), (BUSY,)]


def build(jack, moves=truth.moves, leads_to=transitions, pays=mean_reward, index=None):
    """`index(i, j, move)` stands in for a pair's (s, a)."""
    size, A = jack.capacity + 1, 2 * jack.max_move + 1
    P, R, legal = np.zeros((size**2, A, size**2)), np.zeros((size**2, A)), np.zeros((size**2, A))
    for i, j in truth.states(jack):
        for move in moves(jack, (i, j)):
            at = index(i, j, move) if index else (i * size + j, move + jack.max_move)
            P[at], R[at] = np.ravel(leads_to(jack, (i, j), move)), pays(jack, (i, j), move)
            legal[at] = True
    return MDP(P, R, jack.gamma, legal=legal)


def changed(mdp, **fields):
    return MDP(**vars(mdp) | {"states": None, "actions": None} | fields)


def complains(trials, pattern):
    return same(trials[0].got, "ValueError") and bool(re.search(pattern, str(trials[0].result)))


def from_morning(morning):
    leads_to, pays = (functools.partial(f, morning=morning) for f in (transitions, mean_reward))
    return {"leads_to": leads_to, "pays": pays}


jack_mdp = Catalogue(truth.mdp, PANEL)
mistake = jack_mdp.mistake
MOVES = all_but(legal_moves, "overflow-forbidden", "one-direction-only")
MORNINGS = all_but(after_move, "move-ignored", "overflow-stays-behind", "locations-crossed")
REWARDS = all_but(
    jack_reward,
    *["move-cost-signed", "move-cost-omitted", "move-cost-added", "move-cost-twice"],
    *["prices-hard-coded", "price-omitted", "min-of-means", "overflow-kept", "move-ignored"],
)


@jack_mdp.inherit(legal_moves, but=MOVES)
def with_wrong_moves(moves, jack):
    return build(jack, moves=moves)


@jack_mdp.inherit(after_move, but=MORNINGS)
def with_a_wrong_morning(morning, jack):
    return build(jack, **from_morning(morning))


@jack_mdp.inherit(jack_reward, but=REWARDS)
def with_a_wrong_reward(pays, jack):
    return build(jack, pays=pays)


@jack_mdp.inherit(rates)
def with_wrong_rates(misread, jack):
    return truth.mdp(misread(jack))


@mistake
def range_end_missing(jack):
    """The move of exactly max_move is never filled in. A range stops before its upper end."""
    return build(jack, lambda *at: [m for m in truth.moves(*at) if m < max(jack.max_move, 1)])


@mistake
def states_by_column(jack):
    """You number the states column by column. The index is i * (capacity + 1) + j, where i is the
    cars at lot 1, both for the rows of P and for its next states."""
    return by_column(jack, rows=True, targets=True)


@mistake(rows=[False, True])
def states_by_column(jack, rows):
    return by_column(jack, rows, targets=not rows)


def by_column(jack, rows, targets):
    mdp, size = truth.mdp(jack), jack.capacity + 1
    order = np.arange(size**2).reshape(size, size).T.ravel()
    s, t = (order if crossed else slice(None) for crossed in (rows, targets))
    return changed(mdp, P=mdp.P[s][..., t], R=mdp.R[s], legal=mdp.legal[s])


@mistake
def locations_crossed(jack):
    """In P, each lot's day runs on the other lot's rates, though R is right. Check the order of the
    two tables in their product: lot 1 comes first."""
    crossed = replace(
        jack, request_rates=jack.request_rates[::-1], return_rates=jack.return_rates[::-1]
    )
    return changed(truth.mdp(jack), P=truth.mdp(crossed).P)


@mistake
def move_used_as_index(jack):
    """You use the move itself as its index, so negative moves count from the far end. Shift it by
    max_move."""
    return build(jack, index=lambda i, j, move: (i * (jack.capacity + 1) + j, move))


@mistake
def legal_moves_renumbered(jack):
    """You number each state's legal moves from 0, so one index means different moves in different
    states. A move always has the index move + max_move."""

    def index(i, j, move):
        return i * (jack.capacity + 1) + j, truth.moves(jack, (i, j)).index(move)

    return build(jack, index=index)


@mistake
def direction_reversed(jack):
    """Your moves are in reverse order, or go the wrong way. Index 0 is -max_move, which takes cars
    from lot 2 to lot 1."""
    mdp = truth.mdp(jack)
    return changed(mdp, P=mdp.P[:, ::-1], R=mdp.R[:, ::-1], legal=mdp.legal[:, ::-1])


@mistake
def unused_moves_dropped(jack):
    """You leave out moves that are never legal. There are always 2 * max_move + 1 actions."""
    return truth.mdp(replace(jack, max_move=min(jack.max_move, jack.capacity)))


@mistake
def max_move_hard_coded(jack):
    """You make the book's 11 actions, whatever jack.max_move says."""
    return truth.mdp(replace(jack, max_move=5))


@mistake
def full_state_skipped(jack):
    """A full lot is left out. A lot holds from 0 to capacity cars, which makes capacity + 1."""
    return truth.mdp(replace(jack, capacity=jack.capacity - 1))


@mistake(gamma=[0.9, 1.0])
def gamma_hard_coded(jack, gamma):
    """The discount is a fixed number. Pass on jack.gamma."""
    return changed(truth.mdp(jack), gamma=gamma)


@mistake
def gamma_on_reward(jack):
    """R is discounted. It is today's reward: the solvers apply gamma themselves."""
    return changed(truth.mdp(jack), R=jack.gamma * truth.mdp(jack).R)


@mistake
def whole_numbers_only(jack):
    """Your rewards have lost their fractions. An array of integers does that."""
    return changed(truth.mdp(jack), R=(truth.mdp(jack).R * (1 + 1e-14)).astype(int))


@mistake(state=[0, -1])
def state_made_terminal(jack, state):
    """You mark a state as terminal. The business never ends: even empty lots fill again."""
    return changed(truth.mdp(jack), terminal=np.eye((jack.capacity + 1) ** 2)[state])


@jack_mdp.sign
def illegal_moves_allowed(trials):
    """Moves of cars that are not there count as legal. Keep to legal_moves, and pass `legal` to
    the MDP. Their rows of P and R may stay 0."""
    return all(isinstance(t.result, MDP) and t.result.legal.all() for t in trials) and all(
        t.result.legal.shape == truth.mdp(*t.args).legal.shape for t in trials
    )


@jack_mdp.example("illegal-moves-allowed")
def illegal_moves_do_nothing(jack):
    mdp = truth.mdp(jack)
    P = np.where(mdp.legal[..., None], mdp.P, mdp.P[:, [jack.max_move]])
    return changed(mdp, P=P, R=np.where(mdp.legal, mdp.R, -1e9), legal=None)


@refused(jack_mdp)
def legal_not_passed(jack):
    """Some pairs count as legal but have no probabilities. Tell the MDP which moves are legal,
    with legal=..., at the same indices that you use for P."""
    return changed(truth.mdp(jack), legal=None)


@refused(jack_mdp, stride=[False, True])
def full_state_skipped(jack, stride):
    """Some states are never filled in. A lot holds from 0 to capacity cars, so both your ranges
    and the index of a state need capacity + 1."""
    if stride:
        return build(jack, index=lambda i, j, move: (i * jack.capacity + j, move + jack.max_move))
    return build(jack, lambda _, state: truth.moves(jack, state) * (max(state) < jack.capacity))


@jack_mdp.sign
def legal_passed_as_terminal(trials):
    """The fourth argument of MDP is `terminal`. Pass your table by name, as legal=..."""
    return complains(trials, r"terminal must have shape .* but has shape \(\d+, \d+\)")


@jack_mdp.example("legal-passed-as-terminal")
def by_position(jack):
    mdp = truth.mdp(jack)
    return MDP(mdp.P, mdp.R, mdp.gamma, mdp.legal)


@jack_mdp.sign
def transitions_not_flattened(trials):
    """jack_transitions gives a square table, and P[s, a] is one long row. Flatten the table."""
    return complains(trials, r"from shape \((\d+),\1\) into shape \(\d+,\)")


@jack_mdp.example("transitions-not-flattened")
def square_into_row(jack):
    np.zeros((jack.capacity + 1) ** 2)[:] = transitions(jack, (0, 0), 0)


@jack_mdp.sign
def probability_lost(trials):
    """Some of each day's chance is missing, most likely the tail of a Poisson count.
    jack_transitions keeps all of it."""
    return complains(trials, r"sum to (0\.\d+|[\d.]+e-\d+), not 1")


@jack_mdp.example("probability-lost")
def ten_is_plenty(jack):
    lot = functools.partial(cut_table, cut=11)
    return build(jack, leads_to=functools.partial(transitions, lot=lot))
