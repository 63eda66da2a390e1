"""Starting, reinforcing and ending a fight, and bringing it the dice or the deadline that it waits for."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, Generic

from tracker.language.phrases import said, say
from tracker.rules.board import B, Library, WaitSeconds
from tracker.rules.campaign.configuring import check_secret_bites
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.dice_events import FacesTyped, PepperCommitted
from tracker.rules.campaign.fight_events import (
    DeadlineSet,
    Fighter,
    FightersJoined,
    FightNamed,
    FightStarted,
    WaitLimited,
)
from tracker.rules.campaign.fight_play import used_up
from tracker.rules.campaign.sealing import open_seal
from tracker.rules.campaign.throws import open_throw
from tracker.rules.campaign.witnessing import name_witnesses
from tracker.rules.codec import Codec, Json
from tracker.rules.commands import Action, Command
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.seals import SealOpening
from tracker.rules.state import CampaignState, Pause
from tracker.rules.values import (
    MAX_FIGHTERS,
    CharacterId,
    Internal,
    Length,
    Matches,
    Name,
    Number,
    Reason,
    Roster,
    Since,
)

Newcomers = Annotated[tuple[CharacterId, ...], Length(0, MAX_FIGHTERS)]


def muster(context: Context, rosters: dict[str, tuple[str, ...]]) -> tuple[Fighter, ...]:
    """The characters that a command brings into a fight, with their sheets."""
    fighters: dict[str, Fighter] = {}
    group = next(map(context.campaign.group_of, context.fight.board.sheets if context.fight else ()), None)
    for field, roster in rosters.items():
        for who in roster:
            character = context.at_rest(who, field)
            group = group or character.group
            context.insist_on_group(who, group, field)  # A fight is within one clock.
            if who in fighters:
                raise Malformed(say("{who} is named twice.", who=character.name), field)
            slate = character.slate.brought() if context.version > 1 else None
            bitten = context.version > 1 and character.openly_bitten
            fighters[who] = Fighter(id=who, name=character.name, sheet=character.sheet, slate=slate, bitten=bitten)
        if len(fighters.keys() | (context.fight.came if context.fight else ())) > MAX_FIGHTERS:
            raise Malformed(say("At most {most} characters can take part in a fight.", most=MAX_FIGHTERS), field)
    return tuple(fighters.values())


def _commit_peppers(context: Context, fighters: tuple[Fighter, ...]) -> None:
    fight = context.play.fight
    if fight.settings.secret_bites and fight.chain:
        # In version 1, someone who comes back keeps theirs. Later versions leave `peppers` empty.
        for who in (fighter.id for fighter in fighters if fighter.id not in fight.peppers):
            joined = context.next if fight.version > 1 else 0
            commitment = context.inputs.pepper_commitment(context.next, fight.chain, who, joined)
            context.emit(PepperCommitted(who=who, commitment=commitment))


@dataclass(frozen=True, kw_only=True)
class StartFight(Command, Generic[B]):
    """Start a fight."""

    command = "start_fight"
    path = "fights"
    reply = "fight"
    creates = True
    choice = "set_up"
    party: Roster
    opening: Annotated[SealOpening | None, Since(2), Internal] = None
    name: Annotated[Name | None, Since(2)] = None

    def rosters(self) -> dict[str, tuple[str, ...]]:
        """The characters who take part, by the field that names them."""
        return {"party": self.party}

    @abstractmethod
    def set_up(self, play: Play[B]) -> None:
        """Puts everyone on their side, or refuses. The characters' sheets are on the board already."""

    def drawn_from(self, library: Library) -> Library | None:
        """The campaign's own entries that its enemies use."""
        return None

    def encounter(self, codec: Codec, campaign: CampaignState, *, any_party: bool) -> Json:
        """What a seal commits to. It holds the sheets and entries themselves, since a name can change its meaning."""

        def standing_for(who: str, field: str) -> object:
            one = campaign.characters.get(who)
            if one is None or (field == "party" and not one.sheet.npc):
                return who
            return {"name": one.name, "sheet": codec.dump(one.sheet)}

        rosters = {field: [standing_for(who, field) for who in roster] for field, roster in self.rosters().items()}
        left_out = ("opening", "party") if any_party else ("opening",)
        set_up = {name: value for name, value in (codec.dump(self) | rosters).items() if name not in left_out}
        entries = self.drawn_from(campaign.library)
        return {"set_up": set_up, "library": codec.dump(entries) if entries else {}}

    def concerns(self, campaign: CampaignState) -> int:
        return campaign.fights_started + 1

    def decide(self, table: Context) -> None:
        campaign = table.campaign
        check_secret_bites(campaign.settings, campaign.dice)
        fighters = muster(table, self.rosters())
        nonce, anchor = (None, None) if campaign.dice == "table" else table.inputs.chain(table.next)
        table.emit(
            FightStarted(
                number=self.concerns(campaign),
                rules=campaign.rules,
                version=campaign.version,
                dice=campaign.dice,
                settings=campaign.settings,
                sheets=fighters,
                nonce=nonce,
                anchor=anchor,
                campaign=table.inputs.campaign_id() if table.version > 1 else None,
            )
        )
        # Under version 1, `name` and `opening` can only be a game's own fields.
        if table.version > 1 and self.name:
            table.emit(FightNamed(name=self.name))
        if campaign.dice == "witnessed":
            name_witnesses(table)
        _commit_peppers(table, fighters)
        if table.version > 1 and (opening := self.opening):
            open_seal(table, opening, self.encounter(table.book.codec, campaign, any_party=opening.any_party))
        self.set_up(table.play)
        table.play.play_on()


@dataclass(frozen=True, kw_only=True)
class Reinforce(Action[B]):
    """Bring newcomers into a fight."""

    # `check` sees the board without the newcomers; `perform` finds their sheets on it, and may refuse too.
    command = "reinforce"
    choice = "reinforce"
    reason: Reason
    party: Newcomers = ()

    def rosters(self) -> dict[str, tuple[str, ...]]:
        return {"party": self.party}

    def decide(self, context: Context) -> None:
        play = context.play
        play.insist_on_playable()
        self.check(play.board)
        if fighters := muster(context, self.rosters()):
            context.emit(FightersJoined(sheets=fighters))
            _commit_peppers(context, fighters)
        self.perform(play)
        play.play_on()


@dataclass(frozen=True, kw_only=True)
class NameFight(Action[Any]):
    """Give a fight a name, during it or after it. With no `name`, it has only its number again."""

    command = "name_fight"
    aside = True
    name: Name | None = None

    def perform(self, play: Play[Any]) -> None:
        play.emit(FightNamed(name=self.name))


@dataclass(frozen=True, kw_only=True)
class End(Action[Any]):
    """End a fight early."""

    command = "end"
    choice = "end"
    reason: Reason

    def decide(self, context: Context) -> None:
        context.play.insist_on_open()
        context.play.abandon_throw()
        context.play.end("ended", "moderator", "")


_NOT_WAITING = {
    "faces": say("This fight is not waiting for faces."),
    "cut": say("This fight is not waiting for a cut."),
    "beacon": say("This fight is not waiting for the beacon."),
}


def _awaited(context: Context, source: str) -> Pause:
    context.play.insist_on_open()
    pause = context.play.fight.pause
    if pause is None or pause.source != source:
        raise NotNow(_NOT_WAITING[source])
    return pause


def _throw(context: Context, pause: Pause, outside: bytes) -> None:
    play = context.play
    assert play.fight.chain
    play.dice.throw = open_throw(context, play.fight.chain, outside)
    play.play_on(pause.rolled)


@dataclass(frozen=True, kw_only=True)
class TypeFaces(Action[Any]):
    """Type the faces of the real dice that a fight is waiting for."""

    command = "faces"
    giver = "actor"

    def acts_for(self, context: Context) -> str | None:
        pause = context.play.fight.pause
        return pause.who if pause else None

    def decide(self, context: Context) -> None:
        if not context.faces:
            raise Malformed(say("Must hold at least one face."), "faces")
        pause = _awaited(context, "faces")
        context.emit(FacesTyped())
        context.play.play_on(pause.rolled)


@dataclass(frozen=True, kw_only=True)
class Cut(Action[Any]):
    """Cut the dice with random bytes of your own. A moderator cannot."""

    command = "cut"
    giver = "player"
    cut: Annotated[str, Matches("(?:[0-9a-fA-F]{2}){16,64}", said("16 to 64 bytes, in hex"))]
    throw: Number | None = None

    def decide(self, context: Context) -> None:
        pause = _awaited(context, "cut")
        if self.throw not in (None, pause.throw):
            raise NotNow(say("The throw that is waiting is number {throw}.", throw=str(pause.throw)), "throw")
        _throw(context, pause, bytes.fromhex(self.cut))


@dataclass(frozen=True, kw_only=True)
class Beacon(Action[Any]):
    """The beacon's round has come."""

    command = "beacon"
    giver = "beacon"
    round: Number
    signature: Annotated[str, Matches("[0-9a-f]{96}", said("48 bytes, in hex"))]

    def decide(self, context: Context) -> None:
        pause = _awaited(context, "beacon")
        if self.round != pause.round:
            raise NotNow(say("The throw is waiting for round {round}.", round=str(pause.round)), "round")
        context.inputs.vouch(context.campaign.size, self.round, bytes.fromhex(self.signature))
        _throw(context, pause, bytes.fromhex(self.signature))


@dataclass(frozen=True, kw_only=True)
class LimitWait(Action[Any]):
    """Change the time that players get for each decision in this fight, and start the present wait anew."""

    command = "deadline"
    choice = "deadline"
    seconds: WaitSeconds

    def decide(self, context: Context) -> None:
        context.play.insist_on_playable()
        context.emit(WaitLimited(seconds=self.seconds))
        context.play.keep_time()


@dataclass(frozen=True, kw_only=True)
class TimeOut(Action[Any]):
    """A wait's deadline has passed."""

    command = "timeout"
    giver = "timeout"

    def decide(self, context: Context) -> None:
        play = context.play
        if play.fight.due is None or context.order.at < play.fight.due:
            raise NotNow(say("No deadline has passed."))
        context.emit(DeadlineSet())
        if (default := context.rules.default(play.board)) and not used_up(play.fight):
            play.take(default)


COMMANDS = (End, TypeFaces, Cut, Beacon, LimitWait, TimeOut)
