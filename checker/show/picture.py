"""What every picture has, and how one is registered as a subject of `kata show`."""

import contextlib
import inspect
import io
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, get_type_hints

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from checker.course import CourseError
from checker.demos.learner import Learner, new_pool
from checker.demos.options import Option
from checker.demos.versions import Broken, Versions
from checker.terminal import render

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

    from checker.show.replay import Replay

# For annotations. matplotlib is slow to import, and a picture in a terminal does not need it.
Axes: TypeAlias = "matplotlib.axes.Axes"
Figure: TypeAlias = "matplotlib.figure.Figure"

# These stay distinct for colour-blind readers (Okabe & Ito).
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#B8BEC4"
TERMINAL_STYLES = {BLUE: "blue", ORANGE: "red", GREEN: "green", GREY: "dim"}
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


@dataclass
class Picture(ABC):
    """Shows itself in a terminal, and on a matplotlib figure."""

    title: str
    about: str = field(default="", kw_only=True)  # Its world, with the numbers that made it.

    @abstractmethod
    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        """What a terminal shows below the title. Each has a blank line above it."""

    @abstractmethod
    def plot(self, figure: Figure) -> None:
        """Size the figure, and add its charts."""

    def replay(self) -> "Replay":
        """Its policies in action. A picture that defines this gives its subject `--play`."""
        raise NotImplementedError

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(self.title, "bold")
        if self.about:
            yield Text(self.about)
        for paragraph in self.paragraphs(options):
            yield from ("", paragraph)

    def draw(self, figure: Figure) -> None:
        figure.suptitle(self.title)
        self.plot(figure)
        if self.about:
            caption = textwrap.fill(self.about, int(14 * figure.get_figwidth()))
            figure.supxlabel(caption, fontsize=9, color="0.3")


Compute = TypeVar("Compute", bound=Callable[..., Picture])


@dataclass
class Drawing:
    """A picture, and why not to trust it. Code that gives wrong numbers is still drawn."""

    picture: Picture
    doubt: str = ""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.picture
        if self.doubt:
            yield Text(f"\nDon't trust this picture.\n{self.doubt}", "yellow")

    def text(self, width: int = 80) -> str:
        return render.plain(self, width)

    def figure(self) -> Figure:
        import matplotlib.figure

        with own_style():
            self.picture.draw(figure := matplotlib.figure.Figure(layout="constrained"))
        return figure

    def image(self, format: str = "png") -> bytes:
        with own_style():
            self.figure().savefig(data := io.BytesIO(), format=format, metadata={"Date": None})
        return data.getvalue()


@dataclass
class PictureSubject:
    name: str
    exercises: tuple[str, ...]  # Those that it illustrates. The first is the one that unlocks it.
    options: dict[str, Option]
    compute: Callable[..., Picture]

    @property
    def plays(self) -> bool:
        """Whether the kind of picture that `compute` returns defines `replay`."""
        kind = get_type_hints(self.compute).get("return")
        return getattr(kind, "replay", Picture.replay) is not Picture.replay

    @property
    def help(self) -> str:
        return inspect.getdoc(self.compute) or ""

    def draw(
        self,
        versions: Versions,
        watch: Callable[[Learner], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext,
        **given: Any,
    ) -> Drawing:
        """Raises Broken if the code gives nothing to draw. `watch` may show its progress."""
        if unknown := given.keys() - self.options.keys():
            known = ", ".join(self.options)
            raise CourseError(f"{self.name} has no option {min(unknown)}: {known}.")
        values = {n: o.checked(n, given.get(n, o.default)) for n, o in self.options.items()}
        with new_pool() as pool, watch(learner := Learner(versions, pool)):
            try:
                return Drawing(self.compute(learner, **values), "\n".join(learner.doubts))
            except Broken as broken:
                broken.problem = "\n".join([*learner.doubts[:1], broken.problem])
                raise


REGISTERED: list[PictureSubject] = []


def subject(name: str, /, *exercises: str, **options: Option) -> Callable[[Compute], Compute]:
    """Register `compute(learner, **options)` as `kata show NAME`. Its docstring is the help."""

    def register(compute: Compute) -> Compute:
        REGISTERED.append(PictureSubject(name, exercises, options, compute))
        return compute

    return register


def own_style() -> contextlib.AbstractContextManager[None]:
    """Whatever the user's own matplotlib settings are."""
    import matplotlib.style

    return matplotlib.style.context(["default", STYLE])
