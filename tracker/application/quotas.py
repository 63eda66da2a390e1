"""The server's limits on what a campaign and a member may store. They are no part of the rules, or of any audit."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from eventsourcing.application import LRUCache

from tracker.application.campaign import Campaign
from tracker.config import Config
from tracker.language.phrases import say
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.characters import GiveOrders
from tracker.rules.campaign.disputes import Decide, Discuss
from tracker.rules.campaign.members import HandOver, ReissueToken, RevokeToken
from tracker.rules.campaign.moving import CloseCampaign
from tracker.rules.campaign.restoring import DeclareRestore, RaiseLoss
from tracker.rules.commands import Action
from tracker.rules.refusal import NotNow
from tracker.store import Store, Unavailable

MEGABYTE = 1_000_000
RESERVE = 2
"""What cannot wait is taken up to this many times the limit."""
URGENT = (Decide, ReissueToken, RevokeToken, HandOver, CloseCampaign, RaiseLoss)
"""Beside an open fight's moves and orders: what protects a seat, settles a dispute or moves the campaign."""

_USED = "used"
_ALL = "all"
_UNSAVED = 64_000
"""Counts are saved after this many bytes, so that a command seldom pays for a second write."""
KEPT = 2_000
"""The most campaigns whose counts are in memory."""


class OverQuota(NotNow):
    code = "over_quota"


class Quotas:
    """Counts the bytes that are written through a server. Each server may be a few unsaved bytes behind the others."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._config = store, config
        self._saved: LRUCache[str, Counter[str]] = LRUCache(KEPT)
        self._unsaved: dict[str, Counter[str]] = {}
        self._lock = threading.Lock()

    def admit(self, campaign: Campaign, order: Order) -> None:
        """Raises `OverQuota`. Neither the host, a deadline nor a declared restore is ever refused."""
        command = order.command
        if order.by not in campaign.state.members or isinstance(command, DeclareRestore):
            return
        in_play = order.fight in campaign.state.fights and isinstance(command, Action) and not command.aside
        in_play = in_play or (isinstance(command, GiveOrders) and command.concerns(campaign.state) is not None)
        urgent = in_play or isinstance(command, URGENT) or campaign.state.members[order.by].role == "witness"
        self.admit_write(campaign, order.by, RESERVE if urgent else 1)
        if isinstance(command, Discuss):
            self._admit_comment(campaign.id, command.dispute, order.by)

    def admit_write(self, campaign: Campaign, by: str, reserve: int = 1) -> None:
        if (most := self._config.campaign_megabytes) and self._has_used(campaign.id, _ALL, most * reserve):
            raise OverQuota(
                say(
                    "This campaign has used the {most:,} MB that this server gives it. Ask the host for more.",
                    most=most,
                )
            )
        most = None if campaign.state.members[by].role == "moderator" else self._config.member_megabytes
        if most and self._has_used(campaign.id, by, most * reserve):
            raise OverQuota(
                say("You have used the {most:,} MB that this server gives a member. Ask the host for more.", most=most)
            )

    def count_command(self, campaign: str, order: Order, lines: Sequence[bytes]) -> None:
        """A fight plays on after whichever move came last, so only that move's own line counts against its giver."""
        size = sum(map(len, lines))
        self.count_write(campaign, order.by, size, own=min(size, 2 * len(lines[0])) if order.fight else size)
        if isinstance(order.command, Discuss):
            self._add(campaign, _comments(order.command.dispute), Counter([order.by]))

    def count_write(self, campaign: str, by: str, size: int, *, own: int) -> None:
        with self._lock:
            if (unsaved := self._unsaved.get(campaign)) is None:
                unsaved = self._unsaved[campaign] = Counter()
            unsaved[_ALL] += size
            unsaved[by] += own
            if unsaved[_ALL] < _UNSAVED:
                if len(self._unsaved) <= KEPT:
                    return
                campaign = next(iter(self._unsaved))  # It has gone unsaved the longest.
            unsaved = self._unsaved.pop(campaign)
        with suppress(Unavailable):  # The write stands, and that campaign may have been purged.
            self._saved.put(campaign, self._add(campaign, _USED, unsaved))

    def _has_used(self, campaign: str, whose: str, megabytes: int) -> bool:
        """Only the stored count refuses: the one in memory may be from before a purge and a second arrival."""
        unsaved = self._unsaved.get(campaign)
        room = megabytes * MEGABYTE - (unsaved[whose] if unsaved else 0)
        with suppress(KeyError):
            if self._saved.get(campaign)[whose] < room:
                return False
        self._saved.put(campaign, saved := _counts(self._store.note(campaign, _USED)))
        return saved[whose] >= room

    def _admit_comment(self, campaign: str, dispute: int, by: str) -> None:
        """Nobody may write more than half, so that nobody can silence the others alone."""
        if (most := self._config.dispute_comments) is None:
            return
        written = _counts(self._store.note(campaign, _comments(dispute)))
        if written.total() >= most:
            raise OverQuota(say("This dispute has the {most:,} comments that this server allows.", most=most))
        if written[by] >= (half := (most + 1) // 2):
            raise OverQuota(say("You have written the {most:,} comments that one member may write here.", most=half))

    def _add(self, campaign: str, name: str, more: Counter[str]) -> Counter[str]:
        return _counts(self._store.change_note(campaign, name, lambda old: json.dumps(_counts(old) + more)))


def _comments(dispute: int) -> str:
    return f"comments {dispute}"


def _counts(note: str | None) -> Counter[str]:
    return Counter(json.loads(note or "{}"))
