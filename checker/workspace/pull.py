"""`git pull` for a learner's clone. It leaves exercises/ as it is, so nothing there can conflict.

`kata update` calls this, and then brings the new lessons into those files. It imports only the
standard library, so that a clone of a release without `kata update` can run it from git:

    git fetch
    git show origin/HEAD:checker/workspace/pull.py | python -
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

UPSTREAM = "@{upstream}"


class GitError(Exception):
    """What git said."""


def git(root: Path, *args: str, stdin: bytes = b"") -> bytes:
    command = ["git", "--literal-pathspecs", *args]
    done = subprocess.run(command, cwd=root, input=stdin, capture_output=True)
    if done.returncode:
        raise GitError((done.stderr + done.stdout).decode(errors="replace").strip())
    return done.stdout


def git_text(root: Path, *args: str, stdin: bytes = b"") -> str:
    return git(root, *args, stdin=stdin).decode().strip()


def git_paths(root: Path, command: str, *args: str) -> set[str]:
    return set(git(root, command, "-z", *args).decode(errors="surrogateescape").split("\0")[:-1])


def has_upstream(root: Path) -> bool:
    try:
        return (root / ".git").exists() and bool(git_text(root, "rev-parse", UPSTREAM))
    except (GitError, OSError):
        return False


def pull(root: Path) -> set[str]:
    """Merge what has been fetched. Gives the paths that it changed upstream."""
    head, new = git_text(root, "rev-parse", "HEAD", UPSTREAM).split()
    base = git_text(root, "merge-base", head, new)
    if base == new:
        return set()
    changed = git_paths(root, "diff", "--name-only", "--no-renames", base, new)
    _set_aside(root, {path for path in changed if not path.startswith("exercises/")})
    if base == head:
        # Git leaves a file alone if the index has its new version already.
        git(root, "reset", "--quiet", new, "--", "exercises")
        try:
            git(root, "merge", "--ff-only", "--no-autostash", new)
        except GitError:
            git(root, "reset", "--quiet", "--", "exercises")
            raise
    else:
        _merge(root, _with_exercises_of(root, base, new))
    return changed


def _set_aside(root: Path, incoming: set[str]) -> None:
    """Uncommitted changes to the course's other files would stop the merge. They go to a backup."""
    edited = git_paths(root, "diff", "--name-only", "--no-renames", "HEAD")
    added = git_paths(root, "ls-files", "--others", "--exclude-standard")
    git(root, "reset", "--quiet")  # A merge needs a clean index. No file changes.
    if not (in_the_way := sorted(incoming & (edited | added))):
        return
    (root / ".kata").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="set-aside-", dir=root / ".kata"))
    tracked = git_paths(root, "ls-files")
    for path in in_the_way:
        if (root / path).exists():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(root / path, folder / path)
            print(f"The update replaces {path}. Yours is in {folder / path}")
        if path in tracked:
            git(root, "checkout", "--", path)


def _with_exercises_of(root: Path, base: str, new: str) -> str:
    """A commit on top of `new` that takes back its changes to exercises/."""
    entries = git(root, "ls-tree", new).splitlines(keepends=True)
    others = b"".join(entry for entry in entries if not entry.endswith(b"\texercises\n"))
    tree = git_text(root, "mktree", stdin=others + git(root, "ls-tree", base, "exercises"))
    return git_text(root, "commit-tree", tree, "-p", new, "-m", "Leave exercises/ to kata update")


def _merge(root: Path, commit: str) -> None:
    try:
        git(root, "merge", "--no-ff", "--no-autostash", "-m", "Update the course", commit)
    except GitError:
        if not (conflicts := git_paths(root, "diff", "--name-only", "--diff-filter=U")):
            raise
        git(root, "merge", "--abort")
        raise GitError(
            f"Your commits and the update both change {', '.join(sorted(conflicts))}, so nothing "
            "was merged. Take back your changes outside exercises/, and try again."
        ) from None


if __name__ == "__main__":
    try:
        pull(Path(git_text(Path.cwd(), "rev-parse", "--show-toplevel")))
    except GitError as error:
        sys.exit(str(error))
    print("Next: python kata.py update")
