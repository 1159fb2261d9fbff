"""A saved notebook becomes modules that hold what its functions need, and nothing else."""

import json
from pathlib import Path

import pytest

from checker.course import built_in
from checker.course import notebooks as module
from checker.course.notebooks import RECORD, Notebook, UnreadableNotebook, origin, without_places
from checker.runtime.child.code import Code

COURSE = built_in()
E01 = COURSE.find("1")
STUB = "def discounted_return(rewards, gamma):\n    raise NotImplementedError"


def answer(expression):
    return f"def discounted_return(rewards, gamma):\n    return {expression}"


def run(data):
    source = Notebook.read("work.ipynb", data, COURSE).module(E01)
    exec(source, names := {})
    return names["discounted_return"]([], 0)


SEVEN = {
    "magics": ["%matplotlib inline\n!pip install x\nN = 7\nlen?\nfiles = !ls", answer("N")],
    "cell magics": ["%%bash\nN=1", "%%time\nN = 7", "%%writefile x.py\nN = 2", answer("N")],
    "an exercise written out": ["%%writefile exercises/e01_returns.py\n" + answer("7")],
    "a timed line": ["%time N = 7", answer("N")],
    "a magic without its sign": ["pip install x", "cd ..", answer("7")],
    "scratch": [answer("7") + "\nwhile True: pass\nassert 0", "x = 1 / 0", "input()"],
    "unused imports": ["from google.colab import drive\nimport absent; N = 7", answer("N")],
    "the last definition": [answer("1"), answer("7")],
    "an answer above its stub": [answer("7"), STUB],
    "a later helper": [answer("f()"), "def f(): return g()", "def g(): return 7"],
    "a constant's last value": ["N = 1 / 0", answer("N"), "N = 3", "N += 4"],
    "a default's own moment": ["N = 7\ndef f(n=N): return n\nN = 1", answer("f()")],
    "a call's own moment": ["def f(): return N\nN = 6\nM = f()\nN = 1", answer("M + f()")],
    "a table": ["T = []\nfor i in range(3):\n    T.append(i)\nT[0] = 4", answer("sum(T)")],
    "a filled table": ["T = [0]\ndef fill(t): t[0] = 7\nfill(T)", answer("T[0]")],
    "a global": ["def set_up():\n    global N\n    N = 7\nset_up()", answer("N")],
    "a local of the same name": ["n = 1 / 0", answer("sum(n for n in [7])")],
    "a loop's variable": ["n = 7\nx = [1 / 0 for n in [1]]", answer("n")],
    "a class": ["N = 7\nclass C:\n    n = N", answer("C.n")],
    "a decorator": ["import functools\n@functools.cache\ndef f(): return 7", answer("f()")],
    "a star": ["from math import *", answer("floor(7.5)")],
    "two imports of one package": ["import xml.dom\nimport xml", answer("7 * bool(xml.dom)")],
    "an import further down": ["N = math.floor(7.5)", answer("N"), "import math"],
    "a guarded import": [
        "try:\n    import absent as m\nexcept ImportError:\n    m = 7",
        answer("m"),
    ],
    "a module's method": ["import numpy as np\nnp.sort(absent)", answer("np.abs(7)")],
    "the future": ["N = 7", "from __future__ import annotations", answer("N")],
    "display": [answer("display(1) or 7")],
    "a broken scratch cell": [answer("len(range(7))"), "print(len(range(7))"],
    "a broken first try": [answer("(("), answer("7")],
    "a table that NumPy fills": [
        "import numpy as np\nT = np.eye(2)\nnp.fill_diagonal(T, 7)",
        answer("T[0, 0]"),
    ],
    "an output of NumPy": [
        "import numpy as np\nT = np.ones(1)\nnp.add(3, [4], out=T)",
        answer("T[0]"),
    ],
    "two imports on a line": [
        "import math as m, absent\nfrom math import e, gone",
        answer("m.ceil(e) + 4"),
    ],
    "a main guard": ["if __name__ == '__main__':\n    N = (3 +\n  4)\n    input()", answer("N")],
    "a result named like its function": [
        answer("7"),
        "discounted_return = discounted_return([], 0)",
    ],
    "a wrapped function": [
        answer("6"),
        "def up(f): return lambda *a: f(*a) + 1",
        "discounted_return = up(discounted_return)",
    ],
    "accents and CRLF": ["é = 'é'; N = 7\r\nM = 0\r\n", answer("N")],
}


@pytest.mark.parametrize("cells", SEVEN.values(), ids=list(SEVEN))
def test_a_function_means_what_it_does_in_the_notebook(ipynb, cells):
    assert run(ipynb("md:N = 0", *cells, colab={"provenance": []})) == 7


def test_a_byte_order_mark_and_the_old_format_are_read(ipynb):
    assert run(b"\xef\xbb\xbf" + ipynb(answer("7")).replace(b"\n", b"\r\n")) == 7
    cell = {"cell_type": "code", "input": [answer("7")], "outputs": [], "metadata": {}}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert run(json.dumps(old).encode()) == 7


@pytest.mark.parametrize(
    ("cells", "kind", "cell", "line"),
    [
        (["N = 1", "\n\n%ls\n" + answer("N / 0")], "error", "3", 5),
        (["%%time\ndef f():\n    return 1 / 0", answer("f()")], "error", "2", 3),
        ([answer("0"), "x = 1\n" + answer("1 +")], "syntax", "3", 3),
        (["x = 1\nN = = 2", answer("N")], "syntax", "2", 2),
        ([answer("0")], "wrong", "2", 1),
    ],
)
def test_a_failure_is_traced_to_its_cell_and_line(ipynb, verdict, cells, kind, cell, line):
    source = Notebook.read("é.ipynb", ipynb("md:Title", *cells), COURSE).module(E01)
    [failure] = verdict("1", source).failures
    found = origin(source, failure.line)
    assert (failure.kind, str(found)) == (kind, f"é.ipynb, cell {cell}, line {line}")


@pytest.mark.parametrize("data", [b"", b"[]", b"<<<<<<< HEAD", b'{"nbformat": 4}', b"\xff\xfe{"])
def test_what_is_no_notebook_is_refused(data):
    with pytest.raises(UnreadableNotebook, match="not a notebook"):
        Notebook.read("x.ipynb", data, COURSE)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CODE", "MAX_STATEMENTS"])
def test_a_notebook_past_a_limit_is_refused(ipynb, monkeypatch, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(UnreadableNotebook, match="over"):
        Notebook.read("x.ipynb", ipynb("x = 1", "y = 2"), COURSE)


def test_a_module_can_be_shown_without_its_places(ipynb):
    source = Notebook.read("x.ipynb", ipynb("N = 7", answer("N")), COURSE).module(E01)
    assert without_places(source).decode() == f"N = 7\n\n{answer('N')}\n"


def values(notebook):
    """What each version of e01 returns."""
    found = []
    for source in notebook.versions(E01):
        exec(source, names := {})
        found.append(names["discounted_return"]([], 0))
    return found


def checked(code, passed=("discounted_return",), exercise=E01.id):
    record = {"exercise": exercise, "passed": list(passed), "code": code}
    return "check(1)", [{"output_type": "display_data", "metadata": {}, "data": {RECORD: record}}]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["x = 1"], []),
        ([answer("1"), checked(answer("1") + "\n")], [1]),
        ([answer("1"), "check(1)", answer("2")], [2, 1]),
        ([answer("1"), "check(5)", answer("2")], [2]),
        (["N = 1", answer("N"), "check('e01')", "N = 2"], [2, 1]),
        (["N = 1", answer("N"), "if __name__ == '__main__':\n    N = 2"], [2, 1]),
        ([checked(answer("1"))], [1]),
        ([checked(answer("1")), checked(answer("2"), passed=[]), checked(answer("3"))], [3, 1, 2]),
        ([checked(answer(n)) for n in range(9)], [8, 7, 6]),
        ([checked(answer("1"), exercise="e05_q_values"), checked(None), checked([1])], []),
        ([checked(answer("1") + " " * module.MAX_CODE)], []),
        ([("x", [{"data": 1}, {"data": {RECORD: "x"}}])], []),
    ],
)
def test_the_versions_that_a_notebook_offers(ipynb, cells, expected):
    assert values(Notebook.read("x.ipynb", ipynb(*cells), COURSE)) == expected


def test_cells_are_also_read_in_the_order_in_which_they_were_run(ipynb):
    saved = json.loads(ipynb(answer("1"), answer("2"), answer("3")))
    for cell, count in zip(saved["cells"], [9, 4, None]):
        cell["execution_count"] = count
    assert values(Notebook.read("x.ipynb", json.dumps(saved).encode(), COURSE)) == [3, 1]


def test_a_record_is_shown_under_the_notebooks_own_name(ipynb):
    cell = checked(f"# cell [4], line 2\n{answer('1')}")
    [source] = Notebook.read("é.ipynb", ipynb(cell), COURSE).versions(E01)
    assert str(origin(source, 7)) == "é.ipynb, cell [4], line 3"
    assert without_places(source).startswith(b"# This is the code that check() saved")


def test_an_earlier_exercise_is_imported_first_and_copied_second(ipynb, answers, verdict):
    e05 = answers.leaning.replace("from .e01_returns import discounted_return\n", "")
    notebook = Notebook.read("all.ipynb", ipynb(answers.right, e05), COURSE)
    wrong = Code(Path("exercises"), {E01.id: answers.wrong.encode()})
    codes = [wrong.replacing({"e05_q_values": v}) for v in notebook.versions(COURSE.find("5"))]
    assert [verdict("5", code).status for code in codes] == ["blocked", "passed"]


@pytest.mark.parametrize(
    "start",
    [
        "!pip install x\nN = 7",
        "get_ipython().system('ls')\nN = 7",
        "get_ipython().run_cell_magic('time', '', 'N = 7')\n",
        "# %%time\n# N = 7",
        "N = 7\nprint(N",
        "if absent:\n#     %pip install x",
    ],
)
def test_an_exported_notebook_keeps_its_line_numbers(start):
    text = f'"""A lesson.\n\nN = 1"""\n\n{start}\n\nM = 0\n\n{answer("7 + M")}\n\ninput()\n'
    if "\nprint" not in start and "N = 7" in start:
        text = text.replace("7 + M", "N + M")
    notebook = Notebook.from_script("x.py", text.replace("\n", "\r\n").encode("utf-8-sig"), COURSE)
    assert values(notebook) == [7]
    [source] = notebook.versions(E01)
    line = source.splitlines().index(b"def discounted_return(rewards, gamma):") + 1
    assert str(origin(source, line)) == "x.py, line 10"


def test_a_learner_is_told_what_could_not_be_read(ipynb):
    def remarks(name, *cells):
        return " ".join(Notebook.from_script(name, ipynb(*cells), COURSE).remarks(E01))

    assert "text cell, cell 2 of x.ipynb" in remarks("x.ipynb", STUB, "md:" + answer("7"))
    assert remarks("x.ipynb", answer("7"), "md:" + answer("7")) == ""
    assert "x.py is a notebook that was renamed" in remarks("x.py", answer("7"))
    assert "merge conflict" in remarks("x.ipynb", f"<<<<<<< HEAD\n{answer('7')}\n=======")
    with pytest.raises(UnreadableNotebook, match="merge conflict"):
        Notebook.read("x.ipynb", ipynb("1").replace(b"\n", b"\n<<<<<<< HEAD\n", 1), COURSE)
