"""`kata lab` as a process: its port, its address, and its end."""

import http.client
import json
import signal
import sys
from urllib.parse import urlsplit

import psutil
import pytest

from course.lab.server import listen


def test_it_listens_on_loopback_and_passes_over_a_busy_port():
    with listen([0]) as busy:
        host, port = busy.getsockname()
        with listen([port, 0]) as free:
            assert host == free.getsockname()[0] == "127.0.0.1"
            assert free.getsockname()[1] != port


def test_a_busy_port_that_was_asked_for_is_a_wrong_call(kata, workspace):
    with listen([0]) as busy:
        port = str(busy.getsockname()[1])
        said = kata("lab", "--solutions", "--no-browser", "--port", port, status=2)
    assert f"Port {port} can't be used" in said


@pytest.mark.dev
@pytest.mark.parametrize("polite", [False] + [True] * (sys.platform != "win32"))
def test_it_prints_its_address_to_a_pipe_and_leaves_no_worker(
    command, wait_for, polite, wait_until_ended
):
    with command("--solutions", "--port", 0) as (process, url):

        def ask():
            connection = http.client.HTTPConnection(urlsplit(url).netloc)
            headers = {"Content-Type": "application/json"}
            connection.request(
                "POST", f"/api/passing/values/tab/1?{urlsplit(url).query}", "{}", headers
            )
            with connection.getresponse() as response:
                return json.load(response).get("result")

        assert wait_for(ask)["V"][0] == pytest.approx(0.735123)
        workers = psutil.Process(process.pid).children(recursive=True)
        assert workers
        if polite:
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
    wait_until_ended(workers)
