"""The decisions that a fight waits for: the next round, and who tries a rescue."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import named, say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Action
from tracker.rules.horde.board import Chance, HordeBoard
from tracker.rules.horde.chance_events import RescueDeclared, RescueDeclined, RescuePassed
from tracker.rules.horde.chances import best_guard
from tracker.rules.horde.orders import RescueLeftToOrders, steps_in
from tracker.rules.horde.round_events import RoundResumed, RoundStarted
from tracker.rules.play import Play
from tracker.rules.refusal import NotNow, has_status
from tracker.rules.values import CharacterId, Since, Story


def window(board: HordeBoard) -> Chance:
    """The chance whose rescue window is open."""
    if board.chance is None or board.chance.stage != "asked":
        raise NotNow(say("Nobody is waiting to be rescued."))
    return board.chance


def insist_on_present(board: HordeBoard, who: str) -> None:
    if who not in board.sheets:
        raise NotNow(say("{who} is not in this fight.", who=named(who)), "who")


@dataclass(frozen=True, kw_only=True)
class Advance(Action[HordeBoard]):
    """Play the next round, until somebody must decide on a rescue."""

    command = "advance"

    def check(self, board: HordeBoard) -> None:
        if board.chance and board.chance.stage != "asked":
            raise NotNow(say("The fight is waiting for the moderator's decision on a rescue or a bite."))
        if board.chance:
            raise NotNow(say("The fight is waiting for a rescue: rescue, decline or pass."))

    def perform(self, play: Play[HordeBoard]) -> None:
        board = play.board
        play.emit(RoundResumed(round=board.round) if board.stage == "halted" else RoundStarted(round=board.round + 1))


@dataclass(frozen=True, kw_only=True)
class CharacterAction(Action[HordeBoard]):
    who: CharacterId

    @property
    def actor(self) -> str:
        return self.who

    def decide(self, context: Context) -> None:
        context.character(self.who, "who")
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class Answer(CharacterAction):
    giver = "actor"


@dataclass(frozen=True, kw_only=True)
class Rescue(Answer):
    """Step in for an ally whose defence has failed. From version 2 on, `text` describes the attempt."""

    command = "rescue"
    text: Annotated[Story | None, Since(2)] = None

    def check(self, board: HordeBoard) -> None:
        """H12: anyone able on the same side who has not been a target of this chance, whatever their order."""
        chance = window(board)
        insist_on_present(board, self.who)
        if board.tellers[self.who] != board.tellers[chance.target]:
            raise NotNow(say("{who} is on the other side.", who=named(self.who)), "who")
        if self.who in chance.targets:
            raise NotNow(say("{who} has been a target of this chance.", who=named(self.who)), "who")
        if not (sheet := board.sheets[self.who]).able:
            raise NotNow(has_status(named(self.who), sheet.status), "who")

    def perform(self, play: Play[HordeBoard]) -> None:
        chance = window(play.board)
        unasked = play.version > 1 and self.who not in chance.asked
        play.emit(RescueDeclared(who=self.who, target=chance.target, auto=False, text=self.text, unasked=unasked))


@dataclass(frozen=True, kw_only=True)
class Decline(Answer):
    """Let this rescue go by."""

    command = "decline"

    def check(self, board: HordeBoard) -> None:
        if self.who not in window(board).asked or not board.sheets[self.who].able:
            raise NotNow(say("The fight is not waiting for an answer from {who}.", who=named(self.who)), "who")

    def perform(self, play: Play[HordeBoard]) -> None:
        play.emit(RescueDeclined(who=self.who, target=window(play.board).target))


@dataclass(frozen=True, kw_only=True)
class Pass(Action[HordeBoard]):
    """Decline this rescue for all who have not answered. From version 2 on, their orders may still step in."""

    command = "pass"
    choice = "pass"

    def check(self, board: HordeBoard) -> None:
        window(board)

    def perform(self, play: Play[HordeBoard]) -> None:
        board, chance = play.board, window(play.board)
        asked, target = tuple(board.undecided(chance)), chance.target
        if play.version > 1 and (ready := [who for who in asked if steps_in(board, who, target)]):
            play.emit(RescueLeftToOrders(asked=asked, target=target))
            play.emit(RescueDeclared(who=best_guard(board, ready), target=target, auto=True))
        else:
            play.emit(RescuePassed(asked=asked, target=target))


COMMANDS = (Advance, Rescue, Decline, Pass)
