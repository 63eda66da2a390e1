"""One attack, from its declaration to its bite. Each event moves the blow on top of the board to its next stage."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.rules.d20.board import Blow, Field, Occasion, Sweep
from tracker.rules.d20.odds import SIDES, Dodge, dodge_odds, hit_odds
from tracker.rules.d20.sheets import Reaction
from tracker.rules.events import BoardEvent, Conduct, Targeting, Trial
from tracker.rules.shapes import changed
from tracker.rules.values import Since


@dataclass(frozen=True, kw_only=True)
class AttackDeclared(BoardEvent[Field]):
    kind = "attack_declared"
    who: str
    target: str
    weapon: str
    occasion: Occasion
    """`action`: a person chose it. `by_itself`: D4 did. `sweep`: it goes on to a further target."""
    aim: Literal["legs"] | None = None
    lure: bool = False
    candidates: tuple[str, ...] | None = None
    """Those among whom D4 rolled the target."""
    also: Annotated[tuple[str, ...], Since(2)] = ()
    """D25: the targets that are still to come."""
    clause: str

    def change(self, board: Field) -> None:
        if self.occasion == "counter":
            board.blows[-1].stage = "damage"
            place = f"{board.blows[-1].place}/counter"
        elif self.occasion == "parting":
            assert board.flight
            board.flight.stage = "leaving"
            place = f"{board.label(self.target)}/parting"
        elif self.occasion == "sweep":
            assert board.sweep
            place = f"{board.label(self.who)}/{board.sweep.done + 1}"
            self._sweep_on(board, board.sweep.done + 1)
        else:
            self._take_action(board)
            self._sweep_on(board, 1)
            place = board.label(self.who)
        legs = self.aim == "legs"
        board.blows.append(
            Blow(who=self.who, target=self.target, weapon=self.weapon, place=place, occasion=self.occasion, legs=legs)
        )

    def _take_action(self, board: Field) -> None:
        board.spend_action(self.who)
        if board.side == "party":
            board.shots += board.frozen.weapon(self.weapon).firearm
            board.lure = self.who if self.lure else board.lure

    def _sweep_on(self, board: Field, done: int) -> None:
        board.sweep = None
        if self.also:
            board.sweep = Sweep(who=self.who, weapon=self.weapon, legs=self.aim == "legs", targets=self.also, done=done)
        if board.side == "enemies" and not board.frozen.weapon(self.weapon).ranged:
            board.pressed[self.target] = board.pressed.get(self.target, 0) + 1

    def targeting(self, board: Field) -> Targeting | None:
        return Targeting(self.target, self.candidates) if self.candidates and len(self.candidates) > 1 else None


@dataclass(frozen=True, kw_only=True)
class SweepStopped(BoardEvent[Field]):
    """The attacker fell or was stunned, or the other targets are gone."""

    kind = "sweep_stopped"
    who: str
    clause: str = "D25"

    def change(self, board: Field) -> None:
        board.sweep = None


@dataclass(frozen=True, kw_only=True)
class HitRolled(BoardEvent[Field]):
    """`number` is `combat` + `modifier`, the weapon's, + `aim`."""

    kind = "hit_rolled"
    who: str
    target: str
    combat: int
    modifier: int
    aim: int
    number: int
    face: int
    hit: bool
    hits_up_to: Annotated[int, Since(2)] = 1
    misses_from: Annotated[int, Since(2)] = SIDES
    clause: str = "D5"

    def change(self, board: Field) -> None:
        if self.hit:
            blow = board.blows[-1]
            blow.face, blow.stage = self.face, "damage" if blow.occasion == "counter" else "reaction"
        else:
            board.blows.pop()

    def trial(self) -> Trial:
        return Trial(self.who, hit_odds(self.number, self.hits_up_to, self.misses_from)["hit"][0], SIDES, self.hit)


@dataclass(frozen=True, kw_only=True)
class ReactionAsked(BoardEvent[Field]):
    kind = "reaction_asked"
    who: str
    attacker: str
    clause: str = "D7"

    def change(self, board: Field) -> None:
        board.blows[-1].stage = "asked"


@dataclass(frozen=True, kw_only=True)
class ReactionChosen(BoardEvent[Field]):
    """`reaction` is what happens: a counter that D9 doesn't allow is a dodge here."""

    kind = "reaction_chosen"
    who: str
    reaction: Reaction
    cause: Literal["standing_order", "choice", "pass"]
    clause: str = "D7"

    def change(self, board: Field) -> None:
        if self.reaction == "take":
            board.blows[-1].stage = "damage"
        else:
            board.blows[-1].stage = self.reaction
            board.change_stance(self.who, reacted_in=board.turn)

    def conduct(self) -> Conduct:
        return Conduct(unanswered=(self.who,) if self.cause == "pass" else ())


@dataclass(frozen=True, kw_only=True)
class DodgeRolled(BoardEvent[Field]):
    """`number` is `endurance` + `bonus`, which is D6's."""

    kind = "dodge_rolled"
    who: str
    endurance: int
    bonus: int
    number: int
    face: int
    detail: str
    result: Dodge
    dodges_up_to: Annotated[int, Since(2)] = 1
    fails_from: Annotated[int, Since(2)] = SIDES
    clause: str = "D8"

    def change(self, board: Field) -> None:
        if self.result == "avoided":
            board.blows.pop()
        else:
            board.blows[-1].stage, board.blows[-1].grazed = "damage", self.result == "halved"

    def trial(self) -> Trial:
        failing = dodge_odds(self.number, self.detail, self.dodges_up_to, self.fails_from)["failed"][0]
        return Trial(self.who, SIDES - failing, SIDES, self.result != "failed")


@dataclass(frozen=True, kw_only=True)
class DamageRolled(BoardEvent[Field]):
    """`total` is the `faces` + `bonus`, and `damage` is what is left of it after each halving."""

    kind = "damage_rolled"
    who: str
    target: str
    weapon: str
    dice: str
    faces: tuple[int, ...]
    bonus: int
    total: int
    halved: tuple[Literal["dodge", "protect"], ...]
    damage: int
    bite_check: bool
    clause: str

    def change(self, board: Field) -> None:
        if self.bite_check:
            board.blows[-1].stage = "bite"
        else:
            board.blows.pop()


@dataclass(frozen=True, kw_only=True)
class BlowStopped(BoardEvent[Field]):
    """A hit does not land: a counter, or a ruling, has taken one of the two out of it."""

    kind = "blow_stopped"
    who: str
    target: str
    cause: Literal["attacker_fell", "attacker_stunned", "target_gone"]
    clause: str = "D9"

    def change(self, board: Field) -> None:
        board.blows.pop()


@dataclass(frozen=True, kw_only=True)
class BlowEnded(BoardEvent[Field]):
    """Follows a bite check, whatever came of it."""

    kind = "blow_ended"
    clause: str = "D11"

    def change(self, board: Field) -> None:
        board.blows.pop()


@dataclass(frozen=True, kw_only=True)
class Stunned(BoardEvent[Field]):
    """Until the end of their side's turn in round `through_round`. A ruling has no `face`."""

    kind = "stunned"
    who: str
    through_round: int
    face: int | None = None
    stuns: int | None = None
    clause: str = "D9"

    def change(self, board: Field) -> None:
        board.change_stance(self.who, stunned_through=board.stun_ends(self.who))


@dataclass(frozen=True, kw_only=True)
class Crippled(BoardEvent[Field]):
    kind = "crippled"
    who: str
    clause: str = "D9"

    def change(self, board: Field) -> None:
        if self.who in board.enemy_sheets:
            board.put(self.who, changed(board.enemy_sheets[self.who], crippled=True))
        else:
            board.change_stance(self.who, crippled=True)


EVENTS = (
    AttackDeclared,
    HitRolled,
    ReactionAsked,
    ReactionChosen,
    DodgeRolled,
    DamageRolled,
    BlowStopped,
    BlowEnded,
    Stunned,
    Crippled,
)
