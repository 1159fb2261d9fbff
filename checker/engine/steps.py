"""Checks the helpers that lead up to an exercise's one graded function.

They earn nothing and never change a mark: they are tried only while that function does not pass.
The check of a step is the function `step_<name>` in the exercise's file of checks.
"""

import ast
from collections.abc import Mapping

from checker.course import CourseError, Exercise
from checker.course.parts import import_file
from checker.engine.checks import Check, Counterexample, check_for
from checker.runtime.child.subject import Outline
from checker.runtime.worker import Runner


def first_bad_step(
    exercise: Exercise, runner: Runner, outlines: Mapping[str, Outline], only_called: bool
) -> Counterexample | None:
    """A helper is a step if it has the stub's name and parameters. Any other is left alone."""
    stubs = _parameters(exercise)
    called = outlines.get(exercise.functions[-1], Outline()).calls
    for step in exercise.steps:
        if step not in outlines or list(outlines[step].parameters) != stubs.get(step):
            continue
        if only_called and f"{exercise.id}.{step}" not in called:
            continue
        if found := step_check(exercise, step).run(runner):
            return found
    return None


def step_check(exercise: Exercise, step: str) -> Check:
    checks = import_file(exercise.checks, exercise.examples)
    if not hasattr(checks, f"step_{step}"):
        raise CourseError(f"{exercise.checks} has no check named step_{step}.")
    return check_for(getattr(checks, f"step_{step}"), exercise)


def _parameters(exercise: Exercise) -> dict[str, list[str]]:
    lesson = ast.parse(exercise.lesson.read_bytes())
    functions = [node for node in lesson.body if isinstance(node, ast.FunctionDef)]
    return {node.name: [argument.arg for argument in node.args.args] for node in functions}
