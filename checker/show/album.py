"""Many pictures on one page, which needs no other file and no network."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2

from checker.show.picture import Drawing, PictureSubject


class Entry(NamedTuple):
    subject: PictureSubject
    drawing: Drawing
    note: str = ""


def page(title: str, entries: Sequence[Entry], missing: Mapping[str, str]) -> str:
    """`missing` says, for each subject that was left out, why."""
    source = Path(__file__).with_name("album.html").read_text(encoding="utf-8")
    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    template = templates.from_string(source)
    return template.render(title=title, entries=entries, missing=missing, images=_images)


def _images(entry: Entry) -> list[str]:
    """The picture and, if it has one, its replay. Each is an address that holds the image."""
    images = {"svg+xml": entry.drawing.image("svg")}
    if entry.subject.plays:
        images["gif"] = entry.drawing.picture.replay().gif()
    return [
        f"data:image/{kind};base64,{base64.b64encode(images[kind]).decode()}" for kind in images
    ]
