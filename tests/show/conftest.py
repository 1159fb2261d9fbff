import shutil

import pytest
from click.testing import CliRunner

from checker.cli import main
from checker.course import HOME


@pytest.fixture
def show(tmp_path, monkeypatch):
    """Runs `kata show` on a console of 80 columns, away from any workspace."""
    monkeypatch.chdir(tmp_path)
    environment = {"COLUMNS": "80", "FORCE_COLOR": None, "TTY_COMPATIBLE": None}

    def run(*words, charset="utf-8"):
        runner = CliRunner(charset=charset, env=environment)
        return runner.invoke(main, ["show", *map(str, words)], catch_exceptions=False)

    return run


@pytest.fixture
def folder(tmp_path):
    """A learner's finished exercises."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(HOME / "solutions", tmp_path / "my exercises", ignore=ignore)


@pytest.fixture
def append(folder):
    """Adds code to the end of a module, where a definition replaces the one above."""

    def add(module, source):
        with (folder / f"{module}.py").open("a", encoding="utf-8") as file:
            file.write(f"\n\n{source}\n")

    return add
