"""Installs everything in .venv the first time, then runs `kata`. It needs only Python.

python kata.py [COMMAND]        the same as `kata [COMMAND]`
python kata.py test [OPTIONS]   the same as `pytest [OPTIONS]`
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> None:
    """Do nothing if the last install was finished, here, for this very pyproject.toml."""
    stamp = VENV / "kata-installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).digest()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing in .venv. This takes a minute, and happens once.", file=sys.stderr)
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", "--clear", str(VENV))
    run(str(PYTHON), "-m", "ensurepip")
    run(str(PYTHON), "-m", "pip", "install", "--editable", str(ROOT))
    stamp.write_bytes(wanted)


def run(*command: str) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(f"\nThe install failed at: {' '.join(command)}")


def main(args: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The katas need Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install()
    module = ["pytest", *args[1:]] if args[:1] == ["test"] else ["checker", *args]
    command = [str(PYTHON), "-m", *module]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to deal with.
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
