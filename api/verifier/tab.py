"""One turn of the witness in a browser tab: fetch what is new, and let the audit's witness look at it."""

import json
import time
from collections.abc import Sequence
from typing import Any, Protocol

from tracker.audit import Unreadable
from tracker.audit.witness import Behind, Identity, Unusable, look, seen
from tracker.fairness.canonical import canonical
from tracker.fairness.lineage import Lineage
from tracker.fairness.public_keys import fingerprint
from tracker.rules.campaign.campaign_events import CommandGiven

EVENTS_AT_ONCE = 5_000
"""A long campaign is caught up with in several turns, each of which is stored."""


class Tab(Protocol):
    """The worker's JavaScript. Bytes cross over in hex."""

    async def get(self, path: str) -> str: ...

    async def recall(self, name: str) -> str | None: ...

    async def sign(self, message: str) -> str: ...

    async def check(self, key: str, signature: str, message: str) -> bool: ...


class _World:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab

    async def get(self, path: str) -> Any:
        return json.loads(await self._tab.get(path))

    async def recall(self, name: str) -> str | None:
        return await self._tab.recall(name)

    async def sign(self, message: bytes) -> bytes:
        return bytes.fromhex(await self._tab.sign(message.hex()))

    async def check(self, key: bytes, signature: bytes, message: bytes) -> bool:
        return await self._tab.check(key.hex(), signature.hex(), message.hex())

    async def checkpoint(self, size: int) -> str:
        return str((await self.get(f"checkpoint?size={size}"))["checkpoint"])

    async def line(self, n: int) -> bytes:
        return canonical((await self.get(f"events?after={n - 1}&limit=1"))["items"][0])

    async def fight_lines(self, number: int) -> Sequence[bytes]:
        lines, after = list[bytes](), 0
        while True:
            page = await self.get(f"fights/{number}/events?after={after}&limit=1000")
            lines += map(canonical, page["items"])
            if (page["next"] or 0) <= after:
                return lines
            after = page["next"]

    async def commands(self, after: int, size: int) -> list[bytes]:
        """The lines of whole commands, up to `size` or to where they are enough for one turn."""
        lines = list[bytes]()
        while (left := size - after - len(lines)) > 0:
            items = (await self.get(f"events?after={after + len(lines)}&limit={min(left, 1000)}"))["items"]
            if not items:
                raise Unusable
            for event in items[:left]:
                if len(lines) >= EVENTS_AT_ONCE and event.get("kind") == CommandGiven.kind:
                    return lines
                lines.append(canonical(event))
        return lines


def words(key: str) -> str:
    return fingerprint(bytes.fromhex(key))


async def turn(tab: Tab, campaign: str, member: str, key: str, secret: str) -> str:
    """JSON: what to store and then to send, or else the `trouble` that kept it from looking."""
    world = _World(tab)
    try:
        latest, old = await world.get("checkpoint"), await seen(world)
        its_key = bytes.fromhex(latest["key"])
        lineage = Lineage.read(latest["lineage"]) if "lineage" in latest else Lineage()
        if lineage and not await world.check(its_key, lineage.signature, lineage.message(campaign)):
            raise Unusable
        me = Identity(campaign, its_key, member, bytes.fromhex(key), bytes.fromhex(secret), lineage)
        lines = await world.commands(old, latest["size"])
        more = old + len(lines) < latest["size"]
        note = await world.checkpoint(old + len(lines)) if more else latest["checkpoint"]
        size, store, send, alarm = await look(me, world, lines, note, int(time.time()))
    except Behind:
        return json.dumps({"trouble": "behind"})
    except Unusable:
        return json.dumps({"trouble": "unusable"})
    except Unreadable:
        return json.dumps({"trouble": "newer"})
    requests = [] if more else [request._asdict() for request in send]
    evidence = alarm and {"campaign": campaign, "campaign_key": latest["key"], **alarm._asdict()}
    told = {"size": size, "store": store, "send": requests, "more": more, "alarm": evidence}
    return json.dumps(told | {"ids": None if more or alarm else _ids(me, size)})


def _ids(me: Identity, size: int) -> list[str]:
    """Those that the campaign has had, from its first. Only a move that the audit has passed counts."""
    return [*(move.checkpoint.campaign for move in me.lineage.moves if move.checkpoint.size < size), me.campaign]
