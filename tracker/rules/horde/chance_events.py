"""One chance: its target, the defence, the rescues and the hit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from tracker.rules.events import BoardEvent, Conduct, Targeting, Trial
from tracker.rules.horde.board import Chance, HordeBoard, Side, good_faces
from tracker.rules.shapes import changed
from tracker.rules.values import Since

Wear = Literal["defence", "armour"]


class Worn(NamedTuple):
    """What a defence or a rescue wears down, if anything, by how much, and what is left."""

    wear: Wear | None
    worn: int
    defence: int
    armour: int

    def settle(self, board: HordeBoard, chance: Chance, who: str, *, held: bool) -> None:
        """Ends the chance, or else makes them its target."""
        if self.wear:
            board.sheets[who] = changed(board.sheets[who], defence=self.defence, armour=self.armour)
        if held:
            board.chance = None
            return
        if who != chance.target:
            chance.targets.append(who)
        chance.stage, chance.rescuer, chance.attempt = "window", None, None


@dataclass(frozen=True, kw_only=True)
class ChanceOpened(BoardEvent[HordeBoard]):
    """Chance `number` of the phase's `of`. `attacker` is a character; `group` names a zombie's group, if known."""

    kind = "chance_opened"
    side: Side
    number: int
    of: int
    attacker: str | None = None
    group: str | None = None
    attack: int
    attacker_face: int | None = None
    target: str
    candidates: int
    face: int | None = None
    clause: str = "H10"

    def change(self, board: HordeBoard) -> None:
        assert board.phase
        board.phase.opened = self.number
        board.chance = Chance(attacker=self.attacker, attack=self.attack, targets=[self.target])

    def targeting(self, board: HordeBoard) -> Targeting:
        return Targeting(self.target, tuple(board.candidates(self.side)))


@dataclass(frozen=True, kw_only=True)
class ChanceEvent(BoardEvent[HordeBoard]):
    def change(self, board: HordeBoard) -> None:
        assert board.chance
        self.move(board, board.chance)

    def move(self, board: HordeBoard, chance: Chance) -> None:
        """Takes the chance to its next stage; by default, to its end."""
        board.chance = None


@dataclass(frozen=True, kw_only=True)
class GuardTested(ChanceEvent):
    """An H11 roll. `wear` is what lost `worn` points, if anything; `defence` and `armour` are what is left."""

    who: str
    guard: int
    sides: int
    face: int
    wear: Wear | None = None
    worn: Annotated[int, Since(2)] = 1
    defence: int
    armour: int

    @property
    def held(self) -> bool:
        return self.face <= good_faces(self.guard, self.sides)

    def move(self, board: HordeBoard, chance: Chance) -> None:
        Worn(self.wear, self.worn, self.defence, self.armour).settle(board, chance, self.who, held=self.held)

    def trial(self) -> Trial:
        return Trial(self.who, good_faces(self.guard, self.sides), self.sides, self.held)


@dataclass(frozen=True, kw_only=True)
class DefenceRolled(GuardTested):
    kind = "defence_rolled"
    fended: bool
    clause: str = "H11"


@dataclass(frozen=True, kw_only=True)
class RescueAttempted(GuardTested):
    kind = "rescue_attempted"
    target: str
    saved: bool
    clause: str = "H12"

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        yield self.who, {"what": "rescue", "target": self.target, "saved": self.saved}
        yield self.target, {"what": "rescued", "by": self.who, "saved": self.saved}


@dataclass(frozen=True, kw_only=True)
class RescueAsked(ChanceEvent):
    kind = "rescue_asked"
    target: str
    asked: tuple[str, ...]
    clause: str = "H12"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.asked = "asked", list(self.asked)
        board.asked_once += tuple(who for who in self.asked if board.sheets[who].rescue == "ask_first")


@dataclass(frozen=True, kw_only=True)
class RescueDeclared(ChanceEvent):
    """`auto` if a standing order did it. `unasked` if they chose to, while the fight waited only for others."""

    kind = "rescue_declared"
    who: str
    target: str
    auto: bool
    text: Annotated[str | None, Since(2)] = None
    unasked: Annotated[bool, Since(2)] = False
    clause: str = "H12"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.rescuer, chance.asked = "rescue", self.who, []
        if board.sheets[self.who].rescue_per_round:
            board.rescues[self.who] = board.rescues.get(self.who, 0) + 1
        if board.settings.rescue_by == "moderator":
            chance.stage, chance.attempt = "verdict", self.text

    def conduct(self) -> Conduct:
        return Conduct(helped=() if self.auto else (self.target,), partial=self.unasked)


@dataclass(frozen=True, kw_only=True)
class RescueDeclined(ChanceEvent):
    kind = "rescue_declined"
    who: str
    target: str
    clause: str = "H12"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.asked.remove(self.who)

    def conduct(self) -> Conduct:
        return Conduct(refused=(self.target,))


@dataclass(frozen=True, kw_only=True)
class RescuePassed(ChanceEvent):
    """The moderator, or a deadline, declines for all who had not answered."""

    kind = "rescue_passed"
    asked: tuple[str, ...]
    target: str
    clause: str = "H12"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.asked = []

    def conduct(self) -> Conduct:
        return Conduct(unanswered=self.asked, exposed=(self.target,))


@dataclass(frozen=True, kw_only=True)
class HitLanded(ChanceEvent):
    """`status` is the target's after it. `stamina_changed` follows."""

    kind = "hit_landed"
    who: str
    attacker: str | None = None
    attack: int
    status: str
    bite_check: bool
    clause: str = "H13"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.asked = "bite", []
        if not self.bite_check:
            board.chance = None


@dataclass(frozen=True, kw_only=True)
class ChanceClosed(ChanceEvent):
    """The bite check is done, whatever it showed."""

    kind = "chance_closed"


@dataclass(frozen=True, kw_only=True)
class ChanceDropped(ChanceEvent):
    """A ruling has killed the target before the hit could land."""

    kind = "chance_dropped"
    target: str


EVENTS = (
    ChanceOpened,
    DefenceRolled,
    RescueAsked,
    RescueDeclared,
    RescueDeclined,
    RescuePassed,
    RescueAttempted,
    HitLanded,
    ChanceClosed,
    ChanceDropped,
)
