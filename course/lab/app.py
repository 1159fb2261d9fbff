"""The lab's addresses, and who may ask for them."""

import mimetypes
import secrets
from importlib.resources import files
from typing import Any

import numpy as np
from flask import Flask, Response, abort, g, render_template, request, send_file
from flask.json.provider import DefaultJSONProvider

from checker.course import CourseError
from course.lab.lab import Lab
from course.lab.panels import PAGES, PANELS
from course.lab.settings import SETTINGS
from course.lab.sources import MODES

ADDRESSES = {"chain": "./", "jack": "jack"}
HEADERS = {
    # Plotly writes its own styles.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ArraysAsLists(DefaultJSONProvider):
    default = staticmethod(lambda value: np.asarray(value).tolist())


def create_app(lab: Lab, token: str, *single_use: str) -> Flask:
    """A browser shows a token in its first address, and is given a cookie for the rest."""
    unused = list(single_use)
    # Some Windows registries call .js plain text, which a browser refuses to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.json = ArraysAsLists(app)
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=1_000_000)
    pages = {name: ADDRESSES[name] for name in PAGES}
    app.jinja_env.globals.update(settings=SETTINGS, pages=pages, has_folder=bool(lab.sources))

    def cookie() -> str:
        return f"kata-lab-{request.host.partition(':')[2]}"  # All ports share their cookies.

    @app.before_request
    def check_origin_and_token() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "The lab answers only its own pages.")
        shown = request.args.get("token", "")
        if any(_same(shown, other) for other in unused):
            unused.remove(shown)
        elif not (_same(shown, token) or _same(request.cookies.get(cookie(), ""), token)):
            abort(403, "Open the address that `kata lab` printed, with its token.")
        g.is_new = bool(shown)

    @app.after_request
    def add_headers(response: Response) -> Response:
        if g.get("is_new"):
            response.set_cookie(cookie(), token, httponly=True, samesite="Strict")
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(CourseError)
    def refuse(error: CourseError) -> tuple[dict[str, Any], int]:
        return {"problem": str(error)}, 400

    @app.get("/")
    def first_page() -> str:
        return render_template(f"{PAGES[0]}.html", page=PAGES[0])

    @app.get("/jack")
    def jack() -> str:
        if "jack" not in PAGES:
            abort(404, "This hand-out does not have Jack's page.")
        return render_template("jack.html", page="jack")

    @app.get("/plotly.js")
    def plotly() -> Response:
        return send_file(str(files("plotly") / "package_data" / "plotly.min.js"))

    modes, panels = ", ".join(MODES), ", ".join(PANELS)

    @app.post(f"/api/<any({modes}):mode>/sources")
    def sources(mode: str) -> dict[str, Any]:
        return lab.status(mode)

    @app.post(f"/api/<any({modes}):mode>/<any({panels}):panel>/<tab>/<int:ticket>")
    def ask(mode: str, panel: str, tab: str, ticket: int) -> dict[str, Any]:
        if not isinstance(values := request.get_json(), dict):
            raise CourseError("The request must be a JSON object.")
        return lab.ask(mode, panel, tab, ticket, values)

    @app.post(f"/api/stop/<any({panels}):panel>/<tab>")
    def stop(panel: str, tab: str) -> dict[str, Any]:
        lab.stop(panel, tab)
        return {}

    return app


def _same(shown: str, token: str) -> bool:
    return secrets.compare_digest(shown.encode(), token.encode())
