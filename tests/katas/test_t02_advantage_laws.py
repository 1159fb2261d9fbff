"""Each of your tests must accept every right version, and catch its share of the wrong ones."""

from course.common.suites.judging import expect_good_test
from course.common.suites.wrong import ADVANTAGE_LAWS as SUITE


def test_test_advantages_average_to_zero_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_advantages_average_to_zero")


def test_test_nothing_counts_after_the_end_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_nothing_counts_after_the_end")


def test_test_advantages_by_hand_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_advantages_by_hand")
