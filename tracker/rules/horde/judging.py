"""H20 and H21: what a setting leaves to the moderator, in place of the rescue's die or the bite's formula."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tracker.language.phrases import named, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.infection_events import BiteEscaped, Bitten
from tracker.rules.commands import Action
from tracker.rules.horde import chances
from tracker.rules.horde.board import Chance, HordeBoard
from tracker.rules.horde.chance_events import ChanceClosed, ChanceDropped, ChanceEvent, Wear, Worn
from tracker.rules.play import Play
from tracker.rules.refusal import NotNow
from tracker.rules.values import CharacterId, Hours, Reason


@dataclass(frozen=True, kw_only=True)
class RescueJudged(ChanceEvent):
    """It wears the rescuer as a roll would."""

    kind = "rescue_judged"
    who: str
    target: str
    saved: bool
    wear: Wear | None = None
    worn: int = 1
    defence: int
    armour: int
    clause: str = "H20"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        Worn(self.wear, self.worn, self.defence, self.armour).settle(board, chance, self.who, held=self.saved)

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        yield self.who, {"what": "rescue", "target": self.target, "saved": self.saved}
        yield self.target, {"what": "rescued", "by": self.who, "saved": self.saved}


@dataclass(frozen=True, kw_only=True)
class RescueLeftToDie(ChanceEvent):
    kind = "rescue_left_to_die"
    who: str
    clause: str = "H20"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.attempt = "rescue", None


@dataclass(frozen=True, kw_only=True)
class RescueLapsed(ChanceEvent):
    """A ruling has felled the rescuer before the moderator decided. Others may try."""

    kind = "rescue_lapsed"
    who: str
    clause: str = "H20"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.rescuer, chance.attempt = "window", None, None


@dataclass(frozen=True, kw_only=True)
class HoursAsked(ChanceEvent):
    """With open bites, this one has bitten. With secret ones, the check is still to come."""

    kind = "hours_asked"
    who: str
    bitten: bool
    clause: str = "H21"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage = "hours"


@dataclass(frozen=True, kw_only=True)
class HoursSet(ChanceEvent):
    kind = "hours_set"
    who: str
    hours: int
    suggested: int
    clause: str = "H21"

    def move(self, board: HordeBoard, chance: Chance) -> None:
        chance.stage, chance.hours = "bite", self.hours


def hear_verdict(play: Play[HordeBoard], chance: Chance) -> bool:
    """False while the moderator has yet to decide. A ruling may have taken the question away."""
    assert chance.rescuer
    sheets = play.board.sheets
    if not sheets[chance.target].alive:
        play.emit(ChanceDropped(target=chance.target))
    elif not sheets[chance.rescuer].able:
        play.emit(RescueLapsed(who=chance.rescuer))
    else:
        return False
    return True


def check_bite(play: Play[HordeBoard], chance: Chance) -> None:
    """H21: an open check comes before the hours. A secret one comes after, so that the wait says nothing of it."""
    board, who = play.board, chance.target
    secret, sides = board.settings.secret_bites, board.settings.bite_die
    if board.settings.bite_hours_by == "formula" or (secret and chance.hours):
        chances.check_bite(play, chance)
    elif chance.hours:
        _bite(play, who, chance.hours)
    elif secret or sides == 1 or (face := play.roll(f"{board.place()}/bite/{who}", sides, "bite", who)) == 1:
        play.emit(HoursAsked(who=who, bitten=not secret))
    else:
        play.emit(BiteEscaped(who=who, sides=sides, face=face, clause="H14"))
        play.emit(ChanceClosed())


def _bite(play: Play[HordeBoard], who: str, hours: int) -> None:
    play.emit(Bitten(who=who, hours=hours, left=max(play.board.sheets[who].stamina, 0), clause="H15"))
    play.emit(ChanceClosed())


def hear_hours(play: Play[HordeBoard], chance: Chance) -> bool:
    """False while the moderator has yet to set them. The dead need none."""
    if play.board.sheets[chance.target].alive:
        return False
    play.emit(ChanceClosed())
    return True


def keep_bite(play: Play[HordeBoard]) -> None:
    """Ending a fight does not take away a bite that waits for its hours."""
    board, chance = play.board, play.board.chance
    if chance and chance.stage == "hours" and not board.settings.secret_bites:
        _bite(play, chance.target, board.hours_left(chance.target))


@dataclass(frozen=True, kw_only=True)
class JudgeRescue(Action[HordeBoard]):
    """Decide whether the attempt of `who` has `saved` the target. With that left out, the die decides."""

    command = "judge_rescue"
    choice = "judged_rescue"
    who: CharacterId
    saved: bool | None = None
    reason: Reason | None = None

    def discretion(self, context: Context) -> str:
        return "rolled_rescue" if self.saved is None else "judged_rescue"

    def check(self, board: HordeBoard) -> None:
        if board.chance is None or board.chance.stage != "verdict":
            raise NotNow(say("No rescue is waiting for the moderator's decision."))
        if self.who != board.chance.rescuer:
            raise NotNow(say("The fight is not waiting for a decision on {who}.", who=named(self.who)), "who")

    def perform(self, play: Play[HordeBoard]) -> None:
        board = play.board
        assert board.chance
        if self.saved is None:
            play.emit(RescueLeftToDie(who=self.who))
            return
        worn = chances.wear(board.sheets[self.who], board.settings.rescue_wear)
        play.emit(RescueJudged(who=self.who, target=board.chance.target, saved=self.saved, **worn._asdict()))


@dataclass(frozen=True, kw_only=True)
class SetBiteHours(Action[HordeBoard]):
    """Set the `hours` that a bite leaves `who`. With those left out, the formula's count."""

    command = "bite_hours"
    choice = "own_hours"
    who: CharacterId
    hours: Hours | None = None
    reason: Reason | None = None

    def discretion(self, context: Context) -> str:
        board = context.play.board
        usual = self.who in board.sheets and self.hours in (None, board.hours_left(self.who))
        return "suggested_hours" if usual else "own_hours"

    def check(self, board: HordeBoard) -> None:
        if board.chance is None or board.chance.stage != "hours":
            raise NotNow(say("No bite is waiting for its hours."))
        if self.who != board.chance.target:
            raise NotNow(say("The fight is not waiting for a decision on {who}.", who=named(self.who)), "who")

    def perform(self, play: Play[HordeBoard]) -> None:
        suggested = play.board.hours_left(self.who)
        play.emit(HoursSet(who=self.who, hours=self.hours or suggested, suggested=suggested))


COMMANDS = (JudgeRescue, SetBiteHours)
EVENTS = (RescueJudged, RescueLeftToDie, RescueLapsed, HoursAsked, HoursSet)
