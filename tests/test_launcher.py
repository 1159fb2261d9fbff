"""kata.py makes .venv, and makes it again when it is broken. Only the installers are stand-ins."""

import importlib.util
import shutil
import subprocess
import sys

import hypothesis
import pytest

from checker.course import HOME


def launcher(root, settings="", broken=""):
    spec = importlib.util.spec_from_file_location("launcher", root / "kata.py")
    spec.loader.exec_module(kata := importlib.util.module_from_spec(spec))
    kata.steps = []

    def run(step, *command, **variables):
        if command[0].endswith(broken or "?"):
            raise kata.Failed(step)
        if command[2] == "venv":
            kata.steps.append("venv")
            subprocess.run(command, check=True)
        elif "--editable" in command:
            kata.steps.append("uv" if command[0].endswith("uv") else "pip")
            kata.last = command, variables
            for site in kata.VENV.glob("[Ll]ib/**/site-packages"):
                (site / "pip.py").touch()
                (site / "_bellman_katas.pth").write_bytes(bytes(root))
        return settings

    kata.run = run
    return kata


@pytest.fixture
def clone(tmp_path):
    (root := tmp_path / "my katas é").mkdir()
    for name in ("pyproject.toml", "checker.py"):
        (root / name).touch()
    shutil.copy(HOME / "kata.py", root)
    launcher(root).install()
    return root


def steps_to_install(root):
    (kata := launcher(root)).install()
    return kata.steps


def test_an_install_is_kept_and_only_topped_up(clone):
    assert steps_to_install(clone) == []
    (link,) = clone.rglob("*.pth")
    assert link.read_bytes().isascii()
    (clone / "pyproject.toml").write_text("# new")
    assert steps_to_install(clone) == ["uv"]


@pytest.mark.parametrize("damage", ["moved", "upgraded", "removed", "interrupted"])
def test_a_broken_install_is_made_again(clone, damage):
    kata = launcher(clone)
    if damage == "moved":
        clone = clone.rename(clone.with_name("elsewhere"))
    elif damage == "upgraded":  # Another version of Python looks in another folder.
        shutil.rmtree(next(clone.rglob("site-packages")))
    elif damage == "removed":
        kata.PYTHON.unlink()
    else:
        kata.STAMP.write_bytes(b"")
    assert steps_to_install(clone) == ["venv", "uv"]
    assert steps_to_install(clone) == []


def test_a_mirror_in_pips_settings_is_used(clone):
    (clone / "pyproject.toml").write_text("# new")
    settings = "global.index-url='https://example.org/simple'\n:env:.cert='my ca.pem'\n"
    (kata := launcher(clone, settings + "global.timeout='60'")).install()
    command, variables = kata.last
    assert "--default-index=https://example.org/simple" in command
    assert variables == {"SSL_CERT_FILE": "my ca.pem"}


@pytest.mark.parametrize("trouble", [{"settings": "global.client-cert='a.pem'"}, {"broken": "uv"}])
def test_pip_installs_whatever_uv_cannot(clone, trouble):
    (clone / "pyproject.toml").write_text("# new")
    (kata := launcher(clone, **trouble)).install()
    assert kata.steps == ["pip"]


def test_pytest_starts_in_the_clone_from_anywhere(clone, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    arguments = launcher(clone).pytest_arguments(["-k", "e04", "--impl", "mine"])
    assert arguments == ["-k", "e04", "--impl", str(tmp_path / "mine")]
    assert clone.samefile(".")


def test_another_hypothesis_is_refused():
    pinned = f'"hypothesis=={hypothesis.__version__}"'
    assert pinned in (HOME / "pyproject.toml").read_text(encoding="utf-8")
    script = (
        "import hypothesis; hypothesis.__version__ = '6.1'; from checker.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "check", "1", "--solutions"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=HOME)
    assert done.returncode == 2 and "6.1 would draw other cases" in done.stderr
