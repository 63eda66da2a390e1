"""Fights' pasts, for a witness. It keeps one hash of each fight's events, and fetches them when the rules need them."""

import json
from collections.abc import Iterator
from hashlib import sha256

from tracker.audit.archive import Archive
from tracker.audit.batches import ANNOUNCE_A_SECRET, Batch, kind_of, leaf_of, withheld_leaf
from tracker.audit.witness.memory import Memory, Pages
from tracker.audit.witness.terms import Unusable, World
from tracker.fairness.parsing import parse_line
from tracker.rules import registry
from tracker.rules.campaign.fight_events import FightRewound
from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.campaign.rewinding import Rewind
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight

CLOSED_KEPT = 2


class FetchedArchive(Archive):
    """The rules cannot wait, so `prepare` fetches what a command will ask for."""

    def __init__(self, memory: Memory, pages: Pages, world: World) -> None:
        super().__init__()
        self._memory, self._pages, self._world = memory, pages, world
        self._past: list[Record] = []
        self.touched: Fight | None = None
        """The fight of the command that was run last."""

    async def prepare(self, batch: Batch, campaign: CampaignState) -> None:
        self._past, self.touched = [], None
        match batch.event(batch.first):
            case {"fight": int(number), "data": {"command": command}} if 1 <= number <= campaign.fights_started:
                is_forgotten = number not in campaign.fights and number not in self._memory.closed
                book = registry.rulebook(campaign.rules)
                if is_forgotten or command == Rewind.command:
                    self._past = await self._fetch(book, number, batch.first)
                if is_forgotten:
                    self._memory.closed[number] = book.refold(self._past)

    async def note(self, batch: Batch, records: list[Record]) -> None:
        if number := records[0].fight:
            page = await self._pages.get(f"fight/{number}") or {"hash": "", "undone": []}
            for n, line in enumerate(batch.lines, batch.first):
                page["hash"] = _chained(page["hash"], leaf_of(n, line))
            for rewound in (one.event for one in records if isinstance(one.event, FightRewound)):
                page["undone"] = [[span.after, span.through] for span in rewound.restored.undone]
            self._pages.changed[f"fight/{number}"] = page

    async def is_undone(self, number: int, n: int) -> bool:
        return any(after < n <= through for after, through in (await self._pages.get(f"fight/{number}"))["undone"])

    def keep(self, fight: Fight, lines: list[bytes]) -> None:
        self.touched, closed = fight, self._memory.closed
        closed.pop(fight.number, None)
        if fight.outcome:
            closed[fight.number] = fight
        for number in list(closed)[:-CLOSED_KEPT]:
            del closed[number]

    def closed(self, number: int) -> Fight:
        return self._memory.closed[number]

    def past(self, book: Rulebook, number: int) -> Iterator[Record]:
        return iter(self._past)

    async def _fetch(self, book: Rulebook, number: int, before: int) -> list[Record]:
        chained, previous, shown = "", b"", list[tuple[int, bytes | None]]()
        for line in await self._world.fight_lines(number):
            n = (parse_line(line) or {}).get("n")
            is_secret = kind_of(previous) in ANNOUNCE_A_SECRET
            if type(n) is not int or n >= before or (withheld_leaf(n, line) and not is_secret):
                break
            chained, previous = _chained(chained, leaf_of(n, line)), b"" if is_secret else line
            # A secret event changes no fight, and the witness may never have audited it.
            shown.append((n, None if is_secret else line))
        if chained != (await self._pages.get(f"fight/{number}"))["hash"]:
            raise Unusable(f"The events fetched for fight {number} are not those that the witness has seen.")
        hidden = Withheld(who="", bite=False)
        return [book.record(json.loads(line)) if line else Record(n, number, hidden) for n, line in shown]


def _chained(before: str, leaf: bytes) -> str:
    return sha256(before.encode() + leaf).hexdigest()
