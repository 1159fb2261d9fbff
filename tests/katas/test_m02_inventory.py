"""A model of the shop must give every stock and order its true value."""

from hypothesis import example, given
from hypothesis import strategies as st

from course.common.stories.situations import shop

weights = st.lists(st.integers(0, 4), min_size=1, max_size=7).filter(any)
demands = weights.map(lambda counts: tuple(count / sum(counts) for count in counts))
amounts = st.tuples(
    st.sampled_from([10, 25, 7.5]),  # price
    st.sampled_from([4, 1, 2.25]),  # unit_cost
    st.sampled_from([2, 0, 9, 30]),  # fee
    st.sampled_from([1, 0, 0.3]),  # storage
    st.sampled_from([0.9, 0.5, 0.97]),  # gamma
)


def check(impl, *story):
    shop(*story).expect(impl.inventory_mdp(*story))


def test_inventory_mdp_for_the_shop_in_the_lesson(impl):
    check(impl, 2, (0.25, 0.5, 0.25), 10, 4, 2, 1, 0.9)


@given(capacity=st.integers(1, 6), demand=demands, amounts=amounts)
@example(capacity=3, demand=(0.4, 0.6), amounts=(12, 5, 3, 0.5, 0.8))
@example(capacity=2, demand=(0.1, 0, 0.2, 0.3, 0.4), amounts=(20, 1, 0, 0.25, 0.9))  # Fill it up.
@example(capacity=4, demand=(0, 0.25, 0.75), amounts=(20, 1, 15, 0, 0.95))  # Fill it up rarely.
@example(capacity=1, demand=(0.5, 0.5), amounts=(3, 4, 2, 5, 0.5))  # Every choice loses money.
@example(capacity=20, demand=(0.125,) * 8, amounts=(10, 4, 25, 0.1, 0.95))
@example(capacity=2, demand=(0.9997, *[0] * 38, 0.0003), amounts=(20, 1, 0, 0, 0.9))  # A rare rush.
def test_inventory_mdp_gives_every_order_its_value(impl, capacity, demand, amounts):
    check(impl, capacity, demand, *amounts)
