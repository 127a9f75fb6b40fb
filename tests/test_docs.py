"""The docs' links lead somewhere, and the architecture page's figure can be drawn."""

import re
from pathlib import Path

import pytest
from logged import ACT, DUTY, dilemma_log
from markdown_it import MarkdownIt

from inspect_moral.report import load_tables
from inspect_moral.report.sections import sections

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
ARCHITECTURE = ROOT / "docs" / "architecture.md"


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """Each heading's anchor, as GitHub spells it."""
    found = tokens(page)
    headings = (found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    inline = (child for token in tokens(page) for child in token.children or [])
    targets = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [target for target in targets if target and "://" not in target]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_dead(page):
    assert [link for link in local_links(page) if not leads_somewhere(page, link)] == []


def test_the_example_figure_is_drawn(tmp_path):
    (example,) = (token.content for token in tokens(ARCHITECTURE) if token.info == "python")
    exec(example, defined := {})
    dilemma_log(tmp_path, {"a_1": [ACT, ACT], "b_1": [ACT, DUTY]})
    (section,) = sections(load_tables(tmp_path))
    assert len(list(defined["consistency"](section))) == 1
