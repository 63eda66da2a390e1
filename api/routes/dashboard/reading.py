"""Puts a dashboard's reply together: the part that readers share, which is cached, and the reader's own."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version

from api.http.call import Call
from api.http.language import language_asked
from api.notices.discord.webhook import own_channels, read
from api.routes.dashboard.patches import replace
from api.routes.dashboard.screen import STEPS, Screen
from api.routes.webhook import shown_webhook
from projections.models.views import show_member
from tracker.application.campaign import Campaign
from tracker.fairness.merkle import consistency_proof
from tracker.quick_json import encode
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.versions import SECRET_KINDS
from tracker.rules.codec import Json
from tracker.store import Row

MOST_EVENTS = 1_000
"""A reader who is further behind gets the whole dashboard."""
MOST_EVENT_BYTES = 2**20
PATIENCE = 30.0
_RELEASE = version("dead-reckoning")


def _digest(*parts: object) -> str:
    return hashlib.sha256(encode(parts)).hexdigest()[:16]


class Reading:
    """A tag is the campaign's size, a digest of its log and of who reads it how, and one of what is in no event."""

    def __init__(self, call: Call) -> None:
        self._call, self._campaign, self._language = call, call.campaign, language_asked()
        self._store, self._recent = call.service.store, call.runtime.recent
        self._own = {
            "you": call.member and show_member(call.campaign.state, call.member),
            "last_seen": self._last_seen(),
            "beacon_trouble": self._beacon_trouble(),
            "webhooks": list(self._webhooks()) if call.viewer.moderates else [],
        }
        self._log_digest, self._own_digest = self._digest_at(call.campaign.checkpoint.root), _digest(self._own)
        self.tag = f"{call.campaign.size}-{self._log_digest}-{self._own_digest}"
        self._recent.keep(call.campaign)

    def whole(self) -> bytes:
        shared = self._shared(None, lambda: encode(self._screen(self._campaign).whole()))
        return b"%b,%b" % (shared[:-1], encode({**self._own, "tag": self.tag})[1:])

    def anew(self) -> bytes:
        return b'{"tag":"%b","patch":[{"op":"replace","path":"","value":%b}]}' % (self.tag.encode(), self.whole())

    def changes(self, since: str) -> bytes:
        size, log_digest, own_digest = since.split("-")
        own = [replace(f"/{name}", one) for name, one in self._own.items()] if own_digest != self._own_digest else []
        own = own if since == self.tag else [*own, replace("/tag", self.tag)]
        if (int(size), log_digest) == (self._campaign.size, self._log_digest):
            return encode({"tag": self.tag, "patch": own})
        then = self._as_seen(int(size), log_digest)
        if then is None:
            return self.anew()
        shared = self._shared(then, partial(self._changes_from, then))
        return b'%b,%b,"tag":"%b"}' % (shared[:-2], encode(own)[1:], self.tag.encode())

    def _changes_from(self, then: Campaign) -> bytes:
        """`patch` comes last and is never empty, so that the reader's own steps can be added to it."""
        campaign = self._campaign
        rows = list(self._store.rows(campaign.id, then.size, campaign.size))
        proof = consistency_proof(then.size, campaign.size, partial(self._store.subtree, campaign.id))
        key, nodes = campaign.signer.public_key.hex(), [node.hex() for node in proof]
        consistency = {"old": then.size, "size": campaign.size, "key": key, "proof": nodes}
        lines = b",".join(map(self._call.viewer.line, rows))
        events = b'"events":[%b],' % lines if len(lines) <= MOST_EVENT_BYTES else b""
        steps = list(self._screen(campaign).since(self._screen(then), rows))
        return b'{"consistency":%b,%b"patch":%b}' % (encode(consistency), events, encode(steps))

    def _screen(self, campaign: Campaign) -> Screen:
        return Screen(self._call.service, campaign, self._call.member, self._language)

    def _digest_at(self, root: bytes) -> str:
        member = self._call.member
        return _digest(_RELEASE, root.hex(), self._language, member and (member.id, member.role, member.characters))

    def _as_seen(self, size: int, digest: str) -> Campaign | None:
        """None if the tag is of another past, seat or language, or from too long ago."""
        campaign = self._campaign
        if not max(campaign.size - MOST_EVENTS, 1) <= size < campaign.size:
            return None
        root = self._cached(f"root {size}", "", lambda: self._store.frontier(campaign.id, size).root())
        if self._digest_at(root) != digest:
            return None
        if then := self._recent.get(campaign.id, root):
            return then
        if any(kind != CommandGiven.kind for _, kind, _ in self._store.rows(campaign.id, size, size + 1)):
            return None
        with self._recent.turns.at(campaign.id, PATIENCE):
            then = self._recent.get(campaign.id, root) or self._call.service.campaigns.at(campaign, size)
            self._recent.keep(then)
        return then

    def _shared(self, then: Campaign | None, make: Callable[[], bytes]) -> bytes:
        campaign = self._campaign
        first = max(min(campaign.size - STEPS, (then or campaign).size), 0)
        audience = _digest(self._language, self._secrets_seen(first, (then or campaign, campaign)))
        return self._cached(f"since {then.size}" if then else "whole", audience, make)

    def _cached(self, what: str, audience: str, make: Callable[[], bytes]) -> bytes:
        campaign, cache = self._campaign, self._call.runtime.replies
        key = (f"{campaign.id} {what}", root := campaign.checkpoint.root, audience)
        if (body := cache.get(key, root)) is None:
            with self._recent.turns.at(campaign.id, PATIENCE):
                if (body := cache.get(key, root)) is None:
                    cache.put(key, root, body := make())
        return body

    def _secrets_seen(self, first: int, campaigns: tuple[Campaign, ...]) -> object:
        """Readers for whom this is the same are shown the same. Most players see no secret, and so share one reply."""
        viewer, member = self._call.viewer, self._call.member
        if member is None or viewer.moderates:
            return viewer.moderates
        rosters = [campaign.state.characters for campaign in campaigns]
        marked = [
            who
            for who in member.characters
            if any(mark.secret for roster in rosters if who in roster for mark in roster[who].marks)
        ]
        public = self._call.viewer_of(public=True)
        seen = [row[0] for row in self._secret_rows(first) if viewer.line(row) != public.line(row)]
        return (marked, seen) if marked or seen else False

    def _secret_rows(self, first: int) -> list[Row]:
        def find() -> bytes:
            rows = self._store.rows(self._campaign.id, first, self._campaign.size)
            return encode([(n, kind, line.decode()) for n, kind, line in rows if kind in SECRET_KINDS])

        return [(n, kind, line.encode()) for n, kind, line in json.loads(self._cached(f"secrets {first}", "", find))]

    def _last_seen(self) -> Json:
        campaign, sightings = self._campaign, self._call.runtime.sightings
        witnesses = (one.id for one in campaign.state.members.values() if one.role == "witness")
        return {one: sightings.last_seen(campaign.id, one) for one in sorted(witnesses)}

    def _beacon_trouble(self) -> str | None:
        waits = any(fight.pause and fight.pause.source == "beacon" for fight in self._campaign.state.fights.values())
        return self._call.runtime.scheduler.trouble(self._campaign.id) if waits else None

    def _webhooks(self) -> Iterator[Json]:
        campaign = self._campaign.id
        for group in (None, *(channel.group for channel in own_channels(self._store, campaign))):
            if webhook := read(self._store, campaign, group):
                yield {**shown_webhook(self._call, webhook), "group": group}
