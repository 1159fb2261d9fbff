"""Points a result at a notebook's cells, and not at the module that was made from them."""

import copy
import re

from checker.course.notebooks import Origin, origin
from checker.engine.report import Result
from checker.runtime.child.code import Code
from checker.workspace.notebooks.reading import Work


def placed(result: Result, code: Code) -> Result:
    """The result as its learner should see it. Call this last: the engine needs the original."""

    def find(file: str, line: int | None = None) -> Origin | None:
        return origin(code.modules.get(file.removesuffix(".py"), b""), line)

    def in_words(place: re.Match[str]) -> str:
        found = find(place[1], int(place[2]))
        return str(found) if found else place[0]

    result = copy.deepcopy(result)
    if isinstance(code, Work) and result.id in code.notes:
        result.notes.insert(0, code.notes[result.id])
    for index, task in enumerate(result.todo):
        function, _, file = task.rpartition(" in ")
        if function and (found := find(file)):
            result.todo[index] = f"{function} in {found.notebook}"
    for failure in result.failures:
        failure.problem = re.sub(r"(\w+\.py):([0-9]{1,9})", in_words, failure.problem)
        if found := find(failure.file, failure.line):
            failure.file, failure.cell, failure.line = found.notebook, found.cell, found.line
            failure.source = failure.source if found.line else ""
            failure.advice = failure.advice.replace("`from .", "`from exercises.")
        if (fix := failure.fix) and (found := find(fix.file, fix.line)):
            fix.file, fix.cell, fix.line = found.notebook, found.cell, found.line or 0
            failure.fix = fix if found.line else None
    return result
