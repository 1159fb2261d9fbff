"""Pictures of what a learner's code computes. Importing this module is quick: no NumPy."""

# Each subject, and the exercises that it illustrates. The first is the one that unlocks it.
SUBJECTS = {
    "chain": ("e06_advantages",),
    "convergence": ("e09_value_iteration", "e19_modified_policy_iteration"),
    "jack": ("e13_jack_mdp", "e21_big_jack"),
    "shuttle": ("e14_shuttle",),
    "gridworld": ("e15_gridworld",),
    "gambler": ("e16_gambler",),
}


def subject_for(exercise_id: str) -> str | None:
    """The subject of `kata show` that goes with an exercise, if there is one."""
    return next((name for name, ids in SUBJECTS.items() if exercise_id in ids), None)
