"""Policy iteration on a learner's own model of Jack's Car Rental."""

from typing import Any

from checker.demos import solvers
from checker.demos.learner import Learner, about, blame
from checker.demos.versions import Broken
from checker.models import MDP, Array, CarRental
from checker.show.picture import subject
from course.common.jack_demo import OPTIONS, build, moves, size, staying
from course.common.jack_picture import Lots
from course.common.large_jack import at_size

MAX_DENSE_MB = 100  # P has to pass through the worker's pipe.
MAX_ROUNDS = 30
USUAL_ROUNDS = 5


@subject("jack", "e13_jack_mdp", **OPTIONS)
def jack(learner: Learner, **numbers: Any) -> Lots:
    """Jack's policies, round by round, and their value.

    If P would take over 100 MB, as it does beyond a capacity of 31 with moves of 5, only the best
    policy is drawn, by solve_jack of e21.
    """
    rental = CarRental(**numbers)
    if dense_megabytes(rental) > MAX_DENSE_MB:
        return at_size(learner, rental)
    return iterate(learner, "Jack's Car Rental", rental)


def dense_megabytes(jack: CarRental) -> float:
    S, A = size(jack)
    return 8 * S * A * S / 1e6


def iterate(learner: Learner, title: str, jack: CarRental, *shuttle: float) -> Lots:
    """The rounds from "move nothing", and then the answer of the learner's policy_iteration."""
    mdp = build(learner, jack, *shuttle)
    step = staying(mdp)
    policies, changes = [step.policy], []
    with learner.forecast(USUAL_ROUNDS, "compute_Q", mdp, step.V):
        for step in solvers.policy_iteration(learner, mdp, staying(mdp), exact=True):
            learner.stage = f"Improving policy {step.improvements}"
            if step.since == 0:
                policies.append(step.policy)
                changes.append(int(step.switched.sum()))
            if len(changes) > MAX_ROUNDS:
                problem = f"With your compute_Q, the policy has not settled in {MAX_ROUNDS} rounds."
                raise blame(learner.versions("compute_Q"), problem)
    try:
        V, best, note = _own_answer(learner, mdp, step, len(changes))
    except Broken as broken:
        V, best = step.V, step.policy
        note = f"The last policy and its value are not from your policy_iteration. {broken}"
    shape = (jack.capacity + 1,) * 2
    rounds = [moves(policy).reshape(shape) for policy in [*policies[:-2], best]]
    return Lots(title, rounds, V.reshape(shape), changes, [note])


def _own_answer(
    learner: Learner, mdp: MDP, last: solvers.SolverStep, rounds: int
) -> tuple[Array, Array, str]:
    """What policy_iteration returns, with help if its evaluations would not fit in the time."""
    learner.stage = "Solving"
    name = learner.versions("policy_iteration").name
    note = f"{name} gave the last policy and its value."
    is_slow, share = False, learner.time_left / (2 * rounds + 2)
    try:
        learner.call("policy_evaluation", mdp, last.policy, check=id, seconds=share)
    except Broken as broken:
        is_slow = broken.error == "timeout"
    if is_slow:
        sweeps = solvers.sweeps_needed(mdp.gamma, abs(mdp.R).max() / 1e-10)
        each = max(sweeps * learner.time("evaluation_sweep", mdp, last.policy, last.V), share)
        note += (
            f" Alone it would take {about(rounds * each)}, nearly all of it in policy_evaluation, "
            'so a linear solve stood in for that. "From loops to arrays" in exercise 5 shows how '
            "to make a sweep quick."
        )
    V, policy = learner.solution("policy_iteration", mdp, seconds=learner.time_left, exact=is_slow)
    return V, policy, note
