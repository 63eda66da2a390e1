"""What happens to a character outside a fight is only hashed in its proof, and must never make that proof fail."""

import io

import pytest

from tests.support.party import dia_in_trouble
from tracker.audit import audit
from tracker.keys import check_ed25519

WHY = {"reason": "For the story."}


@pytest.mark.parametrize("leave", [("withdraw", {"who": "c1"}), ("end", {})], ids=lambda leave: leave[0])
@pytest.mark.parametrize(
    "ruled",
    [{"set": {"npc": True}}, {"name": "Anna"}, {"fate": "dead"}, {"fate": "retired"}, {"infection_hours": 1}],
    ids=str,
)
def test_a_story_is_told_for_someone_who_has_left_and_changed_since(leave, ruled):
    game = dia_in_trouble()
    game.give("add_member", name="Paula", characters=["c1"])
    game.give("pass")
    game.give(leave[0], **leave[1], **WHY)
    game.give("ruling", character="c1", **ruled, **WHY)
    for teller in ("m1", "m2"):
        game.give("narrate", by=teller, who="c1", text="She does not look back.")
    for fight in (1, None):
        verdict = audit(io.BytesIO(game.file(fight, through=game.state.size)), check_signature=check_ed25519)
        assert (verdict.checks["rules"], list(verdict.problems)) == ("proved", [])
