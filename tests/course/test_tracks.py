"""A track is there to be checked by name, and changes no assignment that does not name it."""

import shutil

import pytest

from checker.course import COURSE, CourseError, assignment, built_in, manifest

TRACK = '[[track]]\ntitle = "Track {}"\nafter = "e09_value_iteration"\nexercises = {}\n'
ENTRY = 'title = ""\nfunctions = ["f"]\nhints = []\nneeds = {}\n'
TRACKS = {
    "testing": {"t01_laws": []},
    "modelling": {"m01_machine": []},
    "sampling": {"s01_monte_carlo": ["e01_returns"], "s03_advantage": ["s01_monte_carlo"]},
}


@pytest.fixture(autouse=True)
def tracks(tmp_path, monkeypatch):
    folder = tmp_path / "ours"
    shutil.copytree(COURSE, folder, ignore=shutil.ignore_patterns("*.py*", "[mst][0-9]*", "lab"))
    text = (folder / "course.toml").read_text(encoding="utf-8").partition("[[track]]")[0]
    for name, exercises in TRACKS.items():
        text += TRACK.format(name, list(exercises))
        for id, needs in exercises.items():
            (folder / id).mkdir()
            (folder / id / "exercise.toml").write_text(ENTRY.format(needs), encoding="utf-8")
    (folder / "course.toml").write_text(text, encoding="utf-8")
    monkeypatch.setattr(manifest, "COURSE", folder)
    manifest.built_in.cache_clear()
    yield
    manifest.built_in.cache_clear()


@pytest.fixture
def course(tmp_path):
    def read(text):
        (tmp_path / "kata.toml").write_text(text, encoding="utf-8")
        return assignment.described(tmp_path / "kata.toml")

    return read


def ids(exercises):
    return [exercise.id[:3] for exercise in exercises]


def test_the_tracks_follow_the_main_course_and_are_not_set(course):
    for whole in (built_in(), course("format = 1")):
        assert ids(whole.exercises[20:]) == ["e21", "t01", "m01", "s01", "s03"]
        assert whole.summary == "21 exercises for 21 points"
        assert ids(whole.select(("s", "2"))) == ["e02", "s01", "s03"]


@pytest.mark.parametrize(
    ("name", "id"),
    [("s3", "s03"), ("S03", "s03"), ("3", "e03"), ("machine", "m01"), ("advantage", "e06")],
)
def test_a_name_means_a_track_only_if_nothing_else_fits(name, id):
    assert ids([built_in().find(name)]) == [id]


def test_a_track_is_set_by_name(course):
    one = course("[points]\ns3 = 2")
    assert (ids(one.exercises), ids(one.select(()))) == (["e01", "s01", "s03"], ["s03"])
    assert course("[points]\ns = 2").points == 4
    with pytest.raises(CourseError, match="twice"):
        course("[points]\ns = 2\ns3 = 1")


def test_an_instructors_exercise_keeps_an_id_that_a_track_has_too(course):
    assert course('[[exercise]]\nid = "m01_machine"\nfunctions = ["g"]').find("m1").is_own
