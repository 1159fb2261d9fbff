"""Notices saves. The system's events are only a reason to look: the files themselves decide.

So it does not matter how an editor saves, and where no events come (WSL, a network drive, a folder
that was deleted and made again), looking a few times a second finds the save all the same. A look
opens no file until the listing changes, because on Windows an open file can't be replaced.
"""

import contextlib
import math
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from checker.runtime.child.code import Code
from checker.workspace.folder import Folder
from checker.workspace.notebooks.reading import notebook_folders

POLL_SECONDS = 0.25
QUIET_MILLISECONDS = 5  # Events are gathered until there is a gap this long.
SETTLE_SECONDS = 0.15  # How long a file may be missing, empty or locked in the middle of a save.
COARSE_SECONDS = 2.5  # Some drives give two saves this close the same time.
RETRIES = 10
SUFFIXES = (".py", ".ipynb")
Listing = dict[str, tuple[int, int, int]]  # Each file's times and size, by its path.


@dataclass(frozen=True)
class Snapshot:
    code: Code
    listing: Listing

    def saved_since(self, earlier: "Snapshot") -> list[str]:
        """The modules that were written, made or deleted, even if their text is the same."""
        names = {*self.code.modules, *earlier.code.modules}
        return sorted(name for name in names if self._version(name) != earlier._version(name))

    def _version(self, name: str) -> object:
        return self.code.modules.get(name), self.listing.get(str(self.code.folder / f"{name}.py"))


def snapshot(folder: Folder) -> Snapshot:
    """The folder at one moment: it is read again if a save gets in the way."""
    for _ in range(RETRIES):
        with contextlib.suppress(OSError):
            listing, code = _listing(folder), folder.read()
            if listing == _listing(folder):
                return Snapshot(code, listing)
            continue
        time.sleep(SETTLE_SECONDS)
    return Snapshot(folder.read(), _listing(folder))


def saves(folder: Folder, last: Snapshot, stop: threading.Event) -> Iterator[Snapshot]:
    """The folder after each save, until `stop` is set."""
    second_look = time.monotonic() + COARSE_SECONDS
    for is_event in _reasons_to_look(folder, stop):
        if is_event or _listing(folder) != last.listing:
            second_look = time.monotonic() + COARSE_SECONDS
        elif time.monotonic() > second_look:
            second_look = math.inf
        else:
            continue
        now = snapshot(folder)
        if not all(now.code.modules.get(name) for name in now.saved_since(last)):
            time.sleep(SETTLE_SECONDS)
            now = snapshot(folder)
        if now != last:
            yield (last := now)


def _listing(folder: Folder) -> Listing:
    listing = {}
    for place in notebook_folders(folder.path):
        with contextlib.suppress(OSError), os.scandir(place) as entries:
            for entry in filter(lambda entry: entry.name.endswith(SUFFIXES), entries):
                with contextlib.suppress(OSError):  # It has just gone, or is a link to nowhere.
                    stat = entry.stat()
                    listing[entry.path] = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
    return listing


def _reasons_to_look(folder: Folder, stop: threading.Event) -> Iterator[bool]:
    """True after an event, and False when there has been none for a while."""
    with contextlib.suppress(OSError, RuntimeError):  # The system can't or won't send events.
        changes = watchfiles.watch(
            *filter(Path.is_dir, notebook_folders(folder.path)),
            watch_filter=lambda _, path: path.endswith(SUFFIXES),
            debounce=int(POLL_SECONDS * 1000),
            step=QUIET_MILLISECONDS,
            rust_timeout=int(POLL_SECONDS * 1000),
            yield_on_timeout=True,
            force_polling=False,
            recursive=False,
            stop_event=stop,
        )
        yield from map(bool, changes)
    while not stop.wait(POLL_SECONDS):
        yield False
