"""What to tell a learner about a function that passes."""

import re
from collections.abc import Sequence
from typing import Any

from checker.course import Exercise
from checker.engine.impl import Impl


def notes_on(exercise: Exercise, function: str, passes: Sequence[Impl]) -> list[str]:
    """The checks' own notes, and one on a list that later exercises would take for an array."""
    notes = [note for impl in passes for note in impl._notes]
    results = [call.result for impl in passes for call in impl._calls if call.function == function]
    if _gives_lists_for_arrays(results, exercise, function):
        notes.append(
            f"{function} returns a Python list. That passes, but the lessons' examples and your "
            "later exercises need an array: return np.array(your_list)."
        )
    return list(dict.fromkeys(notes))


def _gives_lists_for_arrays(results: list[Any], exercise: Exercise, function: str) -> bool:
    """Whether a result, or a part of one, is a list where the stub's signature says Array."""
    promised = {"Array" for result in results if type(result) is list}
    pairs = [result for result in results if type(result) is tuple]
    promised |= {"tuple[Array, Array]" for pair in pairs if list in map(type, pair)}
    if not (promised and exercise.lesson.is_file()):
        return False
    source = exercise.lesson.read_text(encoding="utf-8-sig")
    signature = re.search(rf"def {function}\([^)]*\) -> (.*):", source)
    return bool(signature and signature[1] in promised)
