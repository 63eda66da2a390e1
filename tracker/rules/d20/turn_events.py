"""Who is in a fight, whose turn it is, and the actions that need no blow or flight."""

from dataclasses import dataclass
from typing import Literal

from tracker.rules.campaign.running import FRESH_RUN
from tracker.rules.d20.board import Attempt, Field, Place, Side, Stance, side_of
from tracker.rules.d20.library import Additions, additions
from tracker.rules.d20.odds import SIDES, faces_at_or_under
from tracker.rules.d20.sheets import Enemy
from tracker.rules.events import BoardEvent, Conduct, Event, Trial
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState

Arrival = Literal["start", "reinforce", "noise"]


@dataclass(frozen=True, kw_only=True)
class LibraryFrozen(BoardEvent[Field]):
    """The campaign's own entries that this fight is about to use, as they are now and will stay for it."""

    kind = "library_frozen"
    entries: Additions

    def change(self, board: Field) -> None:
        board.frozen |= self.entries

    def assume(self, campaign: CampaignState) -> None:
        campaign.library = additions(campaign.library) | self.entries

    def conduct(self) -> Conduct:
        return Conduct(redefined=(*self.entries.weapons, *self.entries.items))


@dataclass(frozen=True, kw_only=True)
class PlaceSet(BoardEvent[Field]):
    kind = "place_set"
    place: Place
    cause: Literal["start", "moderator"]
    clause: str = "D20"

    def change(self, board: Field) -> None:
        board.place = self.place


@dataclass(frozen=True, kw_only=True)
class PartyJoined(BoardEvent[Field]):
    kind = "party_joined"
    ids: tuple[str, ...]
    cause: Arrival
    clause: str

    def change(self, board: Field) -> None:
        board.party.extend(self.ids)
        board.departed = {who: sheet for who, sheet in board.departed.items() if who not in self.ids}
        board.stances.update({who: Stance(acted_in=board.turn) for who in self.ids})


@dataclass(frozen=True, kw_only=True)
class EnemiesJoined(BoardEvent[Field]):
    """One group, all with the same sheet."""

    kind = "enemies_joined"
    ids: tuple[str, ...]
    sheet: Enemy
    cause: Arrival
    clause: str

    def change(self, board: Field) -> None:
        board.enemies.extend(self.ids)
        board.enemy_sheets.update(dict.fromkeys(self.ids, self.sheet))
        board.stances.update({who: Stance(acted_in=board.turn) for who in self.ids})
        board.able_enemies += len(self.ids)


@dataclass(frozen=True, kw_only=True)
class StarterDecided(Event):
    kind = "starter_decided"
    side: Side
    cause: Literal["ambush", "acts_first", "default"]
    clause: str = "D1"


@dataclass(frozen=True, kw_only=True)
class TurnBegan(BoardEvent[Field]):
    kind = "turn_began"
    round: int
    side: Side
    low: bool
    """Every able member of the side is low, so that D12 refuses them a flight in this turn."""
    clause: str = "D2"

    def change(self, board: Field) -> None:
        board.turn += 1
        board.round, board.side, board.low = self.round, self.side, self.low
        board.advancing, board.shots, board.pressed, board.enemies_done = False, 0, {}, 0
        if self.side == "party":
            board.lure = None


@dataclass(frozen=True, kw_only=True)
class TurnAdvanced(BoardEvent[Field]):
    kind = "turn_advanced"
    side: Side
    skipped: tuple[str, ...] = ()
    """The characters who do nothing."""
    clause: str = "D4"

    def change(self, board: Field) -> None:
        board.advancing = self.side == "enemies"
        if board.advancing:
            board.run = FRESH_RUN
        for who in self.skipped:
            board.spend_action(who)

    def conduct(self) -> Conduct:
        return Conduct(skipped=self.skipped)


@dataclass(frozen=True, kw_only=True)
class AdvancePaused(BoardEvent[Field]):
    """The command has made as many events as one may. The next `advance` goes on from here."""

    kind = "advance_paused"
    clause: str = "D4"

    def change(self, board: Field) -> None:
        board.advancing = False


@dataclass(frozen=True, kw_only=True)
class Acted(BoardEvent[Field]):
    """Spends the action of `who`."""

    who: str

    def change(self, board: Field) -> None:
        board.spend_action(self.who)


@dataclass(frozen=True, kw_only=True)
class EnemyWaited(Acted):
    kind = "enemy_waited"
    cause: Literal["crippled", "reach"]
    clause: str = "D4"


@dataclass(frozen=True, kw_only=True)
class Approached(Acted):
    """`enemy` is the one whose distance shrinks, whoever moved."""

    kind = "approached"
    enemy: str
    before: int
    after: int
    clause: str

    def change(self, board: Field) -> None:
        board.enemy_sheets[self.enemy] = changed(board.enemy_sheets[self.enemy], distance=self.after)
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class Protected(Acted):
    kind = "protected"
    clause: str = "D6"

    def change(self, board: Field) -> None:
        board.change_stance(self.who, protected_through=board.turn + 1)
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class ItemUsed(Acted):
    """Between fights it changes nothing itself. `item_spent` and the item's effects follow."""

    kind = "item_used"
    item: str
    target: str
    revives: bool = False
    smoke: int = 0
    clause: str

    def change(self, board: Field) -> None:
        board.smoke[side_of(self.who)] += self.smoke
        if self.revives:
            board.spend_action(self.target)
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class Improvised(Acted):
    kind = "improvised"
    text: str
    cost: int
    test: int | None = None
    clause: str = "D18"

    def change(self, board: Field) -> None:
        board.attempt = None if self.test is None else Attempt(who=self.who, test=self.test)
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class ImprovisationTested(BoardEvent[Field]):
    kind = "improvisation_tested"
    who: str
    number: int
    face: int
    passed: bool
    clause: str = "D18"

    def change(self, board: Field) -> None:
        board.attempt = None

    def trial(self) -> Trial:
        return Trial(self.who, faces_at_or_under(self.number), SIDES, self.passed)


@dataclass(frozen=True, kw_only=True)
class NoiseRolled(BoardEvent[Field]):
    kind = "noise_rolled"
    shots: int
    face: int
    drawn: int
    """The face of the `shamblers_die`; 0 if nothing heard."""
    clause: str = "D17"

    def change(self, board: Field) -> None:
        board.shots = 0


@dataclass(frozen=True, kw_only=True)
class EnemyRuled(BoardEvent[Field]):
    """The changes that the ruling makes follow it."""

    kind = "enemy_ruled"
    who: str
    clause: str = "D18"

    def change(self, board: Field) -> None:
        # It may raise an enemy that the turn has already passed over.
        board.enemies_done = 0


EVENTS = (
    LibraryFrozen,
    PlaceSet,
    PartyJoined,
    EnemiesJoined,
    StarterDecided,
    TurnBegan,
    TurnAdvanced,
    AdvancePaused,
    EnemyWaited,
    Approached,
    Protected,
    ItemUsed,
    Improvised,
    ImprovisationTested,
    NoiseRolled,
    EnemyRuled,
)
