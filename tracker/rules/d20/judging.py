"""D22 and D23: the moderator judges a flight by the situation, or takes a character out of a fight."""

from dataclasses import dataclass

from tracker.language.phrases import named, say
from tracker.rules.commands import Action
from tracker.rules.d20.actions import insist_on_no_blow, insist_on_present
from tracker.rules.d20.board import Field, Id, Judgement, Leave
from tracker.rules.d20.gear import Endurance
from tracker.rules.d20.leaving import depart
from tracker.rules.events import BoardEvent
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.values import CharacterId, Reason


def _insist_on_still_here(board: Field, who: str) -> None:
    insist_on_present(board, who, "who")
    if board.stances[who].away == "fled":
        raise NotNow(say("{who} has fled.", who=named(who)), "who")


@dataclass(frozen=True, kw_only=True)
class FlightJudged(BoardEvent[Field]):
    """It replaces any earlier judgement of theirs, and holds for the rest of the fight."""

    kind = "flight_judged"
    ids: tuple[str, ...]
    flight: Leave
    cost: int | None = None
    clause: str = "D22"

    def change(self, board: Field) -> None:
        lifted = self.flight == "by_the_rules" and self.cost is None
        for who in self.ids:
            board.change_stance(who, judged=None if lifted else Judgement(flight=self.flight, cost=self.cost))


@dataclass(frozen=True, kw_only=True)
class JudgeFlight(Action[Field]):
    """Allow a flight that D12 refuses, forbid one, or set its `cost`: for `who`, or for the whole party.

    It holds until it is judged again. With neither `flight` nor `cost`, the rules decide again.
    """

    command = "judge_flight"
    choice = "flight_judged"
    reason: Reason
    who: Id | None = None
    flight: Leave = "by_the_rules"
    cost: Endurance | None = None

    def validate(self) -> None:
        if self.flight == "forbidden" and self.cost is not None:
            raise Malformed(say("A flight that is forbidden has no cost."), "cost")

    def check(self, board: Field) -> None:
        if self.who:
            _insist_on_still_here(board, self.who)

    def perform(self, play: Play[Field]) -> None:
        ids = (self.who,) if self.who else tuple(play.board.party)
        play.emit(FlightJudged(ids=ids, flight=self.flight, cost=self.cost))


@dataclass(frozen=True, kw_only=True)
class Withdraw(Action[Field]):
    """Take a character out, with no test and no cost. For them the fight is over."""

    command = "withdraw"
    choice = "withdraw"
    who: CharacterId
    reason: Reason

    @property
    def actor(self) -> str:
        return self.who

    def check(self, board: Field) -> None:
        _insist_on_still_here(board, self.who)
        insist_on_no_blow(board)
        if board.able("party") == [self.who]:
            raise NotNow(
                say("{who} is the last able member of their side: end the fight instead.", who=named(self.who)), "who"
            )

    def perform(self, play: Play[Field]) -> None:
        depart(play, self.who, "withdrawn")


COMMANDS = (JudgeFlight, Withdraw)
EVENTS = (FlightJudged,)
