"""Whatever its states are, a model of the workshop must give every plan its true value."""

from hypothesis import example, given
from hypothesis import strategies as st

from course.common.stories.plans import expect_machine

profits = st.lists(st.sampled_from([100, 80, 55, 32.5, 10, 0]), min_size=1, max_size=5).map(tuple)
risks = st.lists(st.sampled_from([0.0, 0.1, 0.25, 0.04, 0.5, 1.0]), min_size=1, max_size=5).map(
    tuple
)
costs = st.tuples(
    st.sampled_from([20, 5, 0, 47.5]),  # Of a service,
    st.sampled_from([150, 30, 62.5, 900]),  # a new machine,
    st.sampled_from([300, 70, 1000]),  # and a rushed one.
    st.sampled_from([0.9, 0.5, 0.97]),  # gamma
)


def check(impl, *story):
    expect_machine(impl.machine_mdp(*story), *story)


def test_machine_mdp_where_nothing_breaks_before_the_second_run(impl):
    check(impl, (100, 80, 50), (0.0, 0.25), 20, 150, 300, 0.9)


@given(profits=profits, risks=risks, costs=costs)
@example(profits=(100, 60), risks=(0.1, 0.2, 0.4, 0.5), costs=(5, 30, 70, 0.8))
@example(profits=(100,), risks=(0.1,), costs=(20, 150, 300, 0.9))  # Both outcomes of a run are new.
@example(profits=(90, 70, 60), risks=(0.0,), costs=(20, 900, 1000, 0.9))  # Never replace it.
@example(profits=(100, 10), risks=(0.0, 0.01), costs=(20, 5, 300, 0.9))  # Replace it at once.
@example(profits=(100, 99), risks=(0.0, 1.0), costs=(2, 150, 300, 0.9))  # Service it every time.
@example(profits=(10, 5), risks=(0.5, 0.75), costs=(1, 150, 300, 0.9))  # It is best not to run.
@example(profits=(50, 90, 70.5), risks=(0.3, 0.1, 0.2), costs=(2.5, 40, 30, 0.5))  # No trend.
@example(profits=tuple(range(100, 0, -10)), risks=(0.01, 0.02, 0.05), costs=(7, 200, 450, 0.95))
@example(profits=(100, 90), risks=tuple(n / 50 for n in range(10)), costs=(7, 200, 450, 0.95))
def test_machine_mdp_gives_every_plan_its_value(impl, profits, risks, costs):
    check(impl, profits, risks, *costs)
