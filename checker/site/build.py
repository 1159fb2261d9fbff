"""Writes the site's folder, and serves it for a preview."""

import functools
import io
import json
import os
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from checker.course import COURSE, HOME, Course, CourseError
from checker.course.parts import import_file
from checker.site import pages, pictures, vendor
from checker.workspace import starter
from checker.workspace.packing import Files, inside
from checker.workspace.wheel import contents, zipped

RECORD = "kata-site.json"  # Lists what a build wrote. The next one removes only those files.


def build(course: Course, out: Path) -> None:
    """`course` is the students' copy, if it is an assignment."""
    earlier = _built_before(out)
    wanted = files(course)
    out.mkdir(parents=True, exist_ok=True)
    _record(out, earlier | wanted.keys())  # So that a build which is cut short can be run again.
    for name in earlier - wanted.keys():
        (out / name).unlink()
    for name, data in wanted.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    _record(out, set(wanted))


def files(course: Course) -> Files:
    """Every file of the site, by its name there."""
    found = {f"vendor/{name}": data for name, data in vendor.files().items()}
    found |= contents(Path(__file__).with_name("static"), "static")
    workspace = starter.files(course)
    found |= {"workspace.zip": zipped(workspace), "python.zip": zipped(_python(course, workspace))}
    found |= (drawn := pictures.files(course))
    found |= pages.files(course, drawn)
    if (lab := COURSE / "lab" / "site.py").is_file():  # A hand-out's checker may have no lab.
        found |= import_file(lab).files(course)
    return found


def _python(course: Course, workspace: Files) -> Files:
    """What a browser runs: a new workspace, beside the contents of its wheel."""
    (wheel,) = (name for name in workspace if name.endswith(".whl"))
    with zipfile.ZipFile(io.BytesIO(workspace[wheel])) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    found |= {f"workspace/{name}": data for name, data in workspace.items() if name != wheel}
    for exercise in () if course.handout else course.exercises:
        paths = [exercise.solution, exercise.fast_solution, *exercise.variants]
        ours = [path for path in paths if path and path.is_file() and path.is_relative_to(HOME)]
        found |= inside({path.relative_to(HOME).as_posix(): path.read_bytes() for path in ours})
    return {name: data for name, data in found.items() if not name.endswith((".js", ".css"))}


def _built_before(out: Path) -> set[str]:
    """The files of an earlier build that are still there. Any other full folder is refused."""
    paths = [path.relative_to(out) for path in out.glob("*")]
    if all(path.name in (".git", ".DS_Store") for path in paths):
        return set()
    try:
        listed = set(json.loads((out / RECORD).read_bytes())["files"])
    except (OSError, LookupError, TypeError, ValueError):
        raise CourseError(
            f"{out} has files in it, and is not a site that `kata site` built. "
            "Give --out a new or empty folder."
        ) from None
    present = (Path(folder, name) for folder, _, names in os.walk(out) for name in names)
    return listed & {path.relative_to(out).as_posix() for path in present}


def _record(out: Path, names: set[str]) -> None:
    (out / RECORD).write_text(json.dumps({"files": sorted(names)}, indent=0), encoding="utf-8")


class Handler(SimpleHTTPRequestHandler):
    """A plain file host. Windows may have a wrong type for scripts in its registry."""

    extensions_map = dict.fromkeys([".js", ".mjs"], "text/javascript")

    def log_message(self, format: str, *args: Any) -> None:
        pass


def server(folder: Path, port: int = 0, handler: type[Handler] = Handler) -> ThreadingHTTPServer:
    """It listens on this computer only."""
    try:
        return ThreadingHTTPServer(
            ("127.0.0.1", port), functools.partial(handler, directory=str(folder))
        )
    except OSError as error:
        raise CourseError(f"Port {port} can't be used: {error.strerror}. Try --port 0.") from error
