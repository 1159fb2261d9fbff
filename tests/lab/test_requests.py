"""Who may ask the lab, and for what."""

import pytest

from checker.course import built_in
from course.lab.app import create_app
from course.lab.lab import Lab


@pytest.mark.parametrize("path", ["/", "/jack", "/plotly.js", "/static/jack.js"])
def test_it_serves_all_that_a_page_needs(reference, path):
    with reference.client.get(
        f"{path}?token=secret", headers={"Host": "127.0.0.1:8421"}
    ) as response:
        assert response.status_code == 200
        assert response.mimetype == ("text/javascript" if "." in path else "text/html")
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_nothing_is_answered_without_the_token():
    with Lab(built_in(), None) as lab:
        app = create_app(lab, "secret", "once")
        owner, stranger = app.test_client(), app.test_client()
        assert owner.get("/?token=once").status_code == 200
        assert owner.get("/jack?token=once").status_code == 200  # By its cookie.
        for query in ("", "?token=", "?token=once", "?token=sécret"):
            assert stranger.get(f"/{query}").status_code == 403
            assert stranger.post(f"/api/mine/sources{query}").status_code == 403


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example:8421"])
def test_a_foreign_host_is_refused(reference, host):
    assert reference.client.get("/?token=secret", headers={"Host": host}).status_code == 400
    assert (
        reference.client.post("/api/mine/sources?token=secret", headers={"Host": host}).status_code
        == 400
    )


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost", 200),
        ("http://localhost:1", 403),
        ("http://a.example", 403),
        ("null", 403),
    ],
)
def test_only_its_own_origin_is_answered(reference, origin, status):
    response = reference.client.post("/api/mine/sources", headers={"Origin": origin})
    assert response.status_code == status


@pytest.mark.parametrize(
    ("panel", "values", "words"),
    [
        ("grid", {"gamma": 1}, "from 0 to 0.99, not 1"),
        ("grid", {"requests1": 0}, "Requests at lot 1"),
        ("grid", {"income": "10"}, "must be a number"),
        ("grid", {"income": float("nan")}, "must be a number"),
        ("day", {"days": 10**9}, "from 1 to 1000"),
        ("day", {"cars1": 2.5}, "whole number"),
        ("backup", {"V": [1, 2]}, "shape (441,)"),
        ("policy", {"action": "leap"}, "The action must be"),
        ("policy", {"action": "sweep", "step": {"V": []}}, "needs the step"),
    ],
)
def test_a_value_past_its_limits_is_refused_by_name(reference, panel, values, words):
    assert words in reference.ask(panel, **values)["problem"]


def test_a_request_must_be_a_small_json_object(reference):
    post, path = reference.client.post, "/api/mine/grid/tab/0"
    assert post(path, json=[1]).status_code == 400
    assert post(path, data="{}").status_code == 415
    assert post(path, json={"V": [0.125] * 300_000}).status_code == 413
    assert post("/api/mine/nothing/tab/0", json={}).status_code == 404
