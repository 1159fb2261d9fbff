"""Every link in the docs leads to a file, and to a heading if it names one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each link inside the repository, as its file and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            yield (page.parent / name if name else page), anchor


def anchors(page):
    """The anchors that GitHub makes from a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, anchor in links(page):
        assert target.exists(), f"There is no {target}."
        assert not anchor or anchor in anchors(target), f"{target.name} has no #{anchor}."


def test_the_readme_leads_to_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links(ROOT / "README.md")}
