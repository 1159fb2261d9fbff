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

COURSE = ["checker", "course", "solutions", "tests"]
UNFINISHED = {  # What git keeps while each of these commands waits for a conflict to be resolved.
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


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


def git_answer(root: Path, *args: str) -> str:
    """What git says, or nothing if there is no such thing."""
    try:
        return git_text(root, *args)
    except (GitError, OSError):
        return ""


def remote_of(root: Path) -> str:
    """Where the course comes from. A fork calls that "upstream"."""
    remotes = git_answer(root, "remote").split() if (root / ".git").exists() else []
    return next((name for name in ["upstream", "origin", *remotes] if name in remotes), "")


def fetch(root: Path) -> str:
    """The course's newest commit, which is that of the remote's default branch.

    If the learner follows a branch that changes the course itself, as an instructor's may, it is
    that branch's. A branch that only has their own work makes no difference.
    """
    git_answer(root, "fetch")  # It fails if the branch that is followed has gone.
    git(root, "fetch", remote_of(root), "HEAD")
    default = git_text(root, "rev-parse", "FETCH_HEAD")
    followed = git_answer(root, "rev-parse", "--verify", "@{upstream}")
    own_changes = git_answer(root, "diff", "--name-only", f"{default}...{followed}", "--", *COURSE)
    return followed if followed and own_changes else default


def pull(root: Path) -> set[str]:
    """Merge the course's new commits. Gives the paths that they changed."""
    for file, command in UNFINISHED.items():
        if (root / git_text(root, "rev-parse", "--git-path", file)).exists():
            raise GitError(
                f"Git is in the middle of a {command}, so nothing was changed. Finish it, or take "
                f"it back with `git {command} --abort`. Then run `kata update` again."
            )
    head, new = git_text(root, "rev-parse", "HEAD"), fetch(root)
    if not (base := git_answer(root, "merge-base", head, new)):
        raise GitError(f"This folder has no commit in common with {remote_of(root)}.")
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
    """Uncommitted changes to the course's other files would stop the merge. They go to a backup.

    So does a change that is only staged, since a merge needs a clean index.
    """
    changed = ["diff", "--name-only", "--no-renames"]
    staged = git_paths(root, *changed, "--cached", "--diff-filter=d") & git_paths(root, *changed)
    added = git_paths(root, "ls-files", "--others", "--exclude-standard")
    in_the_way = incoming & (git_paths(root, *changed, "HEAD") | added)
    if staged or in_the_way:
        (root / ".kata").mkdir(exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="set-aside-", dir=root / ".kata"))
    for path in sorted(staged):
        git(root, "checkout-index", f"--prefix={folder.as_posix()}/staged/", "--", path)
        print(f"The version of {path} that was only staged is in {folder / 'staged' / path}")
    git(root, "reset", "--quiet")  # No file changes.
    tracked = git_paths(root, "ls-files")
    for path in sorted(in_the_way):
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
