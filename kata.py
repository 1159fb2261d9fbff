"""Installs everything in .venv the first time, then runs `kata`. It needs only Python.

python kata.py [COMMAND]        the same as `kata [COMMAND]`
python kata.py test [OPTIONS]   the same as `pytest [OPTIONS]`
"""

import ast
import hashlib
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "kata-installed"  # What the last install was of. It is empty until that is done.
BASE_PYTHON = getattr(sys, "_base_executable", sys.executable)  # Not the one in .venv.

# uv installs several times as fast as pip, but does not read pip's settings. These are passed on.
UV_OPTIONS = {
    "index-url": "--default-index",
    "extra-index-url": "--index",
    "find-links": "--find-links",
    "trusted-host": "--allow-insecure-host",
    "constraint": "--constraints",
}
UV_VARIABLES = {"cert": "SSL_CERT_FILE", "proxy": "ALL_PROXY"}
HARMLESS = ("timeout", "retries", "cache", "version-check", "root-user", "progress", "break-system")


class Failed(Exception):
    """A step of the install."""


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
    print("Installing the checker in .venv. This happens once.", file=sys.stderr)
    if done == b"" or not works or has_moved():
        shutil.rmtree(VENV, ignore_errors=True)
        VENV.mkdir(exist_ok=True)
        STAMP.write_bytes(b"")
        run("Making .venv", BASE_PYTHON, "-m", "venv", "--without-pip", str(VENV))
    STAMP.write_bytes(b"")
    package = [str(wheel)] if wheel else ["--editable", str(ROOT)]
    try:
        install_with_uv(package)
    except Failed:
        install_with_pip(package)
    if not wheel:
        # Python 3.11 on Windows can't start if this file holds an accent, as a full path may.
        for link in VENV.glob("[Ll]ib/**/site-packages/*bellman_katas*.pth"):
            link.write_bytes(os.path.relpath(ROOT, link.parent).encode())
    STAMP.write_bytes(wanted)


def install_with_uv(package: "list[str]") -> None:
    pip, variables = [BASE_PYTHON, "-m", "pip"], {}
    options = ["--index-strategy=unsafe-best-match"]  # It is what pip does with several indexes.
    lines = run("Reading pip's settings", *pip, "config", "list").splitlines()
    lines.sort(key=lambda line: line.startswith(":env:"))  # The last value counts.
    settings = dict(re.findall(r"(?m)^\S+?\.([\w-]+)=(.*)$", "\n".join(lines)))
    for key, quoted in settings.items():
        value = ast.literal_eval(quoted)
        if key in UV_OPTIONS:
            options += [f"{UV_OPTIONS[key]}={word}" for word in value.split()]
        elif key in UV_VARIABLES:
            variables[UV_VARIABLES[key]] = value
        elif not any(word in key for word in HARMLESS):
            raise Failed(f"Only pip knows the setting {key}.")
    with tempfile.TemporaryDirectory() as folder:
        run("Fetching uv", *pip, "install", "--no-compile", "--only-binary=uv", "-t", folder, "uv")
        uv = [str(Path(folder, "bin", "uv")), "pip", "install"]
        options += ["--python", str(PYTHON), "--reinstall-package=bellman-katas"]
        run("Installing NumPy, SciPy and the rest", *uv, *options, "pip", *package, **variables)


def install_with_pip(package: "list[str]") -> None:
    pip = str(PYTHON), "-m", "pip", "install", "--no-compile"
    run("Setting up pip", str(PYTHON), "-m", "ensurepip", "--default-pip")
    if len(package) == 1:  # A new wheel may have the same version as the last.
        run("Installing the checker", *pip, "--force-reinstall", "--no-deps", *package)
    run("Installing NumPy, SciPy and the rest with pip", *pip, *package)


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


def run(step: str, *command: str, **variables: str) -> str:
    """Gives what a command printed. In a terminal, the step's seconds are counted as it runs."""
    start, ticks = time.monotonic(), sys.stderr.isatty()
    print(f"  {step}", end="" if ticks else "\n", file=sys.stderr, flush=True)
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | variables)
        except OSError as error:
            raise Failed(str(error)) from error
        while process.poll() is None:
            time.sleep(0.05)
            if ticks:
                print(f"\r  {step}  {time.monotonic() - start:.0f} s", end="", file=sys.stderr)
        print(end="\n" if ticks else "", file=sys.stderr)
        log.seek(0)
        output = log.read().decode(errors="replace")
    if process.returncode:
        raise Failed(f"{output}\nThe install failed at: {' '.join(command)}")
    return output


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
    except Failed as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run the same command to start it again.")
    module = ["pytest", *pytest_arguments(args[1:])] if args[:1] == ["test"] else ["checker", *args]
    command = [str(PYTHON), "-m", *module]
    # The install compiles nothing, so with this set every start would compile NumPy again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to deal with.
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
