"""Fetches the site's libraries with npm and pip, and keeps them for the next build."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from checker.course import CourseError
from checker.workspace.wheel import zipped

HERE = Path(__file__).parent
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# Each group is one zip. A browser fetches "core" at once, and another when it is first imported.
WHEELS = {
    "core": ["numpy==2.6.0", "hypothesis==6.179.0", "sortedcontainers==2.4.0"],
    "pygments": ["pygments==2.21.1"],
    "pytest": ["pytest==9.2.0", "iniconfig==2.3.1", "packaging==26.4", "pluggy==1.7.0"],
    "rich": ["rich==15.0.0"],
}
FROM_PYODIDE = ["scipy", "matplotlib"]  # PyPI has no wheel of these for a browser.
NO_NPM = (
    "Building the site needs npm, which was not found. It comes with Node.js: install that from "
    "https://nodejs.org, and run this command again."
)


def files() -> dict[str, bytes]:
    """Everything in the site's vendor folder, by its name there."""
    pyodide, katex = node_modules() / "pyodide", node_modules() / "katex" / "dist"
    found = {name: (pyodide / name).read_bytes() for name in ("pyodide.mjs", "pyodide.asm.mjs")}
    found["python_stdlib.zip"] = _standard_library()
    # A plain host would send it uncompressed, which is 6 MB more.
    found["pyodide.asm.wasm.z"] = zlib.compress((pyodide / "pyodide.asm.wasm").read_bytes())
    found["pyodide-lock.json"] = _lock(json.loads((pyodide / "pyodide-lock.json").read_bytes()))
    for path in [katex / "katex.min.css", *katex.glob("fonts/*.woff2")]:
        found[f"katex/{path.relative_to(katex).as_posix()}"] = path.read_bytes()
    found |= {path.name: path.read_bytes() for path in _wheels().glob("*.zip")}
    return found | {"libraries.js": _bundle()}


def cache() -> Path:
    """Where builds keep what is slow to fetch or draw. It is safe to delete."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bellman-katas"


def node_modules() -> Path:
    """The folder with the packages of package.json."""
    pins = (HERE / "package.json").read_bytes()

    def fetch(folder: Path) -> None:
        (folder / "package.json").write_bytes(pins)
        _run("npm", [_npm(), "install", "--ignore-scripts", "--no-audit", "--no-fund"], folder)

    return _cached("npm", pins, fetch) / "node_modules"


def _wheels() -> Path:
    def fetch(folder: Path) -> None:
        for group, pins in WHEELS.items():
            pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
            pip += [
                "--ignore-requires-python"
            ]  # It would ask that of this Python, not the browser's.
            pip += ["--only-binary", ":all:", *PLATFORM, "--target", group, *pins]
            _run("pip", pip, folder)
            top = folder / group
            names = sorted(path.relative_to(top) for path in top.rglob("*") if path.is_file())
            members = {n.as_posix(): (top / n).read_bytes() for n in names if _is_needed(n)}
            (folder / f"{group}.zip").write_bytes(zipped(members))
            shutil.rmtree(top)

    return _cached("pip", repr([PLATFORM, WHEELS]).encode(), fetch)


def _standard_library() -> bytes:
    script, home = (HERE / "precompile.mjs").read_bytes(), node_modules().parent

    def fetch(folder: Path) -> None:
        library = _run("node", ["node", "--input-type=module"], home, script)
        (folder / "library.zip").write_bytes(library)

    return (_cached("stdlib", home.name.encode() + script, fetch) / "library.zip").read_bytes()


def _is_needed(name: Path) -> bool:
    is_for_developers = {"tests", "bin", "f2py", "include"}.intersection(name.parts)
    return not is_for_developers and name.suffix not in (".pyi", ".pxd", ".a")


def _lock(lock: dict[str, Any]) -> bytes:
    """Pyodide's list of its packages, cut down to ours. None may replace the site's NumPy."""
    names, packages = list(FROM_PYODIDE), {}
    for name in names:
        packages[name] = package = lock["packages"][name]
        package["depends"] = [other for other in package["depends"] if other != "numpy"]
        names += [other for other in package["depends"] if other not in names]
    return json.dumps(lock | {"packages": packages}).encode()


def _bundle() -> bytes:
    esbuild = [_npm(), "exec", "--no", "--", "esbuild", "--bundle", "--minify", "--format=esm"]
    return _run("esbuild", esbuild, node_modules().parent, (HERE / "libraries.js").read_bytes())


def _cached(tool: str, pins: bytes, fetch: Callable[[Path], None]) -> Path:
    """A folder that `fetch` has filled. It appears only once it is whole."""
    folder = cache() / f"{tool}-{hashlib.sha256(pins).hexdigest()[:16]}"
    if not folder.is_dir():
        cache().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache()) as scratch:
            (partial := Path(scratch, tool)).mkdir()
            fetch(partial)
            if not folder.is_dir():  # Another build may have finished first.
                partial.rename(folder)
    return folder


def _npm() -> str:
    if not (npm := shutil.which("npm")):
        raise CourseError(NO_NPM)
    return npm


def _run(tool: str, command: list[str], folder: Path, source: bytes = b"") -> bytes:
    done = subprocess.run(command, cwd=folder, input=source, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-1500:]
        raise CourseError(f"The site's libraries could not be prepared. {tool} said:\n{said}")
    return done.stdout
