"""One look at a campaign: does the log extend what the witness saw, are the new events lawful, and what is owed?"""

import json
from collections.abc import Sequence

from tracker.audit.batches import batches, leaf_of
from tracker.audit.fault import Fault, laid_to_a_gap
from tracker.audit.ledger import reused_anchor
from tracker.audit.rerun import Rerun, named_rules
from tracker.audit.signing import Signatures, Signing
from tracker.audit.witness.answers import answers, last_break, note_end
from tracker.audit.witness.memory import Memory, Pages
from tracker.audit.witness.pasts import FetchedArchive
from tracker.audit.witness.reveals import Reveals
from tracker.audit.witness.terms import Alarm, Behind, Identity, Turn, Unlawful, Unusable, World
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import campaign_id
from tracker.fairness.lineage import Ancestor
from tracker.language.phrases import said
from tracker.rules import registry
from tracker.rules.campaign.campaign_events import CampaignCreated
from tracker.rules.campaign.dice_events import ChainCommitted
from tracker.rules.campaign.fight_events import FightStarted
from tracker.rules.campaign.moving import CampaignContinued
from tracker.rules.events import Record
from tracker.rules.lineage import Restore


async def seen(world: World) -> int:
    """How many events the witness has audited. The next look takes the lines after these."""
    return int(await world.recall("size") or 0)


async def look(
    me: Identity, world: World, lines: Sequence[bytes], note: str, now: int, check_beacon: BeaconCheck | None = None
) -> Turn:
    """`lines` are whole commands, from the first unseen event to the size of `note`, the campaign's checkpoint.

    Raises `Unusable`, or `Unreadable` if the rules need a newer release. After an alarm it gives only that alarm.
    One look must end, and be stored, before the next begins.
    """
    pages = Pages(world)
    memory = await Memory.recall(pages)
    old = memory.leaves.last
    if stopped := await pages.get("alarm"):
        return Turn(old, {}, alarm=Alarm(**stopped))
    checkpoint = await _signed(me, world, note)
    if contrary := await _extend(me, world, memory, lines, checkpoint):
        why = said(
            "The campaign signed a history of {size} events that is not the one that this witness saw.",
            size=contrary.size,
        )
        return _stop(old, Alarm("two_histories", contrary.size, why, [memory.note, contrary.note(me.campaign_key)]))
    if checkpoint.size > old:
        try:
            await _audit(me, world, memory, pages, lines, check_beacon)
        except Unlawful as wrong:
            shown = [line.decode(errors="replace") for line in lines]
            return _stop(old, Alarm("unlawful", wrong.n, str(wrong), [memory.note, note], shown))
        memory.note = note
        memory.store(pages)
        pages.changed |= {"size": checkpoint.size, "receipt": checkpoint.receipt()}
    return Turn(checkpoint.size, pages.texts(), await answers(me, memory, world, now) if memory.campaign else ())


def _stop(size: int, alarm: Alarm) -> Turn:
    return Turn(size, {"alarm": json.dumps(alarm._asdict())}, alarm=alarm)


async def _signed(me: Identity, world: World, note: str) -> Checkpoint:
    try:
        checkpoint = Checkpoint.parse(note, me.campaign_key)
    except ValueError as flaw:
        raise Unusable(said("The checkpoint is not valid: {flaw}.", flaw=str(flaw))) from None
    is_ours = checkpoint.campaign == me.campaign == campaign_id(me.campaign_key)
    if not (is_ours and await world.check(me.campaign_key, checkpoint.signature, checkpoint.message)):
        raise Unusable(said("The checkpoint is not signed by this campaign."))
    return checkpoint


async def _extend(
    me: Identity, world: World, memory: Memory, lines: Sequence[bytes], checkpoint: Checkpoint
) -> Checkpoint | None:
    """Adds the lines to the memory's tree, or gives a signed checkpoint that contradicts that tree."""
    known, old = memory.leaves, memory.leaves.last
    if checkpoint.size <= old:
        if checkpoint.size >= known.before.size and known.frontier(checkpoint.size).root() != checkpoint.root:
            return checkpoint
        if checkpoint.size < old:
            raise Behind(
                said("The server shows {size} events, and this witness has seen {old}.", size=checkpoint.size, old=old)
            )
        return None
    grown = known.grown([leaf_of(n, line) for n, line in enumerate(lines, old + 1)])
    if grown.last == checkpoint.size and grown.frontier(grown.last).root() == checkpoint.root:
        memory.leaves = grown
        return None
    # The lines may have been damaged on their way. Only a signature shows a second history.
    then = await _signed(me, world, await world.checkpoint(old)) if old else None
    if then and then.size == old and then.root != known.frontier(old).root():
        return then
    raise Unusable(said("The events are not those that the checkpoint signs."))


async def _audit(
    me: Identity, world: World, memory: Memory, pages: Pages, lines: Sequence[bytes], check_beacon: BeaconCheck | None
) -> None:
    signing, last = Signing(me.campaign, [memory.leaves], Signatures(None)), memory.leaves.last
    archive = FetchedArchive(memory, pages, world)
    reveals = Reveals(memory, pages, world, archive)
    try:
        for batch in batches([list(lines)], last - len(lines) + 1):
            campaign = memory.campaign = memory.campaign or named_rules(batch, CampaignCreated.kind).blank()
            await archive.prepare(batch, campaign)
            await reveals.prepare(batch, campaign)
            rerun = Rerun(registry.rulebook(campaign.rules, campaign.version), campaign, archive, check_beacon)
            signing = signing._replace(campaign=me.lineage.id_at(batch.first, me.campaign))
            restores = campaign.restores
            records = rerun.whole(batch._replace(signing=signing)).records
            if campaign.restores != restores:
                await _note_restore(pages, memory, campaign.restores[-1], is_new=len(campaign.restores) > len(restores))
            _note_move(me, memory, records)
            await archive.note(batch, records)
            await _note_anchors(pages, records)
            reveals.note(batch, records, campaign)
            if last_break(memory) >= batch.first:
                memory.owed_ends.clear()
            if archive.touched:
                note_end(me, memory, archive.touched)
    except Fault as fault:
        problem = laid_to_a_gap(fault.problem, last, {})
        raise (Unusable(problem.message) if problem.check == "log" else Unlawful(problem.n, problem.message)) from None
    for n, claim in signing.signatures.unchecked():
        if not await world.check(*claim):
            raise Unlawful(n, said("Event {n} records a signature that does not hold.", n=n))


def _note_move(me: Identity, memory: Memory, records: Sequence[Record]) -> None:
    first, moves = records[0].n, [one.event.move for one in records if isinstance(one.event, CampaignContinued)]
    listed = [one for one in me.lineage.moves if first - 1 <= one.checkpoint.size < records[-1].n]
    if listed != [Ancestor.read(vars(move)) for move in moves]:
        raise Unusable(said("The lineage in the file's header is not the one that its events record."))
    for who in (who for move in moves for who in move.withheld):
        memory.secrets.pop(who, None)  # The new server cannot reveal what it never had.


async def _note_anchors(pages: Pages, records: Sequence[Record]) -> None:
    for n, _, event in records:
        if isinstance(event, FightStarted | ChainCommitted) and event.anchor:
            if earlier := await pages.get(f"anchor/{event.anchor}"):
                raise reused_anchor(n, earlier)
            pages.changed[f"anchor/{event.anchor}"] = n


async def _note_restore(pages: Pages, memory: Memory, restore: Restore, *, is_new: bool) -> None:
    """Each declared loss, by the tree's root at its declaration, which tells it from any in another history."""
    losses = await pages.get("restores") or {}
    root = memory.leaves.frontier(restore.n).root().hex() if is_new else list(losses)[-1]
    pages.changed["restores"] = {**losses, root: restore.lost}
