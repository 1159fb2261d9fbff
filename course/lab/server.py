"""Puts the lab on a port of this computer."""

import contextlib
import socket
from collections.abc import Sequence

from checker.course import Course, CourseError
from checker.workspace.folder import Folder

LOOPBACK = "127.0.0.1"


def listen(ports: Sequence[int]) -> socket.socket:
    """A socket on the first of these ports that is free. A browser may connect at once."""
    for port in ports:
        try:
            return socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
    raise CourseError(f"Port {ports[0]} can't be used: {reason}. Choose another with --port.")


def serve(listener: socket.socket, course: Course, folder: Folder | None, *tokens: str) -> None:
    """Answer requests until Ctrl+C. Without a folder, only the references are used."""
    from course.lab.lab import Lab

    with contextlib.suppress(KeyboardInterrupt), Lab(course, folder) as lab:
        # The first workers start up while Flask loads.
        from werkzeug.serving import WSGIRequestHandler, make_server

        from course.lab.app import create_app

        class Quiet(WSGIRequestHandler):
            disable_nagle_algorithm = True

            def log(self, *_: object) -> None:
                """An animation makes dozens of requests a second."""

        host, port = listener.getsockname()
        app, fd = create_app(lab, *tokens), listener.fileno()
        make_server(host, port, app, threaded=True, request_handler=Quiet, fd=fd).serve_forever()
