"""The checker on code that was written without sight of it."""

import pytest

from benchmarks.diagnoses import failure_of, marks, read
from checker.mistakes.table import table
from checker.runtime.worker import Worker

SUBMISSIONS = list(read())
NOT_NAMED = {
    "e08_policy_iteration/illegal-start-coarse-gain",
    "e11_one_day/remove-while-looping",
    "e13_jack_mdp/legal-from-reward",
}


@pytest.fixture(scope="module")
def learners_worker():
    """The shared worker's limits are too tight for plain loops on the largest cases."""
    with Worker() as worker:
        yield worker


@pytest.mark.dev
@pytest.mark.parametrize("submission", SUBMISSIONS, ids=str)
def test_a_submission_gets_its_verdict_and_a_true_name(submission, learners_worker):
    failure = failure_of(submission, learners_worker)
    missed = [total for total, good in marks(submission, failure, False).items() if not good]
    group = "one mistake" if len(submission.causes) == 1 else "two mistakes"
    known = [f"{group}: a true cause named"] if str(submission) in NOT_NAMED else []
    assert missed == known, failure and (failure.mistakes, failure.message)


def test_every_wrong_submission_has_names_that_exist():
    from_checks = {"changed-argument", "changed-earlier-result", "no-linear-program", "not-finite"}
    for submission in SUBMISSIONS:
        assert bool(submission.names) == (submission.label == "wrong"), submission
        assert set(submission.names or ()) <= {*table(), *from_checks}, submission
