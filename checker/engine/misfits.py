"""Finds a function that passes its own checks, and yet makes a right caller fail.

A contract leaves some things free, such as a list for an array, or -inf at illegal actions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.course.uses import definitions
from checker.engine.impl import Call
from checker.engine.report import Failure
from checker.engine.stand_ins import StandIns
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.worker import Runner

# A hand-out has no reference to what it sets, so the learner's own function is tidied instead.
TIDIED = """

def {name}(*args, _own={name}, **kwargs):
    import numpy
    return numpy.nan_to_num(_own(*args, **kwargs), posinf=0, neginf=0)
"""


def find_misfit(
    stand_ins: StandIns, call: Call, runner: Runner, passes: Callable[[Code], bool]
) -> Failure | None:
    """The place of such a function, with advice. `passes` judges the caller in other company."""
    code, caller = stand_ins.code, stand_ins.function

    def traits(name: str, code: Code) -> list[str]:
        try:
            runner.load(code, stand_ins.exercise.id)
            arguments = name, call.function, call.args, call.kwargs
            return _traits(tuple(runner.ask("results_of", *arguments, seconds=1.0)))
        except Accident:
            return []

    names = list(filter(stand_ins.has_reference, stand_ins.called))
    if names and passes(stand_ins.replacing(names)):
        for name in list(reversed(names)):  # Keep only those that are needed.
            if (fewer := [n for n in names if n != name]) and passes(stand_ins.replacing(fewer)):
                names = fewer
        usual = traits(names[0], stand_ins.replacing(names))
        unusual = [trait for trait in traits(names[0], code) if trait not in usual]
        advice = f"{caller} passes with the reference {' and '.join(names)}"
        whose = "yours" if len(names) == 1 else f"your {names[0]}"
        difference = f"returns {unusual[0]}" if unusual else "gives another result"
        return _place(stand_ins, names[0], f"{advice}; {whose} {difference} here.")

    for name in (name for name in stand_ins.called if name not in names):
        home = stand_ins.homes[name].id
        tidied = code.modules.get(home, b"") + TIDIED.format(name=name).encode()
        if (unusual := traits(name, code)) and passes(code.replacing({home: tidied})):
            advice = f"{caller} passes if {name} returns an array of finite numbers"
            return _place(stand_ins, name, f"{advice}; yours returns {unusual[0]} here.")
    return None


def _place(stand_ins: StandIns, name: str, advice: str) -> Failure:
    home = stand_ins.homes[name]
    definition = definitions(stand_ins.code.modules.get(home.id, b"")).get(name)
    advice += " Change one of the two, so that they work together."
    line = definition.lineno if definition else None
    return Failure("", name, "wrong", "", advice=advice, file=home.file, line=line)


def _traits(value: Any) -> list[str]:
    """What a caller may not expect of a result."""
    match value:
        case tuple():
            return [trait for part in value for trait in _traits(part)]
        case list():
            return ["a list"]
        case np.ndarray() if value.dtype.kind != "f":
            return ["an array of whole numbers"]
        case np.ndarray() | float():
            found = {"-inf": np.isneginf(value), "inf": np.isposinf(value), "NaN": np.isnan(value)}
            return [name for name, where in found.items() if where.any()]
    return []
