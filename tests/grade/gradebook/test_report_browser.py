"""report.html and similar.html in Chromium: on a projector, on paper and in a narrow window."""

import shutil
import subprocess
from pathlib import Path

import pytest

from checker.course import assignment
from checker.grade.choice import Version
from checker.grade.marks import Feedback, Mark
from checker.grade.outputs import Outputs
from checker.grade.report.pages import LIMITS, Report
from checker.grade.report.similarity import Group, Passage
from checker.grade.report.spool import Spool
from checker.grade.roster import Student
from checker.grade.rows import Row
from checker.mistakes.table import table

pytestmark = pytest.mark.dev

E04 = "e04_evaluation"
MARKUP = "<img src=x onerror=alert(1)>"
CROWD = [f"Pupil {n:02}" for n in range(40)]
NAMES = [
    "Eva Novak",
    "Łukasz Żak",
    "Søren O'Brien",
    "Jörg Weiß",
    "novakjan",
    "李雷",
    MARKUP,
    *CROWD,
]
FEEDBACK = "Yours is " + "0.123456, " * 25 + "expected 0.735123"
CODE = f"""\
import helpers  # </pre><script>document.title = 'run'</script>
def evaluation_sweep(mdp, policy, V):
    '''The stub's text.'''
    return {"V + " * 60}0.918273
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, write):
    """Everyone but Eva has a known mistake. The crowd has one passage in common."""
    folder = write(
        tmp_path_factory.mktemp("out"), {"kata.toml": 'title = "<1>"\n[points]\ne04 = 4'}
    )
    modules = {E04: CODE.encode(), "helpers": b"wide = '" + b"w" * 600 + b"'\n" + b"x = 1\n" * 500}
    mistakes = ["eva-novak", "evaluation-cut-short", *[*table()][-12:] * 4]
    with Spool() as spool:
        report = Report(assignment.read(folder / "kata.toml"), spool)
        for name, mistake in zip(NAMES, mistakes):
            failure = Feedback("f", "wrong", name, mistake, name, name, 4, mistakes=[mistake])
            code = Version(Path(), modules, {E04: "hw1.py"})
            report.add(name, FEEDBACK, [Mark(E04, "failed", 1, [failure])], code)
        rows = [Row(Student(name, str(100 + n)), [1], 1, 4) for n, name in enumerate(NAMES)]
        rows[-1].review = ["Look at this one."]
        shared = Passage(E04, "evaluation_sweep", {name: [2, 3, 4] for name in CROWD}, False)
        copied = Passage(E04, "evaluation_sweep", {"李雷": [2, 3, 4]}, True, "def original(): ...")
        twice = Passage(E04, "evaluation_sweep", {MARKUP: [2, 3, 4], "Eva Novak": [2, 3, 4]}, True)
        groups = [
            Group([MARKUP, "Eva Novak"], identical=True, passages=[twice]),
            Group(CROWD, passages=[shared] * (LIMITS["passages"] + 1)),
            Group(["李雷"], "the solutions", passages=[copied]),
        ]
        report.write(rows, groups, Outputs(folder))
    return folder


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(chromium, folder):
    """Opens a page. The test fails if the page logs anything, such as a script's error."""
    page, faults = chromium.new_page(viewport={"width": 1280, "height": 700}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))

    def visit(address):
        page.goto(f"{folder.as_uri()}/{address}")
        return page

    yield visit
    page.close()
    assert not faults


def printed(page):
    """The text that lands on the paper, with each run of spaces as one."""
    assert shutil.which("pdftotext"), "This test needs pdftotext, from Poppler."
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=page.pdf(format="A4"))
    return " ".join(text.decode().split())


def follow(page, link, target):
    """Click a link, and give the heading of the row that it shows."""
    from playwright.sync_api import expect

    page.click(link)
    row = page.locator(".row", has=page.locator(target))
    expect(page.locator(target)).to_be_in_viewport()
    expect(row.locator("summary")).to_be_in_viewport()
    assert page.locator(".row[open]").count() == 1
    return row.locator("summary").inner_text()


@pytest.mark.parametrize("address", ["report.html", "similar.html"])
def test_a_page_opens_and_prints_with_no_name(visit, address):
    page = visit(address)
    assert page.title() == page.inner_text("h1") and page.title().endswith("<1>")
    for text in page.inner_text("body"), printed(page):
        assert "No mark was changed" in text
        assert not any(name in text for name in [*NAMES, "eva-novak"])


def test_every_mistake_is_in_the_table_or_in_the_fold_below_it(visit):
    page = visit("report.html")
    rows = page.locator(".misconceptions tbody tr:visible")
    assert rows.count() == 10
    page.click("text=3 more mistakes")
    assert rows.count() == 13
    assert "1 student had a failure that matches no known mistake" in page.inner_text("body")


def test_search(visit):
    page = visit("report.html")
    page.click("#students > summary")
    for words, found in {
        "Eva": ["Eva Novak"],
        "Novak, Eva": ["Eva Novak"],
        "Novak,Jan": ["novakjan"],
        "lukasz": ["Łukasz Żak"],
        "ŻAK": ["Łukasz Żak"],
        "soren o’brien": ["Søren O'Brien"],  # noqa: RUF001
        "jorg weiss": ["Jörg Weiß"],
        "雷": ["李雷"],
        "101": ["Łukasz Żak"],
        "evaluation-cut-short": ["Łukasz Żak"],
        "review e04": [CROWD[-1]],
        "similar img": [MARKUP],
        "expected": [],
        "": NAMES,
    }.items():
        page.fill("#search", words)
        assert page.locator(".row:visible b").all_inner_texts() == found, words


def test_failing_code_says_what_it_leaves_out(visit):
    page = visit("report.html#student-1")
    assert page.locator("h4:visible").all_inner_texts() == ["hw1.py", "helpers.py"]
    assert page.locator("mark:visible").inner_text() == CODE.splitlines()[3]
    text = page.inner_text("body")
    assert "109 more characters left out" in text and "101 lines left out" in text
    assert CODE.splitlines()[0] in text and "The stub's text" not in text


def test_a_large_group_names_everyone_and_says_what_it_leaves_out(visit):
    page = visit("similar.html#group-2")
    assert page.locator("#group-2 a").all_inner_texts() == CROWD
    assert page.locator("pre:visible").count() == LIMITS["passages"] * LIMITS["copies"]
    text = page.inner_text("body")
    assert "the code of 34 more students" in text and "first 8 passages" in text


def test_identical_work_is_shown_once(visit):
    page = visit("similar.html#group-1")
    assert page.locator("#group-1 a").all_inner_texts() == [MARKUP, "Eva Novak"]
    assert page.locator("h4:visible").all_inner_texts() == [f"{MARKUP} hw1.py"]


def test_a_source_is_beside_its_copy(visit):
    sides = visit("similar.html#group-3").locator("pre:visible")
    assert sides.first.inner_text() == "def original(): ..."
    left, right = (side.bounding_box() for side in sides.all())
    assert left["y"] == pytest.approx(right["y"], abs=5) and left["x"] < right["x"]


def test_links_open_the_folds_that_they_lead_into(visit):
    page = visit("report.html#student-6")
    assert "like the solutions" in follow(page, "#student-6 a", "#group-3")
    page = visit("similar.html#group-2")
    assert CROWD[30] in follow(page, f"a:text-is('{CROWD[30]}')", "#student-38")


def test_a_link_leads_to_a_row_that_the_search_hid(visit):
    page = visit("report.html")
    page.click("#students > summary")
    page.fill("#search", "Eva")
    page.click("summary:has-text('may not reflect')")
    for _ in range(2):  # The second time, the address does not change.
        assert CROWD[-1] in follow(page, "#flagged a", f"#student-{len(NAMES)}")
        page.click(".row[open] > summary")


def test_the_report_prints_the_ends_of_long_lines(visit):
    page = visit("report.html")
    page.click("#students > summary")
    page.fill("#search", "novak")
    page.click("text=Open all")
    text = printed(page)
    assert text.count(FEEDBACK) == text.count("0.918273") == 2
    assert "Pupil" not in text


def test_similar_work_prints_the_ends_of_long_lines(visit):
    text = printed(visit("similar.html#group-3"))
    assert "def original" in text and text.count("0.918273") == 1 and text.count("V +") == 60


@pytest.mark.parametrize("address", ["report.html#student-1", "similar.html#group-1"])
def test_nothing_scrolls_sideways_in_a_narrow_window(visit, address):
    page = visit(address)
    page.set_viewport_size({"width": 400, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    too_wide = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName)"
    assert page.locator("html, pre, table").evaluate_all(too_wide) == []
