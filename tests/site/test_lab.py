"""The lab and the pictures, as the site has them."""

import re

import pytest

from checker.course import assignment, built_in
from checker.course.stubs import stub
from checker.runtime.child.code import Code
from checker.site import pictures
from course.lab import site as lab


def handout(tmp_path, id):
    (file := tmp_path / "kata.toml").write_text(f"handout = true\n[points]\n{id} = 1\n", "utf-8")
    return assignment.read(file)


def stubs(tmp_path):
    return Code(tmp_path, {e.id: stub(e).encode() for e in built_in().exercises})


@pytest.mark.parametrize(
    ("id", "pages"), [("e01", []), ("e04", ["lab/index.html"]), ("e10", ["lab/jack.html"])]
)
def test_a_hand_out_has_only_its_own_pages_and_all_that_they_load(tmp_path, id, pages):
    files = lab.files(course := handout(tmp_path, id))
    assert list(lab.pages(course)) == [name for name in files if name.endswith(".html")] == pages
    assert ("lab/plotly.js" in files) == ("lab/jack.html" in pages)
    for page in pages:
        for link in re.findall(r'(?:href|src)="([^#"]+)"', files[page].decode()):
            assert link == "../index.html" or f"lab/{link}" in files


def test_a_hand_out_has_only_the_pictures_that_it_can_show(tmp_path):
    assert pictures.illustrated(handout(tmp_path, "e04")) == {}
    found = pictures.illustrated(handout(tmp_path, "e06"))
    assert found["e06_advantages"].name == "chain"
    assert {subject.name for subject in found.values()} == {"chain"}


def test_show_names_the_function_that_is_still_to_be_written(tmp_path):
    text = pictures.show(built_in(), stubs(tmp_path), {"id": "e06_advantages"})["text"]
    assert text.startswith("There is no picture yet.\npolicy_evaluation is still to be written.")


def test_only_changed_exercises_are_checked(tmp_path):
    solved = built_in()["e05_q_values"].solution.read_bytes()
    code = stubs(tmp_path).replacing({"e05_q_values": solved})
    assert lab.answer(built_in(), code, {"results": []})["unchecked"] == ["e05_q_values"]


SAVE = """async (code) => {
  const store = await import("../static/store.js");
  store.save(store.pathOf("e06_advantages"), code);
}"""
# It passes the checks, but never ends on the chain as the page first has it.
ENDLESS = """
def advantages(Q, V):
    while abs(V[0] - 0.735123) < 1e-6:
        pass
    return Q - V[:, None]
"""


@pytest.mark.dev
def test_the_lab_runs_the_references_and_then_saved_work_that_can_be_stopped(chromium, address):
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    page = chromium.new_page()
    page.goto(f"{address}lab/jack.html")
    page.locator('[data-setting="gamma"]').fill("0.5")
    page.keyboard.press("Tab")
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)  # Now no panel changes its height.
    page.locator("#compare").scroll_into_view_if_needed()
    expect(page.locator("#compare")).to_contain_text("42.4710")
    expect(page.locator("#compare .js-plotly-plot")).to_be_visible()

    page.get_by_role("link", name="Value, Q and advantage").click()
    advantage = page.locator('#values [data-show="A.1.1"]')
    expect(advantage).to_have_text("+0.101517")
    page.evaluate(SAVE, ENDLESS)
    expect(page.locator("#values .sources .passes")).to_have_text("advantages yours ✓")
    for panel in ("predict", "zero", "values"):
        page.locator(f"#{panel}").get_by_role("button", name="Stop").click()
    expect(page.locator("#values .status")).to_contain_text("Stopped.")
    page.locator('[data-setting="discount"]').fill("0")
    expect(advantage).to_have_text("+0.300000")

    page.get_by_role("link", name="The course").click()
    assert page.url == f"{address.replace(' ', '%20')}index.html"
    page.close()
