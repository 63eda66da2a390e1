"""What a witness remembers of a campaign, as JSON: one page that every look reads, and others read at need."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from tracker.audit.signing import Leaves
from tracker.audit.witness.terms import World
from tracker.fairness.canonical import canonical
from tracker.fairness.hashing import HASH_SIZE
from tracker.fairness.merkle import Frontier
from tracker.rules import registry
from tracker.rules.campaign.signatures import RECENT
from tracker.rules.codec import Json
from tracker.rules.state import CampaignState, Fight

FORMAT = 1

_GRAVES_KEPT = 32
_graves_read: dict[str, Json] = {}
"""By their digest, so none is ever out of date."""


class Pages:
    """The stored pages, under those that this look has changed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.changed: dict[str, Any] = {}

    async def get(self, name: str) -> Any:
        return self.changed[name] if name in self.changed else json.loads(await self._world.recall(name) or "null")

    def texts(self) -> dict[str, str]:
        return {name: json.dumps(page, separators=(",", ":")) for name, page in self.changed.items()}


class Graves(NamedTuple):
    """The packed dead have a page of their own: they are most of an old campaign's state, and seldom change."""

    digest: str
    groups: Json

    @classmethod
    async def recall(cls, digest: str, pages: Pages) -> "Graves":
        groups = _graves_read.get(digest)
        if groups is None:
            if len(_graves_read) >= _GRAVES_KEPT:
                _graves_read.clear()
            groups = _graves_read[digest] = await pages.get("graves") if digest else {}
        return cls(digest, groups)

    def replaced(self, groups: Json, pages: Pages) -> "Graves":
        if groups == self.groups:
            return self
        pages.changed["graves"] = groups
        return Graves(sha256(canonical(groups)).hexdigest(), groups)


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
    graves: Graves = field(default_factory=lambda: Graves("", {}))

    def store(self, pages: Pages) -> None:
        assert self.campaign
        book, leaves = registry.rulebook(self.campaign.rules), self.leaves
        state = book.dump_state(self.campaign)
        self.graves = self.graves.replaced(state["characters"].pop("graves"), pages)
        before = leaves.frontier(max(leaves.before.size, leaves.last - RECENT))
        pages.changed["memory"] = {
            "format": FORMAT,
            "size": leaves.last,
            "frontier": [root.hex() for root in before.roots],
            "tip": [root.hex() for root in leaves.frontier(leaves.last).roots],
            "leaves": b64encode(b"".join(leaves.hashes[before.size - leaves.before.size :])).decode(),
            "note": self.note,
            "campaign": state,
            "graves": self.graves.digest,
            "closed": [book.codec.dump(fight) for fight in self.closed.values()],
            "owed_ends": list(self.owed_ends),
            "secrets": self.secrets,
        }

    @classmethod
    async def recall(cls, pages: Pages) -> "Memory":
        page = await pages.get("memory")
        if page is None:
            return cls()
        if page["format"] != FORMAT:
            raise ValueError("This witness's memory was written by a newer release.")
        book, joined = registry.rulebook(page["campaign"]["rules"]), b64decode(page["leaves"])
        hashes = [joined[at : at + HASH_SIZE] for at in range(0, len(joined), HASH_SIZE)]
        tip = Frontier(page["size"], map(bytes.fromhex, page["tip"]))
        state, graves = page["campaign"], await Graves.recall(page.get("graves", ""), pages)
        return cls(
            Leaves(Frontier(page["size"] - len(hashes), map(bytes.fromhex, page["frontier"])), hashes, [tip]),
            page["note"],
            book.revive_state(state | {"characters": {"graves": graves.groups} | state["characters"]}),
            {fight["number"]: book.codec.revive(Fight, fight) for fight in page["closed"]},
            dict.fromkeys(page["owed_ends"]),
            page["secrets"],
            graves,
        )
