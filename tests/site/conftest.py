"""One build of the site and one browser, for all the tests that need them."""

import contextlib
import shutil
import threading

import pytest

from checker.course import built_in
from checker.site import build

THIS_COMPUTER_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the whole course's site."""
    folder = tmp_path_factory.mktemp("host") / "our katas"
    build.build(built_in(), folder)
    return folder


@pytest.fixture(scope="session")
def host():
    """Serves a site's folder under a path, and gives its address, which ends in a slash."""
    with contextlib.ExitStack() as stack:

        def serve(folder):
            server = stack.enter_context(build.server(folder.parent))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/{folder.name}/"

        yield serve


@pytest.fixture(scope="session")
def address(site, host):
    return host(site)


@pytest.fixture(scope="module")
def chromium():
    """It can reach no other computer. Only one Playwright may run at a time, so it is not kept."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium")
    assert path, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[THIS_COMPUTER_ONLY])


HOMEWORK = {
    "kata.toml": """
[points]
e01 = 1

[[exercise]]
id = "e30_best"
functions = ["best"]
hints = ["One.", "Two.", "SECRET hint."]
""",
    "kata.seed": "8675309123\n",
    "solutions/e30_best.py": '''"""The best value."""


def best(mdp, V, actions):
    """The largest Q of these actions."""
    SECRET = mdp.R + mdp.gamma * mdp.P @ V
    return SECRET[:, actions].max(axis=1)
''',
    "tests/katas/test_e30_best.py": """
import numpy as np
from hypothesis import given

from checker.expect import expect
from checker.strategies import mdps, values


@given(mdp=mdps, V=values)
def test_best_agrees(impl, reference, mdp, V):
    actions = np.arange(mdp.n_actions)
    expect(impl.best(mdp, V, actions), reference.best(mdp, V, actions), "It is the largest Q.")
""",
    "tests/hidden/test_e30_best.py": "def test_best_hidden(impl):\n    assert 'SECRET'\n",
}


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    """An instructor's folder, with an exercise of their own."""
    folder = tmp_path_factory.mktemp("homework")
    for name, text in HOMEWORK.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def homework_site(kata, homework):
    kata("site", "--out", "site", cwd=homework)
    return homework / "site"
