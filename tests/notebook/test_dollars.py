"""In a lesson, `$...$` is mathematics and a price is not."""

import pytest

from checker.workspace.notebooks.typeset import markdown


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        (r"So $V_t(s) = \max_a Q^*$, and 2 * 3.", r"So $V_t(s) = \max_a Q^*$, and 2 \* 3."),
        ("Earn $10 and pay $2.", "Earn `$10` and pay `$2`."),
        ("From $1-$5, pay $2 when $x<y$.", r"From `$1`-`$5`, pay `$2` when $x\lt y$."),
        (r"    $$ \sum_t r_t = G $$", r"$$ \sum_t r_t = G $$"),
        ("Type `$x$`.", "Type `$x$`."),
    ],
)
def test_dollar_signs(text, typeset):
    assert markdown(f"Title\n\n{text}") == f"# Title\n\n{typeset}"
