"""A campaign's life on another server, up to the day that it moves."""

from tests.support.signing import PlayerKey
from tests.support.skirmish import SET_UPS, SeededSite, push_on, skirmish
from tracker.application.installation import back_up, restore

SECRET = "the secret of the old server"
WHY = {"reason": "The disk failed."}


def eventful_past(rules, scratch, successor_of):
    """It begins at version 1, is upgraded, and loses two moves to a restore in the middle of a fight.

    Gives its export, the key of its player, and receipts from before the upgrade and after the restore.
    """
    with SeededSite(scratch / "old", seed=f"old {rules}", secret=SECRET) as site:
        moderator, player = skirmish(site, rules, version=1)
        push_on(moderator)
        receipts = [moderator.post("fights/1/end", {"reason": "Time for new rules."})["receipt"]]
        moderator.post("upgrade")
        key = PlayerKey(moderator.id, "m2")
        player.post("members/m2/key", key.enrolment())
        moderator.post("fights", SET_UPS[rules])
        back_up(site.config, scratch / "backup", lambda *_: None)
        lost = [push_on(moderator, 2)["receipt"] for _ in range(2)]
    restore(scratch / "backup", scratch / "restored", {}, lambda *_: None, replace=False)
    with SeededSite(scratch / "restored", seed=f"restored {rules}", secret=SECRET) as site:
        moderator = moderator.through(site)
        moderator.post("restores", {**WHY, "receipt": lost[0]})
        moderator.post("restores/loss", {"receipt": lost[1]})
        push_on(moderator, 2)
        receipts.append(moderator.post("fights/2/end", {"reason": "Time to move."})["receipt"])
        moderator.post("close", {"successor": successor_of(moderator.id), "site": "https://example.org"})
        return moderator.download("export"), key, receipts
