"""Scores the checker on a folder of submissions, in the format of docs/formats.md.

    python benchmarks/diagnoses.py [FOLDER] [--only TEXT] [--locate] [--edits] [--all]

It lists each submission that falls short, and then the totals. A submission without `names` has
not been judged: it is listed with its causes beside what was said, for someone to compare.
`--edits` lists the edit for every wrong submission instead, for someone to read.
"""

import argparse
import difflib
import textwrap
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.course import Exercise, built_in
from checker.engine.checks import checks_of
from checker.engine.failures import SYMPTOMS, explain
from checker.engine.judge import Judge
from checker.engine.locate import locate
from checker.engine.report import Failure
from checker.runtime.child.code import Code
from checker.runtime.worker import Worker

COURSE = built_in()


@dataclass(frozen=True)
class Submission:
    exercise: Exercise
    id: str
    label: str
    source: str
    function: str = ""
    causes: Sequence[str] = ()
    culprits: Sequence[str] = ()
    names: Sequence[str] | None = None

    def __str__(self) -> str:
        return f"{self.exercise.id}/{self.id}"

    @property
    def code(self) -> Code:
        reference = Code.reference(COURSE.exercises)
        module = reference.modules[self.exercise.id] + b"\n\n" + self.source.encode()
        return reference.replacing({self.exercise.id: module})


def read(folder: Path | None = None) -> Iterator[Submission]:
    """Those of a folder with files such as e01_returns.toml, or else the course's own corpus."""
    for exercise in COURSE.exercises:
        path = folder / f"{exercise.id}.toml" if folder else exercise.folder / "corpus.toml"
        if path.is_file():
            for entry in tomllib.loads(path.read_text(encoding="utf-8"))["submission"]:
                yield Submission(exercise, **entry)


def failure_of(submission: Submission, worker: Worker) -> Failure | None:
    """A wrong submission has one wrong function, so the others are not checked again."""
    exercise, code = submission.exercise, submission.code
    if not submission.function:
        return next(iter(Judge(COURSE, code).check(exercise, worker).failures), None)
    outline = worker.load(code, exercise.id)[submission.function]
    for check in checks_of(exercise)[submission.function]:
        if found := check.run(worker):
            return explain(exercise, code, worker, found, outline)
    return None


def marks(submission: Submission, failure: Failure | None, located: bool) -> dict[str, bool]:
    """Each total that a submission counts towards, and whether it does well there."""
    if submission.label == "right":
        return {"right code passed": failure is None}
    found = {"wrong code caught": failure is not None}
    if failure is None:
        return found
    group = "one mistake" if len(submission.causes) == 1 else "two mistakes"
    said, true = set(failure.mistakes), set(submission.names or ())
    if submission.names is None:
        named = found[f"{group}, not judged: given some name"] = bool(said)
    else:
        named = found[f"{group}: a true cause named"] = bool(said & true)
        found["no false name"] = said <= true | set(SYMPTOMS)
    if located:
        found[f"{group}: a proved edit"] = failure.fix is not None
        found[f"{group}: named or a proved edit"] = named or failure.fix is not None
        if failure.fix and submission.culprits:
            found["edit on a labelled line"] = is_on_a_culprit(submission, failure)
    return found


def edit_report(submission: Submission, failure: Failure) -> str:
    """The true causes, the name that was given, and the lines that the edit removes and adds."""
    lines = [f"{submission} [{failure.mistake or 'no name'}] {' '.join(submission.causes)}"]
    if fix := failure.fix:
        both = textwrap.dedent(f"{fix.before}\n{fix.after}").splitlines()
        count = len(fix.before.splitlines())
        lines += [line for line in difflib.ndiff(both[:count], both[count:]) if line[0] != "?"]
        if submission.culprits and not is_on_a_culprit(submission, failure):
            lines += [f"! the labelled line is: {line}" for line in submission.culprits]
    else:
        lines.append("no edit")
    return "\n    ".join(lines)


def is_on_a_culprit(submission: Submission, failure: Failure) -> bool:
    return failure.source.strip() in submission.culprits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", default="", help="submissions whose exercise/id holds this text")
    parser.add_argument("--locate", action="store_true", help="search for the line too")
    parser.add_argument("--all", action="store_true", help="list every submission")
    parser.add_argument("--edits", action="store_true", help="search, and list every edit")
    options = parser.parse_args()
    options.locate |= options.edits
    totals: dict[str, list[bool]] = {}
    with Worker() as worker:
        for submission in (s for s in read(options.folder) if options.only in str(s)):
            failure = failure_of(submission, worker)
            if failure and submission.function and options.locate:
                failure = locate(submission.code, submission.exercise, failure, worker)
            found = marks(submission, failure, options.locate)
            for total, good in found.items():
                totals.setdefault(total, []).append(good)
            unjudged = submission.causes and submission.names is None
            if options.edits:
                if failure:
                    print(edit_report(submission, failure), flush=True)
            elif options.all or unjudged or not all(found.values()):
                print(submission, *submission.causes, sep="\n    is    ")
                said = f"{failure.mistakes} {failure.advice or failure.problem}" if failure else ""
                print(f"    said  {said or 'that it passes'}", flush=True)
    for total, goods in sorted(totals.items()):
        print(f"{total:45}{sum(goods):5} of {len(goods):<5}{sum(goods) / len(goods):5.0%}")


if __name__ == "__main__":
    main()
