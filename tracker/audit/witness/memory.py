"""What a witness remembers of a campaign, as JSON: one page that every look reads, and small ones read at need."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any

from tracker.audit.signing import Leaves
from tracker.audit.witness.terms import World
from tracker.fairness.hashing import HASH_SIZE
from tracker.fairness.merkle import Frontier
from tracker.rules import registry
from tracker.rules.campaign.signatures import RECENT
from tracker.rules.codec import Json
from tracker.rules.state import CampaignState, Fight

FORMAT = 1


class Pages:
    """The stored pages, under those that this look has changed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.changed: dict[str, Any] = {}

    async def get(self, name: str) -> Any:
        return self.changed[name] if name in self.changed else json.loads(await self._world.recall(name) or "null")

    def texts(self) -> dict[str, str]:
        return {name: json.dumps(page, separators=(",", ":")) for name, page in self.changed.items()}


@dataclass
class Memory:
    """Its size follows the campaign's state, never the length of its log."""

    leaves: Leaves = field(default_factory=lambda: Leaves(Frontier(), []))
    note: str = ""
    """The last checkpoint that it has audited."""
    campaign: CampaignState | None = None
    closed: dict[int, Fight] = field(default_factory=dict)
    """The few that were touched last."""
    owed_ends: dict[int, None] = field(default_factory=dict)
    """The fights whose end the log does not yet show it to have cosigned."""
    secrets: dict[str, int] = field(default_factory=dict)
    """How many pages each character's unrevealed secrets take."""

    def dump(self) -> Json:
        assert self.campaign
        book, leaves = registry.rulebook(self.campaign.rules), self.leaves
        before = leaves.frontier(max(leaves.before.size, leaves.last - RECENT))
        return {
            "format": FORMAT,
            "size": leaves.last,
            "frontier": [root.hex() for root in before.roots],
            "tip": [root.hex() for root in leaves.frontier(leaves.last).roots],
            "leaves": b64encode(b"".join(leaves.hashes[before.size - leaves.before.size :])).decode(),
            "note": self.note,
            "campaign": book.dump_state(self.campaign),
            "closed": [book.codec.dump(fight) for fight in self.closed.values()],
            "owed_ends": list(self.owed_ends),
            "secrets": self.secrets,
        }

    @classmethod
    def revive(cls, page: Json | None) -> "Memory":
        if page is None:
            return cls()
        if page["format"] != FORMAT:
            raise ValueError("This witness's memory was written by a newer release.")
        book, joined = registry.rulebook(page["campaign"]["rules"]), b64decode(page["leaves"])
        hashes = [joined[at : at + HASH_SIZE] for at in range(0, len(joined), HASH_SIZE)]
        tip = Frontier(page["size"], map(bytes.fromhex, page["tip"]))
        return cls(
            Leaves(Frontier(page["size"] - len(hashes), map(bytes.fromhex, page["frontier"])), hashes, [tip]),
            page["note"],
            book.revive_state(page["campaign"]),
            {fight["number"]: book.codec.revive(Fight, fight) for fight in page["closed"]},
            dict.fromkeys(page["owed_ends"]),
            page["secrets"],
        )
