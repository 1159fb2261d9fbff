"""What a discounted return must satisfy. `impl` is the module under test."""

from hypothesis import example, given
from hypothesis import strategies as st

from checker.expect import expect, numbers
from checker.strategies import gammas, rewards


def test_discounted_return_by_hand(impl):
    expect(impl.discounted_return([1.0, 2.0, 8.0], 0.5), 1 + 1 + 2, "G = 1 + 0.5 * 2 + 0.25 * 8.")


def test_discounted_return_of_no_rewards_is_zero(impl):
    expect(impl.discounted_return([], 0.9), 0, "No rewards give a return of 0.")


@given(rewards=st.lists(rewards, max_size=6), gamma=gammas)
@example(rewards=[3.0, 5.0], gamma=0.0)
@example(rewards=[3.0, -5.0, 1.0], gamma=1.0)
@example(rewards=[1, 0, 0, 3], gamma=0.9)  # Whole numbers, and a pause.
@example(rewards=[1.0, 1.0, -1.0], gamma=0.123456789)
def test_discounted_return_weights_step_t_by_gamma_to_the_t(impl, rewards, gamma):
    want = sum(gamma**t * reward for t, reward in enumerate(rewards))
    law = "The reward at step t, counting from 0, has the weight gamma**t."
    expect(impl.discounted_return(rewards, gamma), want, law)


@given(rewards=st.lists(rewards, min_size=1, max_size=6), gamma=gammas)
def test_discounted_return_is_a_reward_plus_the_discounted_rest(impl, rewards, gamma):
    rest = numbers(impl.discounted_return(rewards[1:], gamma), ())
    law = "A return is the first reward plus gamma times the return of the rest."
    expect(impl.discounted_return(rewards, gamma), rewards[0] + gamma * rest, law)


def test_discounted_return_counts_late_rewards(impl):
    want = (1 - 0.99**300) / (1 - 0.99)
    expect(
        impl.discounted_return([1.0] * 300, 0.99), want, "Equal rewards make a geometric series."
    )
    law = "However small its weight, every reward counts."
    expect(impl.discounted_return([0.0] * 15 + [1e15], 0.1), 1, law)
