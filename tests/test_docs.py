"""Every link, anchor, picture and slash command that the manual names is there."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each link within the project, as a path and an anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    listed = {path for path, _ in links(ROOT / "README.md")}
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set(PAGES) - listed == {ROOT / "README.md"}
    assert set(ROOT.glob("docs/images/*")) <= shown


def test_every_subcommand_that_a_page_names_exists():
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    groups = "chaser|challenge|deck|odds|pack|saved|skate|table|track"
    named = re.compile(rf"`/(?:{groups}) [a-z]+\b")
    known = set(named.findall(reference))
    # The changelog also names commands that are gone.
    pages = [page for page in PAGES if page.name != "CHANGELOG.md"]
    assert {one for page in pages for one in named.findall(prose(page))} == known
