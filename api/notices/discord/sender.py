"""Delivers posts in order, at least once. It follows the log by itself, so a command never waits for Discord."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import replace

from api.notices.discord import webhook as notes
from api.notices.discord.client import Address, Outcome, send
from api.notices.discord.messages import Serves, greeting, messages
from api.notices.discord.webhook import Channel, Failure, Webhook
from projections.posts.writing import Writer
from projections.telling.conditions import Enemies
from tracker.application.campaign import Campaign
from tracker.application.exports import batch_end
from tracker.application.service import Service
from tracker.rules.refusal import Refusal
from tracker.store import Unavailable

TICK = 1.0
LEASE = 60
"""Seconds. It is taken anew for each message, and outlasts the slowest."""
AT_ONCE = 4
"""Campaigns that are served side by side, so that one slow request holds up no other."""
EVENTS_AT_A_TIME = 1_000
MESSAGES_A_TURN = 20
LONGEST_BACKOFF = 900

log = logging.getLogger(__name__)


class Sender:
    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store
        self._name = secrets.token_hex(8)
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._errands: dict[str, threading.Thread] = {}
        self._free = threading.Semaphore(AT_ONCE)

    def connect(
        self,
        campaign: Campaign,
        address: Address,
        lang: str,
        site: str,
        group: str | None = None,
        enemies: Enemies = "numbers",
    ) -> Webhook | None:
        """The same webhook again takes up what is waiting; another one starts from now."""
        size, hello = campaign.size, tuple(greeting(Writer(self._service, campaign, lang, site)))
        chosen = Webhook(
            address=address, lang=lang, site=site, connection=secrets.token_hex(8), written=size, posted=size
        )

        def connected(old: Webhook | None) -> Webhook:
            if old is None or old.address.path != address.path:
                return replace(chosen, outbox=hello, enemies=enemies)
            failure = None if old.stopped else old.failure
            return replace(old, address=address, lang=lang, site=site, enemies=enemies, failure=failure)

        if group:
            notes.list_group(self._store, campaign.id, group)
        return notes.change(self._store, campaign.id, connected, group)

    def disconnect(self, campaign: str, group: str | None = None) -> None:
        notes.change(self._store, campaign, lambda _: None, group)

    def start(self) -> None:
        self._thread = threading.Thread(target=self._make_rounds, name="discord", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(timeout=2)
        for errand in list(self._errands.values()):
            errand.join(timeout=1)

    def deliver(self, campaign: str) -> None:
        """Posts what is due, unless another server is doing so."""
        for channel in self._due(campaign):
            try:
                for _ in range(MESSAGES_A_TURN):
                    if self._stopping.is_set() or not ((held := self._hold(channel)) and self._work(channel, held)):
                        break
            finally:
                notes.change(self._store, campaign, self._released, channel.group)

    def _make_rounds(self) -> None:
        while not self._stopping.wait(TICK):
            self._errands = {campaign: errand for campaign, errand in self._errands.items() if errand.is_alive()}
            self._guarded(self._send_errands)

    def _send_errands(self) -> None:
        for campaign in dict.fromkeys((*self._store.noted(notes.NOTE), *self._store.noted(notes.GROUPS_NOTE))):
            if campaign not in self._errands and self._due(campaign):
                while not self._free.acquire(timeout=0.2):
                    if self._stopping.is_set():
                        return
                errand = threading.Thread(target=self._run_errand, args=(campaign,), name="errand", daemon=True)
                errand.start()
                self._errands[campaign] = errand

    def _run_errand(self, campaign: str) -> None:
        try:
            self._guarded(lambda: self.deliver(campaign))
        finally:
            self._free.release()

    def _guarded(self, chore: Callable[[], None]) -> None:
        try:
            chore()
        except (Unavailable, Refusal):
            pass  # The store is away, or the campaign has gone offline. What is due stays due.
        except Exception:
            if not self._stopping.is_set():
                log.exception("Posting to Discord failed, and will be tried again.")

    def _due(self, campaign: str) -> list[Channel]:
        return list(filter(self._is_due, (Channel(campaign), *notes.own_channels(self._store, campaign))))

    def _is_due(self, channel: Channel) -> bool:
        webhook, head = notes.read(self._store, *channel), self._store.head(channel.campaign)
        if webhook is None or head is None or head.offline or not self._may_post(webhook):
            return False
        return bool(webhook.outbox) or webhook.written < head.size

    def _may_post(self, webhook: Webhook) -> bool:
        now = self._service.now()
        is_free = webhook.holder in (None, self._name) or webhook.held_until <= now
        return is_free and not webhook.stopped and webhook.not_before <= now

    def _hold(self, channel: Channel) -> Webhook | None:
        def leased(old: Webhook | None) -> Webhook | None:
            if old and self._may_post(old):
                return replace(old, holder=self._name, held_until=self._service.now() + LEASE)
            return old

        held = notes.change(self._store, channel.campaign, leased, channel.group)
        return held if held and held.holder == self._name and self._may_post(held) else None

    def _released(self, old: Webhook | None) -> Webhook | None:
        return replace(old, holder=None, held_until=0) if old and old.holder == self._name else old

    def _work(self, channel: Channel, held: Webhook) -> bool:
        """Sends one message, or writes the next ones. False if there is nothing to do."""

        def record(how: Callable[[Webhook], Webhook]) -> None:
            def if_still_ours(old: Webhook | None) -> Webhook | None:
                return how(old) if old and (old.connection, old.holder) == (held.connection, self._name) else old

            notes.change(self._store, channel.campaign, if_still_ours, channel.group)

        if held.outbox:
            outcome = self._send(held)
            record(lambda old: self._after(old, outcome))
            return outcome.code is None
        campaign = self._service.campaigns.get(channel.campaign)
        if held.written >= campaign.size:
            return False
        through = batch_end(self._service, campaign, min(held.written + EVENTS_AT_A_TIME, campaign.size))
        writer = Writer(self._service, campaign, held.lang, held.site, held.enemies)
        outbox = tuple(messages(writer, held.written, through, self._serves(channel)))
        record(lambda old: replace(old, outbox=outbox, written=through, posted=old.posted if outbox else through))
        return True

    def _serves(self, channel: Channel) -> Serves | None:
        if channel.group:
            return lambda group: group == channel.group
        apart = {one.group for one in notes.own_channels(self._store, channel.campaign)}
        return (lambda group: group not in apart) if apart else None

    def _send(self, webhook: Webhook) -> Outcome:
        if webhook.address.host not in self._service.config.webhook_hosts:
            return Outcome("not_allowed", f"The server's owner no longer allows {webhook.address.host}.", final=True)
        return send(webhook.address, webhook.outbox[0])

    def _after(self, webhook: Webhook, outcome: Outcome) -> Webhook:
        now = self._service.now()
        if outcome.code is None:
            return replace(webhook.ticked_off(int(now)), not_before=now + outcome.pause if outcome.pause else 0)
        in_a_row = webhook.failure.in_a_row + 1 if webhook.failure else 1
        failure = Failure(
            code=outcome.code, message=outcome.message, at=int(now), final=outcome.final, in_a_row=in_a_row
        )
        pause = 0 if outcome.final else outcome.pause or min(2 ** min(in_a_row, 10), LONGEST_BACKOFF)
        return replace(webhook, failure=failure, not_before=now + pause)
