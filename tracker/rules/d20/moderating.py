"""What the moderator does to a fight: sets it up, moves it on, and changes it."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from tracker.language.phrases import fields, named, say
from tracker.rules.board import Library
from tracker.rules.campaign import fights
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Action
from tracker.rules.d20 import blows, turns
from tracker.rules.d20.actions import insist_on_no_blow, insist_on_present
from tracker.rules.d20.arrivals import bring_in, freeze, freeze_stock, in_force
from tracker.rules.d20.bestiary import MAX_ENEMIES, Group
from tracker.rules.d20.board import EnemyId, Field, Place, Side
from tracker.rules.d20.flight_events import Escaped
from tracker.rules.d20.gear import FISTS
from tracker.rules.d20.library import Additions, additions
from tracker.rules.d20.order_events import OrdersCalled
from tracker.rules.d20.sheet_events import EnemyChanged, pool_changes
from tracker.rules.d20.sheets import Enemy
from tracker.rules.d20.turn_events import EnemyRuled, PlaceSet, TurnAdvanced
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow, Refusal
from tracker.rules.shapes import changed
from tracker.rules.values import Length, Reason, Some


@dataclass(frozen=True, kw_only=True)
class StartFight(fights.StartFight[Field]):
    """Start a fight. `first` is for an ambush."""

    enemies: Annotated[tuple[Group, ...], Length(1, MAX_ENEMIES)]
    first: Side | None = None
    place: Place = field(default_factory=Place)

    def drawn_from(self, library: Library) -> Additions:
        own = additions(library)
        sheets = [group.sheet(own.kind(group.kind)) for group in self.enemies]
        weapons = {carried.name for sheet in sheets for carried in sheet.weapons} | {FISTS.name}
        items = {name for sheet in sheets for name in sheet.items}
        return Additions(
            weapons={name: one for name, one in own.weapons.items() if name in weapons},
            items={name: one for name, one in own.items.items() if name in items},
            enemies={group.kind: own.enemies[group.kind] for group in self.enemies if group.kind in own.enemies},
        )

    def set_up(self, play: Play[Field]) -> None:
        if not any(play.board.sheets[who].status == "able" for who in self.party):
            raise NotNow(say("Nobody in the party is able."), "party")
        play.emit(PlaceSet(place=self.place, cause="start"))
        freeze_stock(play)
        bring_in(play, self.party, self.enemies, "start")
        decided = turns.starter(play.board, self.first)
        play.emit(decided)
        turns.begin_turn(play, decided.side)


@dataclass(frozen=True, kw_only=True)
class Reinforce(fights.Reinforce[Field]):
    """Bring newcomers into a fight. They act from the next turn of their side to begin."""

    enemies: Annotated[tuple[Group, ...], Length(0, MAX_ENEMIES)] = ()

    def validate(self) -> None:
        if not (self.party or self.enemies):
            raise Malformed(say("Give party or enemies."), "enemies")

    def perform(self, play: Play[Field]) -> None:
        bring_in(play, self.party, self.enemies, "reinforce")


@dataclass(frozen=True, kw_only=True)
class Advance(Action[Field]):
    """Finish this turn: characters who have not acted follow any orders, and enemies act by themselves."""

    command = "advance"

    def discretion(self, context: Context) -> str | None:
        return "turn_skipped" if players_to_act(context.play.board) else None

    def check(self, board: Field) -> None:
        insist_on_no_blow(board)

    def perform(self, play: Play[Field]) -> None:
        board = play.board
        missing = tuple(board.yet_to_act()) if board.side == "party" else ()
        ordered = tuple(who for who in missing if (orders := board.sheets[who].if_away) and orders.does_something)
        if ordered:
            play.emit(OrdersCalled(ids=ordered))
        if ordered != missing or not ordered:
            play.emit(TurnAdvanced(side=board.side, skipped=tuple(who for who in missing if who not in ordered)))


def players_to_act(board: Field) -> bool:
    return board.side == "party" and any(not board.sheets[who].npc for who in board.yet_to_act())


@dataclass(frozen=True, kw_only=True)
class Pass(Action[Field]):
    """Stop waiting for a reaction: whoever was hit dodges."""

    command = "pass"
    choice = "pass"

    def check(self, board: Field) -> None:
        if not board.blows:
            raise NotNow(say("The fight is not waiting for a reaction. To finish the turn, advance."))

    def perform(self, play: Play[Field]) -> None:
        blows.react(play, "dodge", "pass")


@dataclass(frozen=True, kw_only=True)
class ChangePlace(Action[Field]):
    """Change the place, as when a door is broken open. The fields that are left out stay as they are."""

    command = "place"
    choice = "place"
    reason: Reason
    place: Annotated[dict[str, Any], Some(Place), Length(1, 100)]

    def perform(self, play: Play[Field]) -> None:
        play.emit(PlaceSet(place=changed(play.board.place, **self.place), cause="moderator"))


@dataclass(frozen=True, kw_only=True)
class RuleOnEnemy(Action[Field]):
    """Rule on an enemy, as after an improvisation: `set` fields of its block, `stun` it or `drive_off`."""

    command = "enemy_ruling"
    choice = "enemy_ruling"
    enemy: EnemyId
    reason: Reason
    set: Annotated[dict[str, Any], Some(Enemy)] = field(default_factory=dict)
    stun: bool = False
    drive_off: bool = False

    def validate(self) -> None:
        if not (self.set or self.stun or self.drive_off):
            raise Malformed(say("Give at least one of: {fields}.", fields=fields("set", "stun", "drive_off")), "set")
        if self.set.get("label", "") is None:
            raise Malformed(say("Must be {wanted}.", wanted=say("text")), "set.label")

    def check(self, board: Field) -> None:
        insist_on_present(board, self.enemy, "enemy")
        if board.stances[self.enemy].away:
            raise NotNow(say("{who} has fled.", who=named(self.enemy)), "enemy")

    def perform(self, play: Play[Field]) -> None:
        who, before = self.enemy, play.board.enemy_sheets[self.enemy]
        after = before.amended(self.set)
        try:
            after.validate()
            in_force(play).admit(after)
        except Refusal as refusal:
            raise refusal.within("set") from None
        if (self.stun or self.drive_off) and after.status == "dead":
            raise NotNow(say("{who} is dead.", who=named(who)), "stun" if self.stun else "drive_off")
        freeze(play, [after])
        play.emit(EnemyRuled(who=who))
        for event in (*EnemyChanged.between(who, before, after), *pool_changes(who, before, after)):
            play.emit(event)
        if self.stun:
            blows.stun(play, who)
        if self.drive_off:
            play.emit(Escaped(who=who, status="fled", cause="ruling", clause="D18"))


COMMANDS = (StartFight, Reinforce, Advance, Pass, ChangePlace, RuleOnEnemy)
