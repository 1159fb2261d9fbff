"""Seeded random terms of uploads, hand edits, overrides and reruns, against a model of Canvas."""

import itertools
import random

import pytest

from checker.grade.tables import parse_number

NAMES, IDS = ["aaltoann", "östbo", "colecy"], [11, 12, 13]
KATAS = "Katas (8)"


def value(cell):
    return cell if parse_number(cell) is None else parse_number(cell)


class Simulation:
    """The checks give even marks, overrides odd ones, and a person never the same one twice."""

    def __init__(self, term, seed):
        self.term, self.random = term, random.Random(seed)
        self.hand_marks = (f"{n / 100:.2f}" for n in itertools.count(101) if n % 100)
        self.scores, self.overrides = {0: 2}, {}
        self.live = ["", "", ""]  # The gradebook itself.
        self.export = None  # The gradebook as it was last exported, until a person changes it.
        self.typed = {}  # What is typed into the filled sheet, and not yet uploaded.
        self.sheet = None
        self.new_overrides, self.edited = set(), set()  # Since the last run.

    def hand_in(self, n):
        self.scores[n] = self.random.randint(0, 4)

    def override(self, n):
        if self.overrides.pop(n, None) is None:
            self.overrides[n] = self.random.randint(0, 3) + 0.5
            self.new_overrides.add(n)

    def edit_the_gradebook(self, n):
        self.live[n] = self.random.choice([next(self.hand_marks)] * 4 + ["EX"])
        self.export = None
        self.typed.pop(n, None)

    def edit_the_sheet(self, n):
        # A mark that was typed, uploaded and typed over between two runs looks like a newer one.
        if self.sheet and self.export and n not in self.edited:
            self.edited.add(n)
            self.sheet[n] = self.typed[n] = next(self.hand_marks)
            self.term.write({"out/export-filled.csv": self.term.canvas(*self.sheet)})

    def upload(self, n):
        if self.sheet and self.export:
            self.live = [f"{value(c):.2f}" if c not in ("", "EX") else c for c in self.sheet]
            self.typed = {}

    def run(self, n):
        term, choice = self.term, self.random.random
        term.hand_in({f"{NAMES[n]}_{IDS[n]}_90{n}_": score for n, score in self.scores.items()})
        rows = "".join(f"{IDS[n]},{total}\n" for n, total in self.overrides.items())
        term.write({"overrides.csv": f"student,total\n{rows}"})
        flags = [flag for flag in ("--lower", "--replace") if choice() < 0.15]
        is_fresh = self.export is None or choice() < 0.6
        if is_fresh:
            self.export = list(self.live)
            before = [self.typed.get(n, cell) for n, cell in enumerate(self.live)]
        else:
            before = self.sheet
        term.fill(*flags, export=term.canvas(*self.export) if is_fresh else None)
        self.sheet = term.column(KATAS)
        for n in range(3):
            self.check(n, value(before[n]), value(self.sheet[n]), flags)
        self.typed = {n: text for n, text in self.typed.items() if text == self.sheet[n]}
        self.new_overrides, self.edited = set(), set()

        if choice() < 0.3:
            term.fill()
            assert term.column(KATAS) == self.sheet, "A rerun with nothing new changes nothing."

    def check(self, n, old, new, flags):
        total = self.overrides.get(n, self.scores.get(n))
        offered = None if total is None else 2 * total
        assert new in (old, offered)
        if old == "EX" or offered is None:
            assert new == old
        elif old == "":
            assert new == offered
        elif old % 1:  # A person's.
            assert new == old or "--replace" in flags or n in self.new_overrides
        elif new < old:
            assert flags or n in self.overrides
        if "--replace" in flags and "--lower" in flags and old != "EX" and offered is not None:
            assert new == offered

        if offered not in (None, old):
            lines = self.term.read("changes.txt").splitlines()
            [line] = [line for line in lines if f"(id {IDS[n]})" in line and "Dropped" not in line]
            words = [value(word.strip(",:")) for word in line.split()]
            assert offered in words and "because" in words and (old == "" or old in words)
            assert (words[0] == "Kept") == (new == old)


@pytest.mark.parametrize("seed", range(4))
def test_a_term(term, seed):
    s = Simulation(term, seed)
    events = [s.hand_in, s.run, s.upload] * 3 + [s.override, s.edit_the_gradebook, s.edit_the_sheet]
    for _ in range(50):
        s.random.choice(events)(s.random.randrange(3))
