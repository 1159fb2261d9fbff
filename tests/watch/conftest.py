import pytest

from checker.runtime.pool import Pool


@pytest.fixture
def no_spare_workers(monkeypatch):
    """A session starts a worker only when it needs one."""
    monkeypatch.setattr(Pool, "fill", lambda *_: None)
