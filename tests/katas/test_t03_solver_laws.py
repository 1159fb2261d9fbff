"""Each of your tests must accept every right version, and catch its share of the wrong ones."""

from course.common.suites.judging import expect_good_test
from course.common.suites.wrong import SOLVER_LAWS as SUITE


def test_test_the_solvers_agree_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_the_solvers_agree")


def test_test_the_values_are_optimal_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_the_values_are_optimal")


def test_test_the_policies_are_optimal_tells_right_from_wrong(impl):
    expect_good_test(impl, SUITE, "test_the_policies_are_optimal")
