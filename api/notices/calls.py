"""Whom the open fights wait for, and who of them has yet to be told. It reads nothing secret."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from api.notices.contacts import Kind
from tracker.application.campaign import Campaign
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.permission import plays
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.registry import turned
from tracker.rules.state import CampaignState, Fight

SHORTEST_REMINDED = 300
"""Seconds. With less time for a decision, a reminder would come on the heels of the question."""


class Call(NamedTuple):
    fight: int
    member: str
    kind: Kind


class Wait(NamedTuple):
    question: str
    """Tells this wait from the next."""
    players: tuple[str, ...] = ()
    """The members who can answer for a character that is waited for."""
    moderators: tuple[str, ...] = ()
    """Only if no player has anything left to answer."""

    def is_for(self, member: str) -> bool:
        return member in self.players or member in self.moderators


def wait_of(campaign: Campaign, number: int) -> Wait:
    state = campaign.state
    fight = state.fights.get(number)
    if fight is None or state.closed or number in state.unresumed:
        return Wait("")
    pause = fight.pause
    if pause is None:
        waiting = turned(campaign.book, fight.version).rules.waiting(fight.board)
        question, players = f"{waiting.what}/{waiting.key}", _playing(state, waiting.who)
    elif pause.source == "faces":
        question, players = f"faces/{pause.label}", _playing(state, [pause.who])
    elif pause.source == "cut":
        anybody = _with_role(state, "player")  # Any of them can cut, but it is the business of those who fight.
        fighting = tuple(member for member in _playing(state, fight.board.sheets) if member in anybody)
        question, players = f"cut/{pause.throw}", fighting or anybody
    else:
        return Wait("")
    return Wait(question, players, () if players else _with_role(state, "moderator"))


def _playing(state: CampaignState, characters: Iterable[str | None]) -> tuple[str, ...]:
    ours = [who for who in characters if who and who in state.characters]
    return tuple(one.id for one in state.members.values() if one.digest and any(plays(state, one, who) for who in ours))


def _with_role(state: CampaignState, role: str) -> tuple[str, ...]:
    return tuple(one.id for one in state.members.values() if one.digest and one.role == role)


def reminder_time(fight: Fight) -> int | None:
    """When a quarter of the time is left."""
    return fight.due - fight.wait_seconds // 4 if fight.due and fight.wait_seconds >= SHORTEST_REMINDED else None


@dataclass(kw_only=True)
class _Told:
    """What has been said about one fight."""

    round: str = ""
    asked: dict[str, str] = field(default_factory=dict)
    """The players who were called in this round, each with the last question that was open for them."""
    released: list[str] = field(default_factory=list)
    """Those of them who have acted since, whose time has run out, or for whom nothing waited for a while."""
    answered: bool = False
    """A player or the timeout has moved since a moderator did."""
    left_to_moderators: str = ""
    reminded: int | None = None


class Calls:
    """A player is called once a round. Only one who was released is called again, for a new question."""

    def __init__(self, kept: Json) -> None:
        self._fights = {int(number): _Told(**told) for number, told in kept.items()}

    def kept(self) -> Json:
        return {str(number): asdict(told) for number, told in self._fights.items()}

    def follow(self, state: CampaignState, records: Iterable[Record]) -> None:
        for _, number, command in records:
            if number and isinstance(command, CommandGiven):
                told = self._fights.setdefault(number, _Told())
                told.released = [one for one in told.asked if one in told.released or _releases(state, command, one)]
                if command.role == "moderator":
                    told.answered, told.left_to_moderators = False, ""
                elif command.role == "player" or command.by == "timeout":
                    told.answered = True

    def look(self, campaign: Campaign, now: float) -> list[Call]:
        """The calls that are new. Every command up to the campaign's last must have been followed."""
        state, calls = campaign.state, list[Call]()
        for number in self._fights.keys() - state.fights.keys():
            if self._fights.pop(number).answered:
                calls += (Call(number, member, "answered") for member in _with_role(state, "moderator"))
        for number, fight in state.fights.items():
            told, wait = self._fights.setdefault(number, _Told()), wait_of(campaign, number)
            calls += (Call(number, member, "move") for member in _newly_asked(told, fight, wait))
            calls += (Call(number, member, "answered") for member in _left_to_moderators(told, wait))
            if (time := reminder_time(fight)) and time <= now and told.reminded != fight.due:
                told.reminded = fight.due
                calls += (Call(number, member, "deadline") for member in wait.players if now < (fight.due or 0))
        return calls

    def next_reminder(self, state: CampaignState) -> int | None:
        fights = (one for one in state.fights.values() if self._fights.get(one.number, _Told()).reminded != one.due)
        return min(filter(None, map(reminder_time, fights)), default=None)


def _releases(state: CampaignState, command: CommandGiven, member: str) -> bool:
    """A delegate's move counts as their own, since the delegate may be a bot whose button they pressed."""
    by_delegate = command.role == "player" and plays(state, state.members[member], command.actor)
    return by_delegate or command.by in (member, "timeout")


def _newly_asked(told: _Told, fight: Fight, wait: Wait) -> Iterator[str]:
    if told.round != (current := f"{fight.board.round}/{fight.rewinds}"):
        told.round, told.asked, told.released = current, {}, []
    for member in wait.players:
        if member not in told.asked or (member in told.released and told.asked[member] != wait.question):
            yield member
    told.asked = {**told.asked, **dict.fromkeys(wait.players, wait.question)}
    # While dice are awaited, the question before them is still open for the others.
    told.released = [member for member in (told.released if fight.pause else told.asked) if member not in wait.players]


def _left_to_moderators(told: _Told, wait: Wait) -> tuple[str, ...]:
    if not wait.moderators:
        told.left_to_moderators = ""
        return ()
    is_news = told.answered and told.left_to_moderators != wait.question
    told.answered, told.left_to_moderators = False, wait.question
    return wait.moderators if is_news else ()
