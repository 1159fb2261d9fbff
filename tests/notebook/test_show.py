"""`show` gives any MDP a table and the kind of picture that suits it."""

import shutil

import numpy as np
import pytest
from matplotlib.figure import Figure
from rich.console import Group
from rich.text import Text

from checker.course import built_in
from checker.engine.report import Table
from checker.models import MDP, chain
from checker.notebook import output, show, showing
from checker.notebook.diagram import Diagram
from checker.terminal import render


def ring(size, states=None):
    """Stay, or step to the next state for a reward of 1."""
    P = np.stack([np.eye(size), np.roll(np.eye(size), 1, axis=1)], axis=1)
    return MDP(P, [[0, 1]] * size, 0.5, states=states, actions=["stay", "right"])


def drawn(*args):
    Diagram(*args).draw(figure := Figure())
    return figure.axes


def test_a_script_prints_the_table_and_saves_the_picture(capsys, tmp_path):
    show(ring(2, ["$a_$", "b"]), [2, 2], [1, 0], save=tmp_path / "ring.svg")
    assert capsys.readouterr().out.splitlines()[1:4] == [
        "state  action  R  P        policy  V",
        "$a_$   stay    0  $a_$: 1  0       2",
        "       right   1  b: 1     1",
    ]
    assert "<!-- $a_$ -->" in (tmp_path / "ring.svg").read_text()


def test_a_large_mdp_gets_a_short_table(capsys, monkeypatch):
    monkeypatch.setattr("checker.notebook.showing.show_picture", lambda *_: None)
    show(ring(700), np.arange(700), np.full((700, 2), 0.5))
    lines = capsys.readouterr().out.splitlines()
    assert lines[-2:] == ["s699   stay: 0.5, right: 0.5  699", "40 of 700 states, evenly spaced"]


def test_few_states_make_a_diagram():
    [axes] = drawn(chain(), np.array([0.9, 1, 0]))
    texts = sorted(text.get_text() for text in axes.texts)
    assert texts == ["left", "left", "right", "right", "s0\nV = 0.9", "s1\nV = 1", "s2\nV = 0"]


def test_pairs_make_a_map_in_any_order():
    mdp = ring(4, [(1, 5), (0, 5), (1, 6), (0, 6)])
    values, policy, *_ = drawn(mdp, np.arange(4.0), np.eye(2)[[1, 1, 0, 0]])
    assert values.images[0].get_array().tolist() == [[1, 3], [0, 2]]
    assert [text.get_text().strip() for text in policy.texts] == ["→", "→", "stay", "stay"]


def test_many_states_make_a_chart():
    [axes] = drawn(ring(400), np.arange(400.0))
    assert axes.lines[0].get_ydata().tolist() == list(range(400))


def test_48_states_are_all_in_the_table_and_in_the_picture(capsys, monkeypatch):
    monkeypatch.setattr("checker.notebook.showing.show_picture", lambda *_: None)
    V, policy = 1000.0 * np.arange(48), np.eye(2)[np.arange(48) % 2]
    show(ring(48), V, policy)
    assert len(capsys.readouterr().out.splitlines()) == 2 + 48
    [axes] = drawn(ring(48), V, policy)
    assert [text.get_text() for text in axes.texts[-3:]] == ["s47", "right", "47,000"]


def test_long_labels_and_large_values_stay_whole_inside_their_circles():
    [axes] = drawn(ring(2, ["overwhelmingly understocked warehouse", "b"]), np.array([5e6, -1e11]))
    assert axes.texts[0].get_text() == "overwhelmingly\nunderstocked\nwarehouse\nV = 5,000,000"
    axes.figure.set_layout_engine("constrained")
    axes.figure.draw_without_rendering()
    for circle, text in zip(axes.patches[:2], axes.texts):
        assert circle.contains_points(text.get_window_extent().corners()).all()


@pytest.mark.parametrize("policy", [[1], [[0.5, 0.5]]])
def test_a_policy_with_an_illegal_action_is_refused(policy):
    mdp = MDP([[[1], [1]]], [[0, 0]], 0.5, None, [[True, False]], ["full"], ["wait", "order"])
    with pytest.raises(ValueError, match="in state 'full' it takes 'order', which is illegal"):
        show(mdp, policy=policy)


@pytest.mark.parametrize(
    "wrong", [{"V": np.eye(3)}, {"policy": [0, 1, 2]}, {"policy": [0.5] * 3}, {"shape": (2, 2)}]
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ValueError, match=f"{min(wrong)} must"):
        show(chain(), **wrong)


@pytest.mark.parametrize("size", [2, 30])
def test_dollar_signs_in_names_stay_text_in_every_picture(size, tmp_path):
    show(ring(size, [f"$_{n}_$" for n in range(size)]), save=tmp_path / "ring.svg")
    assert "<!-- $_0_$ -->" in (tmp_path / "ring.svg").read_text().replace("\\", "")


def test_a_pictures_own_formulas_are_typeset(tmp_path):
    def draw(figure):
        axes = figure.add_subplot(yscale="log", title=r"$\pi_*$")
        texts.extend([axes.title, *axes.get_yticklabels()])

    texts = []
    showing.show_picture(draw, tmp_path / "log.png")
    assert all(text.get_parse_math() for text in texts)


@pytest.mark.dev
def test_text_wraps_in_a_narrow_window_and_a_table_keeps_its_rows():
    from playwright.sync_api import sync_playwright

    words = "These <b>words</b> need several lines. " * 6
    table = render.table(Table("P", ["state", "row"], [["s0", "0.25 " * 18]]))
    hints = render.hints(built_in().find("1"), [words])
    _, html = output.rendered(Group(Text(words), "", hints, Text("x" * 200), table))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 500, "height": 800})
        page.set_content(html)
        assert page.evaluate("document.documentElement.scrollWidth") == 500
        assert page.inner_text("body").count(words.strip()) == 2
        too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText)"
        [scrolls] = page.eval_on_selector_all("pre", too_wide)
        assert "0.25 " * 17 in scrolls
