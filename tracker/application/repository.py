"""Saves campaigns and loads them, now or as of any event, through eventsourcing's application."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain

from tracker.application.campaign import Campaign, fold, records
from tracker.application.locks import CampaignLocks
from tracker.application.persistence import SNAPSHOT, CampaignApplication
from tracker.application.tail_check import check_tail
from tracker.fairness.canonical import canonical
from tracker.keys import Keyring, Signer
from tracker.language.phrases import said
from tracker.rules.campaign.moving import CampaignContinued
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.refusal import Malformed, NoSuch
from tracker.rules.registry import NewerRules, rulebook, rulebook_of
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight
from tracker.store import Altered, Batch, Damaged, Entry, Head, Misfiled, Row, Store, Unavailable, digests, formats

SNAPSHOT_EVERY = 1_000
SNAPSHOT_FORMAT = 4
"""Raise it when the state's fields change: snapshots in another format are passed over."""
CAMPAIGNS_KEPT = 500
PATIENCE = 60.0
"""Seconds that a request waits for another, which is giving the events of release 1.0.0 their digests."""


class Offline(NoSuch):
    code = "offline"


class Repository:
    def __init__(self, store: Store, keyring: Keyring) -> None:
        self._store, self._keyring = store, keyring
        self._application = CampaignApplication(store, SNAPSHOT_FORMAT, CAMPAIGNS_KEPT)
        assert self._application.repository.cache and self._application.snapshots
        self._cache, self._snapshots = self._application.repository.cache, self._application.snapshots
        self._damage: dict[str, Damaged] = {}
        self._newer: dict[str, NewerRules] = {}
        self._arrivals: dict[str, str] = {}
        self._locks = CampaignLocks()

    def get(self, campaign: str, *, even_offline: bool = False) -> Campaign:
        """As it stands now, with every write that has been acknowledged, by any server."""
        # The cache first: read after the head, it could be ahead of it without the store having gone back.
        known = self.cached(campaign)
        return self._at_head(campaign, known, self._store.head(campaign), even_offline)

    def get_for_write(self, known: Campaign, caller: str, key: str) -> tuple[Campaign, bool]:
        """Like `get`, for a cached campaign. It also says whether the caller's idempotency key is still free there."""
        head = self._store.head(known.id, (caller, key))
        return self._at_head(known.id, known, head, False), head is not None and head.key_is_free

    def _at_head(self, campaign: str, known: Campaign | None, head: Head | None, even_offline: bool) -> Campaign:
        if head is None:
            raise NoSuch(said("There is no such campaign."))
        if head.offline and not even_offline:
            raise Offline(said("The host has taken this campaign offline."))
        if known and known.arrival != self._arrival(campaign, known.state):
            known = None
        if known and known.size == head.size:
            return known
        if campaign in self._newer:
            raise NewerRules(self._newer[campaign].phrase)
        near = known if known and 0 < head.size - known.size <= SNAPSHOT_EVERY else None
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
        except NewerRules as refusal:
            self._newer[campaign] = refusal.with_traceback(None)
            raise
        self._damage.pop(campaign, None)
        self._cache.put(campaign, loaded)
        return loaded

    def _arrival(self, campaign: str, state: CampaignState) -> bytes:
        """The digests of the last move's first four events. One of them issues a token, with a fresh nonce."""
        if not state.moves:
            return b""
        return digests.joined(self._store.database, campaign, state.moves[-1].size, state.moves[-1].size + 4)

    def cached(self, campaign: str) -> Campaign | None:
        with suppress(KeyError):
            if isinstance(known := self._cache.get(campaign), Campaign):
                return known
        return None

    def at(self, campaign: Campaign, n: int) -> Campaign:
        """As it stood after event `n`."""
        return campaign if n == campaign.size else self._load(campaign.id, _reached(campaign, n))

    def state_at(self, campaign: Campaign, n: int) -> CampaignState:
        """The state after event `n`, as a copy that the caller may change."""
        return self._load(campaign.id, _reached(campaign, n)).state

    def fight(self, campaign: Campaign, number: int, at: int | None = None) -> Fight:
        """A fight, open or closed, as it stands or as it stood after event `at`. Don't change it."""
        if not 1 <= number <= campaign.state.fights_started:
            raise NoSuch(said("There is no fight {fight}.", fight=number))
        if at is None and number in campaign.state.fights:
            return campaign.state.fights[number]
        past = list(self.events_of(campaign, number, at))
        if len(past) < 2:
            if at is None:
                raise Misfiled(campaign.id, 1, campaign.size)
            raise Malformed(said("Fight {fight} had not started by event {at}.", fight=number, at=str(at)), "at")
        return campaign.book.refold(past)

    def events_of(self, campaign: Campaign, fight: int, at: int | None = None) -> Iterable[Record]:
        """With the secret ones: show them only through a `Viewer`."""
        through = campaign.size if at is None else _reached(campaign, at)
        return records(campaign.book, self._store.fight_rows(campaign.id, fight, 0, through))

    def save(self, campaign: Campaign, batch: Batch) -> None:
        """Stores the events that made it, and caches it. `Conflict` if another command came first."""
        self._application.save(campaign, batch=batch)
        if campaign.size % SNAPSHOT_EVERY < len(campaign.entries):
            self._snapshot(campaign.id, campaign.book, campaign.state)

    def forget(self, campaign: str) -> None:
        with suppress(KeyError):
            self._cache.get(campaign, evict=True)

    def rebuild(self, campaign: str, progress: Callable[[int], object] | None = None) -> None:
        """Makes the snapshots and indexes again, unless the events are `Damaged`. `progress` is told each size."""
        self.check_unhashed(campaign)
        self._insist_on_known_rules(campaign)
        self._store.reindex(campaign)
        self._store.drop_snapshots(campaign)
        self._project(campaign, None, self._application.events.get(campaign), progress)

    def check_unhashed(self, campaign: str) -> None:
        """Raises `Damaged` if release 1.0.0 wrote the last events, and they don't follow from their commands."""
        head = self._store.head(campaign)
        if head and head.size and not self._store.has_digest(campaign, head.size):
            check_tail(self._store, campaign, head.size, partial(self._load, campaign))

    def _adopt(self, campaign: str, size: int) -> None:
        """Events that release 1.0.0 wrote are checked once, as far as they can be, and then given digests."""
        if size and not self._store.has_digest(campaign, size):
            with self._locks.at(campaign, PATIENCE):
                if not self._store.has_digest(campaign, size):
                    self._insist_on_known_rules(campaign)
                    self.check_unhashed(campaign)
                    self._store.reindex(campaign)

    def _load(self, campaign: str, n: int, near: Campaign | None = None) -> Campaign:
        project = partial(self._project, campaign)
        if near:  # The library's own fast-forward never caches the new state of an immutable aggregate.
            loaded = project(near, self._application.events.get(campaign, gt=near.size, lte=n))
        else:
            loaded = self._application.repository.get(campaign, version=n, projector_func=project)
        if loaded.size != n:
            raise Damaged(campaign, loaded.size + 1)
        return loaded

    def _project(
        self,
        campaign: str,
        known: Campaign | None,
        events: Iterable[Entry],
        progress: Callable[[int], object] | None = None,
    ) -> Campaign:
        """The projector function. The first event may be a snapshot; on a long way it takes the missing ones."""
        first = next(events := iter(events), None)
        if first and first.kind == SNAPSHOT:
            dumped = json.loads(first.line)["state"]
            state = _rulebook(campaign, dumped).revive_state(dumped)
        else:
            state = known.state.copy(known.book.codec.clone) if known else self._blank(campaign)
            events = chain([first] if first else [], events)
        # The newest version reads the events of all, and these may hold an upgrade.
        book, rows, checked = rulebook(state.rules), list[Row](), False
        for _, n, kind, line in events:
            if kind == formats.UPGRADED:
                rulebook_of(campaign, state.rules, json.loads(line)["data"]["version"])
            elif len(rows) >= SNAPSHOT_EVERY and kind == "command_given":
                if not checked:
                    self._insist_on_known_rules(campaign)
                fold(book, state, rows)
                self._snapshot(campaign, book, state)
                rows, checked = [], True
                if progress:
                    progress(state.size)
            rows.append((n, kind, line))
        fold(book, state, rows)
        signer = self._signer(campaign, state.nonce or self._created(campaign)["nonce"])
        frontier, arrival = self._store.frontier(campaign, state.size), self._arrival(campaign, state)
        return Campaign(signer, rulebook(state.rules, state.version), state, frontier, arrival=arrival)

    def _signer(self, campaign: str, nonce: str) -> Signer:
        """Until the event that continued it here, a campaign's state has the nonce of an earlier server."""
        if self._keyring.signer(nonce).campaign != campaign:
            nonce = self._arrival_nonce(campaign) or nonce
        return self._keyring.signer(nonce)

    def _arrival_nonce(self, campaign: str) -> str | None:
        if campaign not in self._arrivals:
            for _, _, line in self._store.last_of(campaign, CampaignContinued.kind):
                if self._keyring.signer(nonce := json.loads(line)["data"]["nonce"]).campaign == campaign:
                    self._arrivals[campaign] = nonce
        return self._arrivals.get(campaign)

    def _snapshot(self, campaign: str, book: Rulebook, state: CampaignState) -> None:
        snapshot = canonical({"format": SNAPSHOT_FORMAT, "state": book.dump_state(state)})
        with suppress(Unavailable):  # A missing snapshot costs only time.
            self._snapshots.put([Entry(campaign, state.size, SNAPSHOT, snapshot)])

    def _blank(self, campaign: str) -> CampaignState:
        return _rulebook(campaign, self._created(campaign)).blank()

    def _insist_on_known_rules(self, campaign: str) -> None:
        """Comes before any write, so that a campaign under newer rules is left as it is."""
        created = self._created(campaign)
        for named in (created, *formats.rules_named(self._store.last_upgrade(campaign))):
            rulebook_of(campaign, created["rules"], named["version"])

    def _created(self, campaign: str) -> Json:
        for _, _, line in self._store.rows(campaign, 1, 2):
            with suppress(LookupError, TypeError, AttributeError):
                data: Json = json.loads(line)["data"]
                # The id derives from the nonce, so it vouches for this event even where no hash does.
                if self._signer(campaign, data["nonce"]).campaign == campaign and data["rules"] and data["version"]:
                    return data
            raise Altered(campaign, 2)
        raise Damaged(campaign, 2)


def _rulebook(campaign: str, named: Json) -> Rulebook:
    return rulebook_of(campaign, named["rules"], named["version"])


def _reached(campaign: Campaign, n: int) -> int:
    if not 0 <= n <= campaign.size:
        raise Malformed(said("The campaign has {size:,} events.", size=campaign.size), "at")
    return n
