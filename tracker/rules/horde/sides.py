"""Who stands on which side: a fight's set-up, and H18's comings and goings."""

from dataclasses import dataclass
from typing import Annotated, Literal, cast

from tracker.language.phrases import fields, named, say
from tracker.rules.campaign import fights
from tracker.rules.codec import Codec, Json
from tracker.rules.events import BoardEvent
from tracker.rules.horde.actions import CharacterAction, insist_on_present
from tracker.rules.horde.arming import entries_for, freeze
from tracker.rules.horde.board import MAX_GROUPS, MAX_ZOMBIES, Group, HordeBoard, People
from tracker.rules.horde.library import Armoury
from tracker.rules.horde.recovery import recover_after_fight
from tracker.rules.horde.sheet import MAX_STAT, HordeSheet
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState
from tracker.rules.values import MAX_FIGHTERS, Between, Length, Reason

Groups = Annotated[tuple[Group, ...], Length(0, MAX_GROUPS)]


@dataclass(frozen=True, kw_only=True)
class Arrivals(BoardEvent[HordeBoard]):
    """Newcomers join the end of their roster."""

    party: tuple[str, ...]
    opponents: tuple[str, ...]
    zombies: tuple[Group, ...]

    def change(self, board: HordeBoard) -> None:
        board.party += self.party
        board.opponents += self.opponents
        board.groups += self.zombies
        foes = len(self.opponents) + sum(group.count for group in self.zombies)
        _enlist(board, "party", self.party, foes)
        _enlist(board, "opponents", self.opponents, len(self.party))


def _enlist(board: HordeBoard, side: People, newcomers: tuple[str, ...], new_enemies: int) -> None:
    board.tellers.update(dict.fromkeys(newcomers, side))
    board.tales[side] = changed(board.tales[side], met=board.tales[side].met + new_enemies)


@dataclass(frozen=True, kw_only=True)
class SidesFormed(Arrivals):
    kind = "sides_formed"
    foes: Literal["opponents", "zombies"]
    zombie_defence: int

    def change(self, board: HordeBoard) -> None:
        board.foes, board.zombie_defence = self.foes, self.zombie_defence
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class SidesReinforced(Arrivals):
    kind = "sides_reinforced"
    clause: str = "H18"


@dataclass(frozen=True, kw_only=True)
class CharacterWithdrawn(BoardEvent[HordeBoard]):
    kind = "character_withdrawn"
    who: str
    side: People
    clause: str = "H18"

    def change(self, board: HordeBoard) -> None:
        board.roster(self.side).remove(self.who)


def _insist_on_room(groups: list[Group], refusal: type[Malformed | NotNow]) -> None:
    if sum(group.count for group in groups) > MAX_ZOMBIES:
        raise refusal(say("A horde has {most:,} zombies at most.", most=MAX_ZOMBIES), "zombies")
    if len(groups) > MAX_GROUPS:
        raise refusal(say("A horde has {most} groups at most.", most=MAX_GROUPS), "zombies")


def _insist_on_between_rounds(board: HordeBoard) -> None:
    if board.stage != "between":
        raise NotNow(say("That can only be done between rounds, and round {round} is under way.", round=board.round))


@dataclass(frozen=True, kw_only=True)
class StartFight(fights.StartFight[HordeBoard]):
    """Start a fight: a party against either zombies or opponents."""

    opponents: fights.Newcomers = ()
    zombies: Groups = ()
    zombie_defence: Annotated[int, Between(0, MAX_FIGHTERS * MAX_STAT)] = 0

    def validate(self) -> None:
        if self.opponents and self.zombies:
            raise Malformed(say("A fight has either zombies or opponents, not both."), "opponents")
        if not (self.opponents or self.zombies):
            raise Malformed(say("A fight needs either zombies or opponents."), "zombies")
        if self.opponents and self.zombie_defence:
            raise Malformed(say("Only zombies have it."), "zombie_defence")
        _insist_on_room(list(self.zombies), Malformed)

    def rosters(self) -> dict[str, tuple[str, ...]]:
        return {"party": self.party, "opponents": self.opponents}

    def encounter(self, codec: Codec, campaign: CampaignState, *, any_party: bool) -> Json:
        """With the entries for what its sealed sheets carry. The fight freezes those, so its proof has them too."""
        known = campaign.characters
        allies = [] if any_party else [who for who in self.party if who in known and known[who].sheet.npc]
        sheets = [known[who].sheet for who in (*allies, *self.opponents) if who in known]
        entries = entries_for(campaign.library, cast(list[HordeSheet], sheets))
        sealed = super().encounter(codec, campaign, any_party=any_party)
        return sealed | {"library": codec.dump(Armoury(items=entries))}

    def set_up(self, play: Play[HordeBoard]) -> None:
        for side, roster in self.rosters().items():
            if roster and not any(play.board.sheets[who].able for who in roster):
                raise NotNow(say("Every side starts with someone able."), side)
        play.emit(
            SidesFormed(
                foes="zombies" if self.zombies else "opponents",
                party=self.party,
                opponents=self.opponents,
                zombies=self.zombies,
                zombie_defence=self.zombie_defence,
            )
        )
        freeze(play, (*self.party, *self.opponents))


@dataclass(frozen=True, kw_only=True)
class Reinforce(fights.Reinforce[HordeBoard]):
    """Between rounds, bring newcomers to either side."""

    opponents: fights.Newcomers = ()
    zombies: Groups = ()

    def validate(self) -> None:
        if not (self.party or self.opponents or self.zombies):
            raise Malformed(
                say("Give at least one of: {fields}.", fields=fields("party", "opponents", "zombies")), "party"
            )
        _insist_on_room(list(self.zombies), Malformed)

    def rosters(self) -> dict[str, tuple[str, ...]]:
        return {"party": self.party, "opponents": self.opponents}

    def check(self, board: HordeBoard) -> None:
        _insist_on_between_rounds(board)
        if self.opponents if board.foes == "zombies" else self.zombies:
            if board.foes == "zombies":
                raise NotNow(say("This fight is against zombies."), "opponents")
            raise NotNow(say("This fight is against opponents."), "zombies")
        _insist_on_room([*board.groups, *self.zombies], NotNow)

    def perform(self, play: Play[HordeBoard]) -> None:
        play.emit(SidesReinforced(party=self.party, opponents=self.opponents, zombies=self.zombies))
        freeze(play, (*self.party, *self.opponents))


@dataclass(frozen=True, kw_only=True)
class Withdraw(CharacterAction):
    """Between rounds, take a character out. For them the fight is over."""

    command = "withdraw"
    choice = "withdraw"
    reason: Reason

    def check(self, board: HordeBoard) -> None:
        _insist_on_between_rounds(board)
        insist_on_present(board, self.who)
        if board.able(board.tellers[self.who]) == [self.who]:
            raise NotNow(
                say("{who} is the last able member of their side: end the fight instead.", who=named(self.who)), "who"
            )

    def perform(self, play: Play[HordeBoard]) -> None:
        play.emit(CharacterWithdrawn(who=self.who, side=play.board.tellers[self.who]))
        recover_after_fight(play, self.who)
        play.dismiss(self.who)


COMMANDS = (StartFight, Reinforce, Withdraw)
EVENTS = (SidesFormed, SidesReinforced, CharacterWithdrawn)
