"""What a student sees is what a grader finds: a mark is never lower than `kata check` showed."""

import json
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from checker.course import assignment
from checker.engine.judge import Judge
from checker.grade.marking import mark
from checker.grade.submission import submission_at
from checker.workspace.notebooks.reading import read_code

RIGHT = "def discounted_return(r, g):\n    return sum(g**t * x for t, x in enumerate(r))\n"
WRONG = "def discounted_return(r, g):\n    return sum(r)\n"
STUB = "def discounted_return(r, g):\n    raise NotImplementedError\n"
E01 = "exercises/e01_returns.py"


def notebook(source):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [cell]})


LAYOUTS = [
    {E01: RIGHT},
    {E01: "from . import discounted_return", "exercises/__init__.py": RIGHT},
    {E01: "from .tools import *", "exercises/tools.py": "from b import *", "exercises/b.py": RIGHT},
    {
        E01: "discounted_return = __import__('to' + 'ols').discounted_return",
        "exercises/tools.py": RIGHT,
    },
    {E01: f"{STUB}from .e09_value_iteration import *", "exercises/e09_value_iteration.py": RIGHT},
    {E01: f"try:\n    from .missing import *\nexcept ImportError:\n    pass\n{RIGHT}"},
    {E01: STUB, "notebooks/mine.ipynb": notebook(RIGHT)},
    {
        E01: STUB,
        "hw.ipynb": notebook("import tools\ndef discounted_return(*a): return tools.f(*a)"),
        "exercises/tools.py": RIGHT.replace("discounted_return", "f"),
    },
]
CLUTTER = [
    "exercises/e01_returns (2).py",
    "exercises/e01_returns_old.py",
    "exercises/old/e01_returns.py",
    "backup/exercises/e01_returns.py",
    "backup/exercises/tools.py",
    "exercises/scratch.py",
    "exercises/tools-1.py",
    "solutions/e01_returns.py",
    "e01_returns.py",
    "__init__.py",
    "a.py",
]
SAVED_AS = [
    str.encode,
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: f"# café\n{text}".encode("cp1252"),
]


@pytest.mark.dev
def test_no_mark_is_lower_than_check_showed(tmp_path, write, zipped, worker):
    course = assignment.read(write(tmp_path, {"kata.toml": "[points]\ne01 = 1"}) / "kata.toml")

    @settings(
        max_examples=50,
        phases=[Phase.generate],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(
        layout=st.sampled_from(LAYOUTS),
        clutter=st.dictionaries(st.sampled_from(CLUTTER), st.sampled_from([WRONG, STUB, "(", ""])),
        save=st.sampled_from(SAVED_AS),
        wrapper=st.sampled_from(["", "my work é/"]),
    )
    def holds(layout, clutter, save, wrapper):
        files = clutter | layout
        files = {n: save(text) if n.endswith(".py") else text for n, text in files.items()}
        root = write(Path(tempfile.mkdtemp(dir=tmp_path)), files)
        code = read_code(root / "exercises", course)
        shown = Judge(course, code).check(course.find("1"), worker).score
        write(root, {"upload.zip": zipped({wrapper + name: data for name, data in files.items()})})
        [marked] = mark(course, submission_at(root / "upload.zip", course).versions, worker)
        assert marked.score >= shown == 1

    holds()


def test_feedback_on_a_notebook_names_the_cell(tmp_path, write, worker):
    course = assignment.read(write(tmp_path, {"kata.toml": "[points]\ne01 = 1"}) / "kata.toml")
    write(tmp_path, {"a/work/hw.ipynb": notebook(WRONG)})
    [marked] = mark(course, submission_at(tmp_path / "a", course).versions, worker)
    assert "Look in  work/hw.ipynb, cell 1" in marked.failures[0].text.replace("\\", "/")


@pytest.mark.dev
def test_submit_packs_the_work_and_scores_the_zip(tmp_path, write, kata):
    files = {E01: "from .tools import *", "exercises/tools.py": RIGHT, "exercises/data.txt": ""}
    others = {"kata.toml": "[points]\ne01 = 2\ne02 = 1", "kata.py": "", ".venv/a.py": ""}
    said = kata("submit", cwd=write(tmp_path, files | others))
    assert zipfile.ZipFile(tmp_path / "submission.zip").namelist() == [E01, "exercises/tools.py"]
    assert all(part in said for part in (E01, "e02_policies.py is missing", "scores 2 of 3"))
