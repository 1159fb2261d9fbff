"""Finds the Python files and notebooks among one student's uploads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from checker.grade.tree import MAX_DEPTH, Allowance, Node, Unreadable

NOT_WORK = ("__MACOSX", "__pycache__", "checker", "node_modules", "site-packages", "tests")
ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
ENVIRONMENT_PARTS = {"bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
HANDED_OUT = re.compile(r"kata\.toml|README\.md|pytest\.ini|.*\.whl|Thumbs\.db|desktop\.ini")
MAX_ARCHIVES_DEEP = 3
MAX_READS = 200

PYTHON = re.compile(r"(\.py)+(\.txt)?$", re.IGNORECASE)
NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
COPY = re.compile(
    r"(\s*\(\d+\)|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[- ]\d+|[- ]+copy)+$", re.IGNORECASE
)


@dataclass(frozen=True)
class Upload:
    node: Node
    order: int = 0  # Higher is later, where the platform says.


@dataclass(eq=False)
class File:
    path: PurePosixPath
    node: Node
    order: int  # That of its upload.
    module: str
    source: bytes = b""

    @property
    def folder(self) -> str:
        return self.path.parent.name

    @property
    def in_solutions(self) -> bool:
        return self.folder.lower() in ("solutions", "solution")

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK.search(self.path.name))

    def gave_way_to(self, other: "File") -> bool:
        """Whether the other is a later upload of this file."""
        is_same = (self.module, self.is_notebook) == (other.module, other.is_notebook)
        return is_same and self.order < other.order


def module_name(file: str) -> str:
    """A file's name without what browsers and platforms add to it."""
    return COPY.sub("", PYTHON.sub("", NOTEBOOK.sub("", file))[-120:])


@dataclass
class FileSearch:
    """A walk through one student's uploads."""

    allowance: Allowance
    files: list[File] = field(default_factory=list)
    notebooks: list[File] = field(default_factory=list)
    others: list[PurePosixPath] = field(default_factory=list)  # Files that are not code.
    skipped: list[PurePosixPath] = field(default_factory=list)  # Folders that are never read.
    refusals: list[str] = field(default_factory=list)

    def walk(self, uploads: Sequence[Upload]) -> None:
        try:
            for upload in uploads:
                self._visit(upload.node, upload.order, PurePosixPath(upload.node.name), archives=0)
        except Unreadable as reason:
            self.files, self.notebooks, self.others, self.skipped = [], [], [], []
            self.refusals = [f"Refused: the submission {reason}."]

    def read(self, files: Iterable[File], each: int, total: int) -> Iterator[tuple[File, bytes]]:
        """Each file that can be read. Of a long one, just enough to know that it is too long."""
        room = total
        for count, file in enumerate(files, 1):
            if room < 0 or count > MAX_READS:
                limit = f"{total // 10**6} MB" if room < 0 else f"{MAX_READS} files"
                self.refusals.append(f"{file.path} and any after it are past the limit of {limit}.")
                return
            try:
                data = file.node.read(each + 1)
            except Unreadable as reason:
                self.refusals.append(f"{file.path} {reason}.")
            else:
                room -= len(data)
                yield file, data

    def _visit(self, node: Node, order: int, path: PurePosixPath, archives: int) -> None:
        self.allowance.count(node)
        if node.kind == "stray":
            self.refusals.append(f"Ignored {node.name}, which leads out of its archive.")
        elif node.kind == "link":
            self.refusals.append(f"Ignored {path}, which is a link.")
        elif node.is_archive and archives == MAX_ARCHIVES_DEEP:
            self.refusals.append(f"Refused: {path} is nested too deep, inside {archives} archives.")
        elif len(path.parts) > MAX_DEPTH:
            self.refusals.append(f"Refused: {node.name} is nested over {MAX_DEPTH} folders deep.")
        elif node.kind == "folder" or node.is_archive:
            for child in self._children(node, path):
                self._visit(child, order, path / child.name, archives + node.is_archive)
        elif HANDED_OUT.fullmatch(node.name):
            pass
        elif PYTHON.search(node.name):
            self.files.append(File(path, node, order, module_name(node.name)))
        elif NOTEBOOK.search(node.name):
            self.notebooks.append(File(path, node, order, module_name(node.name)))
        else:
            self.others.append(path)

    def _children(self, node: Node, path: PurePosixPath) -> list[Node]:
        try:
            children = (self.allowance.unpack(node) if node.is_archive else node).children()
        except Unreadable as reason:
            self.refusals.append(f"Refused: {path if path.name else 'the folder'} {reason}.")
            return []
        names, unwanted = {child.name for child in children}, set(NOT_WORK)
        if "checker" in names:  # A clone has the answers.
            unwanted.add("solutions")
        if names & ENVIRONMENT_SIGNS:  # There may still be work beside an environment's own parts.
            unwanted |= ENVIRONMENT_PARTS
        self.skipped += [path / name for name in sorted(names & {"solutions", "tests"} & unwanted)]
        return [
            child
            for child in children
            if child.kind == "stray" or not (child.name.startswith(".") or child.name in unwanted)
        ]
