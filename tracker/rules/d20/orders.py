"""P2 to P5: moves that are made with nobody there. Each passes the same `check` as a move that is given by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tracker.language.phrases import Term, named, say
from tracker.rules.campaign import running
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Action, Command
from tracker.rules.d20 import characters
from tracker.rules.d20.actions import in_range, insist_on_able, insist_on_present
from tracker.rules.d20.board import Field, side_of
from tracker.rules.d20.gear import FISTS
from tracker.rules.d20.intents import Ahead, IfAway, Intent
from tracker.rules.d20.moderating import Advance
from tracker.rules.d20.order_events import MovePlanned, OrderFollowed, PlanSettled
from tracker.rules.d20.sheets import Block
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow, Refusal, has_status
from tracker.rules.values import CharacterId

Commands = Sequence[type[Command]]
"""The rule set's. Of two with one name, the later counts."""
Order = Literal["flee", "heal", "attack", "protect"]


def step(play: Play[Field], commands: Commands) -> bool:
    """For a fight that would otherwise wait."""
    board = play.board
    if board.blows:
        return False
    if board.side == "enemies":
        # Before the first turn, nobody has had a chance to answer.
        if runs := board.may_run and board.turn > 1:
            running.run_on(play, Advance())
        return runs
    if play.spent or not _has_orders_due(board):
        return False
    for who in board.yet_to_act():
        orders = board.sheets[who].if_away
        if who in board.ahead and board.ahead[who].turn == board.turn:
            _make_planned_move(play, commands, who)
            return True
        if board.called_in == board.turn or (orders and orders.at_once):
            _follow(play, commands, who, orders or IfAway())
            return True
    return False


def _has_orders_due(board: Field) -> bool:
    """False spares a large party the search for who has yet to act."""
    if board.ahead or board.called_in == board.turn:
        return True
    return any(sheet.if_away.at_once for sheet in board.sheets.values() if sheet.if_away)


def _make_planned_move(play: Play[Field], commands: Commands, who: str) -> None:
    """P3: the move, or else the fallback, or else the player is waited for."""
    ahead = play.board.ahead[who]
    move = _legal(play.board, commands, who, ahead.move)
    action = move or (ahead.fallback and _legal(play.board, commands, who, ahead.fallback))
    play.emit(PlanSettled(who=who, made="move" if move else "fallback" if action else "neither"))
    if action:
        action.perform(play)


def _follow(play: Play[Field], commands: Commands, who: str, orders: IfAway) -> None:
    """P2: the first of their orders that applies and is allowed."""
    life = play.board.sheets[who].life
    for order, under, intent in _intents(play.board, who, orders):
        if action := _legal(play.board, commands, who, intent):
            play.emit(OrderFollowed(who=who, order=order, life=life, under=under))
            action.perform(play)
            return
    play.emit(OrderFollowed(who=who, order="nothing", life=life))


def _intents(board: Field, who: str, orders: IfAway) -> Iterator[tuple[Order, int | None, Intent]]:
    life = board.sheets[who].life
    if life < orders.flee_under:
        yield "flee", orders.flee_under, Intent(action="flee")
    if life < orders.heal_under and (item := _dressing(board, who, orders.heal_with)):
        yield "heal", orders.heal_under, Intent(action="use", item=item)
    if orders.action == "protect":
        yield "protect", None, Intent(action="protect")
    elif orders.action == "attack":
        for weapon in filter(None, (orders.weapon, board.weapon_of_habit(who).name)):
            if _can_wield(board, who, weapon):
                target = _pick(board, _within_reach(board, who, weapon), orders.target)
                intent = Intent(action="attack", target=target, weapon=weapon) if target else Intent(action="approach")
                yield "attack", None, intent


def _dressing(board: Field, who: str, wanted: str | None) -> str | None:
    """The item that is named, if it gives life. With none named, the one that gives least and is no remedy."""
    held = (board.frozen.item(name) for name, count in board.sheets[who].items.items() if count)
    usable = (one for one in held if one.life and (one.name == wanted if wanted else not one.treats))
    return min(((one.life, one.name) for one in usable), default=(0, None))[1]


def _carries(sheet: Block, weapon: str) -> bool:
    return weapon == FISTS.name or any(one.name == weapon for one in sheet.weapons)


def _can_wield(board: Field, who: str, weapon: str) -> bool:
    if not _carries(board.sheets[who], weapon):
        return False
    return not board.frozen.weapon(weapon).ranged or any(one.name == weapon for one in board.loaded(who))


def _within_reach(board: Field, who: str, weapon: str) -> list[str]:
    wielded = board.frozen.weapon(weapon)
    return [one for one in board.able("enemies") if in_range(board, who, one, wielded)]


def _pick(board: Field, among: list[str], by: str) -> str | None:
    """Weakest and strongest go by the life that is left. A tie goes to the enemy who came first."""

    def rank(who: str) -> int:
        sheet = board.enemy_sheets[who]
        return {"nearest": sheet.distance, "weakest": sheet.life, "strongest": -sheet.life}[by]

    return min(among, key=rank, default=None)


def _legal(board: Field, commands: Commands, who: str, intent: Intent) -> Action[Field] | None:
    fields: dict[str, Any] = {}
    if intent.action == "attack":
        target = intent.target or _pick(board, board.able("enemies"), "nearest")
        fields = {"target": target, "weapon": intent.weapon, "aim": intent.aim, "lure": intent.lure}
    elif intent.action == "approach":
        distant = [one for one in board.able("enemies") if board.enemy_sheets[one].distance]
        fields = {"target": intent.target or _pick(board, distant, "nearest")}
    elif intent.action == "use":
        fields = {"target": intent.target, "item": intent.item}
    elif intent.action == "flee":
        fields = {"then": "hide" if intent.hide else "leave"}
    kind: Any = next(one for one in reversed(commands) if one.command == intent.action)
    action: Action[Field] = kind(who=who, **fields)
    try:
        action.check(board)
    except Refusal:
        return None
    return action


def plans(board: Field) -> dict[str, Ahead]:
    """Those that still stand, by character. One lapses if its turn finds its character without an action."""
    given = ((who, board.ahead[who]) for who in board.party if who in board.ahead)
    return {
        who: one for who, one in given if one.turn > board.turn or (one.turn == board.turn and board.has_action(who))
    }


def shown(board: Field) -> dict[str, Any]:
    def fields(intent: Intent | None) -> dict[str, Any] | None:
        return {name: value for name, value in vars(intent).items() if value} if intent else None

    ahead = {who: {"move": fields(one.move), "fallback": fields(one.fallback)} for who, one in plans(board).items()}
    return {"ahead": ahead} if ahead else {}


@dataclass(frozen=True, kw_only=True)
class Plan(Action[Field]):
    """Give a `move` ahead for the party's next turn, and a `fallback` in case it cannot be made then.

    With no `move`, the one that was given is taken back.
    """

    command = "plan"
    giver = "actor"
    who: CharacterId
    move: Intent | None = None
    fallback: Intent | None = None

    @property
    def actor(self) -> str:
        return self.who

    def validate(self) -> None:
        if self.fallback and not self.move:
            raise Malformed(say("Is required."), "move")

    def check(self, board: Field) -> None:
        insist_on_present(board, self.who, "who")
        if self.move is None and self.who not in plans(board):
            raise NotNow(say("{who} has given no move ahead.", who=named(self.who)), "move")
        if self.move and not board.is_able(self.who):
            raise NotNow(has_status(named(self.who), board.status(self.who)), "who")
        for name, intent in (("move", self.move), ("fallback", self.fallback)):
            try:
                if intent:
                    self._insist_on_sense(board, intent)
            except Refusal as refusal:
                raise refusal.within(name) from None

    def _insist_on_sense(self, board: Field, intent: Intent) -> None:
        """Only what the next turn is unlikely to change. Distance and ammunition are looked at then."""
        sheet, who = board.sheets[self.who], named(self.who)
        if intent.weapon and not _carries(sheet, intent.weapon):
            raise NotNow(say("{who} has no {weapon} (D5).", who=who, weapon=Term("weapon", intent.weapon)), "weapon")
        if intent.item and not sheet.items.get(intent.item):
            raise NotNow(say("{who} has no {item} (D10).", who=who, item=Term("item", intent.item)), "item")
        if intent.weapon and intent.aim and not board.frozen.weapon(intent.weapon).cripples:
            raise Malformed(say("Only a weapon that cripples can be aimed at the legs (D9)."), "aim")
        if intent.weapon and intent.lure and not board.frozen.weapon(intent.weapon).firearm:
            raise Malformed(say("Only a character's attack with a firearm can be a lure (D17)."), "lure")
        if intent.target and intent.action == "use":
            insist_on_present(board, intent.target, "target")
            if side_of(intent.target) != "party":
                raise Malformed(say("Must be on the same side."), "target")
        elif intent.target:
            insist_on_able(board, intent.target, "target")
            if side_of(intent.target) != "enemies":
                raise Malformed(say("Must be on the other side."), "target")

    def perform(self, play: Play[Field]) -> None:
        play.emit(MovePlanned(who=self.who, move=self.move, fallback=self.fallback))


@dataclass(frozen=True, kw_only=True)
class GiveOrders(characters.GiveOrders):
    """Say how a character reacts to a hit, and in `if_away` what they do in a turn without their player.

    `if_away` is replaced whole. `{}` means that they do nothing.
    """

    def decide(self, context: Context) -> None:
        sheet = context.campaign.sheet(context.living(self.character).id)
        assert isinstance(sheet, Block)
        weapon, before = self.if_away and self.if_away.weapon, sheet.if_away and sheet.if_away.weapon
        if weapon and weapon != before and not _carries(sheet, weapon):
            why = say("{who} has no {weapon} (D5).", who=named(self.character), weapon=Term("weapon", weapon))
            raise NotNow(why, "if_away.weapon")
        super().decide(context)
        if self.if_away and self.if_away.at_once and context.fight and not context.fight.pause:
            context.play.play_on()


COMMANDS = (Plan, GiveOrders)
