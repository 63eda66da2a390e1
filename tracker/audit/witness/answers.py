"""What a witness owes a campaign that it has audited: its key, anchors, links, and cosignatures on ends."""

import hmac
from collections.abc import Sequence
from functools import lru_cache

from tracker.audit.witness.memory import Memory
from tracker.audit.witness.terms import Identity, Request, World
from tracker.fairness import dice
from tracker.fairness.checkpoint import checkpoint_body
from tracker.fairness.hashing import preimage
from tracker.fairness.witnessing import anchor_message, cosigned_message, enrolment_message
from tracker.rules.codec import Json
from tracker.rules.panel import Seat
from tracker.rules.state import Fight

_OWED_ENDS_KEPT = 100
_chain = lru_cache(64)(dice.chain)


def last_break(memory: Memory) -> int:
    """The latest restore or move. No end before it is signed: it may replace throws that the host saw."""
    assert memory.campaign
    restores, moves = memory.campaign.restores, memory.campaign.moves
    return max(restores[-1].n if restores else 0, moves[-1].size + 1 if moves else 0)


def note_end(me: Identity, memory: Memory, fight: Fight) -> None:
    owed, seat = memory.owed_ends, _seat(me, fight)
    owed.pop(fight.number, None)
    if seat and fight.ended_at and max(seat.cosigned, last_break(memory)) < fight.ended_at:
        owed[fight.number] = None
    for number in list(owed)[:-_OWED_ENDS_KEPT]:
        del owed[number]


async def answers(me: Identity, memory: Memory, world: World, now: int) -> list[Request]:
    assert memory.campaign
    owed: list[tuple[str, Json]] = []
    for number, fight in memory.campaign.fights.items():
        seat, asked = _seat(me, fight), fight.pause.throw if fight.pause else None
        if seat and fight.panel and seat.link is None:
            anchor = _links(me, fight)[0]
            signature = await world.sign(anchor_message(me.campaign, bytes.fromhex(fight.panel.root), anchor))
            owed.append((f"fights/{number}/anchor", {"anchor": anchor.hex(), "signature": signature.hex()}))
        elif seat and asked and seat.throw < asked <= dice.THROWS:
            owed.append((f"fights/{number}/link", {"throw": asked, "link": _links(me, fight)[asked].hex()}))
    owed += [(f"fights/{number}/cosign", {}) for number in memory.owed_ends]
    cosignature = await _cosignature(me, memory, world, now) if owed else None
    requests = [Request(path, {**body, "cosignature": cosignature}) for path, body in owed]
    member = memory.campaign.members.get(me.member)
    if member and member.role == "witness" and member.key != me.key.hex():
        signature = await world.sign(enrolment_message(me.campaign, me.member))
        requests.append(Request("witnesses", {"key": me.key.hex(), "signature": signature.hex()}))
    return requests


def _seat(me: Identity, fight: Fight) -> Seat | None:
    seat = fight.panel.seat(me.member) if fight.panel else None
    return seat if seat and seat.key == me.key.hex() and not seat.dropped else None


def _links(me: Identity, fight: Fight) -> Sequence[bytes]:
    """No two fights of one history start at the same root, so the host cannot have a chain used twice."""
    assert fight.panel and fight.chain
    parts = (me.campaign, fight.panel.root, fight.chain.anchor)
    return _chain(hmac.digest(me.secret, preimage("witness-chain", *map(str.encode, parts)), "sha256"))


async def _cosignature(me: Identity, memory: Memory, world: World, now: int) -> Json:
    size = memory.leaves.last
    root = memory.leaves.frontier(size).root()
    signature = await world.sign(cosigned_message(checkpoint_body(me.campaign, size, root), now))
    return {"size": size, "root": root.hex(), "time": now, "signature": signature.hex()}
