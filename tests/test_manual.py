"""The manual's links, and the promise of its page for players."""

import re
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """(file, anchor) for each link and image that stays in the repository."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [
        token.attrs.get("href") or token.attrs["src"] for token in inline if token.type in ("link_open", "image")
    ]
    parts = [target.partition("#") for target in targets if not target.startswith(("https:", "http:"))]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = [tokens(page)[at + 1].content for at, token in enumerate(tokens(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert broken_links(page) == []


def test_a_broken_link_shows(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A forum's pace\n\n[a](#a-forums-pace) [b](#pace) ![c](gone.png) `[d](code.md)`", encoding="utf-8"
    )
    assert broken_links(page) == ["page.md#pace", "gone.png#"]


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {file for file, _ in links(README)}


def test_the_page_for_players_needs_no_term_of_cryptography():
    text = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    terms = r"\b(?:keys?|signatures?|hash\w*|tokens?|checkpoints?|commitments?|fingerprints?|merkle|\w*crypt\w*)\b"
    assert re.findall(terms, text, re.IGNORECASE) == []
