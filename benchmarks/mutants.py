"""Mutates the reference solutions with Cosmic Ray, and lists the mutants that pass the checks.

    pip install cosmic-ray
    python benchmarks/mutants.py [EXERCISE...]

A survivor needs a new check, or an entry in equivalent_mutants.toml that says why it is right.
"""

import sys
import tomllib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code

from checker.course import Exercise, built_in
from checker.engine.checks import checks_of
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker

COURSE = built_in()
EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")


def mutations(source: str) -> Iterator[Callable[[], str]]:
    """A function for each mutant, since making one is slow and a caller may want only some."""
    nodes = list(ast_nodes(get_ast(source)))
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        if not operator.arguments():  # The others need to be told which variables to use.
            positions = operator().mutation_positions
            for n in range(sum(1 for node in nodes for _ in positions(node))):
                yield partial(mutate_code, source, operator(), n)


def passes(code: Code, exercise: Exercise, worker: Worker) -> bool:
    try:
        worker.load(code, exercise.id)
    except Accident:
        return False
    return not any(check.run(worker) for group in checks_of(exercise).values() for check in group)


def changed_line(source: str, mutant: str) -> str:
    pairs = zip(source.splitlines(), mutant.splitlines())
    return next(new.strip() for old, new in pairs if old != new)


def survivors(exercise: Exercise) -> tuple[int, list[str]]:
    """The number of mutants, and the changed line of each that passes."""
    reference = Code.reference(COURSE.exercises)
    source = exercise.solution.read_text(encoding="utf-8")
    versions, lines = list(dict.fromkeys(make() for make in mutations(source))), []
    with Worker(Limits(seconds=1)) as worker:
        for mutant in versions:
            if passes(reference.replacing({exercise.id: mutant.encode()}), exercise, worker):
                lines.append(changed_line(source, mutant))
    return len(versions), lines


def main() -> None:
    exercises = COURSE.select(tuple(sys.argv[1:]))
    entries = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8"))
    made = survived = unexplained = 0
    with ProcessPoolExecutor() as pool:
        for exercise, (count, lines) in zip(exercises, pool.map(survivors, exercises)):
            known = [line for entry in entries.get(exercise.id, []) for line in entry["lines"]]
            new = [line for line in lines if line not in known]
            print(f"{exercise.id}: {count} mutants, {len(lines)} survive", *new, sep="\n    ")
            made, survived = made + count, survived + len(lines)
            unexplained += len(new)
    print(f"{made} mutants, {survived} survive, {unexplained} of those unexplained")
    sys.exit(1 if unexplained else 0)


if __name__ == "__main__":
    main()
