"""`kata site`: what it writes, and what it refuses."""

import io
import json
import zipfile

import pytest

from checker.course import built_in
from checker.site import build, vendor


@pytest.fixture
def small(monkeypatch):
    """The files of a site, which a test may change. Nothing is fetched or drawn."""
    files = {"index.html": b"new", "old/page.html": b"page"}
    monkeypatch.setattr(build, "files", lambda _: dict(files))
    return files


def test_a_folder_that_is_not_a_site_is_left_alone(kata, tmp_path, small):
    (tmp_path / "index.html").write_text("mine")
    assert "is not a site" in kata("site", "--out", ".", cwd=tmp_path, status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_rebuild_removes_only_what_the_last_build_wrote(tmp_path, small):
    build.build(built_in(), out := tmp_path / "site")
    (out / "CNAME").write_text("mine")
    (tmp_path / "outside").write_text("mine")
    (out / build.RECORD).write_text(json.dumps({"files": [*small, "../outside"]}))
    del small["old/page.html"]
    build.build(built_in(), out)
    left = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {"index.html", "CNAME", "outside", build.RECORD}


def test_missing_npm_is_named_and_nothing_is_written(kata, tmp_path):
    env = {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert "needs npm" in kata("site", "--out", "site", cwd=tmp_path, env=env, status=2)
    assert not (tmp_path / "site").exists()


def test_the_preview_listens_on_this_computer_only(tmp_path):
    with build.server(tmp_path) as server:
        assert server.server_address[0] == "127.0.0.1"


def test_the_browser_draws_cases_with_the_same_hypothesis():
    from checker.engine.checks import HYPOTHESIS

    assert f"hypothesis=={HYPOTHESIS}" in vendor.WHEELS["core"]


def opened(files):
    """Each file's bytes by its name, with those in every zip and wheel."""
    for name, data in files.items():
        if name.endswith((".zip", ".whl")):
            archive = zipfile.ZipFile(io.BytesIO(data))
            yield from opened({member: archive.read(member) for member in archive.namelist()})
        else:
            yield name, data


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.dev
def test_an_assignments_site_holds_no_more_than_its_hand_out(kata, homework, homework_site):
    kata("init", "handout", cwd=homework)
    handed_out = {data for _, data in opened(files_in(homework / "handout"))}
    site = {n: data for n, data in files_in(homework_site).items() if not n.startswith("vendor/")}
    zips = {name: data for name, data in site.items() if name.endswith(".zip")}
    assert {"python.zip", "workspace.zip"} <= zips.keys()
    assert [name for name, data in opened(zips) if data not in handed_out] == []

    e01 = built_in().find("e01")
    ending = b"\n".join(e01.solution.read_bytes().splitlines()[-3:]).strip()
    secrets = [b"SECRET", b"8675309123", ending, e01.hints[2][:40].encode()]
    assert [(name, s) for name, data in opened(site) for s in secrets if s in data] == []
    assert "e02_policies.html" not in site and "e30_best.html" in site
