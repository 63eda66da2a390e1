"""What a combatant can do. `check` says whether they may, for a command and for the list of moves alike."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.language.phrases import Term, named, say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Action
from tracker.rules.d20 import blows, flight
from tracker.rules.d20.blow_events import AttackDeclared
from tracker.rules.d20.board import Departure, Field, Id, side_of
from tracker.rules.d20.flight_events import FlightDeclared, Rejoined
from tracker.rules.d20.gear import FISTS, Endurance, Item, Slug, Weapon
from tracker.rules.d20.sheet_events import ItemSpent, effects_of, endurance_to
from tracker.rules.d20.sheets import Reaction
from tracker.rules.d20.turn_events import Approached, Improvised, ItemUsed, Protected
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow, has_status
from tracker.rules.values import Between, Reason

_TURNS = {"party": say("It is the party's turn (D2)."), "enemies": say("It is the enemies' turn (D2).")}


def insist_on_present(board: Field, who: str, field: str) -> None:
    if who not in board.stances:
        raise Malformed(say("{who} is not in this fight.", who=named(who)), field)


def insist_on_able(board: Field, who: str, field: str) -> None:
    insist_on_present(board, who, field)
    if not board.is_able(who):
        raise NotNow(has_status(named(who), board.status(who)), field)


def insist_on_no_blow(board: Field) -> None:
    if board.blows:
        raise NotNow(say("The fight is waiting for {who} to react to a hit (D7).", who=named(board.blows[-1].target)))


def insist_on_opponent(board: Field, who: str, target: str) -> None:
    insist_on_present(board, target, "target")
    if side_of(target) == side_of(who):
        raise Malformed(say("Must be on the other side."), "target")
    insist_on_able(board, target, "target")


def in_range(board: Field, who: str, target: str, weapon: Weapon) -> bool:
    """D5: a melee attack needs the enemy involved to be at distance 0."""
    return weapon.ranged or board.distance(who, target) == 0


def status_needed(item: Item) -> str:
    """D10: adrenaline is for an ally who is down, and everything else for the able."""
    return "down" if item.revives else "able"


def suits(item: Item, status: str) -> bool:
    """D26: an item that only treats an infection can be given to someone who is down too."""
    only_treats = item.treats and not (item.life or item.endurance or item.revives)
    return status == status_needed(item) or (only_treats and status == "down")


@dataclass(frozen=True, kw_only=True)
class Deed(Action[Field]):
    """Given for one combatant. Only a moderator can give it for an enemy."""

    giver = "actor"
    who: Id

    @property
    def actor(self) -> str:
        return self.who

    def discretion(self, context: Context) -> str | None:
        """D3: the log shows that an enemy's move was chosen."""
        return "enemy_move" if side_of(self.who) == "enemies" else None

    def insist_on_turn(self, board: Field) -> None:
        insist_on_present(board, self.who, "who")
        insist_on_no_blow(board)
        if side_of(self.who) != board.side:
            raise NotNow(_TURNS[board.side], "who")

    def insist_on_action(self, board: Field) -> None:
        """D2: in its side's turn, each able combatant who is not stunned has one action."""
        self.insist_on_turn(board)
        insist_on_able(board, self.who, "who")
        if board.is_stunned(self.who):
            raise NotNow(say("{who} is stunned (D9).", who=named(self.who)), "who")
        if not board.has_action(self.who):
            raise NotNow(say("{who} has no action left in this turn (D2).", who=named(self.who)), "who")

    def insist_on_wits(self, board: Field) -> None:
        """D3: enemies that are not intelligent can only attack or approach."""
        self.insist_on_action(board)
        if not board.is_intelligent(self.who):
            raise NotNow(
                say("{who} is not intelligent, and can only attack or approach (D3).", who=named(self.who)), "who"
            )


@dataclass(frozen=True, kw_only=True)
class Attack(Deed):
    """Attack with a weapon. `aim` goes for the legs, and a firearm's shot may be a `lure`."""

    command = "attack"
    target: Id
    weapon: Slug
    aim: Literal["legs"] | None = None
    lure: bool = False

    def discretion(self, context: Context) -> str | None:
        if side_of(self.who) == "party":
            return None
        # An attack on several bears on more than its `target`, so it is flagged for all.
        own = context.play.board.frozen.weapons.get(self.weapon)
        return "enemy_move" if own and own.targets > 1 else "chosen_target"

    def check(self, board: Field) -> None:
        self.insist_on_action(board)
        carried = [one for one in board.sheet(self.who).weapons if one.name == self.weapon]
        if not carried and self.weapon != FISTS.name:
            raise NotNow(
                say("{who} has no {weapon} (D5).", who=named(self.who), weapon=Term("weapon", self.weapon)), "weapon"
            )
        weapon = board.frozen.weapon(self.weapon)
        if weapon.ranged and not any(one.ammo for one in carried):
            raise NotNow(
                say(
                    "{who} has no ammunition for the {weapon} (D5).",
                    who=named(self.who),
                    weapon=Term("weapon", self.weapon),
                ),
                "weapon",
            )
        if self.aim and not weapon.cripples:
            raise Malformed(say("Only a weapon that cripples can be aimed at the legs (D9)."), "aim")
        if self.lure and not (weapon.firearm and side_of(self.who) == "party"):
            raise Malformed(say("Only a character's attack with a firearm can be a lure (D17)."), "lure")
        insist_on_opponent(board, self.who, self.target)
        if not in_range(board, self.who, self.target, weapon):
            field, enemy = ("who", self.who) if side_of(self.who) == "enemies" else ("target", self.target)
            distance = board.distance(self.who, self.target)
            raise NotNow(
                say(
                    "{who} is at distance {distance}, and a melee attack needs 0 (D5).",
                    who=named(enemy),
                    distance=distance,
                ),
                field,
            )

    def perform(self, play: Play[Field]) -> None:
        attack = AttackDeclared(
            who=self.who,
            target=self.target,
            weapon=self.weapon,
            occasion="action",
            aim=self.aim,
            lure=self.lure,
            also=blows.also_struck(play.board, self.target, play.board.frozen.weapon(self.weapon)),
            clause="D5",
        )
        blows.declare(play, attack)


@dataclass(frozen=True, kw_only=True)
class Protect(Deed):
    """Protect yourself until your side's next turn begins."""

    command = "protect"

    def check(self, board: Field) -> None:
        self.insist_on_wits(board)

    def perform(self, play: Play[Field]) -> None:
        play.emit(Protected(who=self.who))


@dataclass(frozen=True, kw_only=True)
class Approach(Deed):
    """Get closer. A character names the enemy as `target`."""

    command = "approach"
    target: Id | None = None

    @property
    def enemy(self) -> str:
        return self.target if self.target and side_of(self.who) == "party" else self.who

    def check(self, board: Field) -> None:
        self.insist_on_action(board)
        if self.target:
            insist_on_opponent(board, self.who, self.target)
        elif side_of(self.who) == "party":
            raise Malformed(say("Is required: a character approaches one enemy."), "target")
        if self.enemy == self.who and board.is_crippled(self.who):
            raise NotNow(say("{who} is crippled, and cannot come closer (D2).", who=named(self.who)), "who")
        if board.enemy_sheets[self.enemy].distance == 0:
            raise NotNow(
                say("{who} is at distance 0 already.", who=named(self.enemy)),
                "who" if self.enemy == self.who else "target",
            )

    def perform(self, play: Play[Field]) -> None:
        before, after = play.board.enemy_sheets[self.enemy].distance, play.board.closer(self.enemy)
        play.emit(Approached(who=self.who, enemy=self.enemy, before=before, after=after, clause="D2"))


@dataclass(frozen=True, kw_only=True)
class Use(Deed):
    """Use an item, on yourself or on the ally named as `target`."""

    command = "use"
    benefit = "aid"
    item: Slug
    target: Id | None = None

    def check(self, board: Field) -> None:
        self.insist_on_wits(board)
        if not board.sheet(self.who).items.get(self.item):
            raise NotNow(say("{who} has no {item} (D10).", who=named(self.who), item=Term("item", self.item)), "item")
        target, item = self.target or self.who, board.frozen.item(self.item)
        insist_on_present(board, target, "target")
        if side_of(target) != side_of(self.who):
            raise Malformed(say("Must be on the same side."), "target")
        if not suits(item, board.status(target)):
            raise NotNow(
                say(
                    "The {item} is for an ally who is {status}, and {target} is not (D10).",
                    item=Term("item", self.item),
                    status=Term("word", status_needed(item)),
                    target=named(target),
                ),
                "target",
            )

    def perform(self, play: Play[Field]) -> None:
        board, who, target = play.board, self.who, self.target or self.who
        item, left = board.frozen.item(self.item), board.sheet(who).items[self.item] - 1
        revives = item.revives > 0
        play.emit(ItemUsed(who=who, item=self.item, target=target, revives=revives, smoke=item.smoke, clause="D10"))
        if item.has_effect or play.version == 1:
            play.emit(ItemSpent(who=who, item=self.item, left=left, clause="D10"))
        for event in effects_of(item, who, target, board.sheet(target), "D10"):
            play.emit(event)


@dataclass(frozen=True, kw_only=True)
class Flee(Deed):
    """Run, and then leave or, for a character, hide."""

    command = "flee"
    benefit = "escape"
    then: Departure = "leave"

    def way_out(self, board: Field, pursuit: flight.Pursuit | None = None) -> flight.WayOut:
        """`pursuit` spares a caller who asks for a whole side from looking at every opponent each time."""
        self.insist_on_wits(board)
        if self.then == "hide" and side_of(self.who) == "enemies":
            raise Malformed(say("Only characters can hide."), "then")
        return flight.way_out(board, self.who, pursuit or flight.pursuit_of(board, board.side))

    def check(self, board: Field) -> None:
        self.way_out(board)

    def perform(self, play: Play[Field]) -> None:
        way = self.way_out(play.board)
        judged = play.board.stances[self.who].judged is not None
        play.emit(
            FlightDeclared(who=self.who, then=self.then, way=way.way, cost=way.cost, judged=judged, clause=way.clause)
        )
        if way.way in ("free", "all_stunned", "lured"):
            flight.pay(play, self.who, way)


@dataclass(frozen=True, kw_only=True)
class Improvise(Deed):
    """Do something that the rules don't list. What it achieves is the moderator's ruling."""

    command = "improvise"
    text: Reason
    cost: Endurance = 0
    test: Annotated[int, Between(0, 100)] | None = None

    def check(self, board: Field) -> None:
        self.insist_on_wits(board)

    def perform(self, play: Play[Field]) -> None:
        sheet = play.board.sheet(self.who)
        play.emit(Improvised(who=self.who, text=self.text, cost=self.cost, test=self.test))
        for event in endurance_to(self.who, sheet, sheet.endurance - self.cost, "improvise", "D18"):
            play.emit(event)


@dataclass(frozen=True, kw_only=True)
class Rejoin(Deed):
    """Come out of hiding. That is the character's action."""

    command = "rejoin"

    def check(self, board: Field) -> None:
        self.insist_on_turn(board)
        if board.status(self.who) != "hidden":
            raise NotNow(say("{who} is not hidden (D19).", who=named(self.who)), "who")
        if board.stances[self.who].acted_in == board.turn:
            raise NotNow(say("{who} cannot rejoin in the turn in which they hid (D19).", who=named(self.who)), "who")

    def perform(self, play: Play[Field]) -> None:
        play.emit(Rejoined(who=self.who))


@dataclass(frozen=True, kw_only=True)
class React(Deed):
    """Answer a hit: dodge it, counter it or take it."""

    command = "react"
    reaction: Reaction

    def check(self, board: Field) -> None:
        insist_on_present(board, self.who, "who")
        if not board.blows or board.blows[-1].target != self.who:
            raise NotNow(say("The fight is not waiting for {who} to react (D7).", who=named(self.who)), "who")

    def perform(self, play: Play[Field]) -> None:
        blows.react(play, self.reaction, "choice")


COMMANDS = (Attack, Protect, Approach, Use, Flee, Improvise, Rejoin, React)
