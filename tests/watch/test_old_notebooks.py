"""The folder that `reckon watch` of release 1.0.0 left."""

import json

import pytest

from tests.support.skirmish import skirmish
from tests.watch.test_watch import copy_of, page, roll


def as_the_first_release_left_it(state, moderator, looks):
    """Gives the file of receipts, which has one for each look."""
    (folder := state / moderator.id).mkdir(parents=True)
    (folder / "receipts.txt").write_text("".join(f"{roll(moderator, 1, 'Seen')}\n" for _ in range(looks)))
    seen = moderator.get("checkpoint")
    kept = {"format": "reckon-witness/1", "key": seen["key"], "checkpoint": seen["checkpoint"]}
    (folder / "witness.json").write_text(json.dumps({**kept, "audited": 0, "frontier": [], "export": 0, "pending": 0}))
    return folder / "receipts.txt"


def test_its_checkpoint_stands_for_all_of_its_receipts(site, watch, state):
    """With a request for each, a long list would never get past a host's rate limit."""
    moderator, _ = skirmish(site)
    as_the_first_release_left_it(state, moderator, looks=10)
    for looks in (1, 2):
        roll(moderator)
        assert watch(page(moderator)).exit_code == 0
        assert site.asked.count("consistency") <= 2 * looks
    # Release 1.0.0 names a format that it lacks. It would call this file damaged under the old name.
    assert json.loads((state / moderator.id / "witness.json").read_text())["format"] == "reckon-witness/2"


@pytest.mark.parametrize("lost_one", ["checkpoint", "added receipt"])
def test_the_campaign_is_still_held_to_it(site, watch, state, lost_one):
    moderator, _ = skirmish(site)
    put_back = copy_of(site)
    if lost_one == "checkpoint":
        as_the_first_release_left_it(state, moderator, looks=2)
        put_back()
    else:
        lost = roll(moderator)
        put_back()
        held = as_the_first_release_left_it(state, moderator, looks=2)
        held.write_text(f"{held.read_text()}{lost}\n")
    roll(moderator, 3, "Something else")
    assert "two histories" in watch(page(moderator)).stderr
