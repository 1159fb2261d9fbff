"""Each of your tests must accept every right version, and catch its share of the wrong ones."""

from course.common.suites.judging import expect_good_test
from course.common.suites.wrong import POLICY_LAWS as SUITE


def test_test_uniform_policy_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_uniform_policy")


def test_test_deterministic_policy_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_deterministic_policy")


def test_test_greedy_policy_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_greedy_policy")
