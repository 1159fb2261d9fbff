"""The katas in a notebook: `from checker.notebook import check, hint, show`.

In a kernel, importing this also lets `from exercises.e04_evaluation import ...` find your earlier
work, whether that is in a notebook or a Python file. `show` works in a script too.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from checker.models import MDP
from checker.notebook import earlier_work, kernel, output, showing

if TYPE_CHECKING:
    from checker.engine.report import Result

__all__ = ["check", "hint", "show"]


def check(exercise: int | str, *, locate: bool = False, edit: bool = False) -> "Result":
    """Check an exercise's functions as this notebook now defines them, and show the verdict.

    Name it as in the terminal: 4, "s3" or "gambler". The result has the fields of the JSON,
    such as `status`. The code runs in a process of its own, so an endless loop does no harm.
    What passes is saved in the cell's output, and counts wherever the notebook is read.

    locate  also search for the line that is wrong
    edit    and show the small edit that fixes it
    """
    from checker.notebook import checking

    with output.brief_errors():
        return checking.check(str(exercise), locate, edit)


def hint(exercise: int | str) -> None:
    """Show the hints that you have seen for an exercise, and one more."""
    from checker.terminal import render

    with output.brief_errors():
        folder = earlier_work.current_folder()
        found = folder.course.find(str(exercise))
        output.display(*output.rendered(render.hints(found, folder.hints.one_more(found))))


def show(
    mdp: MDP | str | int,
    V: ArrayLike | None = None,
    policy: ArrayLike | None = None,
    *,
    shape: tuple[int, int] | None = None,
    save: str | Path | None = None,
    **options: Any,
) -> None:
    """Show an MDP, with its values and its policy if you give them, as a table and a picture.

    policy  probabilities of shape (S, A), or the index of one action for each state
    shape   (rows, columns), to draw the first states as a map; labels such as (2, 3) need none
    save    a file for the picture, such as "policy.png"

    show("jack", capacity=10) draws a subject of `kata show` with your code, as does show(4).
    show("gridworld", play=True) and show("cliff", play=True) show your policy in action.
    """
    if isinstance(mdp, str | int):
        from checker.notebook import checking

        with output.brief_errors():
            checking.show_subject(str(mdp), save, options)
    elif not isinstance(mdp, MDP):
        raise TypeError(f"show needs an MDP first, and was given {type(mdp).__name__}")
    elif options:
        raise TypeError(f"show has no option {min(options)!r} for an MDP")
    else:
        showing.show_mdp(mdp, V, policy, shape, save)


if output.shell():
    earlier_work.install(output.shell())
    kernel.remember_cells(output.shell())
