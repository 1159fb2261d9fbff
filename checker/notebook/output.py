"""Puts things below a notebook's cell, or prints them where there is no notebook."""

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from checker.course import CourseError

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType

NO_MATH = "tex2jax_ignore mathjax_ignore"  # Two dollar signs in a learner's text are no formula.
WIDTH = 100


def shell() -> Any:
    """IPython's shell, or None in plain Python."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def in_notebook() -> bool:
    return hasattr(shell(), "kernel")


@contextlib.contextmanager
def brief_errors() -> Iterator[None]:
    """IPython shows a message that is meant for the learner without the checker's traceback."""
    try:
        yield
    except CourseError as error:
        vars(error)["_render_traceback_"] = str(error).splitlines
        raise


def display(text: str, html: str) -> None:
    if shell():
        shell().display_pub.publish({"text/plain": text, "text/html": html})
    else:
        print(text)


def display_figure(figure: "Figure") -> None:
    from IPython.display import Image, display

    figure.savefig(png := io.BytesIO(), format="png", dpi=180)
    display(Image(png.getvalue(), retina=True))  # type: ignore[no-untyped-call]


def rendered(renderable: "RenderableType") -> tuple[str, str]:
    """What a terminal would show, as plain text and as HTML."""
    from rich.console import Console

    from checker.notebook.markup import FRAME, as_html

    options: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False}
    console = Console(file=io.StringIO(), width=WIDTH, record=True, force_jupyter=False, **options)
    console.print(renderable, crop=False)
    text = "\n".join(line.rstrip() for line in console.export_text().splitlines())
    return text, f'<div class="{NO_MATH}" style="{FRAME}">{as_html(renderable, console)}</div>'
