"""Loads campaigns, now or as of any event: from the cache or a snapshot, and the events since."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from eventsourcing.application import LRUCache

from tracker.application.campaign import Campaign, fold, records
from tracker.application.locks import CampaignLocks
from tracker.application.unhashed import check_tail
from tracker.fairness.canonical import canonical
from tracker.keys import Keyring
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.refusal import Malformed, NoSuch
from tracker.rules.registry import rulebook, rulebook_of
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight
from tracker.store import Altered, Damaged, Misfiled, Row, Store, Unavailable

SNAPSHOT_EVERY = 1_000
SNAPSHOT_FORMAT = 3
"""Raise it when the state's fields change: snapshots in another format are passed over."""
CAMPAIGNS_KEPT = 500
PATIENCE = 60.0
"""Seconds that a request waits for another, which is giving the events of release 1.0.0 their digests."""


class Offline(NoSuch):
    code = "offline"


class Repository:
    def __init__(self, store: Store, keyring: Keyring) -> None:
        self._store, self._keyring = store, keyring
        self._cache: LRUCache[str, Campaign] = LRUCache(CAMPAIGNS_KEPT)
        self._damage: dict[str, Damaged] = {}
        self._locks = CampaignLocks()

    def get(self, campaign: str, *, even_offline: bool = False) -> Campaign:
        """As it stands now, with every write that has been acknowledged, by any server."""
        # The cache first: read after the head, it could be ahead of it without the store having gone back.
        known = self.cached(campaign)
        head = self._store.head(campaign)
        if head is None:
            raise NoSuch("There is no such campaign.")
        if head.offline and not even_offline:
            raise Offline("The host has taken this campaign offline.")
        if known and known.version == head.size:
            return known
        near = known if known and 0 < head.size - known.version <= SNAPSHOT_EVERY else None
        if damage := self._damage.get(campaign):
            # While it lasts, a look at the place spares every request the long way there.
            self._store.verify(campaign, damage.first - 1, damage.last)
        try:
            self._store.insist_on_size(campaign)
            self._adopt(campaign, head.size)
            loaded = self._load(campaign, head.size, near)
        except Damaged as found:
            self._damage[campaign] = found.with_traceback(None)
            raise
        self._damage.pop(campaign, None)
        self._cache.put(campaign, loaded)
        return loaded

    def cached(self, campaign: str) -> Campaign | None:
        try:
            return self._cache.get(campaign)
        except KeyError:
            return None

    def at(self, campaign: Campaign, n: int) -> Campaign:
        """As it stood after event `n`."""
        return campaign if n == campaign.version else self._load(campaign.id, _reached(campaign, n), None)

    def state_at(self, campaign: Campaign, n: int) -> CampaignState:
        """The state after event `n`, as a copy that the caller may change."""
        return self._state(campaign.id, _reached(campaign, n))[1]

    def fight(self, campaign: Campaign, number: int, at: int | None = None) -> Fight:
        """A fight, open or closed, as it stands or as it stood after event `at`. Don't change it."""
        if not 1 <= number <= campaign.state.fights_started:
            raise NoSuch(f"There is no fight {number}.")
        if at is None and number in campaign.state.fights:
            return campaign.state.fights[number]
        past = list(self.events_of(campaign, number, at))
        if len(past) < 2 and at is None:
            raise Misfiled(campaign.id, 1, campaign.version)
        if len(past) < 2:
            raise Malformed(f"Fight {number} had not started by event {at}.", "at")
        return campaign.book.refold(past)

    def events_of(self, campaign: Campaign, fight: int, at: int | None = None) -> Iterable[Record]:
        """With the secret ones: show them only through a `Viewer`."""
        through = campaign.version if at is None else _reached(campaign, at)
        return records(campaign.book, self._store.fight_rows(campaign.id, fight, 0, through))

    def keep(self, campaign: Campaign, since: int) -> None:
        """Takes note of a campaign just saved, which had `since` events before."""
        self._cache.put(campaign.id, campaign)
        if campaign.version // SNAPSHOT_EVERY > since // SNAPSHOT_EVERY:
            with suppress(Unavailable):  # The command is safe already, and a missing snapshot costs only time.
                self._snapshot(campaign.id, campaign.book, campaign.state)

    def forget(self, campaign: str) -> None:
        with suppress(KeyError):
            self._cache.get(campaign, evict=True)

    def rebuild(self, campaign: str, progress: Callable[[int], object] | None = None) -> None:
        """Makes the snapshots and indexes again, unless the events are `Damaged`. `progress` is told each size."""
        self.check_unhashed(campaign)
        book = self._rulebook(campaign)  # Before any write, so that a campaign under newer rules is left as it is.
        self._store.reindex(campaign)
        self._store.drop_snapshots(campaign)
        self._fold_far(campaign, book, book.blank(), None, progress)

    def check_unhashed(self, campaign: str) -> None:
        """Raises `Damaged` if release 1.0.0 wrote the last events, and they don't follow from their commands."""
        head = self._store.head(campaign)
        if head and head.size and not self._store.has_digest(campaign, head.size):
            check_tail(self._store, campaign, head.size, partial(self._state, campaign))

    def _adopt(self, campaign: str, size: int) -> None:
        """Events that release 1.0.0 wrote are checked once, as far as they can be, and then given digests."""
        if size and not self._store.has_digest(campaign, size):
            with self._locks.at(campaign, PATIENCE):
                if not self._store.has_digest(campaign, size):
                    self._rulebook(campaign)
                    self.check_unhashed(campaign)
                    self._store.reindex(campaign)

    def _fold_far(
        self,
        campaign: str,
        book: Rulebook,
        folded: CampaignState,
        n: int | None,
        progress: Callable[[int], object] | None = None,
    ) -> None:
        """Takes the snapshots on its way, and stops at the last of them."""
        batch: list[Row] = []
        for row in self._store.rows(campaign, folded.size, n):
            if row[1] == "command_given" and (row[0] - 1) // SNAPSHOT_EVERY > folded.size // SNAPSHOT_EVERY:
                fold(book, folded, batch)
                with suppress(Unavailable):  # A missing snapshot costs only time.
                    self._snapshot(campaign, book, folded)
                batch = []
                if progress:
                    progress(folded.size)
            batch.append(row)

    def _snapshot(self, campaign: str, book: Rulebook, folded: CampaignState) -> None:
        snapshot = {"format": SNAPSHOT_FORMAT, "state": book.dump_state(folded)}
        self._store.put_snapshot(campaign, folded.size, canonical(snapshot))

    def _load(self, campaign: str, n: int, near: Campaign | None) -> Campaign:
        if near:
            folded = near.state.copy(near.book.codec.clone)
            self._fold(campaign, rulebook(folded.rules), folded, n)
        else:
            folded = self._state(campaign, n)[1]
        nonce = folded.nonce or self._created(campaign)["nonce"]
        return Campaign(self._keyring.signer(nonce), folded, self._store.frontier(campaign, n))

    def _state(self, campaign: str, n: int) -> tuple[Rulebook, CampaignState]:
        found = self._store.snapshot(campaign, n)
        snapshot = json.loads(found[1]) if found else {}
        if snapshot.get("format") == SNAPSHOT_FORMAT:
            book = _reader(campaign, snapshot["state"])
            folded = book.revive_state(snapshot["state"])
        else:
            book = self._rulebook(campaign)
            folded = book.blank()
        if n - folded.size > 2 * SNAPSHOT_EVERY:
            self._fold_far(campaign, book, folded, n)
        self._fold(campaign, book, folded, n)
        return book, folded

    def _fold(self, campaign: str, book: Rulebook, folded: CampaignState, n: int) -> None:
        fold(book, folded, self._store.rows(campaign, folded.size, n))
        if folded.size != n:
            raise Damaged(campaign, folded.size + 1)

    def _rulebook(self, campaign: str) -> Rulebook:
        return _reader(campaign, self._created(campaign))

    def _created(self, campaign: str) -> Json:
        for _, _, line in self._store.rows(campaign, 1, 2):
            with suppress(LookupError, TypeError, AttributeError):
                data: Json = json.loads(line)["data"]
                # The id derives from the nonce, so it vouches for this event even where no hash does.
                if self._keyring.signer(data["nonce"]).campaign == campaign and data["rules"] and data["version"]:
                    return data
            raise Altered(campaign, 2)
        raise Damaged(campaign, 2)


def _reader(campaign: str, named: Json) -> Rulebook:
    """The newest version of the game, since the events that follow may hold an upgrade."""
    return rulebook(rulebook_of(campaign, named["rules"], named["version"]).rules.name)


def _reached(campaign: Campaign, n: int) -> int:
    if not 0 <= n <= campaign.version:
        raise Malformed(f"The campaign has {campaign.version:,} events.", "at")
    return n
