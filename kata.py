"""Installs everything in .venv the first time, then runs `kata`. It needs only Python.

python kata.py [COMMAND]        the same as `kata [COMMAND]`
python kata.py test [OPTIONS]   the same as `pytest [OPTIONS]`
"""

import hashlib
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "kata-installed"  # What the last install was of. It is empty until that is done.


def install() -> None:
    """A clone installs itself, and a hand-out the wheel that it came with."""
    wheel = max(ROOT.glob("vendor/*.whl"), default=None, key=os.path.getmtime)
    source = (wheel or ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(source + bytes(ROOT)).digest()
    done = STAMP.read_bytes() if STAMP.exists() else None
    unhide()
    works = has("checker" if done == wanted else "pip")
    if done == wanted and works:
        return
    print("Installing in .venv. This takes a minute, and happens once.", file=sys.stderr)
    if done == b"" or not works or has_moved():
        python = getattr(sys, "_base_executable", sys.executable)  # Not the one in .venv.
        shutil.rmtree(VENV, ignore_errors=True)
        VENV.mkdir(exist_ok=True)
        STAMP.write_bytes(b"")
        run(python, "-m", "venv", str(VENV))
    STAMP.write_bytes(b"")
    pip = str(PYTHON), "-m", "pip", "install"
    if wheel:
        run(*pip, "--force-reinstall", "--no-deps", str(wheel))  # Its version may be the same.
        run(*pip, str(wheel))
    else:
        run(*pip, "--editable", str(ROOT))
        # Python 3.11 on Windows can't start if this file holds an accent, as a full path may.
        for link in VENV.glob("[Ll]ib/**/site-packages/*bellman_katas*.pth"):
            link.write_bytes(os.path.relpath(ROOT, link.parent).encode())
    STAMP.write_bytes(wanted)


def unhide() -> None:
    """macOS may mark the files in .venv as hidden, and Python skips a hidden .pth file."""
    if sys.platform == "darwin":
        for link in VENV.glob("lib/*/site-packages/*.pth"):
            os.chflags(link, link.stat().st_flags & ~stat.UF_HIDDEN)


def has(package: str) -> bool:
    """Whether the Python in .venv starts and finds a package. After an upgrade it may not."""
    probe = f"import importlib.util; exit(not importlib.util.find_spec({package!r}))"
    try:
        return not subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True).returncode
    except OSError:
        return False


def has_moved() -> bool:
    activate = PYTHON.with_name("activate")
    return not activate.exists() or bytes(VENV) not in activate.read_bytes()


def run(*command: str) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(f"\nThe install failed at: {' '.join(command)}")


def pytest_arguments(args: "list[str]") -> "list[str]":
    """Outside a workspace of its own, pytest must start here. Paths keep their meaning."""
    here = Path.cwd()
    if here == ROOT or any((folder / "pytest.ini").exists() for folder in [here, *here.parents]):
        return args
    args = [str(here / arg) if arg and os.path.lexists(arg.split("::")[0]) else arg for arg in args]
    os.chdir(ROOT)
    return args


def main(args: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The katas need Python 3.11 or later, and this is {sys.version.split()[0]}.")
    try:
        install()
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run the same command to start it again.")
    module = ["pytest", *pytest_arguments(args[1:])] if args[:1] == ["test"] else ["checker", *args]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to deal with.
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
