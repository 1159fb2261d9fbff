"""Four ways to gather steps in a river, and how good a model each of them gives."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from rich.console import ConsoleOptions, RenderResult

from checker import expect, oracle
from checker.demos.learner import Learner, drawable
from checker.demos.options import Option
from checker.models import MDP, Array, Env
from checker.runtime.child.sampling import EnvRecipe, RngRecipe, Sample
from checker.show.picture import BLUE, GREEN, GREY, ORANGE, Figure, Picture, subject
from checker.show.text import fixed, table, titled

S, A, GAMMA = 6, 2, 0.9
LENGTH, RUNS = 15, 4  # The steps in an episode, and the runs of each agent.
COUNTS = (2, 5, 10, 15, 20, 30)  # Of episodes.
ABOUT = (
    "Six states lie in a row, and you start on the left. Swimming left always works, and pays 0.1 "
    "in the first state. Swimming right works half of the time, and pays 1 in the last state. One "
    f"time in ten, it carries you left. An episode is {LENGTH} steps, and gamma is {GAMMA}. "
    "Without optimism, the result depends on which action your policy takes in a tie."
)
Steps = list[tuple[Any, ...]]


def river() -> MDP:
    P, R = np.zeros((S, A, S)), np.zeros((S, A))
    for s in range(S):
        left, right = max(s - 1, 0), min(s + 1, S - 1)
        P[s, 0, left] = 1
        np.add.at(P[s, 1], [left, s, right], [0.1, 0.4, 0.5])
    R[0, 0], R[-1, 1] = 0.1, 1
    return MDP(P, R, GAMMA)


class Agent(NamedTuple):
    name: str
    colour: str
    believed: Array  # The estimated MDP's V at the start, for each count of episodes.
    earned: Array  # The true value there of the estimated MDP's best policy.
    visits: Array  # The steps taken from each state.


@dataclass
class River(Picture):
    best: float  # V* at the start.
    agents: list[Agent]

    def paragraphs(self, options: ConsoleOptions) -> RenderResult:
        yield f"V* at the start is {self.best:.2f}."
        heads = ["Episodes", *map(str, COUNTS)]
        rows = [[a.name, *(fixed(x, 2) for x in a.believed)] for a in self.agents]
        yield titled("What the estimated MDP says that the start is worth", table(heads, rows))
        rows = [[a.name, *(fixed(x, 2) for x in a.earned)] for a in self.agents]
        yield titled("What its best policy is really worth", table(heads, rows))
        rows = [[a.name, *(fixed(x, 0) for x in a.visits)] for a in self.agents]
        yield titled("Steps taken from each state", table(["State", *map(str, range(S))], rows))

    def plot(self, figure: Figure) -> None:
        figure.set_size_inches(11, 4.8)
        believed, earned, visits = figure.subplots(1, 3)
        earned.sharey(believed)
        for n, agent in enumerate(self.agents):
            size = 13 - 3 * n  # So that points which coincide can all be seen.
            believed.plot(COUNTS, agent.believed, "o-", c=agent.colour, ms=size, label=agent.name)
            earned.plot(COUNTS, agent.earned, "o-", c=agent.colour, ms=size)
            visits.bar(np.arange(S) + 0.2 * n - 0.3, agent.visits, 0.2, color=agent.colour)
        for axes in (believed, earned):
            axes.axhline(self.best, color="k", ls="--", label="$V^*$, from the true MDP")
            axes.set(xlabel="Episodes", ylabel="The value of the start")
            axes.grid()
        believed.set_title("What the estimate says")
        earned.set_title("What its policy is worth")
        visits.set(title="Where the steps were taken", xlabel="State", ylabel="Steps")
        visits.set_xticks(range(S))
        visits.legend(*believed.get_legend_handles_labels())


def _at_random(seed: int) -> Steps:
    env, steps = Env(river(), max_steps=LENGTH, seed=seed), []
    for _ in range(COUNTS[-1]):
        state = env.reset()[0]
        for _ in range(LENGTH):
            action = env.action_space.sample()
            next_state, reward, terminated, *_rest = env.step(action)
            steps.append((state, action, reward, next_state, terminated))
            state = next_state
    return steps


def _taken(reply: Any) -> Steps:
    return [step[1:6] for step in Sample(*reply).steps]


def _tables(got: Any) -> tuple[Array, Array]:
    counts, totals = expect.pair(got, "(counts, totals)")
    return drawable(counts, (S, A, S + 1)), drawable(totals, (S, A))


def _judged(learner: Learner, steps: Steps) -> tuple[float, float]:
    """What the estimate from these steps says of the start, and what its policy is worth."""
    counts, totals = learner.call("count_steps", steps, S, A, check=_tables)
    mdp = learner.mdp("estimated_mdp", counts, totals, GAMMA, size=(S + 1, A), gamma=GAMMA)
    V, policy = learner.solution("value_iteration", mdp, 1e-4)
    return V[0], oracle.policy_value(river(), policy[:S])[0]


def _agent(learner: Learner, name: str, colour: str, enough: int | None) -> Agent:
    learner.stage = f"{name}: {RUNS} runs of {COUNTS[-1]} episodes"
    if enough is None:
        runs = [_at_random(seed) for seed in range(RUNS)]
    else:
        envs = [EnvRecipe(river(), max_steps=LENGTH, seed=seed) for seed in range(RUNS)]
        cases = [(env, COUNTS[-1], GAMMA, enough, 1.0, RngRecipe(env.seed)) for env in envs]
        runs = learner.each("explore", cases, _taken)
    values = [[_judged(learner, steps[: n * LENGTH]) for n in COUNTS] for steps in runs]
    believed, earned = np.mean(values, axis=0).T
    visits = np.bincount([step[0] for steps in runs for step in steps], minlength=S) / RUNS
    return Agent(name, colour, believed, earned, visits)


@subject("river", "f03_learned_model", enough=Option("The tries that make a pair known", 8, 2, 50))
def compute(learner: Learner, enough: int) -> River:
    """The models that your explore learns, against the V* of your value_iteration."""
    agents = [
        _agent(learner, "Random actions", GREY, None),
        _agent(learner, "No optimism", ORANGE, 0),
        _agent(learner, "enough = 1", GREEN, 1),
        _agent(learner, f"enough = {enough}", BLUE, enough),
    ]
    V, _ = learner.solution("value_iteration", river())
    return River(f"Learning the river (the mean of {RUNS} runs)", V[0], agents, about=ABOUT)
