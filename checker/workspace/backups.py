"""Replaces a learner's files without ever losing one.

A command first copies the files that it will replace into a new folder, which is never deleted:

    .kata/backups/v1/0001-swap/e04_evaluation.py         what the swap replaced
    .kata/backups/v1/0002-reset/e05_q_values.py.absent   the reset found no such file
    .kata/backups/v1/0002-reset/undone                   `kata undo` has taken this command back
    .kata/backups/v1/0003-undo/e05_q_values.py           what that undo replaced
    .kata/backups/v1/0004-update/workspace/README.md     a file from outside exercises/

A folder gets its name only when it is complete, and each file is replaced in one step. So wherever
a command is interrupted, every version is in the workspace or a backup, and `undo` still works.
"""

import functools
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from checker.course import CourseError
from checker.files import write_whole

FORMAT = 1
ABSENT, UNDONE = ".absent", "undone"
INSIDE, OUTSIDE = "exercises/", "workspace"
Files = Mapping[str, bytes | None]  # By path in the workspace. None is a file that is not there.


@dataclass(frozen=True)
class Backup:
    """What one command replaced."""

    number: int
    command: str
    folder: Path

    @functools.cached_property
    def replaced(self) -> Files:
        outside = self.folder / OUTSIDE
        modules = [path for end in ("", ABSENT) for path in self.folder.glob(f"[!.]*.py{end}")]
        paths = {INSIDE + path.name: path for path in modules}
        paths |= {path.relative_to(outside).as_posix(): path for path in outside.rglob("*")}
        return {
            name.removesuffix(ABSENT): None if name.endswith(ABSENT) else path.read_bytes()
            for name, path in sorted(paths.items())
            if path.is_file()
        }

    def copy_of(self, name: str) -> Path:
        is_inside = name.startswith(INSIDE)
        return self.folder / (name.removeprefix(INSIDE) if is_inside else f"{OUTSIDE}/{name}")


class Backups:
    """The history of one workspace."""

    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / ".kata" / "backups" / f"v{FORMAT}"

    def undoable(self) -> list[Backup]:
        """Those of the commands that have not been undone, oldest first."""
        backups = [backup for backup in self._all() if backup.command != "undo"]
        return [backup for backup in backups if not (backup.folder / UNDONE).exists()]

    def replace(self, command: str, files: Files) -> Backup | None:
        """Back these files up, then write them. Gives None if they are like this already."""
        self._require_known_format()
        old = {name: self._read(name) for name in files}
        old = {name: data for name, data in old.items() if data != files[name]}
        if not old:
            return None
        backup = self._back_up(command, old)
        for name in old:
            path, new = self.root / name, files[name]
            if self._read(name) != old[name]:
                raise CourseError(f"{path} was saved just now, so it was left alone. Try again.")
            if new is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, new, drafts=self._drafts(path))
        return backup

    def undo(self) -> tuple[Backup, Backup | None]:
        """Restore the latest backup. Gives it, and a new one of what was there meanwhile."""
        self._require_known_format()
        if not (backups := self.undoable()):
            raise CourseError("There is no swap or reset to undo, and no update.")
        kept = self.replace("undo", backups[-1].replaced)
        (backups[-1].folder / UNDONE).touch()
        return backups[-1], kept

    def _read(self, name: str) -> bytes | None:
        path = self.root / name
        return path.read_bytes() if path.exists() else None

    def _back_up(self, command: str, files: Files) -> Backup:
        draft = Backup(0, command, self.folder / f"unfinished-{uuid.uuid4().hex[:8]}")
        for name, data in files.items():
            copy = draft.copy_of(name + ABSENT if data is None else name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, data or b"")
        number = max((backup.number for backup in self._all()), default=0) + 1
        return Backup(number, command, draft.folder.rename(self.folder / f"{number:04}-{command}"))

    def _drafts(self, path: Path) -> Path | None:
        """Among the backups, where one that a killed command leaves is in nobody's way."""
        return self.folder if self.folder.stat().st_dev == path.parent.stat().st_dev else None

    def _all(self) -> list[Backup]:
        names = (re.fullmatch(r"([0-9]+)-([a-z]+)", path.name) for path in self.folder.glob("*"))
        backups = [Backup(int(name[1]), name[2], self.folder / name[0]) for name in names if name]
        return sorted(backups, key=lambda backup: backup.number)

    def _require_known_format(self) -> None:
        for other in self.folder.parent.glob("v[0-9]*"):
            if other != self.folder:
                raise CourseError(
                    f"{other} holds backups from another version of kata, and this one reads "
                    f"format {FORMAT}. Use that version, or move the folder elsewhere."
                )
