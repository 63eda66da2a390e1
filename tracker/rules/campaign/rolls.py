"""Free rolls, outside fights. They answer at once, so they are always sealed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from tracker.fairness import dice
from tracker.fairness.canonical import canonical
from tracker.fairness.hashing import tagged
from tracker.language.phrases import fields, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.dice_events import ChainCommitted, DieRolled, RollMade
from tracker.rules.campaign.dice_terms import parse_expression
from tracker.rules.campaign.judging import aims_of, judge
from tracker.rules.campaign.permission import permit
from tracker.rules.campaign.roll_events import (
    AskClosed,
    RollAsked,
    RolledInSecret,
    RollJudged,
    RollRevealed,
    RollWithheld,
    SecretRollMade,
)
from tracker.rules.campaign.throws import OpenThrow, open_throw
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours
from tracker.rules.roll_terms import Against, Aim, AskedRoll, AskId, Dice, Needs, Opening, Rollers, Target, Terms
from tracker.rules.shapes import changed
from tracker.rules.values import CharacterId, Internal, Number, Reason, Roster, Since

MAX_ASKED = 200
HIDDEN_DICE = "?"


def commit_chain(context: Context) -> None:
    nonce, anchor = context.inputs.chain(context.next)
    context.emit(ChainCommitted(nonce=nonce, anchor=anchor))


def _next_throw(context: Context) -> OpenThrow:
    if context.campaign.chains[0].throws == dice.THROWS:
        commit_chain(context)
    return open_throw(context, context.campaign.chains[0])


def _roll_openly(context: Context, terms: Terms, aims: Sequence[Aim]) -> None:
    throw = _next_throw(context)

    def face(label: str, sides: int) -> int:
        fallen = dice.face(throw.key, label, sides)
        context.emit(DieRolled(label=label, sides=sides, face=fallen, throw=throw.number))
        return fallen

    for result in judge(terms, aims, face):
        is_plain = result.who is None and result.target is None and not result.dropped
        context.emit(RollMade(dice=terms.dice, faces=result.faces, total=result.total) if is_plain else result)


def _allowed_aims(context: Context, terms: Terms, field: str) -> tuple[Aim, ...]:
    for who in terms.characters:
        permit(context.campaign, "actor", context.order.by, context.character(who, field).id)
    return aims_of(context, terms, field)


def _commitment(context: Context, opening: Opening) -> str:
    return tagged("roll", canonical(context.book.codec.dump(opening))).hex()


def _secret_results(key: bytes, opening: Opening) -> tuple[RollJudged, ...]:
    peppered = dice.secret_key(key, bytes.fromhex(opening.pepper))
    return tuple(judge(opening.terms, opening.aims, partial(dice.face, peppered)))


@dataclass(frozen=True, kw_only=True)
class Roll(Command):
    """Roll dice outside a fight, such as 2d6+1.

    From version 2 on, `4d6kh3` keeps the highest three dice and `2d20kl1` the lowest one. A roll can be for a
    `character`, or for several `characters` who each roll. It succeeds at or under the number that `against` names,
    such as a field's id, or at or over a `target`; `needs` turns either round. Only the roller and the moderators
    see anything of a `secret` roll, until it is revealed.
    """

    command = "roll"
    giver = "member"
    dice: Dice
    reason: Reason | None = None
    character: Annotated[CharacterId | None, Since(2)] = None
    characters: Annotated[Rollers, Since(2)] = ()
    against: Annotated[Against | None, Since(2)] = None
    target: Annotated[Target | None, Since(2)] = None
    needs: Annotated[Needs | None, Since(2)] = None
    secret: Annotated[bool, Since(2)] = False

    def terms(self) -> Terms:
        if self.character and self.characters:
            either = say("Give either {one} or {other}.", one=fields("character"), other=fields("characters"))
            raise Malformed(either, "characters")
        return Terms(
            dice=self.dice,
            reason=self.reason,
            characters=(self.character,) if self.character else self.characters,
            against=self.against,
            target=self.target,
            needs=self.needs,
        )

    @property
    def _naming(self) -> str:
        return "character" if self.character else "characters"

    def decide(self, context: Context) -> None:
        if self.secret:
            self._in_secret(context)
            return
        parse_expression(self.dice, keeping=context.version > 1)
        terms = self.terms()
        _roll_openly(context, terms, _allowed_aims(context, terms, self._naming))

    def _in_secret(self, context: Context) -> None:
        if self.logged() != Roll(dice=HIDDEN_DICE, secret=True):
            raise Malformed(say("The log must show nothing of a secret roll."), "secret")
        throw = _next_throw(context)
        given = context.inputs.secret_roll(context.next + 1, context.campaign.chains[0], self.terms())
        if isinstance(given, str):
            context.emit(SecretRollMade(by=context.order.by, key=throw.key.hex(), commitment=given))
            context.emit(RollWithheld())
            return
        opening = changed(given, aims=_allowed_aims(context, given.terms, self._naming))
        context.emit(SecretRollMade(by=context.order.by, key=throw.key.hex(), commitment=_commitment(context, opening)))
        context.emit(RolledInSecret(opening=opening, results=_secret_results(throw.key, opening)))


@dataclass(frozen=True, kw_only=True)
class RollAsGiven(Roll):
    __doc__ = Roll.__doc__

    def logged(self) -> Command:
        return Roll(dice=HIDDEN_DICE, secret=True) if self.secret else self

    def decide(self, context: Context) -> None:
        if self.secret:  # Before the throw, where a dry run stops.
            _allowed_aims(context, self.terms(), self._naming)
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class RevealRoll(Command):
    """Show everyone a secret roll: one of your own, or any if you moderate. `roll` is its `n`."""

    command = "reveal_roll"
    giver = "member"
    roll: Number
    opening: Annotated[Opening | None, Internal] = None

    def decide(self, context: Context) -> None:
        kept = context.campaign.secret_rolls.get(str(self.roll))
        if kept is None:
            raise NoSuch(say("Event {n} is no secret roll, or it has been revealed.", n=str(self.roll)))
        if context.giver.role != "moderator" and context.order.by != kept.by:
            raise NotYours(say("Only a moderator, or whoever rolled it, can reveal a roll."))
        if self.opening is None:
            raise NotNow(say("That roll stayed behind when the campaign moved."))
        if _commitment(context, self.opening) != kept.commitment:
            raise Malformed(say("This is not the roll that was committed."), "opening")
        context.emit(RollRevealed(roll=self.roll))
        for result in _secret_results(bytes.fromhex(kept.key), self.opening):
            context.emit(result)


@dataclass(frozen=True, kw_only=True)
class AskRoll(Command):
    """Ask the players of these characters for a roll each. The other fields are those of a roll."""

    command = "ask_roll"
    characters: Roster
    dice: Dice
    reason: Reason | None = None
    against: Against | None = None
    target: Target | None = None
    needs: Needs | None = None

    def decide(self, context: Context) -> None:
        terms = Terms(**vars(self))
        aims_of(context, terms)
        if len(context.campaign.asked_rolls) + len(self.characters) > MAX_ASKED:
            raise NotNow(say("At most {most:,} rolls can be waiting. Withdraw some.", most=MAX_ASKED))
        for who in self.characters:
            context.emit(RollAsked(who=who, terms=changed(terms, characters=(who,))))


def _asked(context: Context, ask: str) -> AskedRoll:
    found = next((one for one in context.campaign.asked_rolls if one.id == ask), None)
    if found is None:
        raise NoSuch(say("That roll is not waiting. It may have been made or withdrawn."))
    return found


@dataclass(frozen=True, kw_only=True)
class AnswerAsk(Command):
    """Make a roll that was asked for, once: for a character whom you play, or for any if you moderate."""

    command = "answer_ask"
    giver = "member"
    ask: AskId

    def decide(self, context: Context) -> None:
        terms = _asked(context, self.ask).terms
        aims = _allowed_aims(context, terms, "ask")
        context.emit(AskClosed(ask=self.ask, who=terms.characters[0], rolled=True))
        _roll_openly(context, terms, aims)


@dataclass(frozen=True, kw_only=True)
class WithdrawAsk(Command):
    """Take back a roll that was asked for, and not made yet."""

    command = "withdraw_ask"
    ask: AskId

    def decide(self, context: Context) -> None:
        context.emit(AskClosed(ask=self.ask, who=_asked(context, self.ask).terms.characters[0], rolled=False))


COMMANDS = (Roll,)
LATER_COMMANDS = (RollAsGiven, RevealRoll, AskRoll, AnswerAsk, WithdrawAsk)
