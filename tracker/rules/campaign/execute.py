"""The one implementation of the rules. The server runs it to play, and the verifier to audit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.context import Order, Table
from tracker.rules.campaign.inputs import Dealer
from tracker.rules.campaign.permission import permit, stands_in
from tracker.rules.commands import Action
from tracker.rules.refusal import Malformed, NoSuch
from tracker.rules.state import Campaign

if TYPE_CHECKING:
    from tracker.rules.rulebook import Rulebook


def fight_of(campaign: Campaign, order: Order) -> int | None:
    if not isinstance(order.command, Action):
        return order.command.concerns(campaign)
    if order.fight is None or not 1 <= order.fight <= campaign.fights_started:
        raise NoSuch(f"There is no fight {order.fight}.")
    return order.fight


def carry_out(book: Rulebook, campaign: Campaign, order: Order, dealer: Dealer) -> Table:
    """Changes `campaign` in place, and leaves it in no usable state after a refusal."""
    table, command = Table(book, campaign, order, dealer), order.command
    table.number = number = fight_of(campaign, order)
    if number and number <= campaign.fights_started:
        table.fight = campaign.fights.get(number) or dealer.closed(number)
    actor = command.acts_for(table)
    member = permit(campaign, command.giver, order.by, actor)
    if order.faces is not None and (table.fight.dice if table.fight else campaign.dice) != "table":
        raise Malformed("Faces can only be typed where the dice mode is table.", "faces")
    table.emit(
        CommandGiven(
            command=command.command,
            args=book.codec.dump(command.logged()),
            at=order.at,
            by=order.by,
            role=member.role if member else None,
            actor=actor,
            previous=table.fight.last_command if table.fight else None,
            faces=order.faces or None,
            discretion=command.discretion(table) or stands_in(campaign, member, actor),
        )
    )
    command.decide(table)
    if table.faces:
        used = len(order.faces or ()) - len(table.faces)
        raise Malformed(f"{len(table.faces)} left over: this called for {used}.", "faces")
    return table
