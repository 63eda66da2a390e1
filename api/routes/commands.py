"""A route for every command that has an address, in any rule set. Nothing here knows one game from another."""

import inspect
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from marshmallow import Schema

from api.http.call import Call
from api.http.command_results import ANSWERS, answer, campaign_for
from api.http.reply_fields import with_receipt
from api.http.reply_schemas import Upgraded
from api.http.request_schemas import schema_for, validated
from api.http.routing import Count, Routes
from api.routes.addresses import Address, address_of
from api.routes.disputes import OPENING
from api.routes.prepared import StartPrepared, start_prepared
from api.routes.thing_names import with_known_names
from tracker.application.dispute_audit import with_verdict
from tracker.application.secret_rolls import with_opening
from tracker.language.phrases import Term, said, say
from tracker.rules.campaign.dice_notation import with_plain_dice
from tracker.rules.campaign.disputes import OpenDispute
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.rolls import RevealRoll
from tracker.rules.campaign.statements import SINCE, is_signable
from tracker.rules.campaign.upgrading import Upgrade, UpToDate
from tracker.rules.codec import Json
from tracker.rules.commands import Action, Command
from tracker.rules.refusal import Malformed, NeedsUpgrade, NoSuch
from tracker.rules.registry import games, rulebook, turned, version_with
from tracker.rules.rulebook import Rulebook
from tracker.rules.statement import Seal, Statement
from tracker.rules.values import Faces


@dataclass(frozen=True, kw_only=True)
class Envelope:
    """What any command may carry beside its own fields."""

    expect: Count | None = None
    faces: Faces | None = None
    signed: Seal | None = None


@dataclass(frozen=True)
class Offer:
    """One game's command at a path, as its newest version has it."""

    command: type[Command]
    schema: Schema
    address: Address


Offers = dict[str, Offer]
"""By game."""


class Asked(NamedTuple):
    command: Command
    fight: int | None
    expect: int | None
    faces: tuple[int, ...] | None
    signed: Statement | None


def all_offers() -> dict[str, Offers]:
    """By path."""
    return _offers(tuple(map(rulebook, games())))


@cache
def _offers(books: tuple[Rulebook, ...]) -> dict[str, Offers]:
    offers: dict[str, Offers] = {}
    for book in books:
        for command in book.commands.values():
            address = address_of(book.rules.name, command)
            if path := address.path:
                in_path = tuple(part[1:-1] for part in path.split("/") if part.startswith("{"))
                schema = schema_for(command, book.codec, title=book.rules.name, also=Envelope, without=in_path)
                offers.setdefault(path, {})[book.rules.name] = Offer(command, schema, address)
    return offers


def for_moderators(by_game: Offers) -> bool:
    return all(offer.command.giver == "moderator" for offer in by_game.values())


def command_routes() -> Routes:
    routes = Routes("commands")
    for path, by_game in all_offers().items():
        commands = [offer.command for offer in by_game.values()]
        address = next(iter(by_game.values())).address
        prepared = [schema_for(StartPrepared)] if path == StartFight.path else []
        name = commands[0].command
        if any(route.name == name for route in routes.routes):  # An older game's own command has a shared one's name.
            name = f"{next(iter(by_game))}_{name}"
        routes.post(
            path,
            who="moderator" if for_moderators(by_game) else "member",
            name=name,
            about=_about(by_game),
            gives=Upgraded if Upgrade in commands else with_receipt(ANSWERS[address.reply].schema),
            status=201 if address.creates else 200,
            bodies=[*(offer.schema for offer in by_game.values()), *prepared],
            costly=OpenDispute in commands,
            apart=OPENING if OpenDispute in commands else None,
        )(partial(_start if prepared else _give, by_game))
    return routes


def _about(by_game: Offers) -> str:
    told = {game: _docstring(offer.command) for game, offer in by_game.items()}
    if len(told) == len(games()) and len(set(told.values())) == 1:
        return told.popitem()[1]
    return "\n\n".join(f"In {game}: {words}" for game, words in told.items())


def _docstring(command: type[Command]) -> str:
    # A dataclass with no docstring is given its signature for one.
    written = (cls.__doc__ for cls in command.__mro__ if cls.__doc__ and not cls.__doc__.startswith(f"{cls.__name__}("))
    return inspect.cleandoc(next(written))


def _start(by_game: Offers, call: Call) -> Json:
    return start_prepared(call) if "prepared" in call.json else _give(by_game, call)


def _give(by_game: Offers, call: Call, **parts: Any) -> Json:
    command, fight, expect, faces, signed = read_command(by_game, call, None, parts)
    campaign, service = call.campaign, call.service
    try:
        done = service.give(
            campaign,
            command,
            call.by,
            fight=fight,
            faces=faces,
            expect=expect,
            signed=signed,
            once=call.once(),
            key_is_free=call.key_is_free,
        )
    except UpToDate:
        return campaign_for(service.campaigns.get(campaign.id), call.by)
    return answer(call, done, by_game[campaign.state.rules].address.reply)


def read_command(by_game: Offers, call: Call, body: Json | None, parts: dict[str, Any]) -> Asked:
    """With no `body`, it is the request's own."""
    campaign = call.campaign
    if campaign.state.rules not in by_game:
        raise NoSuch(said("The {name} rules have no such command.", name=campaign.state.rules))
    offer = by_game[campaign.state.rules]
    fight = parts.pop("fight") if issubclass(offer.command, Action) else None
    book = turned(campaign.book, campaign.state.version_of(fight))
    if offer.command is Upgrade:
        book = rulebook(campaign.state.rules)
        parts = {"version": book.version}
    if offer.command.command not in book.commands:
        raise NeedsUpgrade(version_with(campaign.state.rules, offer.command.command))
    body = call.json if body is None else body
    fields = validated(offer.schema, with_plain_dice(offer.address.dice, body))
    expect, faces, seal = (fields.pop(name, None) for name in ("expect", "faces", "signed"))
    if not seal:  # What is signed is logged as it was signed.
        fields = with_known_names(book, campaign.state, fields)
    try:
        command = book.codec.load(book.commands[offer.command.command], {**fields, **parts})
    except Malformed as refusal:
        raise (
            NoSuch(say("There is no such {name}.", name=Term("word", str(refusal.field))))
            if refusal.field in parts
            else refusal
        ) from None
    if isinstance(command, OpenDispute):
        command = with_verdict(call.service, campaign, command)
    if isinstance(command, RevealRoll):
        command = with_opening(call.service, campaign, command)
    signed = None
    # A signer need not know which commands can take no statement: a moderator's, a secret one, or one in an old fight.
    old_fight = book.version < SINCE <= campaign.state.version
    if seal and is_signable(offer.command) and command.logged() == command and not old_fight:
        sent = {name: value for name, value in (body | parts).items() if name not in ("expect", "signed")}
        signed = Statement(**seal, sent=sent)
    return Asked(command, fight, expect, None if faces is None else tuple(faces), signed)
