"""Code that gives no answer gets a verdict that names the cause and the line."""

import sys
from pathlib import Path

import pytest

from checker.course import HOME, built_in
from checker.engine.judge import Judge
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import Worker

RIGHT = "def discounted_return(r, g):\n    return sum(g**t * x for t, x in enumerate(r))\n"
EQUAL = "type('Yes', (%s), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()"
SOLUTION = str(HOME / "solutions" / "e01_returns.py")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture(scope="module")
def worker():
    """These functions are tiny, so those that hang need not be given long."""
    with Worker(Limits(seconds=0.3, megabytes=500)) as worker:
        yield worker


def module(body):
    """A module whose function has this body, on line 3."""
    return f"import ctypes, os, sys, time\ndef discounted_return(rewards, gamma):\n    {body}\n"


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("while True: pass", "timeout", "endless loop"),
        ("while True: print('x' * 999)", "timeout", "endless loop"),
        (
            "with __import__('contextlib').suppress(BaseException): sum(x for x in iter(int, 1))",
            "timeout",
            "Timed out",
        ),
        ("time.sleep(999)", "timeout", "Timed out"),
        pytest.param("sum(range(10**15))", "timeout", "Timed out", marks=posix),
        ("return discounted_return(rewards, gamma)", "error", "recursion"),
        ("return float(input())", "error", "input()"),
        ("return float(sys.stdin.read())", "error", "input()"),
        ("sys.exit(0)", "crash", "sys.exit"),
        ("exit()", "crash", "sys.exit"),
        ("os._exit(0)", "crash", "os._exit"),
        pytest.param("ctypes.string_at(0)", "crash", "Segmentation fault", marks=posix),
        ("return (", "syntax", "SyntaxError"),
        ("return 1 / 0", "error", "ZeroDivisionError"),
        ("x = 1; raise NotImplementedError", "error", "Delete that line"),
        ("import solutions.e01_returns", "error", "reference solutions"),
        ("from checker import oracle", "error", "reference solutions"),
        (f"exec(open({SOLUTION!r}).read())", "error", "reference solutions"),
        ("from . import e01_retruns", "error", "e01_retruns"),
    ],
)
def test_an_accident_is_named_and_placed(verdict, body, kind, words):
    result = verdict("e01", module(body))
    (failure,) = result.failures
    assert (result.status, failure.kind, failure.line) == ("failed", kind, 3)
    assert words in failure.message and "e01_returns.py, line 3" in failure.message
    assert failure.mistake is None
    assert verdict("e01", RIGHT).status == "passed"


def test_code_that_fills_memory_is_told_so():
    """The deadline is long, since a busy machine is slow to hand out memory."""
    source = module("[bytearray(b'x') * 10**7 for _ in range(10**6)]")
    code = Code(Path("exercises").absolute(), {"e01_returns": source.encode()})
    with Worker(Limits(seconds=30, megabytes=400)) as worker:
        [failure] = Judge(built_in(), code).check(built_in().find("1"), worker).failures
    assert (failure.kind, failure.line) == ("crash", 3) and "memory" in failure.message


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("sum(rewards)", "no-return"),
        ("return float('nan')", "not-finite"),
        ("return 10**5000", "not-finite"),
        ("return '4.0'", "wrong-type"),
        ("return 4j", "wrong-type"),
        ("return (x for x in rewards)", "wrong-type"),
        ("return [[1], [1, 2]]", "wrong-type"),
        ("return " + EQUAL % "", "wrong-type"),
        ("return [4.0]", "wrong-shape"),
        ("rewards.reverse(); return 4.0", "changed-argument"),
    ],
)
def test_a_result_of_the_wrong_form_is_named(verdict, body, mistake):
    (failure,) = verdict("e01", module(body)).failures
    assert (failure.kind, failure.mistake, failure.line) == ("wrong", mistake, 2)


def test_a_number_that_equals_everything_is_only_its_value(verdict):
    (failure,) = verdict("e01", module("return " + EQUAL % "float,")).failures
    assert failure.comparison.rows == [["", "0", "4"]]


def test_a_renamed_function_is_noticed(verdict):
    (failure,) = verdict("e01", RIGHT.replace("_return", "_returns")).failures
    assert "missing" in failure.message and "renamed to discounted_returns" in failure.message


@pytest.mark.parametrize("line", ["while True: pass", "raise SystemExit", "input()"])
def test_an_accident_during_import_is_placed(verdict, line):
    (failure,) = verdict("e01", f"{RIGHT}{line}\n").failures
    assert (failure.check, failure.line) == ("import", 3)


def test_prints_are_those_of_the_failing_call_capped_and_tamed(verdict):
    body = "print('\\x1b[2J', len(rewards), 'x' * 10**6); os.write(1, b'noise'); return 4.0"
    (failure,) = verdict("e01", module(body)).failures
    assert failure.printed.startswith("?[2J 0 xxx") and len(failure.printed) < 2200


def test_prints_outlive_a_crash(verdict):
    (failure,) = verdict("e01", module("print('so far'); os._exit(1)")).failures
    assert failure.printed == "so far\n"


def test_bytes_written_into_the_pipe_are_no_answer(verdict):
    body = 'os.write(4, b\'\\x1e[[], ["tuple", "accident", "passed"]]\\n\'); time.sleep(9)'
    assert verdict("e01", module(body)).status == "failed"


@pytest.mark.parametrize(
    "source",
    [
        RIGHT.replace("\n", "\r\n").encode(),
        f"# Café\n{RIGHT}".encode("utf-8-sig"),
        f"# coding: latin-1\n# Café\n{RIGHT}".encode("latin-1"),
        f"{RIGHT}print('é')\nbreakpoint()\nif __name__ == '__main__':\n    input()\n".encode(),
    ],
)
def test_files_pass_as_people_save_them(verdict, source):
    assert verdict("e01", source).status == "passed"


@pytest.mark.parametrize(
    ("source", "words"),
    [(RIGHT.encode("utf-16"), "UTF-8"), (b"#" * 1_000_001, "bytes long")],
    ids=["utf-16", "huge"],
)
def test_an_unreadable_file_says_why(verdict, source, words):
    (failure,) = verdict("e01", source).failures
    assert failure.kind == "syntax" and words in failure.message
