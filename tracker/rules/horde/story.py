"""H19: telling a computed round in turns. Nothing here changes a number that the fight depends on."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.language.phrases import named, say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Action
from tracker.rules.events import BoardEvent
from tracker.rules.horde.board import MAX_ZOMBIES, HordeBoard, People
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.shapes import changed
from tracker.rules.values import Between, CharacterId, Story

Enemies = Annotated[int, Between(0, MAX_ZOMBIES)]


@dataclass(frozen=True, kw_only=True)
class EnemiesReleased(BoardEvent[HordeBoard]):
    kind = "enemies_released"
    to: People
    attack: int
    kill: int
    text: str | None = None
    clause: str = "H19"

    def change(self, board: HordeBoard) -> None:
        tale = board.tales[self.to]
        # Once all are released, those to be killed come from those that were only to be attacked.
        released = min(tale.released + self.attack + self.kill, tale.met - tale.slain)
        board.tales[self.to] = changed(tale, released=released, doomed=tale.doomed + self.kill)


@dataclass(frozen=True, kw_only=True)
class Narrated(BoardEvent[HordeBoard]):
    """`hits` and `kills` are the claims that stand. `early` counts the others, which are recorded as `result`."""

    kind = "narrated"
    who: str | None = None
    side: People
    text: str
    hits: int
    kills: int
    early: int
    result: Literal["miss", "blocked"] | None = None
    clause: str = "H19"

    def change(self, board: HordeBoard) -> None:
        tale, kills = board.tales[self.side], self.kills
        board.tales[self.side] = changed(
            tale, released=tale.released - kills, doomed=tale.doomed - kills, slain=tale.slain + kills
        )


def releasable(board: HordeBoard, to: People) -> tuple[int, int]:
    """How many more enemies can be released to be attacked, and how many to be killed."""
    tale = board.tales[to]
    mortal = board.killed if board.foes == "zombies" else tale.met
    return tale.met - tale.slain - tale.released, mortal - tale.slain - tale.doomed


@dataclass(frozen=True, kw_only=True)
class Release(Action[HordeBoard]):
    """Release enemies to the story: so many to `attack`, and so many to `kill`."""

    command = "release"
    aside = True
    attack: Enemies = 0
    kill: Enemies = 0
    to: People = "party"
    text: Story | None = None

    def validate(self) -> None:
        if not (self.attack or self.kill):
            raise Malformed(say("Give attack or kill above 0."), "attack")

    def check(self, board: HordeBoard) -> None:
        if self.to == "opponents" and board.foes == "zombies":
            raise NotNow(say("This fight is against zombies."), "to")
        to_attack, to_kill = releasable(board, self.to)
        if self.kill > to_kill:
            if board.foes == "zombies":
                why = say("That is more kills than the rounds have computed: {n:,} can still be released.")
            else:
                why = say("That is more kills than there are enemies: {n:,} can still be released.")
            raise NotNow(why.given(n=to_kill), "kill")
        if self.attack > to_attack:
            raise NotNow(
                say("That is more enemies than there are: {n:,} can still be released.", n=to_attack), "attack"
            )

    def perform(self, play: Play[HordeBoard]) -> None:
        play.emit(EnemiesReleased(to=self.to, attack=self.attack, kill=self.kill, text=self.text))


@dataclass(frozen=True, kw_only=True)
class Narrate(Action[HordeBoard]):
    """Tell part of the fight, claiming `hits` and `kills` on released enemies. A moderator may leave out `who`."""

    command = "narrate"
    giver = "actor"
    aside = True
    who: CharacterId | None = None
    text: Story
    hits: Enemies = 0
    kills: Enemies = 0

    @property
    def actor(self) -> str | None:
        return self.who

    def decide(self, context: Context) -> None:
        if self.who:
            context.character(self.who, "who")
        super().decide(context)

    def check(self, board: HordeBoard) -> None:
        if self.who and self.who not in board.tellers:
            raise NotNow(say("{who} has taken no part in this fight.", who=named(self.who)), "who")

    def perform(self, play: Play[HordeBoard]) -> None:
        """What is claimed too early is a miss or, against humans, blocked. The text is kept."""
        board = play.board
        side = board.tellers[self.who] if self.who else "party"
        hits, kills = min(self.hits, board.tales[side].released), min(self.kills, board.tales[side].doomed)
        early = self.hits - hits + self.kills - kills
        result: Literal["miss", "blocked"] = "miss" if board.foes == "zombies" else "blocked"
        play.emit(
            Narrated(
                who=self.who,
                side=side,
                text=self.text,
                hits=hits,
                kills=kills,
                early=early,
                result=result if early else None,
            )
        )


COMMANDS = (Release, Narrate)
EVENTS = (EnemiesReleased, Narrated)
