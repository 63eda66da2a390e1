"""A bot's seat, its ties to members, and the two things that a tie lets it do."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from marshmallow import fields

from api.http.call import Call
from api.http.command_results import ANSWERS, answer
from api.http.reply_fields import Reply, page_of, several, text, whole, with_receipt
from api.http.request_schemas import schema_for
from api.http.responses import page
from api.http.routing import Count, Routes
from api.routes.characters import Infection
from api.routes.commands import all_offers, read_command
from api.routes.slices import Slice
from projections.models.views import show_fight, show_infection, soonest_first
from tracker.application.service import Stale
from tracker.application.ties import CODE_SECONDS, Ties
from tracker.application.ties import Tie as Kept
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NotYours
from tracker.rules.state import Member
from tracker.rules.values import MemberId, Number, Signature, Typed

routes = Routes("ties")


class Tie(Reply):
    id = text("It is new each time that the member ties an account.")
    member = text()
    bot = text("The bot's member id.")


class TieList(Reply):
    bots = several(fields.String, "The members who are bots.")
    items = several(Tie, "Your own tie or, for a bot, all of its ties.")
    next = fields.Raw(required=True, allow_none=True)


class TieCode(Reply):
    code = text("For one use.")
    until = whole("In UTC seconds.")


@dataclass(frozen=True, kw_only=True)
class AddBot:
    member: MemberId


@dataclass(frozen=True, kw_only=True)
class OfferTie:
    bot: MemberId
    signature: Signature | None = None


@dataclass(frozen=True, kw_only=True)
class RedeemTie:
    code: Annotated[str, Typed(40)] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class TiedMove:
    fight: Number
    action: Annotated[str, Typed(50)]
    body: dict[str, Any]
    expect: Count


@routes.get("ties", who="member", query=Slice, gives=TieList)
def list_ties(call: Call) -> Json:
    """The campaign's bots, and the ties that you are part of."""
    listed = _listed(call)
    return listed | call.query(Slice).of(listed["items"])


@routes.post("bots", who="moderator", bodies=[schema_for(AddBot)], gives=with_receipt(TieList))
def add_bot(call: Call) -> Json:
    """Say that a member is a bot, to which others can tie a chat account. Revoke its token to end that."""
    _ties(call).add_bot(call.body(AddBot).member)
    return {**_listed(call), "receipt": call.campaign.receipt}


@routes.post("tie-codes", who="member", bodies=[schema_for(OfferTie)], gives=with_receipt(TieCode))
def offer_tie(call: Call) -> Json:
    """Get a code with which a bot ties a chat account to your seat. It replaces your earlier code.

    With a key, send its `signature` over `M("tie", campaign id, your id, the bot's id)`.
    """
    asked, now, member = call.body(OfferTie), int(call.service.now()), call.campaign.state.members[call.by]
    if member.role == "witness":
        raise NotYours(said("A witness can give only a witness's commands."))
    code = _ties(call).offer(member, asked.bot, asked.signature, now)
    return {"code": code, "until": now + CODE_SECONDS, "receipt": call.campaign.receipt}


@routes.post("ties", who="member", bodies=[schema_for(RedeemTie)], gives=with_receipt(Tie))
def redeem_tie(call: Call) -> Json:
    """As a bot, use a member's code. It replaces their earlier tie."""
    ties = _ties(call)
    if call.by not in ties.bots():
        raise NotYours(said("Only a bot can do that."))

    def write() -> Json:
        tie = ties.redeem(call.by, call.body(RedeemTie).code, int(call.service.now()))
        return {**_shown(tie), "receipt": call.campaign.receipt}

    return call.service.do_once(call.campaign, call.by, call.once(), write)


@routes.add("DELETE", "ties/{member}", who="member", gives=with_receipt(TieList))
def undo_tie(call: Call, member: str) -> Json:
    """End your own tie or, as a bot, one of its ties. Take the delegations back separately."""
    if member != call.by:
        _tied(call, member)
    _ties(call).undo(member)
    return {**_listed(call), "receipt": call.campaign.receipt}


@routes.get("ties/{member}/infections", who="member", query=Slice, gives=page_of(Infection))
def list_tied_infections(call: Call, member: str) -> Json:
    """As a bot, the timers that a tied member's page would show a player: with their own characters' secrets."""
    own, state = _tied(call, member).characters, call.campaign.state
    marked = (one.id for one in state.characters.in_play() if one.marks)
    return call.query(Slice).of(soonest_first(show_infection(state, who, secrets=who in own) for who in marked))


@routes.post("ties/{member}/moves", who="member", bodies=[schema_for(TiedMove)], gives=ANSWERS["fight"].schema)
def give_tied_move(call: Call, member: str) -> Json:
    """As a bot, give one of a fight's listed `moves` in a tied moderator's name, such as the next round.

    It cannot be a move for an enemy, or for a character whom somebody else plays.
    """
    if _tied(call, member).role != "moderator":
        raise NotYours(said("Only a moderator can do that."))
    asked, campaign = call.body(TiedMove), call.campaign
    fight = show_fight(campaign.book, call.service.campaigns.fight(campaign, asked.fight))
    if asked.expect != fight["size"]:
        raise Stale(said("The fight has moved on. Nothing was done."), "expect")
    others = {who for one in campaign.state.members.values() if one.id != member for who in one.characters}
    theirs = {
        (move["action"], move["who"])
        for move in fight["moves"]
        if move["who"] is None or (move["who"] in campaign.state.characters and move["who"] not in others)
    }
    not_listed = NotYours(said("A bot can give only a moderator's own listed moves."), "action")
    if all(action != asked.action for action, _ in theirs):
        raise not_listed
    by_game = all_offers()[f"fights/{{fight}}/{asked.action}"]
    command = read_command(by_game, call, asked.body, {"fight": asked.fight}).command
    if (asked.action, command.actor) not in theirs:
        raise not_listed
    return answer(call, call.service.give(campaign, command, member, fight=asked.fight, expect=asked.expect), "fight")


def _ties(call: Call) -> Ties:
    return Ties(call.service.store, call.campaign)


def _listed(call: Call) -> Json:
    ties = _ties(call)
    own = [_shown(one) for one in ties.standing().values() if call.by in (one.member, one.bot)]
    return {"bots": ties.bots(), **page(own)}


def _tied(call: Call, member: str) -> Member:
    """The member, if the caller is the bot that they are tied to."""
    tie = _ties(call).standing().get(member)
    if not tie or tie.bot != call.by:
        raise NotYours(said("That member is not tied to you."))
    return call.campaign.state.members[member]


def _shown(tie: Kept) -> Json:
    return {"id": tie.id, "member": tie.member, "bot": tie.bot}
