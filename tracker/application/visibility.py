"""The one rule on who sees what. Every route, file, feed and post shows events and infections through it."""

import json
from dataclasses import dataclass
from typing import Any

from tracker.fairness.canonical import withheld_line
from tracker.fairness.merkle import leaf_hash
from tracker.rules.campaign.infection_events import BiteChecked
from tracker.rules.campaign.roll_events import RolledInSecret
from tracker.rules.campaign.versions import SECRET_KINDS
from tracker.rules.events import Record
from tracker.rules.state import CampaignState, Member
from tracker.store import Row, stand_ins


@dataclass(frozen=True)
class Viewer:
    """A reader, with the campaign as it stands now: that says whom they play, and what has been revealed."""

    campaign: CampaignState
    member: Member | None = None

    @property
    def moderates(self) -> bool:
        return self.member is not None and self.member.role == "moderator"

    def knows_secrets_of(self, who: str) -> bool:
        """A delegate does not."""
        return self.moderates or (self.member is not None and who in self.member.characters)

    def sees(self, record: Record) -> bool:
        event = record.event
        return not event.secret or self._sees(record.n, record.fight, event.kind, vars(event))

    def sees_roll(self, n: int) -> bool:
        """A secret one. The player of the character whom it is for does not, unless they rolled it."""
        if self.moderates:
            return True
        if roll := self.campaign.secret_rolls.get(str(n)):
            return self.member is not None and self.member.id == roll.by
        return n <= self.campaign.size

    def line(self, row: Row) -> bytes:
        """An event's canonical bytes, or the line that stands for it."""
        n, kind, line = row
        if kind == stand_ins.KIND:
            return withheld_line(n, stand_ins.leaf_of(row))
        if kind not in SECRET_KINDS:
            return line
        event = json.loads(line)
        seen = self._sees(n, event.get("fight"), kind, event["data"])
        return line if seen else withheld_line(n, leaf_hash(line))

    def _sees(self, n: int, fight: int | None, kind: str, data: dict[str, Any]) -> bool:
        if kind == RolledInSecret.kind:
            return self.sees_roll(n)
        who, pepper_at = data["who"], data.get("pepper_at", 0)
        hidden = self.campaign.characters[who].hides(n, fight if kind == BiteChecked.kind else None, pepper_at)
        return not hidden or self.knows_secrets_of(who)


def public_checks(campaign: CampaignState, number: int) -> list[str]:
    """Those whose further bite checks in an open fight everyone would see, since their pepper for it is out."""
    fight = campaign.fights.get(number)
    if fight is None:
        return []
    characters = campaign.characters
    # From version 2 on, whoever is away will come back with a new one.
    here = {who: joinings[-1].n for who, joinings in fight.joinings.items() if who in fight.board.sheets}
    out = [who for who, joined in here.items() if joined < characters[who].revealed_at]
    return out + [who for who in fight.peppers if characters[who].pepper_is_out(number)]
