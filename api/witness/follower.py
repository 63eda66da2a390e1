"""Fetches a campaign's new events, has them audited, and stores the result. `watch` and `witness` both run it."""

import time
from collections.abc import Coroutine, Iterator, Sequence
from typing import Any, TypeVar

from api.witness.notebook import signed_checkpoint
from api.witness.remote import MAX_REPLY, Remote, Trouble, plain
from api.witness.store import Store
from tracker.audit.batches import kind_of
from tracker.audit.witness import Behind, Identity, Turn, Unusable, look, seen
from tracker.audit.witness.memory import Memory, Pages
from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import Lineage
from tracker.fairness.receipts import find_receipts
from tracker.keys import Signer, check_ed25519, installed_beacon_check
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.lineage import Closure

T = TypeVar("T")

STRETCH = 5_000
"""About this many events are audited and stored at a time, so a long log needs no more memory than a short one."""
_PAGE = 1_000
_COMMAND = CommandGiven.kind.encode()


class Shorter(Trouble):
    """The server shows fewer events than were audited."""


def checkpoint_of(remote: Remote, **query: int) -> tuple[bytes, Checkpoint]:
    """With the campaign's key."""
    return standing_of(remote, **query)[:2]


def standing_of(remote: Remote, **query: int) -> tuple[bytes, Checkpoint, Lineage]:
    """The campaign's key, with the checkpoint and the lineage that it has signed."""
    answer = remote.json("checkpoint", **query)
    try:
        key, checkpoint = signed_checkpoint(remote.campaign, answer.get("key"), answer.get("checkpoint"))
        lineage = Lineage.read(answer["lineage"]) if "lineage" in answer else Lineage()
        if lineage and not check_ed25519(key, lineage.signature, lineage.message(remote.campaign)):
            raise ValueError("its lineage is not signed")
        return key, checkpoint, lineage
    except (KeyError, TypeError, ValueError) as flaw:
        raise Trouble(f"{remote.site} gives a checkpoint that is not this campaign's: {flaw}.") from None


def kept_checkpoint(store: Store, campaign: str) -> Checkpoint | None:
    """The last that was audited under that id."""
    receipts = find_receipts(store.get(campaign, "receipt") or "").receipts
    return next((receipt.checkpoint(campaign) for receipt in receipts), None)


def audited(before: int, size: int) -> str:
    return f"Audited events {before + 1:,} to {size:,}. The rules were kept."


class Follower:
    """It is the `World` of `tracker.audit.witness`. Its memory is the pages of `owner`."""

    def __init__(self, remote: Remote, store: Store, owner: str, me: Identity, signer: Signer | None = None) -> None:
        self._remote, self._store, self._owner, self._me, self._signer = remote, store, owner, me, signer

    @property
    def size(self) -> int:
        return _finished(seen(self))

    @property
    def closure(self) -> Closure | None:
        """Where the audited log says that the campaign has gone."""
        campaign = _finished(Memory.recall(Pages(self))).campaign
        return campaign.closed if campaign else None

    def catch_up(self, note: str, size: int, heard: dict[int, bytes] | None = None) -> Turn:
        """Audits as far as this checkpoint, or to an alarm. `heard` has lines that need not be fetched, by number."""
        after = self.size
        try:
            for lines in self._stretches(after, size, heard or {}):
                after += len(lines)
                part = note if after >= size else _finished(self.checkpoint(after))
                turn = _finished(look(self._me, self, lines, part, int(time.time()), installed_beacon_check()))
                self._store.put(self._owner, turn.store)
                if turn.alarm:
                    break
        except Behind as why:
            raise Shorter(why) from None
        except Unusable as why:
            raise Trouble(plain(why)) from None
        return turn

    def _stretches(self, after: int, through: int, heard: dict[int, bytes]) -> Iterator[list[bytes]]:
        """Whole commands. There is always a last one, even if it is empty."""
        lines, weight = list[bytes](), 0
        for line in self._lines(after, through, heard):
            if (len(lines) >= STRETCH or weight > MAX_REPLY // 16) and kind_of(line) == _COMMAND:
                yield lines
                lines, weight = [], 0
            lines.append(line)
            weight += len(line)
            if weight > MAX_REPLY:
                raise Trouble(f"{self._remote.site} sends more than any command makes.")
        yield lines

    def _lines(self, after: int, through: int, heard: dict[int, bytes]) -> Iterator[bytes]:
        while after < through and after + 1 in heard:
            after += 1
            yield heard[after]
        while after < through:
            lines = self._page("events", after, min(through - after, _PAGE))[0]
            if not lines:
                raise Trouble(f"{self._remote.site} does not show event {after + 1:,}.")
            yield from lines
            after += len(lines)

    def _page(self, path: str, after: object, limit: int) -> tuple[list[bytes], object]:
        page = self._remote.json(path, after=after, limit=limit)
        try:
            return [canonical(event) for event in page["items"][:limit]], page["next"]
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise Trouble(f"{self._remote.site} answers with something else than events.") from None

    async def recall(self, name: str) -> str | None:
        return self._store.get(self._owner, name)

    async def sign(self, message: bytes) -> bytes:
        assert self._signer
        return self._signer.sign(message)

    async def check(self, key: bytes, signature: bytes, message: bytes) -> bool:
        return check_ed25519(key, signature, message)

    async def checkpoint(self, size: int) -> str:
        return str(self._remote.json("checkpoint", size=size).get("checkpoint"))

    async def line(self, n: int) -> bytes:
        return next(self._lines(n - 1, n, {}))

    async def fight_lines(self, number: int) -> Sequence[bytes]:
        lines, weight = list[bytes](), 0
        after: object = 0
        while after is not None and weight <= MAX_REPLY:
            more, after = self._page(f"fights/{number}/events", after, _PAGE)
            if not more:
                break
            lines += more
            weight += sum(map(len, more))
        return lines


def _finished(work: Coroutine[Any, Any, T]) -> T:
    """A follower's methods block and never suspend, so no event loop is needed."""
    try:
        work.send(None)
    except StopIteration as stop:
        result: T = stop.value
        return result
    raise RuntimeError("A look was suspended.")
