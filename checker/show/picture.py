"""What every subject makes, and how it is saved."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from rich.console import Console, ConsoleOptions, RenderResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# These stay distinct for colour-blind readers (Okabe & Ito).
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#B8BEC4"
STYLE: dict[str, Any] = {
    "font.size": 10,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "grid.color": "0.9",
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "svg.hashsalt": "kata",  # The same picture makes the same file.
}


class Picture(Protocol):
    """Shows itself in a terminal, and on a matplotlib figure."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult: ...

    def draw(self, figure: "Figure") -> None: ...


def save(picture: Picture, path: Path) -> None:
    """Write a PNG or SVG, whatever the user's own matplotlib settings are."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", STYLE]):
        picture.draw(figure := Figure(layout="constrained"))
        figure.savefig(
            data := io.BytesIO(), format=path.suffix[1:].lower(), metadata={"Date": None}
        )
    path.write_bytes(data.getvalue())
