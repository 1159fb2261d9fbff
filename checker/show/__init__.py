"""Pictures of what a learner's code computes. Importing this module is quick: no NumPy."""

# Each subject, and the exercises that it best illustrates.
SUBJECTS = {
    "chain": ("e04_evaluation", "e05_q_values", "e06_advantages"),
    "jack": ("e13_jack_mdp",),
    "shuttle": ("e14_shuttle",),
    "gridworld": ("e15_gridworld",),
    "gambler": ("e16_gambler",),
    "convergence": ("e08_policy_iteration", "e09_value_iteration", "e19_modified_policy_iteration"),
}


def subject_for(exercise_id: str) -> str | None:
    """The subject of `kata show` that goes with an exercise, if there is one."""
    return next((name for name, ids in SUBJECTS.items() if exercise_id in ids), None)
