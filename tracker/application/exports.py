"""Writes exports and proofs, as the lines of a `reckon-log` file without their newlines."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from typing import Any

from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.consistency import prove
from tracker.fairness.lineage import Ancestor, Lineage, Loss
from tracker.fairness.logfile import FORMATS, checkpoint_line, header_line
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.refusal import Malformed


def export(
    service: Service, campaign: Campaign, viewer: Viewer, through: int | None = None, sizes: Collection[int] = ()
) -> Iterator[bytes]:
    last = campaign.size if through is None else batch_end(service, campaign, through)
    return _lines(service, campaign, viewer, 1, last, None, sizes)


def proof(
    service: Service,
    campaign: Campaign,
    viewer: Viewer,
    number: int,
    through: int | None = None,
    sizes: Collection[int] = (),
) -> Iterator[bytes]:
    """From the command that started the fight to the last event that bears on it, or on to `through`."""
    fight = service.campaigns.fight(campaign, number)
    last = fight.settled if through is None else max(fight.settled, batch_end(service, campaign, through))
    return _lines(service, campaign, viewer, fight.first, last, number, sizes)


def batch_end(service: Service, campaign: Campaign, n: int) -> int:
    """The last event of the command that made event `n`. A file never stops inside a command."""
    if not 1 <= n <= campaign.size:
        raise Malformed(said("The campaign has {n:,} events.", n=campaign.size), "through")
    rows = service.store.rows(campaign.id, n, campaign.size)
    return next((later - 1 for later, kind, _ in rows if kind == CommandGiven.kind), campaign.size)


def checkpoint_at(service: Service, campaign: Campaign, size: int) -> Checkpoint:
    if size == campaign.size:
        return campaign.checkpoint
    return Checkpoint.signed(campaign.id, size, service.store.frontier(campaign.id, size).root(), campaign.signer.sign)


def lineage_of(campaign: Campaign) -> Lineage:
    moves = (Ancestor.read(vars(move)) for move in campaign.state.moves)
    restores = (Loss(restore.n, restore.lost) for restore in campaign.state.restores)
    return Lineage.signed(campaign.id, moves, restores, campaign.signer.sign)


def _lines(
    service: Service,
    campaign: Campaign,
    viewer: Viewer,
    first: int,
    last: int,
    fight: int | None,
    sizes: Collection[int],
) -> Iterator[bytes]:
    """Damage is raised before the first line, while a reply can still be an error."""
    key = campaign.signer.public_key
    service.store.verify(campaign.id, first - 1, last)
    before, lineage = service.store.frontier(campaign.id, first - 1), lineage_of(campaign)
    header = header_line(campaign.id, key, first, before, fight, _format(campaign, last), lineage)
    outside = {
        size for size in (*sizes, *(move.size for move in campaign.state.moves)) if not first - 1 <= size <= last
    }
    consistency = _consistency(service, campaign, last, outside) if outside else None
    seal = checkpoint_line(checkpoint_at(service, campaign, last).note(key), consistency)
    return chain([header], map(viewer.line, service.store.rows(campaign.id, first - 1, last)), [seal])


def _format(campaign: Campaign, last: int) -> str:
    """A file that release 1.0.0 can check keeps the name of its format. Any other is refused there by name."""
    return FORMATS[campaign.state.version_at(last) > 1]


def _consistency(service: Service, campaign: Campaign, last: int, sizes: set[int]) -> dict[str, Any]:
    subtree = partial(service.store.subtree, campaign.id)
    if max(sizes) < last or last == campaign.size:
        return {"proofs": prove(sizes, last, subtree)}
    latest = checkpoint_at(service, campaign, campaign.size)
    return {"latest": latest.note(campaign.signer.public_key), "proofs": prove({*sizes, last}, latest.size, subtree)}
