"""The ending on the site's first page."""

import pytest

from checker.course import built_in
from checker.site import pages

PASS = """async (ids) => {
  const store = await import("./static/store.js");
  const { record, showProgress } = await import("./static/progress.js");
  for (const id of ids) record({ id, status: "passed", imports: [] }, store.currentFiles());
  showProgress();
}"""


@pytest.mark.dev
def test_the_ending_appears_when_only_a_skipped_exercise_is_left(chromium, host, tmp_path):
    site = tmp_path / "site"
    (site / "static").mkdir(parents=True)
    for name, data in pages.files(built_in(), {}).items():
        (site / name).write_bytes(data)
    for name in ("dom.js", "store.js", "progress.js", "site.css"):
        (site / "static" / name).write_bytes(
            (pages.TEMPLATES.parent / "static" / name).read_bytes()
        )

    *earlier, last = [e.id for e in built_in().select(()) if not e.skippable]
    with chromium.new_page() as page:
        page.goto(f"{host(site)}index.html")
        page.evaluate(PASS, earlier)
        assert not page.is_visible("#ending")
        page.evaluate(PASS, [last, "s01_monte_carlo"])
        assert page.is_visible("#ending") and "Where to go next" in page.inner_text("#ending")
        assert page.inner_text("#progress").startswith("20 of 21 passed, tracks 1 of")
