"""Over a term of reruns, nothing that a person entered is lost."""

import pytest

from checker.grade.feedback import file_names
from checker.grade.roster import Student
from checker.grade.tables import as_text

ANN, BO, CY = "aaltoann_11_901_", "östbo_12_902_", "colecy_13_903_"
KATAS = "Katas (8)"


def test_a_persons_marks_are_kept_unless_asked_and_an_excusal_always(term):
    term.hand_in({ANN: 1, BO: 0, CY: 3})
    said = term.fill(export=term.canvas("EX", "2.00", "6.00"))
    assert term.column(KATAS) == ["EX", "2.00", "6.00"]
    assert [line.partition(", because")[0] for line in term.unmatched] == [
        "Kept EX, where this run gives 2: Aalto, Ann (id 11)",
        "Kept 2.00, where this run gives 0: Öst, Bo (id 12)",
    ]
    assert "Nobody is unmatched" not in said
    assert [*term.returned] == [f"{CY}e01_returns.py"]
    term.fill("--replace")
    assert term.column(KATAS) == ["EX", "0", "6.00"]


def test_a_regrade_replaces_only_what_this_folder_last_wrote(term):
    term.hand_in({ANN: 1, BO: 1, CY: 1})
    term.fill(export=term.canvas(cy="2.00"))
    term.hand_in({ANN: 2, BO: 2, CY: 2})
    term.fill(export=term.canvas("2.00", "5.00", "2.00").replace("Katas", "Renamed"))
    assert term.column("Renamed (8)") == ["4", "5.00", "2.00"]

    term.hand_in({ANN: 3})
    term.fill()  # The same export, although its 2.00 is no longer what was last written.
    assert term.column("Renamed (8)")[0] == "6"
    term.fill(export=term.canvas("2.00"))  # A person went back to the first mark.
    assert term.column(KATAS)[0] == "2.00"


def test_a_mark_typed_into_the_filled_sheet_stays_in_it(term):
    term.hand_in({ANN: 1, BO: 1})
    term.fill(export=term.canvas())
    edited = term.read("export-filled.csv").replace("A,2", "A,7.5", 1).replace("B,", "B,EX")
    term.write({"out/export-filled.csv": edited.replace(",", ";")})
    for score, export in [(2, None), (3, term.canvas()), (3, term.canvas("7.50", "6.00", "EX"))]:
        term.hand_in({ANN: score, BO: score})
        term.fill(export=export)
        ann, bo, cy = term.column(KATAS)
        assert (float(ann), float(bo), cy) == (7.5, 2 * score, "EX")
    term.fill(export=term.canvas())  # The gradebook had it, and a person has cleared it there.
    assert term.column(KATAS) == ["6", "6", ""]


@pytest.mark.parametrize("uploaded", ["", "7.50"])
def test_the_newer_of_an_override_and_a_typed_mark_wins(term, uploaded):
    def type_over(mark):
        edited = term.read("export-filled.csv").replace(f"A,{mark}\n", "A,7.5\n")
        term.write({"out/export-filled.csv": edited})

    term.hand_in({ANN: 1})
    term.fill(export=term.canvas())
    type_over(2)
    term.fill()
    term.write({"overrides.csv": "student,total\naaltoann,3"})
    term.fill(export=term.canvas(uploaded))
    assert term.unmatched[0].startswith("Replaced 7.5")
    term.fill()
    assert term.column(KATAS)[0] == "6"
    term.fill(export=term.canvas("6.00"))
    type_over("6.00")
    for export in (None, term.canvas("7.5")):
        term.fill(export=export)
        assert term.column(KATAS)[0] == "7.5"


def test_an_override_leaves_an_excusal_and_a_mark_that_may_be_newer(term):
    term.hand_in({ANN: 1, BO: 1})
    term.fill(export=term.canvas("EX"))
    term.write({"overrides.csv": "student,total\n11,3\n12,3"})
    for export in (term.canvas("EX", "5.00"), None):
        term.fill(export=export)
        assert term.column(KATAS) == ["EX", "5.00", ""]


def test_marks_typed_into_a_sheet_of_the_first_release(term):
    grades = "student,total,max_total,e01_returns,platform_id,notes\na,1,4,1,11,\nb,1,4,1,12,\n"
    term.write({"out/grades.csv": grades, "out/export-filled.csv": term.canvas("2", "3", "5")})
    term.hand_in({ANN: 4, BO: 4})
    for export in (term.canvas(), None):
        term.fill(export=export)
        assert term.column(KATAS) == ["8", "3", "5"]
        assert [line[:6] for line in term.unmatched] == ["Kept 3", "Kept 5", "No sub"]


@pytest.mark.parametrize(
    ("before", "after", "namesake"),
    [
        (ANN, ANN, {"aaltoann_14_904_": 1}),
        ("Participant_1_assignsubmission_file_", "Ann_1_assignsubmission_file_", {}),
    ],
)
@pytest.mark.parametrize("score", [1, 2])
def test_edited_feedback_follows_a_student_whose_name_changes(term, before, after, namesake, score):
    term.hand_in({before: 1})
    term.grade()
    [file] = term.out.glob("feedback/*")
    file.write_bytes(b"Well tried.")
    term.hand_in({after: score} | namesake)
    assert (f"edits: feedback/{file.name}" in term.grade()) == (score == 2)
    term.grade()
    edited = [text == b"Well tried." for text in term.returned.values()]
    assert edited == [score == 1] + [False] * len(namesake)
    assert b"Well tried." in everything(term)


def test_edited_feedback_that_is_nobodys_is_named(term):
    term.hand_in({"anon_qB7xZ_901_": 1})
    term.grade()
    term.write({"out/feedback/anon_qB7xZ.txt": "Well tried."})
    term.hand_in({ANN: 1})
    assert "nobody has that name: feedback/anon_qB7xZ.txt" in term.grade()


def test_late_work_alone_with_an_old_export_clears_no_mark(term):
    term.hand_in({ANN: 1})
    term.fill(export=term.canvas())
    term.hand_in({BO: 1})
    term.fill()
    assert term.column(KATAS) == ["2", "2", ""]
    term.fill(export=term.canvas("2.00"))
    assert term.column(KATAS) == ["2.00", "2", ""]


def test_a_mark_in_another_column_is_not_ours(term):
    term.hand_in({ANN: 1})
    term.fill(export=term.canvas())
    term.hand_in({ANN: 2})
    term.fill(export=term.canvas("2.00").replace(KATAS, "Quiz (9)"))
    assert term.column("Quiz (9)")[0] == "2.00"


def test_a_folder_of_the_first_release(term):
    """It wrote Ann's mark. Bo's was edited in both files, and Cy's came in the export."""
    old = {
        "out/grades.csv": "\ufeffstudent,total,max_total,e01_returns,platform_id,notes\r\n"
        "aaltoann,1,4,1,11,\r\nöstbo,3,4,1,12,\r\n",
        "out/grades.previous.csv": "corrected by hand",
        "out/old-filled.csv": term.canvas("2", "6", "5.00"),
        "out/feedback/aaltoann.txt": "See me.",
    }
    term.write(old)
    term.hand_in({ANN: 4, BO: 4, CY: 4})
    term.fill(export=term.canvas("2.00", "6.00", "5.00"))
    assert term.column(KATAS) == ["8", "6.00", "5.00"]
    assert {text.encode() for text in old.values()} <= everything(term)


def everything(term):
    return {path.read_bytes() for path in term.out.rglob("*") if path.is_file()}


@pytest.mark.parametrize("record", ["kept", "lost"])
def test_no_edit_is_ever_destroyed(term, record):
    term.hand_in({ANN: 0})
    term.fill(export=term.canvas())
    edits = set()
    for score in (1, 1, 2, 3):
        for path in [*term.out.glob("[!.]*.*"), term.out / "feedback/aaltoann.txt"]:
            if path.read_bytes() not in edits:
                edits.add(edit := f"edit {len(edits)}".encode())
                path.write_bytes(edit)
        if record == "lost":
            (term.out / ".written.json").write_bytes(b"{")
        term.hand_in({ANN: score})
        assert "overrides.csv" in term.fill()
        assert term.totals == {"aaltoann": str(score)}
        term.fill()
        assert edits <= everything(term)


def test_edited_feedback_is_what_goes_back_until_the_mark_changes(term):
    term.hand_in({ANN: 1})
    term.grade()
    term.write({"out/feedback/aaltoann.txt": "Well tried."})
    term.grade()
    assert [*term.returned.values()] == [b"Well tried."]
    term.hand_in({ANN: 2})
    assert "feedback/aaltoann.txt" in term.grade()
    assert b"2 of 4" in term.returned[f"{ANN}e01_returns.py"]


def test_files_that_nobody_edited_are_simply_replaced(term):
    for score in (1, 2, 3):
        term.hand_in({ANN: score})
        term.fill(export=term.canvas())
    assert not (term.out / "kept").exists()
    assert term.column("total", "grades.previous.csv") == ["2"]


@pytest.mark.parametrize(
    "above", [{}, {"kata.toml": "format = 1"}, {"kata.toml": "points.e02 = 1"}]
)
def test_no_gradebook_is_filled_from_an_assignment_that_nobody_chose(term, monkeypatch, above):
    term.hand_in({ANN: 4})
    term.source = term.source.absolute()
    monkeypatch.chdir("..")
    term.write(above)
    said = term.fill(export=term.canvas(), status=2)
    assert f"--assignment {term.source.with_name('kata.toml')}" in said
    assert not term.out.exists()


def test_the_review_list(term):
    files = {"d/e01_returns.py": "score = 1 # torch", "e/answers.pdf": ""}
    term.hand_in({"a/": 4, "b/": 2, "c/": 0} | files)
    term.grade()
    c, d, e = term.read("review.txt").splitlines()
    assert c == "c: Nothing earned a point."
    assert d == "d: It imports what is not installed here: torch."
    assert e.startswith("e: No work could be read.") and "answers.pdf" in e


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@SUM(1)", " =1", "\t=1", '"=1'])
def test_no_cell_can_become_a_formula(cell):
    assert as_text(cell).startswith("'")
    assert as_text(f"a;{cell}").startswith("a;'")


def test_feedback_files_are_distinct_and_stay_in_their_folder():
    files = file_names(map(Student, ["../a", "A:b", "a?B", "con", "..", "Élève"]))
    stems = "_a", "A_b", "a_B (2)", "_con", "_", "Élève"
    assert [*files.values()] == [f"feedback/{stem}.txt" for stem in stems]
