"""Looks for code that passes the checks of e01 to e21, and is still wrong.

    pip install cosmic-ray
    python benchmarks/holes.py [EXERCISE...] [--edits N] [--mutants N] [--problems N] [--seed N]

The suspects are corpus submissions with the edit that the search proves for them, and mutants of
the right versions that pass. Each is compared with the oracle on larger random
problems. A disagreement is a hole: it needs a new case in the checks.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.diagnoses import COURSE, failure_of, read
from benchmarks.larger import enlarged
from benchmarks.mutants import changed_line, mutations, passes
from checker.course import Exercise
from checker.engine.checks import Case, Check, checks_of
from checker.engine.impl import Impl
from checker.engine.locate import locate
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker

REFERENCE = Code.reference(COURSE.exercises)
PATIENCE = 10  # Seconds for one call, since plain loops are slow on larger problems.


@dataclass
class Suspect:
    name: str
    code: Code


def edited(exercise: Exercise, count: int, rng: random.Random, worker: Worker) -> Iterator[Suspect]:
    """Of this many submissions with one mistake, those for which the search proves an edit."""
    wrong = [s for s in read() if s.exercise == exercise and len(s.causes) == 1]
    for submission in rng.sample(wrong, min(count, len(wrong))):
        code, failure = submission.code, failure_of(submission, worker)
        if fix := failure and locate(code, exercise, failure, worker).fix:
            lines = code.modules[exercise.id].decode().splitlines()
            start = fix.line - 1
            lines[start : start + len(fix.before.splitlines())] = fix.after.splitlines()
            name = f"{submission.id}, with {fix.before.strip()!r} edited to {fix.after.strip()!r}"
            yield Suspect(name, code.replacing({exercise.id: "\n".join(lines).encode()}))


def mutated(
    exercise: Exercise, count: int, rng: random.Random, worker: Worker
) -> Iterator[Suspect]:
    """Of this many mutants of the other right versions, those that pass."""
    sources = {path.name: path.read_text(encoding="utf-8") for path in exercise.variants}
    every = [(file, make) for file in sources for make in mutations(sources[file])]
    for file, make in rng.sample(every, min(count, len(every))):
        mutant = make()
        code = REFERENCE.replacing({exercise.id: mutant.encode()})
        if passes(code, exercise, worker):
            yield Suspect(f"{file}, mutated to: {changed_line(sources[file], mutant)}", code)


def problems(exercise: Exercise, count: int, seed: int, worker: Worker) -> list[tuple[Check, Case]]:
    """Larger cases for the checks that draw theirs. One that the solution fails is left out."""
    rng = np.random.default_rng(seed)
    checks = [check for group in checks_of(exercise).values() for check in group if check.draws]
    worker.load(REFERENCE, exercise.id)
    found = []
    for number in range(count):
        check = checks[number % len(checks)]
        small = check.cases(seed + 1)
        case = enlarged(small[rng.integers(len(small))], rng, exercise.id)
        if not check.attempt(case, Impl(worker, PATIENCE)):
            found.append((check, case))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("exercises", nargs="*")
    parser.add_argument("--edits", type=int, default=50, help="submissions for each exercise")
    parser.add_argument("--mutants", type=int, default=1000, help="mutants for each exercise")
    parser.add_argument("--problems", type=int, default=2000, help="problems for each exercise")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    exercises = [e for e in COURSE.select(tuple(options.exercises)) if e.id.startswith("e")]
    totals: Counter[str] = Counter()
    # Many mutants never end, so they get less time.
    with Worker() as worker, Worker(Limits(seconds=1)) as hasty:
        for exercise in exercises:
            rng = random.Random(options.seed)
            edits = list(edited(exercise, options.edits, rng, worker))
            survivors = list(mutated(exercise, options.mutants, rng, hasty))
            cases = problems(exercise, options.problems, options.seed, worker)
            counts = Counter(edits=len(edits), survivors=len(survivors), problems=len(cases))
            for suspect in edits + survivors:
                worker.load(suspect.code, exercise.id)
                for check, case in cases:
                    counts["comparisons"] += 1
                    if found := check.attempt(case, Impl(worker, PATIENCE)):
                        print(f"HOLE {suspect.name}\n    {check.name}: {found.error}")
                        counts["holes"] += 1
                        break
            print(exercise.id, dict(counts), flush=True)
            totals += counts
    print("In all", dict(totals))
    sys.exit(1 if totals["holes"] else 0)


if __name__ == "__main__":
    main()
