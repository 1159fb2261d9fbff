"""A reference solution works on top of any right version of what it imports, as after a swap."""

import pytest

from checker.course import built_in
from checker.course.imports import imports_of
from checker.engine.judge import Judge
from checker.runtime.child.code import Code
from checker.runtime.worker import Worker

COURSE = built_in()


@pytest.mark.dev
@pytest.mark.parametrize("exercise", [e for e in COURSE.exercises if e.needs], ids=lambda e: e.id)
def test_a_reference_passes_over_other_right_prerequisites(exercise):
    reference = Code.reference(COURSE.exercises)
    versions = [COURSE[id].variants for id in exercise.needs]
    with Worker() as worker:
        for turn in range(max(map(len, versions))):
            chosen = [paths[turn % len(paths)] for paths in versions]
            code = reference.replacing({path.parent.name: path.read_bytes() for path in chosen})
            result = Judge(COURSE, code).check(exercise, worker)
            assert result.status == "passed", (chosen, [f.message for f in result.failures])


def test_no_right_version_imports_a_later_exercise():
    ids = [exercise.id for exercise in COURSE.exercises]
    for position, exercise in enumerate(COURSE.exercises):
        for path in exercise.variants:
            assert imports_of(path.read_bytes()).isdisjoint(ids[position:]), path
