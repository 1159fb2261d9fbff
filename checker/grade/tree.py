"""Folders and archives as one kind of tree. No archive is unpacked, and no link is followed."""

import contextlib
import gzip
import io
import math
import os
import re
import shutil
import stat
import tarfile
import tempfile
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal, cast

from checker.runtime.child.accidents import printable

# For one student.
MAX_ZIP_MB = 250
MAX_UNPACKED_MB = 1000
MAX_FILES = 50_000
MAX_ZIPS = 50
MAX_INDEX_BYTES = 200 * MAX_FILES
MAX_DEPTH = 40
MAX_TAR_HEADER = 100_000

TAR = re.compile(r"\.(tar([- ][^.]*)?(\.gz)?|tgz)$", re.IGNORECASE)  # Canvas writes hw.tar-1.gz.

NodeKind = Literal["file", "folder", "link", "stray"]  # A stray's path leads out of its zip.
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # Flags of a zip's member.


class Unreadable(Exception):
    """A file that can't or won't be read. The message follows its name."""


@dataclass(slots=True)
class Node:
    name: str
    kind: NodeKind
    source: Path | tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    members: dict[str, "Node"] = field(default_factory=dict)

    @property
    def is_archive(self) -> bool:
        has_ending = self.name.lower().endswith(".zip") or bool(TAR.search(self.name))
        return self.kind == "file" and has_ending

    def children(self) -> list["Node"]:
        if not isinstance(self.source, Path):
            return [self.members[name] for name in sorted(self.members)]
        with _as_unreadable(), os.scandir(self.source) as entries:
            return [_on_disk(entry) for entry in sorted(entries, key=lambda entry: entry.name)]

    def read(self, limit: int) -> bytes:
        with _as_unreadable(), self._open() as stream:
            return stream.read(limit)

    @property
    def size(self) -> int:
        assert self.source
        source = self.source
        return source.stat().st_size if isinstance(source, Path) else source[1].file_size

    def _open(self) -> IO[bytes]:
        assert self.source
        if isinstance(self.source, Path):
            return self.source.open("rb")
        archive, member = self.source
        if member.flag_bits & ENCRYPTED:
            raise Unreadable("needs a password")
        # Python puts no bound on what one read of the other methods may unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("is not compressed in the standard way (deflate)")
        return archive.open(member)


@dataclass
class Allowance:
    """What is left of the limits on one student's files. It holds their archives open."""

    opened: contextlib.ExitStack
    files: int = MAX_FILES
    unpacked: int = MAX_UNPACKED_MB * 10**6
    zips: int = MAX_ZIPS

    def unpack(self, node: Node) -> Node:
        self.zips -= 1
        if self.zips < 0:
            raise Unreadable(f"is past the limit of {MAX_ZIPS} archives")
        with _as_unreadable():
            if node.size > MAX_ZIP_MB * 10**6:
                raise Unreadable(f"is over the limit of {MAX_ZIP_MB} MB")
            stream = self.opened.enter_context(node._open())
            if TAR.search(node.name):
                stream = _as_zip(stream, self.opened, self.files, self.unpacked)
            elif not isinstance(node.source, Path):  # Seeking in a zip's member is slow.
                copy = self.opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(stream, copy)
                stream = copy
            archive = zipfile.ZipFile(index := _LimitedReader(stream, MAX_INDEX_BYTES))
            index.room = math.inf
        members = archive.infolist()
        files, unpacked = sum(not m.is_dir() for m in members), sum(m.file_size for m in members)
        folders = {member.filename.replace("\\", "/").rpartition("/")[0] for member in members}
        if files > self.files or sum(name.count("/") for name in folders) > 2 * MAX_FILES:
            raise _too_many()
        if unpacked > self.unpacked:
            raise _too_large()
        self.files, self.unpacked = self.files - files, self.unpacked - unpacked
        return _tree_of(archive, node.name)

    def count(self, node: Node) -> None:
        """A file on the disk counts when it is reached; those of a zip did when it was opened."""
        self.files -= isinstance(node.source, Path)
        if self.files < 0:
            raise _too_many()


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Node]:
    """The folder or archive of a whole class, to which no limit applies."""
    if path.is_dir():
        yield Node(tidy(path.resolve().name), "folder", path.resolve())
        return
    with contextlib.ExitStack() as files:
        with _as_unreadable():
            stream: IO[bytes] = files.enter_context(path.open("rb"))
            if TAR.search(path.name):
                stream = _as_zip(stream, files, math.inf, math.inf)
            archive = zipfile.ZipFile(stream)
        yield _tree_of(archive, tidy(TAR.sub(".zip", path.name).rpartition(".")[0] or path.name))


def tidy(name: str) -> str:
    """A file's name as one line of text, with its accents in one form."""
    return " ".join(printable(unicodedata.normalize("NFC", name), 255).split())


def _as_zip(
    stream: IO[bytes], opened: contextlib.ExitStack, files: float, unpacked: float
) -> IO[bytes]:
    """A tar's members in a temporary zip, where each can be read without all those before it."""
    is_gzip = stream.read(2) == b"\x1f\x8b"  # Safari takes the gzip off and may leave the name.
    stream.seek(0)
    plain = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb")) if is_gzip else stream
    source = _LimitedReader(plain, MAX_TAR_HEADER)
    copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with (
        tarfile.open(fileobj=source, mode="r:", encoding="utf-8", errors="replace") as tar,
        zipfile.ZipFile(copy, "w") as archive,
        warnings.catch_warnings(action="ignore"),  # Of a name that is there twice.
    ):
        for count, member in enumerate(tar, 1):
            if count > files or (not member.isreg() and member.size):
                raise _too_many()
            if member.size < 0 or (unpacked := unpacked - member.size) < 0:
                raise _too_large()
            source.room = member.size + MAX_TAR_HEADER
            entry = zipfile.ZipInfo(f"{member.name}/" if member.isdir() else member.name)
            entry.external_attr = (stat.S_IFREG if member.isreg() else stat.S_IFLNK) << 16
            with archive.open(entry, "w", force_zip64=True) as target:
                if member.isreg() and (content := tar.extractfile(member)):
                    shutil.copyfileobj(content, target)
            source.room = MAX_TAR_HEADER
    return copy


class _LimitedReader(io.BufferedIOBase):
    """Refuses to give more than `room` bytes, so that a huge index is never held or parsed."""

    def __init__(self, stream: IO[bytes], room: float) -> None:
        self.stream, self.room = stream, room

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self.stream.seek(offset, whence)

    def read(self, size: int | None = -1) -> bytes:
        wanted = math.inf if size is None or size < 0 else size
        allowed = min(wanted, self.room + 1)
        data = self.stream.read(-1 if allowed == math.inf else int(allowed))
        self.room -= len(data)
        if self.room < 0:
            raise _too_many()
        return data


def _too_large() -> Unreadable:
    return Unreadable(f"would unpack to over the limit of {MAX_UNPACKED_MB:,} MB")


def _too_many() -> Unreadable:
    return Unreadable(f"is over the limit of {MAX_FILES:,} files")


def _on_disk(entry: os.DirEntry[str]) -> Node:
    kind: NodeKind = "link"  # Pipes and devices are treated as links: they are never read.
    if entry.is_dir(follow_symlinks=False):
        kind = "folder"
    elif entry.is_file(follow_symlinks=False):
        kind = "file"
    return Node(tidy(entry.name), kind, Path(entry.path))


def _tree_of(archive: zipfile.ZipFile, name: str) -> Node:
    root = Node(name, "folder")
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if not member.flag_bits & UTF8_NAME:
            with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
                path = path.encode("cp437").decode()
        parts = [tidy(part) for part in path.split("/", MAX_DEPTH) if part not in ("", ".")]
        kind: NodeKind = "link" if stat.S_ISLNK(member.external_attr >> 16) else "file"
        if path.startswith("/") or path[1:3] == ":/" or ".." in parts:
            inside = parts.index("..") if ".." in parts else 0
            parts, kind = [*parts[:inside], tidy(path)], "stray"
        folder, is_folder = root, path.endswith("/") and kind != "stray"
        for part in parts if is_folder else parts[:-1]:
            folder = folder.members.setdefault(part, Node(part, "folder"))
        if parts and not is_folder:
            # A zip may hold one name twice. Both are kept, to be found ambiguous.
            key = f"{parts[-1]}/{member.header_offset:020}"
            folder.members[key] = Node(parts[-1], kind, (archive, member))
    return root


@contextlib.contextmanager
def _as_unreadable() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # A damaged zip raises errors of many classes.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        raise Unreadable(f"is corrupt or unreadable ({tidy(str(cause))[:80]})") from error
