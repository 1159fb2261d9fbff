"""Who the students are, and which of their files count."""

import contextlib
import io
import json
import stat
import struct
import tarfile
import zipfile

import pytest

from checker.grade import tree
from checker.grade.roster import roster
from checker.grade.submission import read_submission, submission_at

E04, E05 = "e04_evaluation.py", "e05_q_values.py"
UUID = "0b8e6c1a-1f2d-4e3b-9a7c-5d6e7f8a9b0c"


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as tar:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name) if isinstance(name, str) else name
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


@pytest.fixture(params=["folder", "zip"])
def found(request, tmp_path, course, write, zipped):
    """Each student's submission, from a class with these files."""
    assignment = course("[points]\ne04 = 1\ne05 = 1")

    def found(files):
        if request.param == "zip":
            source = write(tmp_path, {"class.zip": zipped(files)}) / "class.zip"
        else:
            source = write(tmp_path / "class", files)
        with contextlib.ExitStack() as opened:
            top = opened.enter_context(tree.opened(source))
            students = roster(top, assignment, opened)
            return {
                student.name: read_submission(student.uploads, assignment) for student in students
            }

    return found


def files_for_e04(submission):
    versions = submission.versions["e04_evaluation"]
    return list(dict.fromkeys(version.path(E04) for version in versions))


def e04s(submissions):
    return {name: s.code.modules.get("e04_evaluation") for name, s in submissions.items()}


@pytest.mark.parametrize(
    "name",
    [
        E04,
        f"exercises/{E04}",
        f"homework 1/final/exercises/{E04}",
        f"solutions/{E04}",
        "e04_evaluation-1.py",
        "e04_evaluation (2).py",
        "e04_evaluation copy 2.py",
        "e04_evaluation - Copy.py",
        "E04_Evaluation.PY",
        "e04_evaluation.py.txt",
        "e04_evaluation_final.py",
        "homework.py",
    ],
)
def test_a_file_is_found_however_it_is_named_and_nested(found, zipped, name):
    source = b"def evaluation_sweep(): pass"
    twice = zipped({"inner.zip": zipped({name: source})})
    submissions = found({f"a/{name}": source, "b.zip": zipped({name: source}), "c.ZIP": twice})
    assert e04s(submissions) == {"a": source, "b": source, "c": source}


def test_only_the_exercises_of_a_clone_count(found, work):
    clone = {
        f"exercises/{E04}": work.e04_stub,
        f"solutions/{E04}": work.e04,
        f"solutions/{E05}": work.e05,
        "checker/__init__.py": "",
        f"tests/mistakes/{E05}": "",
        "conftest.py": "",
        f".kata/backups/{E04}": "old",
        f"__MACOSX/exercises/._{E04}": "",
        "env/pyvenv.cfg": "",
        f"env/Lib/{E05}": work.e05,
    }
    submissions = found({f"a/{name}": text for name, text in clone.items()} | {f"b/{E04}": "b"})
    assert submissions["a"].code.modules == {"e04_evaluation": work.e04_stub.encode()}
    assert submissions["a"].notes == []


def test_a_clone_without_exercises_gets_nothing_for_its_solutions(found, work):
    submission = found({f"a/solutions/{E04}": work.e04, "a/checker/x.py": "", "b/x.py": ""})["a"]
    assert not submission.code.modules


def test_the_modules_beside_the_exercises_come_along(found):
    files = {E04: "", "tools (1).py": "", "__init__.py": "", "old/x.py": "", "data.npy": ""}
    submission = found({f"a/{name}": text for name, text in files.items()})["a"]
    assert sorted(submission.code.modules) == ["__init__", "e04_evaluation", "tools"]
    assert submission.passed_over == ["old/x.py", "data.npy"]


@pytest.mark.parametrize("place", ["hw1.py", "exercises/mine.py", f"solutions/{E04}", f"b/c/{E04}"])
@pytest.mark.parametrize("edit", ["", "print('hello')\n"])
def test_work_beats_any_releases_stub_wherever_it_lies(found, work, place, edit):
    stub = work.e04_stub.replace('"""', '"""Another lesson. ', 1) + edit
    mine = f"# Mine.\n{work.e04}"
    submissions = found({f"a/exercises/{E04}": stub, f"a/{place}": mine, "z/x.py": ""})
    assert e04s(submissions)["a"] == mine.encode()
    assert files_for_e04(submissions["a"]) == [place]


def notebook(*sources):
    cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": s} for s in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": cells})


def test_a_notebook_beats_a_stub_and_is_judged_beside_a_module_with_work(found, work):
    mine = notebook("%matplotlib inline", "def evaluation_sweep():\n    return 'notebook'")
    files = {f"{name}/hw 1.ipynb": mine for name in "abc"} | {"d/hw.ipynb": mine[:-1]}
    modules = {f"b/{E04}": work.e04_stub, f"c/{E04}": work.e04, f"d/{E04}": work.e04_stub}
    submissions = found(files | modules)
    assert [b"'notebook'" in source for source in e04s(submissions).values()] == [1, 1, 0, 0]
    assert files_for_e04(submissions["b"]) == ["hw 1.ipynb"]
    assert files_for_e04(submissions["c"]) == [E04, "hw 1.ipynb"]
    assert "hw.ipynb is damaged" in submissions["d"].notes[0]
    assert [s.readable for s in submissions.values()] == [True, True, True, False]


def test_the_notes_in_a_download_from_the_site_are_not_missing_work(found, work):
    names = {"a": "e01_returns-calls.txt", "b": "e01_returns.txt"}
    files = {f"{student}/notes/{name}": "" for student, name in names.items()}
    files |= {f"{student}/exercises/{E04}": work.e04_stub for student in names}
    assert [submission.in_doubt for submission in found(files).values()] == [False, True]


def test_a_lone_answer_in_a_text_cell_is_named(found):
    mine = notebook("def evaluation_sweep():\n    return 0").replace('"code"', '"markdown"')
    submission = found({"a/hw.ipynb": mine, "b/x.py": ""})["a"]
    assert "Your evaluation_sweep is in a text cell" in submission.notes[0]
    assert not submission.readable


def test_our_solutions_beside_the_stubs_are_not_the_students_work(found, work):
    files = {f"exercises/{E04}": work.e04_stub, f"solutions/{E04}": work.e04}
    submission = found({f"a/{name}": text for name, text in files.items()} | {"z/x": ""})["a"]
    assert submission.code.modules == {"e04_evaluation": work.e04_stub.encode()}
    assert submission.passed_over == [f"solutions/{E04}"]


@pytest.mark.parametrize(
    ("other", "readable"), [("notes.md", True), ("answers.pdf", False), ("work.zip", False)]
)
def test_stubs_beside_what_cannot_be_read_are_no_ground_for_a_zero(found, work, other, readable):
    files = {f"a/{E04}": work.e04_stub, f"a/{other}": "?", f"b/{E04}": work.e04, f"b/{other}": "?"}
    assert [submission.readable for submission in found(files).values()] == [readable, True]


def test_only_files_with_different_work_are_rivals(found, work):
    submissions = found(
        {
            f"a/exercises/{E04}": "checked",
            f"a/old/{E04}": "other",
            f"b/{E04}": "same\n",
            "b/e04_evaluation-1.py": "same\r\n",
            f"c/exercises/{E04}": work.e04_stub,
            "c/e04_evaluation (2).py": "edited",
        }
    )
    assert e04s(submissions) == {"a": b"checked", "b": b"same\n", "c": b"edited"}
    assert [files_for_e04(submission) for submission in submissions.values()] == [
        [f"exercises/{E04}", f"old/{E04}"],
        [E04],
        ["e04_evaluation (2).py"],
    ]


def test_rivals_past_the_limit_are_named_for_review(found):
    [submission, _] = found({f"a/v{n}/{E04}": f"x = {n}" for n in range(5)} | {"b/x": ""}).values()
    assert files_for_e04(submission) == [f"v{n}/{E04}" for n in range(3)]
    assert submission.in_doubt and f"v3/{E04}, v4/{E04}" in submission.notes[0]


def test_a_canvas_download(found, zipped):
    submissions = found(
        {
            f"one_student_11_900_{E04}": "first",
            f"one_student_LATE_11_1000_e04_evaluation-{UUID}.py": "second",
            "one_student_11_901_e05_q_values-1.py": "",
            "étudiant_12_902_hw_1_2_final.zip": zipped({f"hw/{E04}": "zipped"}),
            f"twin_13_903_{E04}": "13",
            f"twin_14_904_{E04}": "14",
            "link_15_link.html": "",
        }
    )
    assert e04s(submissions) == {
        "one_student": b"second",
        "étudiant": b"zipped",
        "twin (13)": b"13",
        "twin (14)": b"14",
        "link": None,
    }
    assert "e05_q_values" in submissions["one_student"].code.modules
    assert len(submissions["one_student"].versions["e04_evaluation"]) == 1


@pytest.mark.parametrize("others", [[], ["hw_1_9_cy.py"], ["late.pdf"]])
def test_names_that_only_look_like_canvas_stay_apart(found, zipped, others):
    files = {f"hw_1_{n}_{n}.zip": zipped({E04: "x"}) for n in (7, 8)} | dict.fromkeys(others, "")
    assert len(found(files)) == len(files)


def test_a_moodle_download(found, zipped):
    submissions = found(
        {
            f"Student One_21_assignsubmission_file/{E04}": "1",
            "Student One_21_assignsubmission_onlinetext/onlinetext.html": "",
            f"Student Two_22_assignsubmission_file_{E04}": "2",
            "Student Three_23_assignsubmission_file_/hw.zip": zipped({E04: "3"}),
        }
    )
    assert e04s(submissions) == {"Student One": b"1", "Student Two": b"2", "Student Three": b"3"}


@pytest.mark.parametrize("wrapper", ["", "download/", "term/week 1/"])
def test_a_wrapped_class_is_unwrapped_and_litter_is_no_student(found, wrapper):
    files = {f"{name}/{E04}": name for name in "abc"} | {".DS_Store": "", "roster.csv": ""}
    submissions = found({wrapper + name: text for name, text in files.items()} | {"__MACOSX/x": ""})
    assert list(submissions) == ["a", "b", "c"]


def test_a_lone_student_is_not_taken_for_a_class(found):
    assert list(found({f"a/exercises/{E04}": "", "a/tests/x.py": "", "a/notes/y": ""})) == ["a"]


def test_loose_files_are_grouped_by_their_owner(found):
    submissions = found({f"a_{E04}": "", f"a_{E05}": "", "e04_evaluation_b.py": "", "c.py": ""})
    assert e04s(submissions) == {"a": b"", "b": b"", "c": None}
    assert "e05_q_values" in submissions["a"].code.modules


def test_the_ending_of_a_loose_file_is_no_part_of_its_owners_name(found, zipped):
    files = {f"a_{E04}": "", "a_e05_q_values.ipynb": notebook(), "b_e05_q_values.zip": zipped({})}
    assert list(found(files)) == ["a", "b"]


def test_a_stub_in_another_encoding_does_not_beat_a_notebook(found, work):
    stub = f"# café\n{work.e04_stub}".encode("cp1252")
    mine = notebook("def evaluation_sweep():\n    return 'notebook'")
    assert b"'notebook'" in e04s(found({f"a/{E04}": stub, "a/hw.ipynb": mine, "b/x.py": ""}))["a"]


def test_a_folder_and_a_zip_of_one_name_are_two_rows(found, zipped):
    assert e04s(found({f"a/{E04}": "1", "a.zip": zipped({E04: "2"})})) == {
        "a": b"1",
        "a (a.zip)": b"2",
    }


@pytest.mark.parametrize("name", ["a.tar.gz", "a.TGZ", "a/hw.tar-1.gz", "a/hw.tar (2).gz", "a.tar"])
@pytest.mark.parametrize("mode", ["w:gz", "w"])
def test_a_tar_is_read_like_a_zip(found, name, mode):
    tar = tarred({f"./é/._{E04}": "a Mac's", f"./é/{E04}": "mine"}, mode)
    assert e04s(found({name: tar, f"b/{E04}": "b"})) == {"a": b"mine", "b": b"b"}


def test_a_class_may_be_a_tar(tmp_path, write):
    write(tmp_path, {"class.tar.gz": tarred({f"a/{E04}": "", f"b/{E04}": ""})})
    with tree.opened(tmp_path / "class.tar.gz") as top:
        assert (top.name, [child.name for child in top.children()]) == ("class", ["a", "b"])


def test_each_bad_tar_has_its_reason(found):
    link, huge = tarfile.TarInfo(E04), tarfile.TarInfo(E04)
    link.type, link.linkname, huge.size = tarfile.SYMTYPE, "../secret.py", 2 * 10**9
    cases = {
        "corrupt": tarred({E04: "x"})[:-30],
        "is a link": tarred({link: ""}),
        "leads out": tarred({f"../{E04}": "x"}),
        "would unpack to over": huge.tobuf(),
        "over the limit": tarred({"x" * 200_000: "x"}),
    }
    for reason, data in cases.items():
        submissions = found({"n.tar.gz": data, f"right/{E04}": "x"})
        assert e04s(submissions) == {"n": None, "right": b"x"}
        assert reason in " ".join(submissions["n"].notes)


def claiming(size, archive):
    """A zip whose index says that its last member unpacks to this many bytes."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def test_each_bad_archive_has_its_reason_and_harms_no_other(found, zipped, monkeypatch):
    monkeypatch.setattr(tree, "MAX_ZIP_MB", 0.1)
    monkeypatch.setattr(tree, "MAX_INDEX_BYTES", 5000)
    link = zipfile.ZipInfo(E04)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    cases = {
        "is empty": zipped({}),
        "corrupt": zipped({E04: "x"})[:-30],
        "Bad CRC": zipped({E04: "abcdef"}, zipfile.ZIP_STORED).replace(b"abcdef", b"abcdeg"),
        "would unpack to over": claiming(2 * 10**9, zipped({E04: "x", "data": "x"})),
        "over the limit of 0.1 MB": zipped({E04: "x" * 200_000}, zipfile.ZIP_STORED),
        "50,000 files": zipped({E04: "x"} | {str(n): "" for n in range(200)}),
        "standard way": zipped({E04: "x"}, zipfile.ZIP_BZIP2),
        "leads out": zipped({f"../{E04}": "x", f"/{E04}": "x", f"a\\..\\..\\{E04}": "x"}),
        "is a link": zipped({link: "../../secret.py"}),
        "only n.zip/hw.pdf": zipped({"hw.pdf": "%PDF"}),
        "nested too deep": zipped(
            {"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({E04: ""})})})}
        ),
        "folders deep": zipped({"x/" * 50 + E04: "x"}),
    }
    for number, (reason, data) in enumerate(cases.items()):
        submissions = found({"n.zip": data, f"right/{E04}": "x"})
        assert e04s(submissions) == {"n": None, "right": b"x"}, number
        assert reason in " ".join(submissions["n"].notes)


def test_files_count_across_nested_zips(tmp_path, write, zipped):
    write(tmp_path, {"a.zip": zipped(dict.fromkeys("123", ""))})
    with contextlib.ExitStack() as opened, tree.opened(tmp_path) as top:
        allowance = tree.Allowance(opened, files=5)
        allowance.unpack(top.children()[0])
        with pytest.raises(tree.Unreadable, match="files"):
            allowance.unpack(top.children()[0])


def test_links_on_the_disk_are_not_followed(tmp_path, course, write, work):
    write(tmp_path, {f"outside/{E04}": work.e04, "class/a/x.txt": "", "class/b/x.txt": ""})
    try:
        (tmp_path / "class/a" / E04).symlink_to(tmp_path / "outside" / E04)
        (tmp_path / "class/b/exercises").symlink_to(tmp_path / "outside")
        (tmp_path / "class/c").symlink_to(tmp_path / "outside")
    except OSError:
        pytest.skip("this account can't make links")
    with contextlib.ExitStack() as opened, tree.opened(tmp_path / "class") as top:
        students = roster(top, whole := course(""), opened)
        submissions = [read_submission(student.uploads, whole) for student in students]
    assert [submission.code.modules for submission in submissions] == [{}, {}, {}]
    assert all("is a link" in submission.notes[0] for submission in submissions)


@pytest.mark.parametrize("file", ["e02_policies.pdf", "rest.rar", "E02.png"])
def test_a_file_that_may_hold_missing_work_is_named(write, tmp_path, course, work, file):
    files = {"e01_returns.py": work.e01, file: ""} | {f"A{n}.png": "" for n in range(12)}
    folder = write(tmp_path / "ann", files)
    partial = submission_at(folder, course("points = {e01 = 1, e02 = 1}"))
    assert partial.in_doubt and partial.readable
    assert partial.notes == [f"Not read, though it may hold missing work: {file}."]
    assert not submission_at(folder, course("points.e01 = 1")).in_doubt
