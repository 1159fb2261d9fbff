"""V, Q and A on the three-state chain, before and after a change of policy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rich.console import ConsoleOptions, RenderResult
from rich.text import Text

from checker.demos import solvers
from checker.demos.learner import Learner
from checker.demos.options import Option
from checker.models import Array, chain, chain_policy
from checker.show.picture import BLUE, GREY, Figure, Picture, subject
from checker.show.text import fixed, table, titled

FIRST_RIGHT = 0.7
MDP = chain()
LIVE = ~MDP.terminal
TITLE = "The chain, before and after a change of policy in s1"
COLUMNS = "state", "action", "V", "policy", "Q", "A"


@dataclass
class Evaluation:
    right: float
    V: Array
    Q: Array
    A: Array
    passes: bool

    @property
    def label(self) -> str:
        return f"s1 goes right with probability {self.right:g}"

    def rows(self) -> Iterator[list[str]]:
        for (s, a), chance in np.ndenumerate(chain_policy(self.right)):
            state = f"s{s}" if LIVE[s] else f"s{s} (end)"
            name, V = ("", "") if a else (state, fixed(self.V[s], 6))
            Q, A = fixed(self.Q[s, a], 6), fixed(self.A[s, a], 6)
            yield [name, str(MDP.actions[a]), V, f"{chance:g}", Q, A]


@dataclass
class Chain(Picture):
    before: Evaluation
    after: Evaluation
    mismatch_passes: bool  # The old advantages, weighted by the new policy.

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        for when, found in [("Before", self.before), ("After", self.after)]:
            verdict = _verdict(found.A, found.right, found.passes)
            yield titled(f"{when}: {found.label}", table(COLUMNS, found.rows(), 2), verdict)
        verdict = _verdict(self.before.A, self.after.right, self.mismatch_passes)
        note = "Advantages average to 0 only under the policy that they came from."
        if self.after.right == FIRST_RIGHT:
            note = "The policy has not changed. Try another with --right."
        title = "Mismatched: the old A, weighted by the new policy"
        yield titled(title, verdict, Text(note, "dim"))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(10, 3.9)
        pairs = [f"s{s}\n{action}" for s in range(2) for action in MDP.actions]
        titles = {"V": "Values", "Q": "Action values", "A": "Advantages"}
        all_axes = figure.subplots(1, 3, width_ratios=[1.15, 2, 2])
        for axes, (symbol, title) in zip(all_axes, titles.items()):
            names = ["s0", "s1"] if symbol == "V" else pairs
            for shift, colour, found in [(-0.21, GREY, self.before), (0.21, BLUE, self.after)]:
                x, heights = np.arange(len(names)) + shift, getattr(found, symbol)[LIVE].ravel()
                bars = axes.bar(x, heights, 0.4, color=colour, label=found.label)
                axes.bar_label(bars, fmt="{:z.3f}", fontsize=7, padding=2)
            axes.axhline(0, color="black", linewidth=0.8)
            axes.set_xticks(range(len(names)), names)
            axes.set(title=f"{title}, ${symbol}$", ymargin=0.1)
        all_axes[0].sharey(all_axes[1])
        figure.legend(handles=all_axes[0].containers, loc="outside lower center", ncols=2)


@subject(
    "chain",
    "e06_advantages",
    "e04_evaluation",
    "e05_q_values",
    right=Option("The new chance of going right in s1, which was 0.7", 0.9, 0, 1),
)
def compute(learner: Learner, right: float) -> Chain:
    """V, Q and A, before and after a change of policy."""

    def passes(A: Array, right: float) -> bool:
        return bool(learner.array("check_zero_advantage", A, chain_policy(right), shape=()))

    def evaluate(right: float) -> Evaluation:
        V, Q, A = solvers.advantages(learner, MDP, chain_policy(right))
        return Evaluation(right, V, Q, A, passes(A, right))

    before = evaluate(FIRST_RIGHT)
    return Chain(TITLE, before, evaluate(right), passes(before.A, right))


def _verdict(A: Array, right: float, passes: bool) -> Text:
    means = ", ".join(fixed(mean, 6) for mean in (chain_policy(right) * A).sum(axis=1))
    verdict = ("passes", "green") if passes else ("fails", "red")
    return Text.assemble("The zero-advantage check ", verdict, f". Mean A by state: {means}")
