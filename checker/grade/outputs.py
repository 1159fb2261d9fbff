"""The output folder. It records what it wrote, so that it never destroys a person's edits."""

import contextlib
import hashlib
import itertools
import json
import os
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from checker.files import recall, write_whole

RECORD = ".written.json"
KEPT = "kept"


class Outputs:
    """A file that is not as the record has it counts as edited, so a lost record loses no edit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        record = recall(folder / RECORD)
        self.digests: dict[str, str] = record.get("files", {})
        self.columns: dict[str, Any] = record.get("columns", {})  # What went into gradebooks.
        self.owners: dict[str, list[str]] = record.get("owners", {})  # Of the feedback files.
        self.overrides: dict[str, list[str]] = record.get("overrides", {})  # And for what work.
        self.moved: list[str] = []  # Edited files that are now in `kept`.
        self.left: list[str] = []  # Edited files that are still in place.

    def write(self, name: str, content: str | bytes, edits_may_stay: bool = False) -> None:
        with self.open(name, edits_may_stay) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)

    @contextlib.contextmanager
    def open(self, name: str, edits_may_stay: bool = False) -> Iterator[IO[bytes]]:
        """Write a file whole or not at all. An edited one is moved to `kept` first.

        With `edits_may_stay`, it stays in place for as long as there is nothing new to write.
        """
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            new, last = _digest(draft), self.digests.get(name)
            if path.exists() and _digest(path) not in (new, last):
                if edits_may_stay and new == last:
                    self.left.append(name)
                    return
                self.remove(name)
            draft.replace(path)
            self.digests[name] = new
        finally:
            draft.unlink(missing_ok=True)

    def is_edited(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and _digest(path) != self.digests.get(name)

    def remove(self, name: str) -> None:
        """An edited file is moved to `kept`."""
        if self.is_edited(name):
            (self.kept / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).rename(self.kept / name)
            self.moved.append(name)
        else:
            (self.folder / name).unlink(missing_ok=True)

    def bring_back(self, old: str, new: str) -> None:
        """Put a file that this run moved to `kept` in place of one that it has just written."""
        (self.kept / old).replace(self.folder / new)
        with contextlib.suppress(OSError):  # It holds other files.
            os.removedirs((self.kept / old).parent)
        self.moved.remove(old)
        self.left.append(new)

    @cached_property
    def kept(self) -> Path:
        """A new folder for this run."""
        now = time.strftime("%Y-%m-%d %H.%M")
        names = itertools.chain([now], (f"{now} ({n})" for n in itertools.count(2)))
        return next(path for name in names if not (path := self.folder / KEPT / name).exists())

    def save_record(self) -> None:
        if self.digests:
            record = {"format": 2, "files": self.digests, "columns": self.columns}
            record |= {"owners": self.owners, "overrides": self.overrides}
            write_whole(self.folder / RECORD, json.dumps(record).encode())


def digest_of(text: str) -> str:
    """What the record would have for a file with this text."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
