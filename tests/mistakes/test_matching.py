"""Steps, catalogues and the search for one mistake or two, on a model of three steps."""

import numpy as np
import pytest

from checker.course import CourseError
from checker.mistakes import HANGS, Catalogue, Identity, Trial, always, each, matching, rounds, step
from checker.mistakes.matching import Matcher
from checker.mistakes.steps import cached


@step
def discount(gamma):
    return gamma


paid = Identity[float]()


@step
def added(now, later):
    return now + later


discount.mistakes(gamma_omitted=always(1.0), gamma_twice=lambda gamma: gamma * discount(gamma))
paid.mistakes(rewards_negated=np.negative)
added.mistakes(future_omitted=each([0], lambda share, now, later: added(now, share * later)))


def backup(reward, gamma, value):
    return added(paid(reward), discount(gamma) * value)


PANEL = [
    (0, 0.5, 1.3),
    (0, 0.3, 2.9),
    (0, 0.7, -1.1),
    (0, 0.9, 4.7),
    (1.5, 0.5, 0),
    (2.5, 0.2, 3.1),
]


def trials_of(function, panel=PANEL, shown=-1):
    return [
        Trial(a, {}, np.array(function(*a)), np.array(backup(*a))) for a in [panel[shown], *panel]
    ]


def found(function, catalogue=None, shown=-1):
    matcher = Matcher(catalogue or Catalogue(backup, PANEL), trials_of(function, shown=shown))
    finding = matcher.single() or matcher.pair() or matcher.part()
    return finding and ([entry.name for entry in finding.entries], finding.more, finding.shown)


def test_a_catalogue_has_the_mistakes_of_the_steps_that_it_takes():
    def names(model, **options):
        return [m.entry.name for m in Catalogue(model, PANEL, **options).mistakes]

    assert names(lambda reward, *_: paid(reward)) == ["rewards-negated"]
    assert names(backup, without=[added, "gamma-twice", (paid, "rewards-negated")]) == [
        "gamma-omitted"
    ]


def test_a_step_is_right_again_after_a_mistake_has_run():
    twice = next(m for m in Catalogue(backup, PANEL).mistakes if m.entry.name == "gamma-twice")
    assert (twice(1, 0.5, 8), backup(1, 0.5, 8)) == (3, 5)


def test_mistakes_are_listed_once_and_need_advice():
    with pytest.raises(ValueError, match="already"):
        paid.mistakes(reward_omitted=always(0))
    unknown = step(lambda x: x)
    unknown.mistakes(never_heard_of=np.negative)
    with pytest.raises(CourseError, match="never-heard-of has no advice"):
        assert Catalogue(unknown, [(1,)]).mistakes


def test_one_mistake_is_named():
    assert found(lambda r, gamma, v: r + v) == (["gamma-omitted"], False, True)


@pytest.mark.parametrize(
    ("shown", "names"),
    [(0, ["gamma-omitted", "rewards-negated"]), (4, ["rewards-negated", "gamma-omitted"])],
)
def test_of_two_mistakes_the_one_in_the_shown_case_comes_first(shown, names):
    assert found(lambda r, gamma, v: v - r, shown=shown) == (names, True, True)


@pytest.mark.parametrize(("shown", "in_shown"), [(0, True), (4, False)])
def test_a_known_mistake_is_found_beside_an_unknown_one(shown, in_shown):
    assert found(lambda r, gamma, v: r**3 + v, shown=shown) == (["gamma-omitted"], True, in_shown)


def test_a_mistake_that_agrees_only_now_and_then_is_not_named():
    assert found(lambda r, gamma, v: r + v * (1 if gamma < 0.6 else 7)) is None


@pytest.mark.parametrize(("last_is_right", "names"), [(False, ["gamma-omitted"]), (True, None)])
def test_a_name_is_ruled_out_by_a_right_number_that_it_would_have_spoiled(last_is_right, names):
    def both(*args):
        return np.array([backup(*args), 2 * backup(*args)])

    def learners(reward, gamma, value):
        result = both(reward**3, 1, value)
        if last_is_right and reward and value:
            result[1] = both(reward, gamma, value)[1]
        return result

    trials = [Trial(args, {}, learners(*args), both(*args)) for args in [PANEL[0], *PANEL]]
    matcher = Matcher(Catalogue(both, PANEL), trials)
    finding = matcher.single() or matcher.pair() or matcher.part()
    assert (finding and [entry.name for entry in finding.entries]) == names


def test_mistakes_that_the_panel_cannot_tell_apart_are_not_named():
    panel = [(1, 0.5, 0), (0, 0, 0), (2, 0.5, 0)]
    catalogue = Catalogue(backup, panel)

    @catalogue.mistake
    def all_negated(reward, gamma, value):
        """Every sign is wrong."""
        return -backup(reward, gamma, value)

    assert Matcher(catalogue, trials_of(all_negated, panel)).single() is None


def test_the_search_is_bounded_by_work_whatever_was_asked_before(monkeypatch):
    catalogue = Catalogue(backup, PANEL)
    works = []
    for _ in range(2):
        matcher = Matcher(catalogue, trials_of(lambda r, gamma, v: v - r))
        assert not matcher.single() and matcher.pair()
        works.append(matcher.work)
    assert works[0] == works[1]
    monkeypatch.setattr(matching, "PAIR_WORK", -1)
    assert found(lambda r, gamma, v: v - r, catalogue)[0] == ["gamma-omitted"]


def test_a_cached_part_is_shared_only_by_runs_that_agree_on_its_steps():
    computed = []

    @cached
    def future(gamma, value):
        computed.append(gamma)
        return discount(gamma) * value

    def model(reward, gamma, value):
        return added(paid(reward), future(gamma, value))

    def attempts(catalogue):
        return [catalogue.run(m, (1.0, 0.5, 8.0), {}, np.inf) for m in catalogue.mistakes]

    catalogue = Catalogue(model, PANEL)
    assert len(catalogue.mistakes) == 4
    computed.clear()
    assert attempts(catalogue) == attempts(catalogue) == attempts(Catalogue(backup, PANEL))
    assert len(computed) == 3  # For each wrong discount, and for the right one.
    assert catalogue.run(catalogue.mistakes[0], (1.0, 0.5, 8.0), {}, limit=1) == (None, 1)


def test_whole_versions_are_added_as_the_first_release_documented():
    helper = Catalogue(right=lambda x: x + 1, panel=[(1.0,), (2.0,)])

    @helper.mistake(by=[2, 3])
    def adds_too_much(x, by):
        """Add
        one."""
        return x + by

    @helper.mistake
    def spins(x):
        """It never ends."""
        for _ in rounds(3):
            pass

    caller = Catalogue(lambda x: 2 * (x + 1), helper.panel)
    caller.inherit(helper, but=["nothing"])(lambda wrong, x: 2 * wrong(x))

    @caller.sign
    def too_small(trials):
        """It is too small."""
        return all(trial.got < trial.want for trial in trials)

    def said(answer):
        trials = [Trial(a, {}, answer(*a), np.array(2 * a[0] + 2)) for a in [(5,), *caller.panel]]
        matcher = Matcher(caller, trials)
        return (matcher.single() or matcher.sign()).entries[0][:2]

    assert said(lambda x: np.array(2 * x + 6)) == ("adds-too-much", "Add one.")
    assert said(lambda x: HANGS) == ("spins", "It never ends.")
    assert said(lambda x: np.array(x)) == ("too-small", "It is too small.")
