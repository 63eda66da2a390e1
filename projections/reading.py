"""Lists the projections and reads them. An answer is never stale, and hides the secrets that its reader may not see."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from projections.engine.background import BackgroundCatchUp
from projections.engine.catch_up import CatchUp, Progress, Read
from projections.engine.documents import LAST, DocumentStore, Selection
from projections.models import history
from projections.models.disputes import MOST_COMMENTS, Disputes, show_dispute
from projections.models.fights import UNDONE, Fights
from projections.models.flags import FIGHT_SLATES, Flags
from projections.models.history import Histories
from projections.models.luck import Ledger, Luck
from projections.models.sheets import Sheets, as_seen_by, key_of
from projections.models.timers import Timers
from projections.models.views import show_fight, show_infections, show_sheet, soonest_first
from projections.search.search import Search
from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.audit.slates import FightSlates
from tracker.rules.codec import Json
from tracker.store import Unavailable

if TYPE_CHECKING:
    from projections.engine.redis_link import RedisLink

PROJECTIONS = (Sheets, Timers, Fights, Histories, Disputes, Flags, Luck)


class Projections:
    """If the store is out of reach or far behind, sheets, timers and fights are made from the aggregate instead.

    The other projections wait for their store. If that is Redis and it is out of reach, they use the database.
    """

    def __init__(self, service: Service) -> None:
        self._campaigns = service.campaigns
        self.redis: RedisLink | None = None
        stores = [_in_the_database(service)]
        if service.config.redis_url:
            from projections.engine import redis_link
            from projections.engine.stores.redis import RedisDocuments

            self.redis = redis_link.RedisLink(service.config.redis_url, service.store.installation)
            stores.insert(0, RedisDocuments(self.redis))
        self.engines = [CatchUp(service, store, PROJECTIONS) for store in stores]
        """One for each store. The first is the one in use."""
        self.background = BackgroundCatchUp(service, self.engines[0], self._drop)
        self.search = Search(service)
        self.bypassed = 0
        """How many reads the aggregate has answered."""

    def sheets(self, campaign: Campaign, viewer: Viewer, whose: Sequence[str]) -> list[Json]:
        """`whose` must be consecutive characters."""
        found = self._read_if_near(campaign, Sheets.select(key_of(whose[0]), key_of(whose[-1]))) if whose else []
        if found is None:
            book, state = campaign.book, campaign.state
            return [show_sheet(book, state, who, secrets=viewer.knows_secrets_of(who)) for who in whose]
        return list(filter(None, (as_seen_by(viewer, sheet) for sheet in found)))

    def infections(self, campaign: Campaign, viewer: Viewer) -> list[Json]:
        found = self._read_if_near(campaign, Timers.select())
        if found is None:
            return show_infections(campaign.state, viewer)
        return soonest_first(as_seen_by(viewer, timer) for timer in found[0])

    def fights(self, campaign: Campaign, numbers: range) -> list[Json]:
        """`numbers` may count up or down. Each fight must have been started."""
        if not numbers:
            return []
        found = self._read_if_near(
            campaign, Fights.select(min(numbers), max(numbers))._replace(backwards=numbers.step < 0)
        )
        if found is None:
            return [show_fight(campaign.book, self._campaigns.fight(campaign, number)) for number in numbers]
        return found

    def history(
        self, campaign: Campaign, viewer: Viewer, who: str, *, after: int = 0, limit: int, newest: bool = False
    ) -> list[Json]:
        """Entries that the viewer may not see are passed over before any is counted."""
        low, high = 1 if newest else after + 1, min(after - 1 if newest and after else LAST, campaign.size)
        every = self._entries(campaign, Histories.select(low, high, who)._replace(limit=limit, backwards=newest))
        entries = list(islice((one for one in every if history.sees(viewer, campaign.book, who, one)), limit))
        fights = [entry["fight"] for entry in entries if entry["fight"]]
        rewound = self._read(campaign, Fights.select(min(fights), max(fights), UNDONE)) if fights else []
        undone = {one["fight"]: one["spans"] for one in rewound}
        return [
            history.show_entry(campaign.book, campaign.state, who, entry, undone.get(entry["fight"], []))
            for entry in entries
        ]

    def dispute(self, campaign: Campaign, number: int, comments: int = MOST_COMMENTS) -> Json:
        [last] = self._read(campaign, Disputes.select(0, campaign.size, str(number))._replace(limit=1, backwards=True))
        return show_dispute(number, self.remarks(campaign, number, 0, comments + 2), last, comments)

    def remarks(self, campaign: Campaign, dispute: int, after: int, wanted: int) -> Iterator[Json]:
        """A dispute's challenge, comments and decision. They are read a few at a time, as they are taken."""
        selection = Disputes.select(after + 1, campaign.size, str(dispute))
        return self._entries(campaign, selection._replace(limit=min(wanted, 50)))

    def slates(self, campaign: Campaign, fight: int) -> FightSlates:
        """Of a fight that has been started."""
        return FightSlates.revive(self._read(campaign, Flags.select(fight, fight, FIGHT_SLATES))[0])

    def luck(self, campaign: Campaign) -> Ledger:
        ledger = Ledger(campaign.book)
        ledger.campaign = campaign.state
        for fight in self._read(campaign, Luck.select()):
            ledger.add(fight)
        return ledger

    def rebuild(self, campaign: Campaign, progress: Progress | None = None) -> None:
        """Readers meanwhile get right answers, as they do whenever a store is behind."""
        self._drop(campaign.id)
        self.engines[0].catch_up(campaign, progress)

    def forget(self, campaign: str) -> None:
        """For a campaign that has been purged. A store that is out of reach is tried again until it answers."""
        with suppress(Unavailable):
            self._drop(campaign)
        self.background.behind(campaign, 0, 0, wait=0)

    def close(self) -> None:
        for catch_up in self.engines:
            catch_up.documents.close()

    def _drop(self, campaign: str) -> None:
        self.search.index.forget(campaign)
        for catch_up in reversed(self.engines):
            catch_up.forget(campaign)

    def _entries(self, campaign: Campaign, selection: Selection) -> Iterator[Json]:
        while selection.low <= selection.high:
            entries = self._read(campaign, selection)
            yield from entries
            if len(entries) < selection.limit:
                return
            last = entries[-1]["n"]
            selection = selection._replace(high=last - 1) if selection.backwards else selection._replace(low=last + 1)

    def _read_if_near(self, campaign: Campaign, selection: Selection) -> list[Any] | None:
        with suppress(Unavailable):
            if found := self.engines[0].read_if_near(campaign, selection):
                return self._noted(campaign, found)
        self.bypassed += 1
        self.background.behind(campaign.id, campaign.size, campaign.size, wait=0)
        return None

    def _read(self, campaign: Campaign, selection: Selection) -> list[Any]:
        with suppress(Unavailable):
            return self._noted(campaign, self.engines[0].read(campaign, selection))
        # With one store, this is a second try: it may have just deleted a corrupt file.
        return list(map(json.loads, self.engines[-1].read(campaign, selection).bodies))

    def _noted(self, campaign: Campaign, found: Read) -> list[Any]:
        """Parses the documents, and tells the background whether another projection is still behind."""
        if found.slowest < campaign.size:
            self.background.behind(campaign.id, found.slowest, campaign.size, wait=0)
        else:
            self.background.reached(campaign.id, campaign.size)
        return list(map(json.loads, found.bodies))


def _in_the_database(service: Service) -> DocumentStore:
    store = service.store
    if store.postgres:
        from projections.engine.stores.postgres import PostgresDocuments

        return PostgresDocuments(store.postgres, store.installation)
    from projections.engine.stores.sqlite import SQLiteDocuments

    return SQLiteDocuments(service.config.data, store.installation)
