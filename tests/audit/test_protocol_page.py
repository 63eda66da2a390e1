"""Another verifier would be written from docs/protocol.md and its companion pages, so they must follow the rules."""

import re
from pathlib import Path

import pytest

from tests.fairness.test_known_answers import KNOWN
from tracker.fairness import beacon
from tracker.rules import registry
from tracker.rules.shapes import fields_of

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "protocol.md").read_text(encoding="utf-8")
FLAGS = (DOCS / "flags.md").read_text(encoding="utf-8")
REFERENCE = (DOCS / "reference.md").read_text(encoding="utf-8").partition("## Every kind of event")[2]


@pytest.mark.parametrize("rules", registry.games())
def test_every_event_and_command_is_listed_with_its_fields(rules):
    book = registry.rulebook(rules)
    for name, kind in (*book.events.items(), *book.logged.items()):
        fields = {field.key for field in fields_of(kind)}
        rows = re.findall(rf"^\| `{name}`²? \|(.*)", REFERENCE, re.MULTILINE)
        assert any(fields <= {*re.findall(r"`(\w+)\??`", row)} for row in rows), name


def test_it_lists_nothing_else_and_marks_what_version_1_lacks():
    def names(version):
        books = [registry.rulebook(rules, version) for rules in registry.games()]
        return {name for book in books for name in (*book.events, *book.logged)}

    listed = set(re.findall(r"^\| `(\w+)`(²?) \|", REFERENCE, re.MULTILINE))
    assert {name for name, _ in listed} == names(None)
    assert {name for name, mark in listed if not mark} == names(1)


@pytest.mark.parametrize("rules", registry.games())
def test_every_kind_of_discretion_is_explained(rules):
    explained = FLAGS[FLAGS.index("## Discretion") :]
    for command in registry.rulebook(rules).logged.values():
        assert command.choice is None or f"`{command.choice}`" in explained


def test_its_constants_are_the_real_ones():
    real = {beacon.CHAIN_HASH, beacon.QUICKNET.hex(), KNOWN["key"], KNOWN["campaign"], KNOWN["throws"][0]["key"]}
    real.add(KNOWN["statement"]["signature"])
    assert {*re.findall(r"`([0-9a-f]{32,})`", PAGE)} == real | {*KNOWN["links"][:2]}
