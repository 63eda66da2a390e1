"""The frame of a fight, whatever the game: its start, who comes and goes, its end, and its rewinds."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Annotated

from tracker.rules.board import Settings, Sheet
from tracker.rules.events import Event
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, Brought, Slate
from tracker.rules.state import CampaignState, Chain, Character, DiceMode, Fight, Outcome
from tracker.rules.values import CharacterId, Hash, Name, Number, Since


@dataclass(frozen=True, kw_only=True)
class Fighter:
    id: CharacterId
    name: Name
    sheet: Sheet
    slate: Annotated[Brought | None, Since(2)] = None
    bitten: Annotated[bool, Since(2)] = False
    """Everyone knows of their infection."""


def _assume(campaign: CampaignState, fighters: tuple[Fighter, ...]) -> None:
    for fighter in fighters:
        known = campaign.characters.get(fighter.id)
        if known is None or known.fight is None:
            slate = Slate.of(fighter.slate) if fighter.slate else BLANK
            campaign.characters[fighter.id] = Character(
                id=fighter.id, name=fighter.name, sheet=fighter.sheet, slate=slate, bitten_on_record=fighter.bitten
            )


def _seat(campaign: CampaignState, fight: Fight, fighters: tuple[Fighter, ...]) -> None:
    for fighter in fighters:
        who, sheet = fighter.id, fighter.sheet
        if who in fight.came and fight.sheet(who).with_orders_of(sheet) != sheet:
            # Their sheet changed while they were away, and a rewind to before their return would lose that.
            fight.floor = fight.last_command
        fight.left_at.pop(who, None)
        if fight.left.pop(who, None) is None:
            fight.came[who] = sheet
        fight.names[who] = fighter.name
        fight.board.sheets[who] = sheet
        fight.take_note(who, "infected" if fighter.bitten else "cured")
        campaign.update(who, fight=fight.number, last_fight=None)


def _hand_back(campaign: CampaignState, fight: Fight, who: str) -> None:
    campaign.update(who, sheet=fight.sheet(who), fight=None, last_fight=fight.number)


@dataclass(frozen=True, kw_only=True)
class FightStarted(Event):
    kind = "fight_started"
    number: Number
    rules: str
    version: int
    dice: DiceMode
    settings: Settings
    sheets: tuple[Fighter, ...]
    nonce: str | None = None
    anchor: Hash | None = None
    campaign: Annotated[str | None, Since(2)] = None
    """The id that its signatures name. A proof that has lost its lineage is then seen to be incomplete."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> Fight:
        fight = Fight(
            number=self.number,
            version=self.version,
            dice=self.dice,
            settings=self.settings,
            first=n - 1,
            size=n,
            last_command=n - 1,
            chain=Chain(nonce=self.nonce or "", anchor=self.anchor, link=self.anchor) if self.anchor else None,
            wait_seconds=self.settings.wait_seconds,
            board=self.settings.new_board(),
        )
        campaign.fights[self.number], campaign.fights_started = fight, self.number
        _seat(campaign, fight, self.sheets)
        return fight

    def assume(self, campaign: CampaignState) -> None:
        campaign.dice, campaign.settings, campaign.fights_started = self.dice, self.settings, self.number - 1
        campaign.version = self.version
        _assume(campaign, self.sheets)


@dataclass(frozen=True, kw_only=True)
class FightersJoined(Event):
    kind = "fighters_joined"
    sheets: tuple[Fighter, ...]

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        _seat(campaign, fight, self.sheets)

    def assume(self, campaign: CampaignState) -> None:
        _assume(campaign, self.sheets)


@dataclass(frozen=True, kw_only=True)
class FighterLeft(Event):
    kind = "fighter_left"
    who: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.left[self.who] = fight.board.sheets.pop(self.who)
        fight.left_at[self.who] = n
        _hand_back(campaign, fight, self.who)


@dataclass(frozen=True, kw_only=True)
class FightEnded(Event):
    kind = "fight_ended"
    outcome: Outcome
    cause: str
    clause: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.outcome, fight.ended_at = self.outcome, n
        fight.pause = fight.due = fight.due_for = None
        for who in fight.board.sheets:
            _hand_back(campaign, fight, who)
        del campaign.fights[fight.number]


@dataclass(frozen=True, kw_only=True)
class FightRewound(Event):
    """Holds the whole fight as it now stands, so that no reader has to look back to follow it."""

    kind = "fight_rewound"
    to: int
    restored: Fight
    moved: tuple[CharacterId, ...]
    """Those whose sheets and infections follow."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> Fight:
        fight = deepcopy(self.restored)
        for who in self.moved:
            sheet = fight.sheet(who).with_orders_of(campaign.sheet(who))
            marks = tuple(
                changed(mark, undone=fight.is_undone(mark.n)) if mark.fight == fight.number else mark
                for mark in campaign.characters[who].marks
            )
            here = fight.number if who in fight.board.sheets else None
            campaign.update(who, sheet=sheet, marks=marks, fight=here, last_fight=None if here else fight.number)
        campaign.fights[fight.number] = fight
        return fight

    def assume(self, campaign: CampaignState) -> None:
        campaign.library = campaign.library.still_assumed()
        # Standing orders stay, and those who were away may have given new ones where the proof can't see.
        for who, sheet in self.restored.board.sheets.items():
            if who in campaign.characters and campaign.characters[who].fight is None:
                campaign.update(who, sheet=campaign.sheet(who).with_orders_of(sheet))


@dataclass(frozen=True, kw_only=True)
class WaitLimited(Event):
    kind = "wait_limited"
    seconds: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.wait_seconds, fight.due, fight.due_for = self.seconds, None, None


@dataclass(frozen=True, kw_only=True)
class DeadlineSet(Event):
    """`due` is in UTC seconds. With none, the fight's wait has no deadline."""

    kind = "deadline_set"
    due: int | None = None
    wait: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.due, fight.due_for = self.due, self.wait


@dataclass(frozen=True, kw_only=True)
class FightNamed(Event):
    """From version 2 on. With no `name`, the fight has only its number again."""

    kind = "fight_named"
    name: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.name = self.name


EVENTS = (FightStarted, FightersJoined, FighterLeft, FightEnded, FightRewound, WaitLimited, DeadlineSet)
