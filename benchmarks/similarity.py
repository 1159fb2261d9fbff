"""The search for similar work: its false alarms, the copies that it finds, and its speed."""

import argparse
import ast
import random
import time
import tomllib
from collections.abc import Iterable
from pathlib import Path

from checker.course import Course, Exercise, built_in
from checker.grade.report.similarity import Group, Similarity
from checker.grade.report.spool import Spool

Submissions = Iterable[tuple[str, dict[str, bytes]]]


def right_versions(exercise: Exercise, folders: list[Path]) -> dict[str, bytes]:
    """Written apart from each other, so any pair of them is a false alarm."""
    paths = [*exercise.variants, *(folder / exercise.file for folder in folders)]
    corpus = tomllib.loads((exercise.folder / "corpus.toml").read_text(encoding="utf-8"))
    right = [entry for entry in corpus["submission"] if entry["label"] == "right"]
    return {f"{path.parent.name}/{path.stem}": path.read_bytes() for path in paths} | {
        f"corpus/{entry['id']}": entry["source"].encode() for entry in right
    }


def disguised(source: bytes, rng: random.Random, padding: int = 1) -> bytes:
    """With new names, no comments, another layout, and idle lines in each function."""
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for name in names:
        name.id += "_2" * (name.id in own)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for _ in range(padding):
            idle = ast.parse(rng.choice(["n = 0", "n = []", "n = ()", "n = None"])).body[0]
            function.body.insert(rng.randint(1, len(function.body)), idle)
    return ast.unparse(tree).encode()


def groups_in(submissions: Submissions, course: Course) -> list[Group]:
    with Spool() as spool:
        similarity = Similarity(course, spool)
        for name, modules in submissions:
            similarity.add(name, modules)
        return similarity.groups()


def accuracy(versions: dict[Exercise, dict[str, bytes]]) -> None:
    rng, alarms, long_enough, found = random.Random(0), [], 0, 0
    for exercise, sources in versions.items():
        course = Course((exercise,))
        modules = {name: {exercise.id: source} for name, source in sources.items()}
        alarms += groups_in(modules.items(), course)
        for name, source in sources.items():
            original = ("original", modules[name])
            if groups_in([original, ("copy", {exercise.id: source + b"# Mine."})], course):
                long_enough += 1
                copy = ("copy", {exercise.id: disguised(source, rng)})
                found += bool(groups_in([original, copy], course))
    count = sum(map(len, versions.values()))
    compared = sum(len(sources) * (len(sources) + 1) // 2 for sources in versions.values())
    print(
        f"{count} right versions, {compared} pairs with the solutions: {len(alarms)} false alarms"
    )
    for group in alarms:
        print(f"  {group.students} {group.source}: {[p.function for p in group.passages]}")
    print(f"{long_enough} are long enough to flag alone; of their disguised copies, {found} found")


def speed(versions: dict[Exercise, dict[str, bytes]], size: int) -> None:
    """Each module is one of 200 altered right versions, so the class is full of near matches."""
    rng = random.Random(0)
    stock = {
        e.id: [disguised(rng.choice([*found.values()]), rng, rng.randrange(8)) for _ in range(200)]
        for e, found in versions.items()
    }
    submissions = ((str(n), {id: rng.choice(stock[id]) for id in stock}) for n in range(size))
    start = time.process_time()
    found = groups_in(submissions, built_in())
    print(
        f"{size} students, whole course: {time.process_time() - start:.1f} s, {len(found)} groups"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="more right versions, one a folder")
    parser.add_argument("--students", type=int, default=1000)
    options = parser.parse_args()
    versions = {e: right_versions(e, options.folders) for e in built_in().select(())}
    accuracy(versions)
    if options.students:
        speed(versions, options.students)


if __name__ == "__main__":
    main()
