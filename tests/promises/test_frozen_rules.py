"""A released version of the rules gains and loses nothing. If this fails, mark the addition `Since` a later one."""

from pathlib import Path

import pytest

from tests.promises.vocabulary import vocabulary

RECORDED = Path(__file__).parent / "rules"


@pytest.mark.parametrize("file", sorted(RECORDED.iterdir()), ids=lambda file: file.stem)
def test_a_released_version_has_exactly_the_commands_events_and_fields_that_it_had(file):
    assert set(vocabulary(int(file.stem))) ^ set(file.read_text(encoding="utf-8").splitlines()) == set()


def test_an_addition_shows():
    added = set(vocabulary(2)) - set(vocabulary(1))
    assert {"horde event campaign_upgraded", "d20 event fight_rewound.restored.version: int default 1"} <= added
