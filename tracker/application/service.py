"""Takes a command from its caller to the store: once, in order, and all of it or nothing."""

import json
import logging
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tracker.application.campaign import Campaign, records
from tracker.application.inputs import ServerInputs, fresh_nonce, no_beacon
from tracker.application.locks import CampaignLocks
from tracker.application.quotas import RESERVE, Quotas
from tracker.application.repository import Repository
from tracker.config import Config
from tracker.fairness.beacon import BeaconCheck, round_time
from tracker.fairness.merkle import Frontier
from tracker.keys import Keyring, installed_beacon_check
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import TokenIssued
from tracker.rules.campaign.configuring import CreateCampaign
from tracker.rules.campaign.execute import fight_of
from tracker.rules.codec import Json
from tracker.rules.commands import Command
from tracker.rules.events import Record
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.registry import rulebook, rulebook_for
from tracker.rules.state import Fight
from tracker.rules.statement import Statement
from tracker.store import Batch, Conflict, Key, Remembered, Unavailable, open_store

PATIENCE = 10.0
"""Seconds that a command waits for its turn in a busy campaign."""

log = logging.getLogger(__name__)


class Stale(NotNow):
    code = "stale"


class KeyReused(Malformed):
    code = "key_reused"


class Once(NamedTuple):
    """An idempotency key, and the digest of the request that carries it."""

    key: str
    digest: str


class Done(NamedTuple):
    """A command's events, and the campaign and the fight just after them."""

    campaign: Campaign
    records: Sequence[Record]
    fight: Fight | None


class Service:
    def __init__(
        self,
        config: Config,
        *,
        now: Callable[[], float] = time.time,
        beacon_check: BeaconCheck | None = None,
        fresh: Callable[[], str] = fresh_nonce,
    ) -> None:
        self.config, self.now, self._fresh = config, now, fresh
        self.check_beacon = beacon_check or installed_beacon_check()
        self.keyring = Keyring(config.secret)
        self.store = open_store(config.data, config.database_url, self.keyring.fingerprint())
        self.campaigns = Repository(self.store, self.keyring)
        self.after_commit: list[Callable[[Done], None]] = []
        """Called in the command's own thread, so they must only take note and return."""
        self.after_conflict: list[Callable[[], None]] = []
        self._locks, self._quotas = CampaignLocks(), Quotas(self.store, config)

    def close(self) -> None:
        self.store.close()

    def create(self, command: CreateCampaign, once: Once | None = None, version: int | None = 1) -> Done:
        """With None for `version`, the newest."""
        book, nonce = rulebook(command.rules, version), self._fresh()
        key = Key("", "host", *once) if once else None
        if done := self.recall(key):
            return done
        blank = Campaign(self.keyring.signer(nonce), book, book.blank(), Frontier())
        try:
            return self._commit(blank, Order(command=command, by="host", at=int(self.now())), key, nonce)
        except Conflict:
            if done := self.recall(key):
                return done
            raise

    def give(
        self,
        campaign: Campaign,
        command: Command,
        by: str,
        *,
        fight: int | None = None,
        faces: tuple[int, ...] | None = None,
        expect: int | None = None,
        signed: Statement | None = None,
        once: Once | None = None,
        key_is_free: bool = False,
    ) -> Done:
        """Raises a `Refusal`, or `Unavailable`. If another server gets there first, it is decided afresh.

        `key_is_free`: the store has said that the key of `once` is not used in this very `campaign`.
        """
        key = Key(campaign.id, by, *once) if once else None
        read_under = campaign.state.version
        give_up, pause = time.monotonic() + PATIENCE, 0.001
        with self._locks.at(campaign.id, PATIENCE):  # A queue here is cheaper than a race in the database.
            latest = self.campaigns.cached(campaign.id)
            if latest and latest.size > campaign.size:
                campaign, key_is_free = latest, False
            while True:
                if not key_is_free and (done := self.recall(key)):
                    return done
                if campaign.state.version != read_under:
                    raise Stale(said("The campaign has just been upgraded. Nothing was done; send it again."))
                order = Order(command=command, by=by, at=int(self.now()), fight=fight, faces=faces, signed=signed)
                self._quotas.admit(campaign, order)
                try:
                    if expect is not None:
                        self._insist_on_size(campaign, order, expect)
                    return self._commit(campaign, order, key, campaign.state.nonce)
                except Conflict:
                    self._tell(self.after_conflict)
                    if time.monotonic() > give_up:
                        raise Unavailable("The campaign is too busy. Nothing was recorded; try again.") from None
                time.sleep(random.uniform(0, pause))
                pause = min(pause * 2, 0.02)
                campaign, key_is_free = self.campaigns.get(campaign.id), False

    def do_once(self, campaign: Campaign, by: str, once: Once | None, write: Callable[[], Json]) -> Json:
        """For a write that makes no event, so that its reply has to be kept. Two that race must be harmless."""
        if once is None:
            return write()
        key = Key(campaign.id, by, *once)
        if self._first_use(key) is None:
            self._quotas.admit_write(campaign, by, RESERVE)  # A note can be erased when nothing else can be written.
            with suppress(Conflict):
                self.store.keep_reply(key, text := json.dumps(reply := write()))
                size = len(text) + len(once.key) + len(once.digest)
                self._quotas.count_write(campaign.id, by, size, own=size)
                return reply
            self._first_use(key)  # Whoever won the race may have asked for something else.
        kept: Json = json.loads(self.store.kept_reply(key) or "{}")
        return kept

    def token_issued(self, done: Done) -> str | None:
        """The token that a command issued, if it did. It is derived again, never stored."""
        issued = (record.event for record in done.records if isinstance(record.event, TokenIssued))
        return next((self.keyring.token(done.campaign.id, one.nonce) for one in issued), None)

    def _insist_on_size(self, campaign: Campaign, order: Order, expect: int) -> None:
        size, number = campaign.size, fight_of(campaign.state, order)
        if expect != size and number and number <= campaign.state.fights_started:
            size = self.campaigns.fight(campaign, number).size
        if expect != size:
            raise Stale(
                said(
                    "Things have moved on since event {expect}; the last is {size}. Nothing was done.",
                    expect=expect,
                    size=size,
                ),
                "expect",
            )

    def _commit(self, campaign: Campaign, order: Order, key: Key | None, nonce: str) -> Done:
        events_of = partial(self.campaigns.events_of, campaign)
        root = partial(self._root, campaign)
        inputs = ServerInputs(self.keyring, campaign.book, nonce, events_of, self.check_beacon, self._fresh, root)
        result = rulebook_for(campaign.book, campaign.state, order).execute(campaign.state, order, inputs)
        if not self.check_beacon and any(getattr(one.event, "dice", None) == "beacon" for one in result.records):
            raise no_beacon()  # Or a fight would wait for ever.
        saved, state = campaign.after(result), result.campaign
        due = min(filter(None, map(attention_due, state.fights.values())), default=None)
        self.campaigns.save(saved, Batch(result.records[0].fight, saved.nodes, due, state.name, key))
        done = Done(saved, result.records, result.fight)
        with suppress(Unavailable):  # The command stands, even if its count is lost.
            self._quotas.count_command(saved.id, order, [entry.line for entry in saved.entries])
        self._tell(self.after_commit, done)
        return done

    def _root(self, campaign: Campaign, size: int) -> bytes:
        return (campaign.frontier if size == campaign.state.size else self.store.frontier(campaign.id, size)).root()

    def _first_use(self, key: Key) -> Remembered | None:
        first = self.store.recall(key.scope, key.caller, key.key)
        if first and first.digest != key.digest:
            raise KeyReused(said("It was already used for another request."), "Idempotency-Key")
        return first

    def recall(self, key: Key | None) -> Done | None:
        """The first result is worked out again from the log, so no reply has to be stored."""
        first = self._first_use(key) if key else None
        if first is None:
            return None
        campaign = self.campaigns.at(self.campaigns.get(first.campaign), first.last)
        made = list(records(campaign.book, self.store.rows(campaign.id, first.first - 1, first.last)))
        return Done(campaign, made, self.campaigns.fight(campaign, made[0].fight) if made[0].fight else None)

    def _tell(self, listeners: Sequence[Callable[..., None]], *news: Done) -> None:
        for listener in listeners:
            try:
                listener(*news)
            except Exception:
                log.exception("A listener failed; the command stands.")


def attention_due(fight: Fight) -> int | None:
    """When this fight's deadline passes, or the beacon's round that it waits for comes."""
    return round_time(fight.pause.round) if fight.pause and fight.pause.round else fight.due
