"""Both pages in Chromium. `visit` also fails a test on any console error or outside request."""

import re

import pytest

pytestmark = pytest.mark.dev

# The colours of (20, 0), at the top left of a map, and of (0, 20).
CORNER_PIXELS = (
    "map => [0, 20].map(at => [...map.getContext('2d').getImageData(at, at, 1, 1).data])"
)
CONTROL_VALUES = "controls => controls.map(c => [c.value, c.checked, c.ariaPressed])"
CLICK_ONCE_SHOWN = """button => {
  const timer = setInterval(() => {
    if (!button.checkVisibility()) return;
    clearInterval(timer);
    button.click();
  }, 10);
}"""
OVERFLOWING = """tables => {
  const right = element => element.getBoundingClientRect().right;
  return tables.filter(table => right(table) > right(table.closest(".panel"))).length;
}"""


@pytest.fixture(scope="module")
def url(command):
    with command("--solutions", "--port", 0) as (_, url):
        yield url


def expect(locator):
    from playwright import sync_api

    return sync_api.expect(locator)


def shows(page, panel, numbers):
    for path, text in numbers.items():
        expect(page.locator(f'#{panel} [data-show="{path}"]').last).to_have_text(
            text, use_inner_text=True
        )


def press(page, panel, label):
    page.locator(f"#{panel}").get_by_role("button", name=label, exact=True).click()


def enter(page, setting, value):
    field = page.locator(f'[data-setting="{setting}"]').first
    field.fill(str(value))
    field.blur()


def at_rest(page):
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def compare(page):
    """Scrolls to the last panel, which starts it, and waits for its result."""
    at_rest(page)  # The panels above it have their full height.
    page.locator("#compare").scroll_into_view_if_needed()
    expect(page.locator("#compare .plot")).to_be_visible()


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 360)
    assert page.locator("table").evaluate_all(OVERFLOWING) == 0


def test_the_chain(visit, url):
    page = visit(url)
    shows(page, "values", {"V.0": "0.735123", "V.1": "0.898483", "Q.0.1": "0.808635"})
    shows(page, "zero", {"holds.0": "✓ yes", "holds.1": "✓ yes"})
    page.get_by_role("switch").check()
    shows(page, "zero", {"holds.0": "✗ no", "holds.1": "✗ no", "holds.2": "✓ yes"})
    page.get_by_label("Chance of going right from s0").fill("0.3")
    shows(page, "zero", {"other.0": "0.000", "V.0": "0.636"})
    expect(page.get_by_text("it promises nothing")).to_be_visible()
    page.get_by_label("Chance of going right from s0").fill("0.5")
    for _ in range(4):
        page.get_by_label("Chance of going right from s1").press("ArrowRight")
    shows(page, "values", {"V.0": "0.794897", "V.1": "0.971541", "Q.0.0": "0.715407"})

    expect(page.locator("#predict table")).to_be_hidden()
    press(page, "predict", "It stays the same")
    expect(page.get_by_text("In fact it rises")).to_be_visible()
    shows(page, "predict", {"before.Q.0.0": "0.661610", "after.Q.0.0": "0.715407"})
    fits_a_phone(page)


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

    enter(page, "gamma", 0.1)
    compare(page)
    expect(page.locator(".map.drawn")).to_have_count(6)
    for part in (".js-plotly-plot", ".xtitle", ".ytitle"):
        expect(page.locator(part)).to_have_count(7)


def test_policy_iteration_finds_the_books_policy_and_never_ticks_a_wrong_one(visit, url):
    page = visit(url, "jack")
    at_rest(page)
    press(page, "policy", "One sweep")
    shows(page, "policy", {"step.sweeps": "1", "here.V": "69.955", "cells": "440"})
    press(page, "policy", "Evaluate to convergence")
    shows(page, "policy", {"settled": "✓ yes", "stable": "✗ no"})
    press(page, "policy", "Improve")
    press(page, "policy", "Improve")
    expect(page.get_by_text("that proves nothing yet")).to_be_visible()
    press(page, "policy", "Evaluate to convergence")
    shows(page, "policy", {"settled": "✓ yes", "stable": "✗ no"})
    press(page, "policy", "Run the full loop")
    press(page, "policy", "Run on to V*")
    expect(page.locator("#policy [data-finish]")).to_be_hidden()
    enter(page, "cars1", 0)
    enter(page, "cars2", 0)
    shows(page, "policy", {"here.V": "421.414", "stable": "✓ yes"})
    for cars1, cars2, move in [(20, 0, "+5"), (0, 20, "\N{MINUS SIGN}4"), (10, 10, "0")]:
        enter(page, "cars1", cars1)
        enter(page, "cars2", cars2)
        shows(page, "policy", {"here.move": move})
    pixels = page.locator('#policy [data-figure="moves"] canvas').evaluate(CORNER_PIXELS)
    assert [red > blue for red, _, blue, _ in pixels] == [True, False]  # Orange, and purple.
    press(page, "policy", "Reset")
    shows(page, "policy", {"step.sweeps": "0", "here.V": "0.000"})


def test_the_backup_waits_for_a_run_that_can_be_paused(visit, url):
    page = visit(url, "jack")
    at_rest(page)
    page.locator("#value").get_by_label("Slow motion").check()
    press(page, "value", "Run")
    expect(page.locator('#value [data-show="cells"]')).to_have_text("441")
    page.select_option("#guess", "value")
    expect(page.locator("#backup .status")).to_contain_text("That V is changing")
    expect(page.get_by_text("V is still 0")).to_be_hidden()
    press(page, "value", "Pause")
    page.locator("#value").get_by_label("Slow motion").uncheck()
    press(page, "value", "Run")
    shows(page, "value", {"step.sweeps": "45", "distance": "4.25"})


def test_no_panel_shows_a_result_whose_inputs_have_changed(visit, url):
    page = visit(url, "jack")
    page.select_option("#guess", "optimal")
    compare(page)
    shows(page, "compare", {"value.V.0": "421.4141"})
    at_rest(page)
    held = []
    page.route(re.compile(r"/api/\w+/\w+/.+/\d+$"), lambda route: held.append(route))
    enter(page, "gamma", 0.5)
    results = ":is([data-show], [data-when], canvas, .plot):visible"
    expect(page.locator(f".panel:not(#poisson) {results}")).to_have_count(0)
    expect(page.locator("#poisson .plot:visible")).to_have_count(4)
    expect(page.locator("#backup .status")).to_contain_text("Waiting for V*")
    page.unroute_all()
    page.reload()
    expect(page.locator('[data-setting="gamma"]')).to_have_value("0.5")


def test_controls_step_and_refuse_sensibly(visit, url):
    page = visit(url, "jack")
    gamma = page.locator('[data-setting="gamma"]')
    gamma.press("ArrowDown")
    expect(gamma).to_have_value("0.89")
    enter(page, "gamma", 1)
    expect(page.get_by_text("1 is not a number from 0 to 0.99. It is still 0.89.")).to_be_visible()
    page.get_by_text("The chances as numbers").press("Enter")
    shows(page, "poisson", {"requests1.0": "0.0498", "counts.12": "12+"})
    fits_a_phone(page)


def test_a_shared_bug_is_called_a_bug_and_a_run_outlasts_an_unused_save(visit, command, folder):
    for name in ("evaluation", "q_values", "value_iteration"):
        folder.write(name, "", solved=True)
    with command("--impl", folder.path, "--port", 0) as (_, url):
        page = visit(url, "jack")
        enter(page, "gamma", 0.3)
        expect(page.locator("#value .sources .passes").first).to_be_visible()
        at_rest(page)
        press(page, "value", "One sweep")
        shows(page, "value", {"step.sweeps": "1"})
        page.select_option("#mode", "mine")
        folder.write("shuttle", "def shuttle_mdp(*args):\n    pass")
        folder.write("poisson", "", solved=True)
        expect(page.locator("#poisson .sources .passes")).to_be_visible()
        page.route("**/value/*/*", lambda route: route.fulfill(json={"progress": "Slow"}))
        press(page, "value", "One sweep")
        stop = page.locator("#value").get_by_role("button", name="Stop")
        stop.evaluate("button => { button.click(); button.click(); }")  # "Try again", at once.
        page.unroute_all()
        shows(page, "value", {"step.sweeps": "2"})

        for name, function in [("evaluation", "evaluation_sweep"), ("q_values", "compute_Q")]:
            folder.write(name, f"right = {function}\n{function} = lambda *a: right(*a) - 1", True)
        page.locator("#compare").scroll_into_view_if_needed()
        expect(page.locator("#compare").get_by_text("There is a bug.")).to_be_visible()
        expect(page.get_by_text("They reach the same V*")).to_be_hidden()
        page.close()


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


def test_every_control_keeps_its_value_over_a_reload(visit, url):
    for path in ("jack", ""):
        page = visit(url, path)
        at_rest(page)
        for switch in page.get_by_role("switch").all():
            switch.check()
        if path:
            page.select_option("#guess", "optimal")
            enter(page, "gamma", 0.2)
        else:
            press(page, "predict", "It falls")
        controls = page.locator("input, select, [aria-pressed]")
        before = controls.evaluate_all(CONTROL_VALUES)
        page.reload()
        assert controls.evaluate_all(CONTROL_VALUES) == before
    expect(page.get_by_text("In fact it rises")).to_be_visible()


def test_a_maps_labels_follow_its_values_and_need_no_mouse(visit, url):
    page = visit(url, "jack")
    at_rest(page)
    values = page.locator('#value [data-figure="V"]')
    layer, readout, reading = (values.locator(part) for part in (".layer", ".readout", ".reading"))
    page.locator("#value [data-step]").focus()
    layer.hover()
    expect(readout).to_have_text("(10, 10): $0.00")
    page.keyboard.press("Enter")
    expect(readout).to_have_text("(10, 10): $69.95")
    layer.press("ArrowUp")
    expect(reading).to_have_text("State (11, 10): $69.96")

    press(page, "policy", "One sweep")
    compare(page)
    for panel, last in [("policy", "^169.958$"), ("day", r"^1.?\$"), ("compare", "^Value iter")]:
        page.locator(f"#{panel} summary").press("Enter")
        expect(page.locator(f"#{panel} .numbers tr").last).to_have_text(re.compile(last))
    fits_a_phone(page)

    page.route("**/value/*/*", lambda route: route.fulfill(json={"progress": "Slow"}))
    enter(page, "gamma", 0.1)
    expect(reading).to_have_text("State (11, 10)")
    expect(readout).not_to_contain_text("$")
    expect(layer).not_to_have_attribute("aria-label", re.compile("69"))
    page.unroute_all(behavior="ignoreErrors")


def test_try_again_carries_on_with_a_run(visit, url):
    page = visit(url, "jack")
    at_rest(page)
    page.route("**/value/*/*", lambda route: route.fulfill(json={"progress": "Slow"}))
    press(page, "value", "Run")
    press(page, "value", "Stop")
    page.unroute_all()
    press(page, "value", "Try again")
    shows(page, "value", {"step.sweeps": "45"})


def test_a_run_can_go_on_in_its_last_pause(visit, url):
    page = visit(url, "jack")
    enter(page, "gamma", 0.01)
    at_rest(page)
    page.locator("#value").get_by_label("Slow motion").check()
    page.locator("#value [data-finish]").evaluate(CLICK_ONCE_SHOWN)
    press(page, "value", "Run")
    shows(page, "value", {"step.sweeps": "5"})


def test_no_sentence_claims_what_the_learners_numbers_deny(visit, command, folder):
    folder.write("q_values", "def compute_Q(mdp, V):\n    return mdp.R", solved=True)
    folder.write("poisson", "def poisson_buckets(rate, n):\n    return [0.01] * (n + 1)", True)
    with command("--impl", folder.path, "--port", 0) as (_, url):
        page = visit(url)
        press(page, "predict", "It rises")
        expect(page.get_by_text("Yes, it rises")).to_be_visible()
        page.select_option("#mode", "mine")
        expect(page.get_by_text("Your code changes Q(s0, left) by 0.000000")).to_be_visible()
        expect(page.get_by_text("Yes, it rises")).to_be_hidden()
        expect(page.get_by_text("Its advantage shrinks")).to_be_hidden()

        page.get_by_role("link", name="Next:").click()
        expect(page.get_by_text("the four sums are 0.130000")).to_be_visible()
        expect(page.locator("#backup").get_by_text("The backup uses the second")).to_be_visible()
        expect(page.locator("[data-failing] .if-right:visible")).to_have_count(0)
        expect(page.locator("#day .if-failing:visible")).to_have_count(0)
        page.close()
