"""Delivers posts in order, at least once. It follows the log by itself, so a command never waits for Discord."""

import logging
import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace

from api.notices.calls import Calls
from api.notices.contacts import Contacts
from api.notices.discord import mentions
from api.notices.discord import webhook as stored
from api.notices.discord.client import Address, Outcome, send
from api.notices.discord.messages import Serves, greeting, messages, placeholder
from api.notices.discord.webhook import Channel, Failure, Webhook
from api.notices.dispatcher import Dispatcher
from projections.posts.writing import Writer
from projections.telling.conditions import Enemies
from tracker.application.campaign import Campaign, records
from tracker.application.exports import batch_end
from tracker.application.service import Service
from tracker.rules.campaign.campaign_events import CommandGiven

TICK = 1.0
LEASE = 120
"""Seconds. It is taken anew for each message, and outlasts the slowest."""
EVENTS_AT_A_TIME = 1_000
MESSAGES_A_TURN = 20
LONGEST_BACKOFF = 900
AFTER_SILENCE = 300
"""Seconds before a post that got no reply is sent for the second and last time."""
CERTIFICATE_TRIES = 96
"""A day's worth, in which the host can mend it without every moderator having to connect again."""

log = logging.getLogger(__name__)


class Sender:
    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store
        self._name = secrets.token_hex(8)
        self._dispatcher = Dispatcher("Discord", self._campaigns_due, self.deliver)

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
            if old is None or old.address.endpoint != address.endpoint:
                return replace(chosen, outbox=hello, enemies=enemies)
            if old.failure and (old.stopped or old.failure.code == "certificate"):
                old = replace(old, failure=None, not_before=0)
            return replace(old, address=address, lang=lang, site=site, enemies=enemies)

        if group:
            stored.list_group(self._store, campaign.id, group)
        return stored.change(self._store, campaign.id, connected, group)

    def disconnect(self, campaign: str, group: str | None = None) -> None:
        stored.change(self._store, campaign, lambda _: None, group)

    def start(self) -> None:
        self._dispatcher.start(TICK)

    def stop(self) -> None:
        self._dispatcher.stop()

    def deliver(self, campaign: str) -> None:
        """Posts what is due, unless another server is doing so."""
        for channel in self._due(campaign):
            try:
                for _ in range(MESSAGES_A_TURN):
                    held = None if self._dispatcher.stopping.is_set() else self._hold(channel)
                    if not (held and self._work(channel, held)):
                        break
            finally:
                stored.change(self._store, campaign, self._released, channel.group)

    def _campaigns_due(self) -> Iterator[str]:
        return filter(
            self._due, dict.fromkeys((*self._store.noted(stored.NOTE), *self._store.noted(stored.GROUPS_NOTE)))
        )

    def _due(self, campaign: str) -> list[Channel]:
        return list(filter(self._is_due, (Channel(campaign), *stored.own_channels(self._store, campaign))))

    def _is_due(self, channel: Channel) -> bool:
        webhook, head = stored.read(self._store, *channel), self._store.head(channel.campaign)
        if webhook is None or head is None or head.offline or not self._may_post(webhook):
            return False
        return bool(webhook.outbox) or webhook.has_to_write(head.size, self._service.now())

    def _may_post(self, webhook: Webhook) -> bool:
        now = self._service.now()
        is_free = webhook.holder in (None, self._name) or webhook.held_until <= now
        return is_free and not webhook.stopped and webhook.not_before <= now

    def _hold(self, channel: Channel) -> Webhook | None:
        def leased(old: Webhook | None) -> Webhook | None:
            if old and self._may_post(old):
                return replace(old, holder=self._name, held_until=self._service.now() + LEASE)
            return old

        held = stored.change(self._store, channel.campaign, leased, channel.group)
        return held if held and held.holder == self._name and self._may_post(held) else None

    def _released(self, old: Webhook | None) -> Webhook | None:
        return replace(old, holder=None, held_until=0) if old and old.holder == self._name else old

    def _work(self, channel: Channel, held: Webhook) -> bool:
        """Sends one message, or writes the next ones. False if there is nothing to do."""

        def record(how: Callable[[Webhook], Webhook]) -> None:
            def if_still_ours(old: Webhook | None) -> Webhook | None:
                return how(old) if old and (old.connection, old.holder) == (held.connection, self._name) else old

            stored.change(self._store, channel.campaign, if_still_ours, channel.group)

        if held.outbox:
            outcome = self._send(channel, held)
            record(lambda old: self._after(old, outcome))
            return outcome.code in (None, "content")
        campaign = self._service.campaigns.get(channel.campaign)
        if not held.has_to_write(campaign.size, self._service.now()):
            return False
        new = self._written(channel, held, campaign)
        changes = {name: getattr(new, name) for name in ("outbox", "written", "posted", "calls", "remind_at")}
        record(lambda old: replace(old, **changes))
        return True

    def _written(self, channel: Channel, held: Webhook, campaign: Campaign) -> Webhook:
        through = batch_end(self._service, campaign, min(held.written + EVENTS_AT_A_TIME, campaign.size))
        writer, serves = Writer(self._service, campaign, held.lang, held.site, held.enemies), self._serves(channel)
        contacts = Contacts(self._store, campaign.id).every(campaign.state)
        posts = list(messages(writer, held.written, through, serves, mentions.room(contacts)))
        calls, rows = Calls(held.calls), self._store.rows(campaign.id, held.written, through)
        calls.follow(campaign.state, records(campaign.book, (row for row in rows if row[1] == CommandGiven.kind)))
        if through == campaign.size:  # The questions of a backlog have been answered.
            posts = mentions.added(writer, posts, calls.look(campaign, self._service.now()), contacts, serves)
        return replace(
            held,
            outbox=tuple(posts),
            written=through,
            posted=held.posted if posts else through,
            calls=calls.kept(),
            remind_at=calls.next_reminder(campaign.state),
        )

    def _serves(self, channel: Channel) -> Serves | None:
        if channel.group:
            return lambda group: group == channel.group
        apart = {one.group for one in stored.own_channels(self._store, channel.campaign)}
        return (lambda group: group not in apart) if apart else None

    def _send(self, channel: Channel, webhook: Webhook) -> Outcome:
        if webhook.address.host not in self._service.config.webhook_hosts:
            return Outcome("not_allowed", f"The server's owner no longer allows {webhook.address.host}.", final=True)
        post = webhook.outbox[0]
        if not post.awaited:
            return send(webhook.address, post.text)
        campaign = self._service.campaigns.get(channel.campaign)
        contacts = Contacts(self._store, campaign.id).every(campaign.state)
        return send(webhook.address, *mentions.spelled(campaign, post, contacts))

    def _after(self, webhook: Webhook, outcome: Outcome) -> Webhook:
        now, post = self._service.now(), webhook.outbox[0]
        if outcome.code is None:
            not_before = now + outcome.pause if outcome.pause else 0
            return replace(webhook.without_first(), delivered_at=int(now), not_before=not_before)
        if outcome.code == "content":
            if post.stands_in:
                return webhook.without_first()
            return replace(
                webhook.with_first(placeholder(post, webhook.lang)), skipped=webhook.skipped + 1, failure=None
            )
        earlier = webhook.failure
        distrusted = outcome.code == "certificate"
        if distrusted and not (earlier and earlier.code == outcome.code):
            earlier = None
            log.warning("%s", outcome.message)
        in_a_row = earlier.in_a_row + 1 if earlier else 1
        final = outcome.final or (distrusted and in_a_row >= CERTIFICATE_TRIES)
        pause = LONGEST_BACKOFF if distrusted else outcome.pause or min(2 ** min(in_a_row, 10), LONGEST_BACKOFF)
        if outcome.code == "slow":  # Discord may have posted it, and removes no duplicate.
            given_up = replace(webhook.without_first(), skipped=webhook.skipped + 1)
            webhook = given_up if post.unanswered else webhook.with_first(replace(post, unanswered=True))
            pause = AFTER_SILENCE
        failure = Failure(code=outcome.code, message=outcome.message, at=int(now), final=final, in_a_row=in_a_row)
        return replace(webhook, failure=failure, not_before=now if final else now + pause)
