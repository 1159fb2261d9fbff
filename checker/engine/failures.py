"""Turns a counterexample into a Failure: the call, both answers, the mistake and the place."""

import warnings
from typing import cast

from checker.course import Exercise
from checker.engine import tables
from checker.engine.checks import Counterexample
from checker.engine.diagnosis import diagnose
from checker.engine.errors import meaning
from checker.engine.report import Failure, Kind
from checker.expect import Mismatch
from checker.mistakes.matching import Finding
from checker.mistakes.table import table
from checker.runtime.child.accidents import Accident, printable, quoted
from checker.runtime.child.code import Code
from checker.runtime.child.subject import Outline
from checker.runtime.worker import Runner

# Names from a check, whose cause a catalogue may know. Any other that a check gives is final.
SYMPTOMS = (
    "wrong-shape",
    "wrong-type",
    "not-finite",
    "illegal-action-taken",
    "policy-not-normalised",
)


class DiagnosisWarning(RuntimeWarning):
    """A catalogue raised an error. The verdict stands without a name, and the tests fail."""


def explain(
    exercise: Exercise, code: Code, runner: Runner, found: Counterexample, outline: Outline
) -> Failure:
    """Shrink a counterexample, describe it and, if its behaviour is known, name the mistakes."""
    found = found.check.shrink(found, runner)
    failure = describe(exercise, code, found, outline)
    # A function that is missing, or that ends its process, has no behaviour to go by.
    behaves = failure.kind == "timeout" or getattr(found.error, "error", True)
    if not behaves or failure.mistake not in (None, *SYMPTOMS):
        if entry := table().get(failure.mistake or ""):
            failure.advice = failure.advice or entry.advice
        return failure
    try:
        finding = diagnose(exercise, found, runner, lambda n: runner.load(code, exercise.id, n))
    except Exception as error:
        problem = f"The diagnosis of {failure.function} in {exercise.id} failed: {error!r}"
        warnings.warn(problem, DiagnosisWarning, stacklevel=1)
        return failure
    if finding:
        failure.mistakes = [entry.name for entry in finding.entries]
        failure.mistake, failure.advice = failure.mistakes[0], _advice(finding)
    return failure


def _advice(finding: Finding) -> str:
    advice = finding.entries[0].advice
    if not finding.shown:
        return f"This shows on other calls, and the one above has a second cause. {advice}"
    # Where the rest has a name, it is in `mistakes`, and is shown from there.
    unnamed = finding.more and len(finding.entries) == 1
    return f"{advice} There is more after this." if unnamed else advice


def describe(exercise: Exercise, code: Code, found: Counterexample, outline: Outline) -> Failure:
    error, call = found.error, found.calls[-1]
    law = str(error) or found.check.name.removeprefix("test_").replace("_", " ") + ": not so."
    failure = Failure(found.check.name, call.function, cast(Kind, found.kind), law)
    failure.mistake = getattr(error, "mistake", "") or None
    failure.mistakes = [failure.mistake] if failure.mistake else []
    axes = tables.axes_of(call, exercise)
    failure.call, failure.inputs = tables.show_call(call, outline.parameters, axes)
    failure.printed = call.printed
    if isinstance(error, Mismatch):
        failure.comparison, pointer = tables.compare(error, axes)
        failure.problem, failure.working = f"{law} {pointer}".strip(), error.working
    failure.problem = printable(failure.problem, 1000)
    if failure.kind == "error":
        failure.advice = meaning(failure.problem, exercise)
    if not isinstance(error, Accident) or error.module not in code.modules:
        return _placed(failure, code, exercise.id, outline.line, quote=False)
    if error.module == exercise.id or not error.via or not outline.line:
        return _placed(failure, code, error.module, error.line)
    # The other module may be right, and have been given the wrong arguments.
    failure.problem += f" (At that moment your line was calling {error.module}.py:{error.line}.)"
    return _placed(failure, code, exercise.id, error.via)


def failed_import(exercise: Exercise, code: Code, accident: Accident, printed: str) -> Failure:
    failure = Failure("import", "", cast(Kind, accident.kind), accident.problem, printed=printed)
    return _placed(failure, code, accident.module or exercise.id, accident.line)


def _placed(failure: Failure, code: Code, module: str, line: int, quote: bool = True) -> Failure:
    failure.file = printable(f"{module}.py", 80)
    if (source := quoted(code, module, line)) is not None:
        failure.line, failure.source = line, source if quote else ""
    return failure
