"""Known mistakes in blackjack_mdp, and in the three steps towards it."""

import itertools
import re

import numpy as np

from checker.mistakes import HANGS, Catalogue, Identity, Trial, always, step
from checker.mistakes.catalogues import building
from checker.mistakes.trials import error_sign
from checker.models import MDP, Array
from checker.models.blackjack import Hand, with_card
from checker.oracle.stories import DECK, blackjack
from course.common import story_signs
from course.common.stories.hands import chances_of, hand_of
from course.common.stories.situations import table
from course.m03_blackjack import rules
from course.m03_blackjack.rules import Deck, Ends, shares

HANDS = list(itertools.product(range(12, 22), (False, True)))
STICK, HIT = 0, 1


def game(deck: Deck = DECK, dealer_sticks: int = 17) -> MDP:
    cards, shown = rules.chances((shares, shares))[0](deck), sorted(set(deck))
    draw, most = rules.draws((with_card, with_card))[0], rules.highest((21, 21))[0]
    stick = rules.sticking(deck, dealer_sticks)

    hit = np.zeros((len(HANDS), len(HANDS) + 1))  # The last column is for going bust.
    for (h, hand), (card, p) in itertools.product(enumerate(HANDS), cards.items()):
        total, usable_ace = draw(hand, card)
        column = HANDS.index((max(total, 12), usable_ace)) if total <= most else -1
        hit[h, column] = added(hit[h, column], p)
    states = [(total, card, ace) for total, ace in HANDS for card in shown]
    P, R = np.zeros((len(states) + 1, 2, len(states) + 1)), np.zeros((len(states) + 1, 2))
    P[:-1, HIT, :-1] = np.kron(hit[:, :-1], np.eye(len(shown)))
    P[:-1, HIT, -1] = hit[:, -1].repeat(len(shown))
    P[:-1, STICK, -1], P[-1, :, -1] = 1, staying_over(1.0)
    R[:-1, STICK] = [stick(total, card) for total, card, _ in states]
    R[:-1, HIT] = bust(P[:-1, HIT, -1], len(deck))
    over = ending(np.arange(len(P)) == len(states))
    return MDP(P, R, 1, over, states=[*states, "over"], actions=moves(("stick", "hit")))


@step
def added(so_far: float, chance: float) -> float:
    return so_far + chance


added.mistakes(repeats_overwritten=lambda so_far, chance: chance)


staying_over = Identity[float]()  # The chance that the end leads to itself.
staying_over.mistakes(row_left_empty=always(0))


ending = Identity[Array]()
ending.mistakes(terminal_inverted=np.logical_not)


moves = Identity[tuple[str, str]]()
moves.mistakes(actions_mislabelled=lambda labels: labels[::-1])


@step
def bust(chance: Array, cards: int) -> Array:
    return -chance


bust.mistakes(
    bust_is_free=lambda chance, cards: 0 * chance,
    bust_not_weighted=[
        lambda chance, cards: -1.0 * (chance > 0),
        lambda chance, cards: -chance * cards,
    ],
    bust_overwritten=lambda chance, cards: (chance > 0) / -cards,
    bust_is_paid=lambda chance, cards: chance,
)


dealer_draws_for_ever = error_sign("dealer-draws-for-ever", "RecursionError")


def dealer_hands_not_kept(trials: list[Trial]) -> bool:
    return trials[0].got is HANGS and not any(trial.wrong for trial in trials[1:])


def missing_total(trial: Trial) -> int:
    """Your total in a state that was looked up and not found, or else 0."""
    found = re.search(r"(?:KeyError|ValueError): \((\d+), \d+, \w+\)", str(trial.result))
    return int(found[1]) if found else 0


def bust_has_no_state(trials: list[Trial]) -> bool:
    return missing_total(trials[0]) > 21


def hand_has_no_state(trials: list[Trial]) -> bool:
    return 12 <= missing_total(trials[0]) <= 21


def wrong_states(trials: list[Trial], action: int) -> list[tuple[Deck, int, bool]]:
    """(The deck, the dealer's card, your usable ace) wherever an action's own step is wrong."""
    found = []
    for trial, wrong in zip(trials, story_signs.wrong_steps(table, trials)):
        labels, deck = table(*trial.args).truth.states, (trial.args or [DECK])[0]
        for s in np.flatnonzero(wrong.R[:, action] | wrong.P[:, action].any(axis=1)):
            _, shown, usable_ace = np.array(labels[s]).tolist()
            found.append((deck, shown, bool(usable_ace)))
    return found


def dealers_chances_inexact(trials: list[Trial]) -> bool:
    """The panel's decks are small, so a wrong rule would make a larger error in one of them."""
    is_slight = all(trial.error < 0.005 for trial in trials)
    return is_slight and bool(wrong_states(trials, STICK)) and not wrong_states(trials, HIT)


def dealers_first_ace_wrong(trials: list[Trial]) -> bool:
    shown = {card for _, card, _ in wrong_states(trials, STICK)}
    return shown == {1} and not wrong_states(trials, HIT)


def dealers_aces_mishandled(trials: list[Trial]) -> bool:
    """Not every deck with an ace need show it."""
    decks = {deck for deck, _, _ in wrong_states(trials, STICK)}
    return len(decks) > 1 and all(1 in deck for deck in decks) and not wrong_states(trials, HIT)


def aces_mishandled(trials: list[Trial]) -> bool:
    decks = {deck for deck, _, _ in wrong_states(trials, HIT)}
    return len(decks) > 1 and all(1 in deck for deck in decks)


def hit_leads_elsewhere(trials: list[Trial]) -> bool:
    steps = story_signs.wrong_steps(table, trials)
    return bool(steps and steps[0].P[:, HIT].any()) and not any(wrong.R.any() for wrong in steps)


def stick_ignores_your_total(trials: list[Trial]) -> bool:
    """Against each card of the dealer's, every hand gets the same for sticking."""
    if not wrong_states(trials, STICK):
        return False
    for trial in trials:
        story = table(*trial.args)
        steps = story.steps(trial.result)
        cards = len(set((trial.args or [DECK])[0]))
        if not steps or np.ptp(steps[1][:, STICK].reshape(-1, cards), axis=0).max() > 1e-9:
            return False
    return True


def stick_does_not_end(trials: list[Trial]) -> bool:
    steps = story_signs.wrong_steps(table, trials[:1])
    return bool(steps and steps[0].P[:, STICK].any())


RULES = [((1, 6, 10, 10), 17), ((6, 10), 17), ((1, 2, 9), 16), ((7, 7, 9), 14), ((1, 3, 8), 19)]
blackjack_mdp = Catalogue(
    blackjack,
    RULES,
    view=lambda mdp, *rules: table(*rules).values(mdp),
    model=game,
    without=["drops-without-ace"],  # The dealer would draw for ever.
    signs=[
        *story_signs.REFUSALS,
        building.terminal_as_indices,
        error_sign("row-left-empty", "sum to 0, not 1|has no legal action"),
        dealer_draws_for_ever,
        dealer_hands_not_kept,
        bust_has_no_state,
        hand_has_no_state,
        stick_ignores_your_total,
        dealers_chances_inexact,
        dealers_first_ace_wrong,
        dealers_aces_mishandled,
        aces_mishandled,
        hit_leads_elsewhere,
        stick_does_not_end,
    ],
    seconds=0.3,
)


def next_hand(total: int, usable_ace: bool, card: int) -> Hand:
    return rules.draws((with_card, with_card))[0]((total, usable_ace), card)


add_card = Catalogue(
    next_hand,
    [
        *[(0, False, 1), (10, False, 1), (11, False, 1), (15, False, 1), (12, False, 9)],
        *[(17, False, 9), (13, True, 2), (17, True, 4), (17, True, 9), (12, True, 1)],
        *[(20, True, 1), (21, True, 1), (21, True, 10)],
    ],
    view=lambda hand, *_: hand_of(hand),
)


def final_totals(total: int, usable_ace: bool, deck: Deck, dealer_sticks: int) -> Ends:
    ends = rules.dealer(deck, with_card)
    return ends((total, usable_ace), rules.stopping(dealer_sticks)(0))


dealer_ends = Catalogue(
    final_totals,
    [(*with_card((0, False), card), deck, limit) for deck, limit in RULES for card in deck[:2]],
    view=lambda ends, *_: chances_of(ends),
    without=["dealer-plays-to-win"],
    signs=[dealer_draws_for_ever, dealer_hands_not_kept],
    seconds=0.3,
)

stick_reward = Catalogue(
    lambda total, shown, deck, dealer_sticks: rules.sticking(deck, dealer_sticks)(total, shown),
    [(total, deck[i], deck, limit) for deck, limit in RULES for i, total in enumerate([18, 21])],
    without=["drops-without-ace"],
    seconds=0.3,
)
