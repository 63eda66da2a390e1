"""Checks a signed command: who signed it, that it is the one logged, and that it was not kept for a better moment."""

from tracker.fairness.statements import statement_message
from tracker.language.phrases import say
from tracker.rules.campaign.batch import Batch
from tracker.rules.campaign.dice_notation import with_plain_dice
from tracker.rules.campaign.rolls import Roll
from tracker.rules.campaign.signatures import StaleCheckpoint, insist_on_root, insist_on_signature
from tracker.rules.commands import Action, Command
from tracker.rules.refusal import Malformed, NeedsUpgrade, NotNow, Refusal
from tracker.rules.shapes import fields_of
from tracker.rules.state import Member
from tracker.rules.statement import Statement

SINCE = 2


def is_signable(command: type[Command]) -> bool:
    """A moderator's own commands are the host's word anyway, and they can hold secrets."""
    return command.giver in ("actor", "member", "player")


def key_for(batch: Batch, member: Member | None) -> str | None:
    """The key that could sign the batch's command."""
    return member.key if member and batch.version >= SINCE and is_signable(type(batch.order.command)) else None


def insist_on_statement(batch: Batch, statement: Statement, key: str | None, latest: int) -> None:
    """`latest` is the last event before the command: of its fight, or of the campaign if it is in none.

    A receipt must reach it. Every command moves that mark, so no statement holds twice, or after a throw.
    """
    order = batch.order
    if batch.version < SINCE:
        raise NeedsUpgrade(SINCE).within("signed")
    if key is None:
        raise NotNow(say("You have no key that could sign this command."), "signed")
    if not _gives_the_logged_command(batch, statement):
        raise Malformed(say("What was signed is not the command as the log shows it."), "signed")
    if statement.size < latest:
        raise StaleCheckpoint(say("The checkpoint must reach event {n}.", n=latest), "signed.size")
    insist_on_root(batch, statement.size, statement.root, "signed.root")
    campaign, fight = batch.inputs.campaign_id(), order.fight if isinstance(order.command, Action) else None
    try:
        message = statement_message(
            campaign, order.by, order.command.command, fight, statement.sent, statement.size, statement.root
        )
    except UnicodeEncodeError:  # In a comment on a roll, which nothing else has looked at.
        raise Malformed(say("Must not hold half of a surrogate pair."), "signed") from None
    insist_on_signature(batch, key, statement.signature, message, "signed.signature")


def _gives_the_logged_command(batch: Batch, statement: Statement) -> bool:
    """It is held against what the log shows, so a statement can never publish a command's secret part."""
    logged, codec = batch.order.command.logged(), batch.book.codec
    sent = dict(with_plain_dice("dice" if isinstance(logged, Roll) else None, statement.sent))
    faces, kind = sent.pop("faces", None), type(logged)
    if repr([] if faces is None else faces) != repr(list(batch.order.faces or ())):  # `==` takes true for 1.
        return False
    internal = {field.name for field in fields_of(kind) if field.shape.internal}
    filled_in = {name: value for name, value in codec.dump(logged).items() if name in internal}
    try:
        return internal.isdisjoint(sent) and codec.load(kind, sent | filled_in) == logged
    except Refusal:
        return False
