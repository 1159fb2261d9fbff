"""`kata update` in workspaces, hand-outs and clones."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from checker.course import HOME, built_in
from checker.course.stubs import stub
from checker.workspace import pull

FIRST_RELEASE = Path(__file__).with_name("first_release")
RAISE = "    raise NotImplementedError"
ANSWER = "    return sum(gamma**t * r for t, r in enumerate(rewards))  # Déjà vu."


def old(name):
    return (FIRST_RELEASE / f"{name}.txt").read_text(encoding="utf-8")


def new(name):
    return stub(built_in().find(name))


def tree(root):
    paths = [path for path in root.rglob("*") if path.is_file()]
    return {p: p.read_bytes() for p in paths if not {".kata", "__pycache__"} & set(p.parts)}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


@pytest.mark.dev
def test_a_workspace_of_the_first_release_is_updated_and_undone(kata, workspace, e01, e05):
    root = workspace.root
    answer = "\ufeff" + old(e01.name).replace(RAISE, ANSWER).replace("\n", "\r\n")
    files = {
        "exercises/e01_returns.py": answer,
        "exercises/e05_q_values.py": old(e05.name),
        "tests/katas/test_e01_returns.py": "An old check.",
        "README.md": "My own notes.",
        ".github/workflows/katas.yml": old("katas.yml"),
        ".github/bellman_katas-0.1.0-py3-none-any.whl": "An old checker.",
    }
    write(root, files)
    before = tree(root)

    assert "Updated  exercises/e01_returns.py" in kata("update").replace("\\", "/")
    expected = "\ufeff" + new("1").replace(RAISE, ANSWER).replace("\n", "\r\n")
    assert e01.read_bytes().decode() == expected
    assert e05.read_text(encoding="utf-8") == new("5")
    assert (root / "README.md").read_text() == "My own notes."
    assert "def test_" in (root / "tests/katas/test_e01_returns.py").read_text(encoding="utf-8")
    assert [path.parent.name for path in root.glob("*/*.whl")] == ["vendor"]
    assert "up to date" in kata("update")

    kata("undo")
    assert tree(root) == before


def test_a_broken_file_is_named_and_left(kata, e01, e05):
    e01.write_text("x = 1\ndef broken(:\n")
    e05.unlink()
    assert "e01_returns.py has a syntax error in line 2" in kata("update", status=1)
    assert e01.read_text() == "x = 1\ndef broken(:\n"
    assert e05.read_text(encoding="utf-8") == new("5")


@pytest.mark.dev
def test_a_new_handout_is_brought_into_files_and_notebooks(kata, workspace, tmp_path, monkeypatch):
    course, first, second = tmp_path / "course", tmp_path / "first", tmp_path / "second"
    entry = '[[exercise]]\nid = "e30_mine"\nfunctions = ["f", "g"]\n'
    solution = (
        '"""Mine.\n\nAGE lesson."""\n\n\ndef f():\n    """AGE f."""\n\n\ndef g():\n    "AGE g."\n'
    )
    check = "def test_f(impl):\n    impl.f()\n\n\ndef test_g(impl):\n    impl.g()\n"
    for age, folder, points in [("Old", first, ""), ("New", second, "e01 = 1\n")]:
        files = {
            "kata.toml": f"format = 1\n[points]\ne30_mine = 1\n{points}{entry}",
            "solutions/e30_mine.py": solution.replace("AGE", age),
            "tests/katas/test_e30_mine.py": f"# {age}\n{check}",
        }
        write(course, files)
        kata("init", str(folder), "--notebooks", "--assignment", str(course / "kata.toml"))
    for path in [first / "exercises/e30_mine.py", first / "notebooks/e30_mine.ipynb"]:
        path.write_text(path.read_text().replace(RAISE, "    return 7", 1))
    notebook = json.loads(path.read_text())
    scratch = {**notebook["cells"][-1], "id": "mine", "metadata": {}, "source": "f()"}
    path.write_text(json.dumps(notebook | {"cells": [*notebook["cells"], scratch]}))

    monkeypatch.chdir(first)
    kata("update", "--from", str(second))
    for name in ["kata.toml", "exercises/e01_returns.py", "tests/katas/test_e30_mine.py"]:
        assert (first / name).read_bytes() == (second / name).read_bytes()

    def text(path):
        if path.suffix == ".py":
            return path.read_text()
        return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_text())["cells"])

    for name, added in [("exercises/e30_mine.py", ""), ("notebooks/e30_mine.ipynb", "\nf()")]:
        assert text(first / name) == text(second / name).replace(RAISE, "    return 7", 1) + added
    assert "up to date" in kata("update", "--from", str(second))


@pytest.fixture
def git(monkeypatch, tmp_path):
    (config := tmp_path / "gitconfig").write_text("[user]\nname = A\nemail = a@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))

    def run(root, *args, commit=None):
        if commit:
            write(root, commit)
            pull.git(root, "add", "--all")
        return pull.git_text(root, *(args or ("commit", "-m", "Change")))

    return run


@pytest.fixture
def clone(git, tmp_path):
    """A clone, and its origin, which has moved on."""
    origin, clone = tmp_path / "origin", tmp_path / "a clone"
    git(tmp_path, "init", "origin")
    git(origin, commit={"exercises/a.py": "old", "README.md": "old", "gone.py": "old"})
    git(tmp_path, "clone", "origin", clone.name)
    (origin / "gone.py").unlink()
    git(origin, commit={"exercises/a.py": "new", "README.md": "new", "added.json": "new"})
    git(clone, "fetch")
    return clone


@pytest.mark.parametrize("saved", [(), ("add", "exercises"), ("commit", "exercises", "-m", "Mine")])
def test_a_pull_leaves_exercises_alone_and_sets_other_edits_aside(git, clone, saved):
    write(clone, {"exercises/a.py": "mine", "README.md": "my notes", "added.json": "my settings"})
    git(clone, *saved or ["status"])
    assert "README.md" in pull.pull(clone)
    now = {path.name: path.read_text() for path in clone.glob("[!.]*.*")}
    assert now == {"README.md": "new", "added.json": "new"}
    assert (clone / "exercises/a.py").read_text() == "mine"
    assert {p.read_text() for p in clone.glob(".kata/set-aside-*/*")} == {"my notes", "my settings"}
    assert pull.pull(clone) == set()


def test_a_conflict_elsewhere_merges_nothing(git, clone):
    git(clone, commit={"README.md": "mine"})
    with pytest.raises(pull.GitError, match=r"both change README\.md"):
        pull.pull(clone)
    assert git(clone, "status", "--porcelain") == ""


@pytest.mark.parametrize("branch", ["local", "pushed", "deleted", "detached"])
def test_a_branch_of_the_learners_own_still_gets_the_course(git, clone, branch):
    git(clone, "switch", *(["--detach"] if branch == "detached" else ["--create", "mine"]))
    git(clone, commit={"exercises/a.py": "mine", "notes.md": "mine"})
    if branch in ("pushed", "deleted"):
        git(clone, "push", "--set-upstream", "origin", "mine")
    if branch == "deleted":
        git(clone, "push", "--delete", "origin", "mine")
    assert "README.md" in pull.pull(clone)
    assert [(clone / f).read_text() for f in ("README.md", "exercises/a.py")] == ["new", "mine"]


def test_a_branch_that_changes_the_course_is_followed(git, clone):
    origin = clone.with_name("origin")
    git(origin, "switch", "--create", "spring", "HEAD~")
    git(origin, commit={"solutions/a.py": "spring"})
    git(origin, "switch", "-")
    git(clone, "fetch")
    git(clone, "branch", "--set-upstream-to", "origin/spring")
    assert pull.pull(clone) == {"solutions/a.py"}


def test_a_merge_in_progress_is_left_as_it_is(git, clone):
    git(clone, commit={"exercises/a.py": "mine"})
    with pytest.raises(pull.GitError):
        git(clone, "pull", "--no-rebase")
    before = git(clone, "status")
    with pytest.raises(pull.GitError, match="git merge --abort"):
        pull.pull(clone)
    assert git(clone, "status") == before


@pytest.mark.parametrize("file", ["exercises/a.py", "README.md", "notes.md"])
def test_a_change_that_is_only_staged_is_kept(git, clone, file):
    write(clone, {file: "staged"})
    git(clone, "add", file)
    write(clone, {file: "old"})
    pull.pull(clone)
    assert [p.read_text() for p in clone.glob(f".kata/set-aside-*/staged/{file}")] == ["staged"]


@pytest.mark.dev
@pytest.mark.parametrize("committed", [False, True])
def test_a_clone_of_the_first_release_with_half_the_course_done(kata, git, tmp_path, committed):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    git(tmp_path, "init", "--bare", "--initial-branch=main", "origin")
    git(origin, "fetch", str(HOME), "HEAD:refs/heads/latest")
    git(origin, "branch", "main", "38b1587")
    git(tmp_path, "clone", "origin", "clone")
    done = {}
    for path in sorted(clone.glob("solutions/e*.py"))[:11]:
        done[f"exercises/{path.name}"] = path.read_text(encoding="utf-8") + "\n# Mine.\n"
    write(clone, done)
    if committed:
        git(clone, commit=done)
    git(origin, "branch", "--force", "main", "latest")

    def python(*args, typed=None):
        ran = subprocess.run([sys.executable, *args], cwd=clone, input=typed, capture_output=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr

    its_own = ["-m", "checker"]  # Python looks in the current folder first.
    git(clone, "fetch")
    python("-", typed=pull.git(clone, "show", "origin/HEAD:checker/workspace/pull.py"))
    kata("update", python=its_own, cwd=clone)

    assert git(clone, "diff", "--name-only", "origin/main", "--", ":!exercises") == ""
    for exercise in built_in().exercises:
        name = f"exercises/{exercise.file}"
        now = (clone / name).read_text(encoding="utf-8")
        if name in done:
            assert code_of(now) == code_of(done[name])
            assert now.split('"""')[1] == stub(exercise).split('"""')[1]
        else:
            assert now == stub(exercise)
    python("exercises/e08_policy_iteration.py")
    kata("check", 8, python=its_own, cwd=clone)
    kata("undo", python=its_own, cwd=clone)
    assert {name: (clone / name).read_text(encoding="utf-8") for name in done} == done


def code_of(source):
    return source.split('"""')[::2]
