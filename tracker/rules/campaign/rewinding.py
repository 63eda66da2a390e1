"""Taking a fight back. Nothing is erased, sheets and timers follow, and the same die shows the same face."""

from dataclasses import dataclass
from typing import Any

from tracker.fairness.dice import throw_key
from tracker.language.phrases import say
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.dice_events import DiceRemembered, Die, DieRolled, SecretDieRolled, ThrowOpened
from tracker.rules.campaign.fight_events import FightEnded, FightRewound
from tracker.rules.campaign.fight_play import FightPlay, insist_on_room
from tracker.rules.commands import Action
from tracker.rules.events import Record
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight, Span, die_key
from tracker.rules.values import Number, Reason

MAX_REWINDS = 100
MAX_REFOLDED = 1_000_000
"""Each rewind folds the whole fight again, in every audit too, so a very long fight gets fewer."""


@dataclass(frozen=True, kw_only=True)
class Rewind(Action[Any]):
    """Take a fight back to a size that it had after a command. The clock and standing orders stay."""

    command = "rewind"
    choice = "rewind"
    to: Number
    reason: Reason

    def decide(self, context: Context) -> None:
        now = context.fight
        assert now
        self._insist_on_reach(context, now)
        past = list(context.inputs.past(now.number))
        then = self._as_it_was(context, past)
        moved = _those_moved(context, now, then)
        context.play.abandon_throw()
        sheets = {who: one.with_orders_of(context.campaign.sheet(who)) for who, one in then.board.sheets.items()}
        restored = changed(
            context.book.codec.clone(now),
            board=changed(then.board, sheets=sheets),
            left=then.left,
            left_at=then.left_at,
            undone=(*then.undone, Span(after=self.to, through=now.last_command - 1)),
            rewinds=now.rewinds + 1,
            known={},
            **dict.fromkeys(("pause", "outcome", "ended_at", "due", "due_for")),
        )
        context.emit(FightRewound(to=self.to, restored=restored, moved=moved))
        _insist_on_no_passed_deadline(context, moved)
        for remembered in _dice_taken_back(then, past, self.to):
            context.emit(remembered)
        if then.outcome:
            context.emit(FightEnded(outcome=then.outcome, cause="rewind"))
        elif then.pause:
            FightPlay(context).wait(then.pause)
        else:
            FightPlay(context).keep_time()

    def _insist_on_reach(self, context: Context, now: Fight) -> None:
        if now.version != context.campaign.version:
            raise NotNow(say("The campaign has been upgraded since this fight ended."))
        if now.rewinds >= MAX_REWINDS or (now.rewinds + 1) * now.length > MAX_REFOLDED:
            raise NotNow(
                say("This fight has been rewound {n} times, which is the most for one of its length.", n=now.rewinds)
            )
        insist_on_room(now)
        if now.ended_at and _clock_moved_at(context.campaign, now) > now.ended_at:
            raise NotNow(say("The clock has moved since this fight ended."))
        for who in in_order(now.board.sheets):
            _insist_on_untouched(context, now, who)
        if now.first <= self.to < now.floor:
            raise NotNow(say("Someone came back with a changed sheet at event {n}.", n=now.floor), "to")

    def _as_it_was(self, context: Context, past: list[Record]) -> Fight:
        kept = [record for record in past if record.n <= self.to]
        following = past[len(kept)] if len(kept) < len(past) else None
        if not kept or kept[-1].n != self.to or (following and not isinstance(following.event, CommandGiven)):
            raise Malformed(say("Must be a size that this fight had after a command."), "to")
        then = context.book.refold(kept)
        if following is None and then.pause and then.chain:
            raise NotNow(say("The fight stands there already, and a waiting throw is never moved."), "to")
        return then


def _clock_moved_at(campaign: CampaignState, fight: Fight) -> int:
    groups = {campaign.group_of(who) for who in fight.board.sheets or fight.came}
    return max(campaign.group(group).moved_at for group in groups)


def _insist_on_untouched(context: Context, fight: Fight, who: str) -> None:
    character = context.campaign.characters[who]
    if fight.number not in (character.fight, character.last_fight):
        raise NotNow(say("{who}'s sheet has changed since, or they have entered another fight.", who=character.name))


def _those_moved(context: Context, now: Fight, then: Fight) -> tuple[str, ...]:
    """Everyone but those who were away then, and have stayed away since with nothing undone."""
    moved = []
    for who in in_order(now.came):
        away = who not in now.board.sheets and who not in then.board.sheets
        if not away or now.left_at.get(who) != then.left_at.get(who):
            _insist_on_untouched(context, now, who)
            moved.append(who)
    return tuple(moved)


def _insist_on_no_passed_deadline(context: Context, moved: tuple[str, ...]) -> None:
    campaign = context.campaign
    for who in moved:
        mark = campaign.characters[who].infection(secrets=True)
        if mark and (mark.deadline or 0) <= campaign.clock_of(who) and campaign.status(who) != "dead":
            raise NotNow(
                say("It would bring back an infection of {who}'s that has run out.", who=campaign.characters[who].name)
            )


def _dice_taken_back(then: Fight, past: list[Record], to: int) -> list[DiceRemembered]:
    """Those rolled after `to`, and those that an earlier rewind had already taken back by then."""
    if then.chain is None:
        return []  # Typed faces are not remembered, so that a typing error can be mended.
    anchor = bytes.fromhex(then.chain.anchor)
    keys: dict[int, str] = {}
    dice: dict[int, dict[Die, None]] = {}
    for n, _, event in past:
        if isinstance(event, ThrowOpened):
            link, outside = bytes.fromhex(event.link), bytes.fromhex(event.outside)
            keys[event.throw] = throw_key(anchor, event.throw, link, outside).hex()
        elif isinstance(event, DieRolled | SecretDieRolled) and (
            n > to or die_key(event.label, event.sides) in then.known
        ):
            dice.setdefault(event.throw or 0, {})[Die(label=event.label, sides=event.sides)] = None
    return [DiceRemembered(throw=throw, key=keys[throw], dice=tuple(dice[throw])) for throw in sorted(dice)]
