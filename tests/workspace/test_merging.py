"""A new stub is merged into a learner's file, and no line of theirs is lost."""

import pytest

from checker.course import built_in
from checker.course.stubs import stub
from checker.workspace.merging import AS_SCRIPT, fingerprints, merge, runnable

OLD = '''\
"""Old lesson.

Old words.
"""

from checker.models import MDP

SIZE = 1


def f(x):
    """Old contract."""
    raise NotImplementedError


def g(x):
    """Old contract of g."""
    raise NotImplementedError
'''
NEW = (
    OLD.replace("Old", "New")
    .replace("import MDP", "import MDP, Array\nfrom .e01_returns import helper")
    .replace("SIZE = 1", "SIZE = 2\nSTEP = 3")
    .replace("g(x)", "g(x, y=STEP)")
)
RAISE, ANSWER = "    raise NotImplementedError", "    return x  # Mine."
DONE = OLD.replace(RAISE, ANSWER)


def merged(source, new=NEW):
    result = merge(source, new, fingerprints(OLD))
    assert merge(result, new, fingerprints(OLD) | fingerprints(new)) == result
    return result


def test_an_untouched_stub_is_replaced():
    assert merged(OLD) == NEW


def test_finished_work_gets_only_new_words():
    assert merged(DONE) == DONE.replace("Old", "New")


def test_unfinished_work_gets_new_stubs_imports_and_constants():
    result = merged(OLD.replace(RAISE, ANSWER, 1) + "\n\ndef helper():\n    pass\n")
    assert "import MDP\nfrom checker.models import Array\n\nSIZE = 1\nSTEP = 3\n" in result
    assert f'def f(x):\n    """New contract."""\n{ANSWER}\n' in result
    assert f'def g(x, y=STEP):\n    """New contract of g."""\n{RAISE}\n' in result
    assert "import helper" not in result


def test_a_new_function_is_added_at_the_end():
    added = f'\n\ndef h():\n    """More."""\n{RAISE}\n'
    assert merged(DONE, OLD + added) == DONE + added


def test_no_stub_hides_what_a_star_import_brings():
    mine = DONE.partition("\n\n\ndef")[0] + "\nfrom .mine import *\n"
    assert merged(mine) == mine.replace("Old", "New")


def test_a_lesson_below_an_import_is_still_replaced():
    assert merged(f"import math\n{DONE}") == f"import math\n{DONE}".replace("Old", "New")


def test_notes_in_a_lesson_become_comments():
    result = merged(DONE.replace("Old words.", "Old words.\n  Ask about this."))
    assert result.startswith('"""New lesson.\n\nNew words.\n"""\n# Ask about this.\n')


def test_a_docstring_follows_the_learners_indentation():
    result = merged(DONE.replace("    ", "\t"))
    assert result == DONE.replace("Old", "New").replace("    ", "\t")


@pytest.mark.parametrize(
    "mine",
    [
        'def f(x):\n    """My own words."""\n    return x',
        'def f(x):\n    """Old contract."""; return x',
        'def f(x): """Old contract."""',
        "@cache\ndef f(x):\n    return x",
        "f = abs",
        "from helpers import f",
        'def f(x):\n    # A plan.\n    """Old contract?"""\n    raise NotImplementedError',
    ],
)
def test_what_the_learner_wrote_stays(mine):
    result = merged(f"#!/usr/bin/env python\n{mine}")
    assert result.startswith('#!/usr/bin/env python\n"""New lesson.')
    assert f"\n{mine}\n" in result
    assert result.count("def f") == mine.count("def f")
    compile(result, "merged", "exec")


def test_a_file_is_made_to_run_as_a_script():
    imports = "from .e01_returns import f, g\n"
    assert merged(f"import math\n{imports}").endswith(f"import math\n{AS_SCRIPT}\n{imports}")


def test_every_stub_runs_as_a_script_as_it_is():
    stubs = {exercise.id: stub(exercise) for exercise in built_in().exercises}
    assert [id for id, text in stubs.items() if runnable(text) != text] == []


def test_the_same_lesson_changes_nothing():
    for source in [DONE.replace("Old words.", "Old words.\nA note."), DONE.split('"""\n', 1)[1]]:
        assert merged(source, OLD) == source
