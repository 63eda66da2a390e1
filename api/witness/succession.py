"""Decides whether a witness goes on in another history: past a declared restore, or in a campaign's successor."""

import json
from collections.abc import Collection
from contextlib import suppress

from api.witness.follower import Follower, checkpoint_of, kept_checkpoint
from api.witness.home import Home
from api.witness.losses import how_to_accept
from api.witness.remote import Refused, Remote, Trouble
from tracker.audit.witness import Identity
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import from_hex
from tracker.fairness.lineage import Lineage
from tracker.fairness.merkle import is_consistent


class Declined(Refused):
    """The witness will not sign for this campaign, whatever its server says next."""


def go_past_restore(home: Home, remote: Remote, me: Identity, kept: Checkpoint) -> bool:
    """Audits the campaign afresh. Its memory is replaced only if a new declaration covers the lost checkpoint."""
    store, draft, (key, now) = home.store, f"draft/{remote.campaign}", checkpoint_of(remote)
    store.clear(draft)
    turn = Follower(remote, store, draft, me, home.signer).catch_up(now.note(key), now.size)
    old, new = (json.loads(store.get(owner, "restores") or "{}") for owner in (remote.campaign, draft))
    # One that the witness had seen excuses nothing, or a host could declare a vast loss once and for all.
    is_covered = not turn.alarm and any(root not in old and lost >= kept.size for root, lost in new.items())
    if is_covered:
        # Those of the lost history stay seen, or a third history could go back to one. The latest must come last.
        store.put(draft, {"restores": json.dumps({root: old[root] for root in old if root not in new} | new)})
        store.clear(remote.campaign, taking_from=draft)
    store.clear(draft)
    return is_covered


def insist_on_one_line(home: Home, remote: Remote, lineage: Lineage, size: int, accepted: Collection[str]) -> None:
    """Of all campaigns with one first id, the witness serves one. It has audited `size` events of this one."""
    if any(move.checkpoint.size >= size for move in lineage.moves):
        raise Trouble("The campaign claims a move that its log does not show.")
    ids = [*(move.checkpoint.campaign for move in lineage.moves), remote.campaign]
    with home.lock:
        followed = home.followed(ids[0])
    if followed == remote.campaign:
        return
    if followed and followed not in ids:
        home.leave(remote.campaign)
        raise Declined(f"This witness follows that campaign as {followed}, and signs for no other line of it.")
    kept = kept_checkpoint(home.store, followed) if followed else None
    if kept and kept.receipt() not in accepted and not _extends(home, remote, kept):
        said = f"It lacks some of the {kept.size:,} events that this witness saw before the move."
        raise Declined(f"{said} {how_to_accept(kept.receipt())}")
    with home.lock:
        if home.followed(ids[0]) != followed or (followed and kept_checkpoint(home.store, followed) != kept):
            raise Trouble("The campaign went on elsewhere while its successor was checked.")
        home.follow(ids[0], remote.campaign)
    if followed:
        home.leave(followed)


def _extends(home: Home, remote: Remote, kept: Checkpoint) -> bool:
    now = kept_checkpoint(home.store, remote.campaign)
    if now and now.size > kept.size:
        answer = remote.json("consistency", old=kept.size, new=now.size)
        with suppress(KeyError, TypeError, ValueError):
            return is_consistent(kept.size, kept.root, now.size, now.root, list(map(from_hex, answer["proof"])))
    return False
