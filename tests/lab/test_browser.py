"""Both pages in Chromium. `visit` also fails a test on any console error or outside request."""

import pytest

pytestmark = pytest.mark.dev

# The colours of (20, 0), at the top left of a map, and of (0, 20).
CORNER_PIXELS = (
    "map => [0, 20].map(at => [...map.getContext('2d').getImageData(at, at, 1, 1).data])"
)


@pytest.fixture(scope="module")
def url(command):
    with command("--solutions", "--port", 0) as (_, url):
        yield url


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def shows(page, panel, numbers):
    for path, text in numbers.items():
        expect(page.locator(f'#{panel} [data-show="{path}"]').last).to_have_text(text)


def press(page, panel, label):
    page.locator(f"#{panel}").get_by_role("button", name=label, exact=True).click()


def enter(page, setting, value):
    field = page.locator(f'[data-setting="{setting}"]').first
    field.fill(str(value))
    field.blur()


def at_rest(page):
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def test_the_chain(visit, url):
    page = visit(url)
    shows(page, "values", {"V.0": "0.735123", "V.1": "0.898483", "Q.0.1": "0.808635"})
    shows(page, "zero", {"holds.0": "✓ yes", "holds.1": "✓ yes"})
    page.get_by_role("switch").check()
    shows(page, "zero", {"holds.0": "✗ no", "holds.1": "✗ no", "holds.2": "✓ yes"})
    for _ in range(4):
        page.get_by_label("Chance of going right from s1").press("ArrowRight")
    shows(page, "values", {"V.0": "0.794897", "V.1": "0.971541", "Q.0.0": "0.715407"})

    expect(page.locator("#predict table")).to_be_hidden()
    press(page, "predict", "It stays the same")
    expect(page.get_by_text("In fact it rises")).to_be_visible()
    shows(page, "predict", {"before.Q.0.0": "0.661610", "after.Q.0.0": "0.715407"})


def test_jacks_day_and_backup_follow_the_selected_state(visit, url):
    page = visit(url, "jack")
    shows(page, "backup", {"rentals.0": "2.999616", "rentals.1": "3.995869", "Q": "$69.95"})
    press(page, "day", "Simulate 1,000 days")
    shows(page, "day", {"rewards.length": "1,000", "expected": "$69.95"})
    page.select_option("#guess", "optimal")
    shows(page, "backup", {"Q": "$574.95"})

    grid = page.locator("#grid .layer")
    grid.click(position={"x": 3, "y": 3})
    for panel in ("grid", "backup", "policy"):
        shows(page, panel, {"state": "(20, 0)"})
    grid.press("ArrowDown")
    grid.press("ArrowRight")
    shows(page, "day", {"state.0": "19", "state.1": "1"})

    enter(page, "gamma", 1)
    expect(page.locator('[data-setting="gamma"]')).to_have_value("0.9")
    expect(page.locator(".map.drawn")).to_have_count(6)
    for part in (".js-plotly-plot", ".xtitle", ".ytitle"):
        expect(page.locator(part)).to_have_count(7)


def test_policy_iteration_finds_the_books_policy(visit, url):
    page = visit(url, "jack")
    at_rest(page)
    press(page, "policy", "One sweep")
    shows(page, "policy", {"run.sweeps": "1", "here.V": "69.955", "cells": "440"})
    enter(page, "threshold", 0.001)
    press(page, "policy", "Evaluate to convergence")
    shows(page, "policy", {"settled": "✓ yes", "stable": "✗ no"})
    enter(page, "sweeps", 1000)
    press(page, "policy", "Run the full loop")
    shows(page, "policy", {"rounds": "318, 272, 79, 8, 0", "stable": "✓ yes", "cycle": "5"})
    for cars1, cars2, move in [(20, 0, "+5"), (0, 20, "\N{MINUS SIGN}4"), (10, 10, "0")]:
        enter(page, "cars1", cars1)
        enter(page, "cars2", cars2)
        shows(page, "policy", {"here.move": move})
    pixels = page.locator('#policy [data-figure="moves"] canvas').evaluate(CORNER_PIXELS)
    assert [red > blue for red, _, blue, _ in pixels] == [True, False]  # Orange, and purple.
    press(page, "policy", "Reset")
    shows(page, "policy", {"run.sweeps": "0", "here.V": "0.000"})


def test_two_tabs_solve_different_problems(visit, url):
    book, shuttle = visit(url, "jack"), visit(url, "jack")
    shuttle.get_by_label("exercise 4.7").check()
    book.bring_to_front()
    book.locator("#value [data-slow]").check()
    press(book, "value", "Run")
    expect(book.locator('#value [data-show="cells"]')).to_have_text("441")
    press(book, "value", "Pause")
    book.locator("#value [data-slow]").uncheck()
    press(book, "value", "Run")
    shows(book, "value", {"run.sweeps": "45", "distance": "4.25"})
    for method in ("policy", "value"):
        shows(book, "compare", {f"{method}.V.0": "421.4141", f"{method}.V.440": "636.9896"})
        shows(shuttle, "compare", {f"{method}.V.0": "429.9463", f"{method}.V.440": "603.5367"})
    shows(shuttle, "value", {"run.sweeps": "0"})


@pytest.mark.parametrize("path", ["", "jack"])
def test_a_page_fits_a_phone(visit, url, path):
    page = visit(url, path)
    page.set_viewport_size({"width": 360, "height": 740})
    at_rest(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_follows_the_learners_saves(visit, command, folder):
    with command("--impl", folder.path, "--port", 0) as (_, url):
        page = visit(url)
        badge = page.locator("#values .sources li", has_text="advantages")
        status = page.locator("#values .status")
        expect(badge).to_contain_text("reference: yours is to do")

        folder.write("advantages", "def advantages(Q, V):\n    return Q + V[:, None]")
        expect(badge).to_contain_text("reference: yours fails")
        shows(page, "values", {"A.1.1": "+0.101517"})
        page.select_option("#mode", "mine")
        shows(page, "values", {"A.1.1": "+1.898483"})
        expect(badge).to_contain_text("yours, failing")

        markup = "<img src=x onerror=alert(1)>"
        folder.write("advantages", f"def advantages(Q, V):\n    raise ValueError({markup!r})")
        expect(status).to_contain_text(f"ValueError: {markup}")
        expect(page.locator("main img")).to_have_count(0)

        endless = "def advantages(Q, V):\n    while abs(V[0] - 0.735123) < 1e-6: pass"
        folder.write("advantages", endless)
        expect(status).to_contain_text("Your advantages is running")

        folder.write("advantages", "", solved=True)
        expect(badge).to_contain_text("yours ✓")
        expect(status).to_be_hidden()
        shows(page, "values", {"A.1.1": "+0.101517"})
        page.close()
