"""The one implementation of the rules. The server runs it to play, and the verifier to audit."""

from tracker.language.phrases import say
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.edition import Edition
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.campaign.interruptions import insist_on_uninterrupted
from tracker.rules.campaign.permission import permit, stands_in
from tracker.rules.campaign.statements import insist_on_statement, key_for
from tracker.rules.commands import Action
from tracker.rules.refusal import Malformed, NoSuch
from tracker.rules.state import CampaignState


def fight_of(campaign: CampaignState, order: Order) -> int | None:
    if not isinstance(order.command, Action):
        return order.command.concerns(campaign)
    if order.fight is None or not 1 <= order.fight <= campaign.fights_started:
        raise NoSuch(say("There is no fight {fight}.", fight=str(order.fight)))
    return order.fight


def carry_out(book: Edition, campaign: CampaignState, order: Order, inputs: Inputs) -> Context:
    """Changes `campaign` in place, and leaves it in no usable state after a refusal."""
    context, command = Context(book, campaign, order, inputs), order.command
    context.number = number = fight_of(campaign, order)
    if number and number <= campaign.fights_started:
        context.fight = campaign.fights.get(number) or inputs.closed(number)
    actor = command.acts_for(context)
    member = permit(campaign, command.giver, order.by, actor)
    insist_on_uninterrupted(campaign, command.command, context.fight)
    if order.faces is not None and (context.fight.dice if context.fight else campaign.dice) != "table":
        raise Malformed(say("Faces can only be typed where the dice mode is table."), "faces")
    key, latest = key_for(context, member), (context.fight or campaign).size
    context.emit(
        CommandGiven(
            command=command.command,
            args=book.codec.dump(command.logged()),
            at=order.at,
            by=order.by,
            role=member.role if member else None,
            actor=actor,
            previous=context.fight.last_command if context.fight else None,
            faces=order.faces or None,
            discretion=command.discretion(context) or stands_in(campaign, member, actor),
            key=key,
            signed=order.signed,
        )
    )
    if order.signed:
        insist_on_statement(context, order.signed, key, latest)
    command.decide(context)
    context.close()
    if context.faces:
        used = len(order.faces or ()) - len(context.faces)
        raise Malformed(say("{left} left over: this called for {used}.", left=len(context.faces), used=used), "faces")
    return context
