"""A model of Blackjack must give every hand and move its true value, with any deck and dealer."""

from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import expect_terminal_rows
from checker.models.blackjack import with_card
from checker.oracle.stories import DECK, first_hand
from course.common.stories.hands import expect_dealer, expect_hand, expect_stick
from course.common.stories.situations import table

# A deck with both 2 and 3 gives the dealer very many ways to draw. The book's game covers that.
cards = st.sets(st.sampled_from([10, 1, 6, 5, 9, 2, 7, 3, 8, 4]), min_size=2, max_size=4)
cards = cards.map(lambda some: some - {3} if {2, 3} <= some else some)
decks = st.builds(lambda some, tens: (*sorted(some), *[10] * tens), cards, st.integers(0, 2))


@given(deck=decks, dealer_sticks=st.sampled_from([17, 16, 18, 14]))
@example(deck=(6, 10), dealer_sticks=17)  # As in the lesson.
@example(deck=(1, 6, 10, 10), dealer_sticks=17)
@example(deck=(1, 5, 9), dealer_sticks=21)
@example(deck=(10, 1, 2, 1), dealer_sticks=12)
def test_blackjack_mdp_gives_every_move_its_value(impl, deck, dealer_sticks):
    table(deck, dealer_sticks).expect(expect_terminal_rows(impl.blackjack_mdp(deck, dealer_sticks)))


def test_blackjack_mdp_is_by_default_the_books_game(impl):
    table().expect(expect_terminal_rows(impl.blackjack_mdp()))


# The steps earn nothing. `kata` tries them while blackjack_mdp does not pass.
RULES = [((6, 10), 17), ((7, 7, 9), 14), ((1, 6, 10, 10), 17), ((1, 5, 9), 21), (DECK, 17)]


def step_add_card(impl):
    hands = [(total, False) for total in (0, *range(2, 22))]
    hands += [(total, True) for total in range(11, 22)]
    for hand in hands:
        for card in range(1, 11):
            expect_hand(impl.add_card(*hand, card), with_card(hand, card))


def step_dealer_ends(impl):
    for deck, dealer_sticks in RULES:
        for card in sorted(set(deck), reverse=True):
            hand = first_hand(card)
            expect_dealer(impl.dealer_ends(*hand, deck, dealer_sticks), hand, deck, dealer_sticks)


def step_stick_reward(impl):
    for deck, dealer_sticks in RULES:
        for shown in sorted(set(deck), reverse=True):
            for total in (16, 18, 20, 21):
                call = total, shown, deck, dealer_sticks
                expect_stick(impl.stick_reward(*call), *call)
