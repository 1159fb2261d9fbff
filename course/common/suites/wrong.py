"""The wrong versions that each test must catch, the plainest first. Reading on spoils the game.

A function that takes one step is wrong as in its catalogue. One that iterates gives the exact
answer to the problem that its mistake solves, so that no test has to wait for sweeps.

Each law that a lesson asks for has a version that breaks it alone, unless the others imply it.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

from checker import oracle
from checker.mistakes import Catalogue
from checker.mistakes.steps import Function
from checker.models import MDP
from course.common.suites import faults
from course.common.suites.right import RIGHT
from course.common.suites.versions import PLAIN, ImplVersion
from course.e02_policies import mistakes as e02_policies
from course.e04_evaluation import mistakes as e04_evaluation
from course.e05_q_values import mistakes as e05_q_values
from course.e06_advantages import mistakes as e06_advantages
from course.e07_improvement import mistakes as e07_improvement
from course.e09_value_iteration.mistakes import optimality_sweep

Misreading = Callable[[MDP], MDP]
VALUES = ("evaluation_sweep", "policy_evaluation", "compute_Q")


@dataclass(frozen=True)
class Suite:
    """An exercise in writing tests."""

    functions: tuple[str, ...]  # Those that `impl` has.
    wrong: dict[str, list[ImplVersion]]  # For each of its tests.

    @property
    def right(self) -> list[ImplVersion]:
        return [v for v in RIGHT if not v.changes or v.changes.keys() & set(self.functions)]


def catalogued(catalogue: Catalogue, name: str) -> Function:
    """The first wrong version of a function that has this name. It is found when it is called."""
    return lambda *args: next(m for m in catalogue.mistakes if m.entry.name == name)(*args)


def versions_of(function: str, module: ModuleType | None = None) -> Callable[..., ImplVersion]:
    """Makes versions in which one function is wrong: as given, or as in the module's catalogue."""

    def version(name: str, behaviour: str, wrong: Function | None = None) -> ImplVersion:
        wrong = wrong or catalogued(getattr(module, function), name)
        return ImplVersion(name, f"{function} {behaviour}", {function: wrong})

    return version


def misread(functions: tuple[str, ...], name: str, behaviour: str, seen: Misreading) -> ImplVersion:
    """These functions are all right about another MDP than the one that they are given."""

    def wrong(function: str, mdp: MDP, *args: Any) -> Any:
        return PLAIN[function](seen(mdp), *args)

    return ImplVersion(name, behaviour, {f: functools.partial(wrong, f) for f in functions})


def slight(version: ImplVersion) -> ImplVersion:
    """It comes after the plainer versions, so only its margin can make a test miss it."""
    return replace(version, mistake="margin-too-wide")


def one_gamma(gamma: float) -> ImplVersion:
    """Fitted to the least gamma of a test, so any second one shows it."""
    behaviour = f"V and Q are both right only when gamma is {gamma:g}"
    version = misread(
        VALUES, "gamma-hard-coded", behaviour, lambda mdp: replace(mdp, gamma=min(mdp.gamma, gamma))
    )
    return replace(version, for_gamma=one_gamma)


uniform_policy = versions_of("uniform_policy", e02_policies)
deterministic_policy = versions_of("deterministic_policy", e02_policies)
greedy_policy = versions_of("greedy_policy", e07_improvement)
policy_evaluation = versions_of("policy_evaluation", e04_evaluation)
compute_Q = versions_of("compute_Q", e05_q_values)
advantages = versions_of("advantages", e06_advantages)
policy_iteration = versions_of("policy_iteration")
value_iteration = versions_of("value_iteration")

POLICY_LAWS = Suite(
    ("uniform_policy", "deterministic_policy", "greedy_policy"),
    {
        "test_uniform_policy": [
            uniform_policy("policy-not-normalised", "gives rows that add up to too much"),
            uniform_policy("illegal-actions-included", "takes illegal actions too"),
            uniform_policy("terminal-row-empty", "does nothing in a terminal state"),
            uniform_policy(
                "first-action-only",
                "gives a real policy, but favours one action",
                lambda mdp: oracle.greedy(mdp, 0 * mdp.R),
            ),
            uniform_policy(
                "chances-distorted",
                "takes every legal action, but not equally often",
                functools.partial(faults.tilted, 0.5),
            ),
            slight(
                uniform_policy(
                    "chances-distorted",
                    "makes one action a little likelier than another",
                    functools.partial(faults.tilted, 2 * faults.SLIGHT),
                )
            ),
        ],
        "test_deterministic_policy": [
            deterministic_policy("other-actions-not-cleared", "takes other actions too"),
            deterministic_policy("choices-counted-from-one", "takes the wrong action"),
            deterministic_policy("one-choice-for-all", "acts alike in every state"),
            deterministic_policy("terminal-row-empty", "does nothing in a terminal state"),
            deterministic_policy(
                "epsilon-greedy",
                "gives a real policy, but is not quite sure of its choice",
                faults.nearly_sure,
            ),
            deterministic_policy(
                "other-actions-not-cleared",
                "gives 1 and -1 to two other legal actions, where there are two",
                faults.others_cancel,
            ),
        ],
        "test_greedy_policy": [
            greedy_policy("worst-action-chosen", "takes a legal action, but a poor one"),
            greedy_policy("illegal-actions-count", "takes an illegal action if its Q is best"),
            greedy_policy("ties-not-shared", "gives too much probability where Qs tie"),
            greedy_policy("epsilon-greedy", "takes a worse action once in a while"),
            greedy_policy("largest-size-chosen", "goes wrong where some Q is negative"),
            greedy_policy("terminal-row-empty", "does nothing in a terminal state"),
            greedy_policy(
                "illegal-action-ties",
                "takes an illegal action that ties with the best legal one",
                faults.illegal_ties,
            ),
            greedy_policy(
                "ties-not-shared",
                "gives 2 and -1 to two actions that tie",
                faults.ties_cancel,
            ),
        ],
    },
)

ADVANTAGE_LAWS = Suite(
    (*VALUES, "V_from_Q", "advantages", "check_zero_advantage"),
    {
        "test_advantages_average_to_zero": [
            advantages("advantage-wrong-baseline", "compares with the best action"),
            compute_Q("gamma-omitted", "does not discount"),
            policy_evaluation(
                "policy-ignored",
                "is right only for the uniform policy",
                lambda mdp, *_: oracle.policy_value(mdp, oracle.uniform(mdp)),
            ),
            policy_evaluation("silent-sweep-cap", "stops too soon"),
            slight(
                policy_evaluation("stops-too-early", "is a little too low", faults.nearly_evaluated)
            ),
        ],
        "test_nothing_counts_after_the_end": [
            misread(
                VALUES, "terminal-leak", "V and Q both go on past a terminal state", faults.unending
            ),
            policy_evaluation(
                "terminal-leak",
                "gives 0 for a terminal state, yet lets its rewards leak into other states",
                faults.cleared_afterwards,
            ),
            compute_Q("terminal-keeps-reward", "collects a reward in a terminal state"),
            compute_Q(
                "terminal-leak",
                "collects no reward in a terminal state, but still counts the next state",
                faults.future_after_the_end,
            ),
            policy_evaluation(
                "terminal-init-nonzero",
                "gives 1 for a terminal state, and the right values elsewhere",
                lambda mdp, policy, *_: oracle.policy_value(mdp, policy) + mdp.terminal,
            ),
        ],
        "test_advantages_by_hand": [
            advantages("advantage-sign-flipped", "makes good actions look bad"),
            misread(
                VALUES,
                "gamma-on-reward",
                "V and Q both discount once too often",
                faults.late_rewards,
            ),
            compute_Q("gamma-omitted", "does not discount"),
            policy_evaluation("rewards-negated", "gives V the wrong sign", faults.negated_V),
            ImplVersion(
                "sign-flipped",
                "V has the wrong sign, but compute_Q and advantages make up for it",
                {
                    "policy_evaluation": faults.negated_V,
                    "compute_Q": lambda mdp, V: oracle.q_values(mdp, -V),
                    "advantages": lambda Q, V: Q + V[:, None],
                },
            ),
            ImplVersion(
                "sign-flipped",
                "Q has the wrong sign, but advantages makes up for it",
                {
                    "compute_Q": lambda mdp, V: -oracle.q_values(mdp, V),
                    "advantages": lambda Q, V: -Q - V[:, None],
                },
            ),
            one_gamma(0.5),
        ],
    },
)

SOLVERS = ("policy_iteration", "optimality_sweep", "value_iteration")
NEVER_IMPROVES = policy_iteration(
    "policy-never-improved", "never improves its policy", faults.one_round
)
STOPS_EARLY = value_iteration(
    "silent-sweep-cap",
    "stops after 300 sweeps, which is too few when gamma is as large as 0.99",
    faults.capped_sweeps,
)
SOLVER_LAWS = Suite(
    SOLVERS,
    {
        "test_the_solvers_agree": [
            NEVER_IMPROVES,
            misread(
                SOLVERS[1:],
                "terminal-leak",
                "value_iteration goes on collecting rewards in a terminal state",
                faults.unending,
            ),
            value_iteration(
                "illegal-q-left-zero",
                "goes wrong in a state that has an illegal action and a value below 0",
                faults.illegal_pays_nothing,
            ),
            STOPS_EARLY,
            slight(value_iteration("stops-too-early", "is a little too low", faults.nearly_solved)),
        ],
        "test_the_values_are_optimal": [
            misread(
                SOLVERS,
                "gamma-on-reward",
                "all three functions discount once too often",
                faults.late_rewards,
            ),
            misread(
                SOLVERS,
                "terminal-leak",
                "all three functions go on past a terminal state",
                faults.unending,
            ),
            ImplVersion(
                "illegal-q-left-zero",
                "all three go wrong in a state that has an illegal action and a value below 0",
                dict.fromkeys(SOLVERS, faults.illegal_pays_nothing)
                | {"optimality_sweep": catalogued(optimality_sweep, "illegal-q-left-zero")},
            ),
            NEVER_IMPROVES,
            STOPS_EARLY,
        ],
        "test_the_policies_are_optimal": [
            policy_iteration(
                "policy-never-improved",
                "gives the right V, but a policy that does not earn it",
                faults.choosing(lambda mdp, Q: oracle.uniform(mdp)),
            ),
            value_iteration(
                "policy-ignores-reward",
                "gives the right V, but heads for the best next state whatever the step costs",
                faults.ignoring_rewards,
            ),
            value_iteration(
                "illegal-q-left-zero",
                "gives the right V, but takes an illegal action in a state that is worth below 0",
                faults.choosing(faults.unmasked),
            ),
            policy_iteration(
                "terminal-row-empty",
                "gives the right V, but does nothing in a terminal state",
                faults.choosing(catalogued(e07_improvement.greedy_policy, "terminal-row-empty")),
            ),
            policy_iteration(
                "illegal-action-ties",
                "gives the right V, but takes an illegal action in a terminal state",
                faults.choosing(faults.illegal_ties),
            ),
            value_iteration(
                "ties-not-shared",
                "gives the right V, but 2 and -1 to two actions that tie, as in a terminal state",
                faults.choosing(faults.ties_cancel),
            ),
        ],
    },
)
