"""The end of a chapter, of the course and of an assignment, and what may be skipped."""

import json
import tomllib
from dataclasses import replace

import pytest
from rich.console import Console

from checker.course import COURSE, built_in
from checker.course.ending import ending_of
from checker.engine.report import Result
from checker.watch.screen import Screen
from checker.watch.session import Session
from checker.workspace.folder import Folder
from checker.workspace.packing import checker_files
from checker.workspace.root import Workspace
from checker.workspace.skipping import is_finished, skipped

MAIN = [exercise.id for exercise in built_in().select(())]
E14 = "e14_shuttle"
ALL_BUT_E14 = [id for id in MAIN if id != E14]


def results_with(passed):
    return {
        e.id: Result(e.id, "passed", 1, 1)
        if e.id in passed
        else Result(e.id, "todo", 0, 1, todo=[f"{e.functions[0]} in {e.file}"])
        for e in built_in().exercises
    }


@pytest.fixture
def learner(workspace, no_spare_workers):
    """Gives the folder of someone who has passed these exercises."""

    def having(passed, settings="format = 1\n"):
        (workspace.root / "kata.toml").write_text(settings, encoding="utf-8")
        folder = Folder.of(Workspace.find())
        results = {id: r for id, r in results_with(passed).items() if id in folder.course}
        folder.progress.record(folder.read(), results)
        return folder

    return having


def screen_at(folder, name):
    with Session(folder, focused=True) as session:
        session.go_to(folder.course.find(name))
        with (console := Console(width=80, height=60)).capture() as capture:
            console.print(Screen(session))
    return capture.get()


def test_the_words_name_real_exercises_and_every_track():
    words = tomllib.loads((COURSE / "ending.toml").read_text(encoding="utf-8"))
    assert {id for skill in words["skill"] for id in skill["exercises"]} == set(ALL_BUT_E14)
    assert all(ending_of(built_in()).tracks.values())


def test_nothing_needs_an_exercise_that_may_be_skipped():
    assert [e.id for e in built_in().exercises if e.skippable] == [E14]
    assert not [e.id for e in built_in().exercises if E14 in e.needs]


def test_the_list_ends_the_course_and_counts_the_tracks_beside_the_score(kata, learner):
    learner([*MAIN, "s01_monte_carlo"])
    text = kata("list")
    assert "21 of 21 passed, score 21/21, tracks 1 of" in text
    for part in ["finished the main course", "show all --save", "Learn from samples: ", "Tree"]:
        assert part in text
    assert len(json.loads(kata("list", "--json"))["exercises"]) == 21


@pytest.mark.parametrize("missing", [MAIN[0], MAIN[12], MAIN[-1]])
def test_there_is_no_ending_before_the_end(kata, learner, missing):
    learner(set(MAIN) - {missing})
    assert "Well done" not in kata("list")


def test_an_assignment_claims_only_what_it_set(kata, learner):
    folder = learner(MAIN, "[points]\ne01 = 1\ne02 = 1\ne03 = 1\ne07 = 1\n")
    for text in (kata("list"), screen_at(folder, "7")):
        assert "this assignment" in text and "as an MDP" in text
        assert "course" not in text and "value iteration" not in text


def test_a_chapter_offers_its_predictions(learner):
    folder = learner(MAIN[:3])
    assert "kata answers e03" in screen_at(folder, "3")
    assert "answers" not in screen_at(folder, "2")


@pytest.mark.parametrize(("passed", "next_one"), [(MAIN[:13], E14), (ALL_BUT_E14[:14], MAIN[15])])
def test_a_skipped_exercise_does_not_block_the_way(kata, learner, passed, next_one):
    folder = learner(passed)
    with Session(folder, focused=True) as session:
        assert session.focus.id == next_one
    assert folder.first_unfinished(folder.read()).id == next_one
    assert next_one in kata("list").splitlines()[-1]
    assert "You may skip this exercise" in screen_at(folder, "14")


def test_the_ending_names_what_was_skipped(kata, learner):
    text = screen_at(learner(ALL_BUT_E14), "21")
    assert "finished the main course" in text and f"You skipped {E14}" in text
    assert kata("hint").startswith("You have finished.")


def test_what_an_assignment_sets_is_never_skipped():
    course, results = replace(built_in(), handout=True), results_with(ALL_BUT_E14)
    assert not skipped(course, results) and not is_finished(course, results)


@pytest.mark.dev
@pytest.mark.parametrize("handout", [False, True])
def test_a_learners_checker_has_the_ending_and_the_page_of_pictures(handout):
    files = checker_files(replace(built_in(), handout=handout))
    assert {"checker/_course/course/ending.toml", "checker/show/album.html"} <= files.keys()
