"""A campaign as it stands. It holds no history: a closed fight leaves it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from tracker.rules.board import Library, Settings, Sheet
from tracker.rules.carrying import Stash
from tracker.rules.lineage import Closure, Continuation, Restore
from tracker.rules.own_fields import OwnField, Submission
from tracker.rules.roll_terms import AskedRoll, SecretRoll
from tracker.rules.roster import Roster, in_order
from tracker.rules.seals import StandingSeal
from tracker.rules.shapes import changed
from tracker.rules.slates import FlagNotes
from tracker.rules.state.fight import Chain, DiceMode, Fight
from tracker.rules.state.people import FIRST_GROUP, Character, Member
from tracker.rules.values import Opaque, Since


@dataclass(frozen=True, kw_only=True)
class PastVersion:
    """A version of the rules that the campaign was upgraded from."""

    version: int
    last_fight: int
    last_event: int


@dataclass(frozen=True, kw_only=True)
class Group:
    """Characters who share a clock and a stash."""

    id: str
    name: str | None = None
    """The first group has none until it is given one."""
    clock: int = 0
    moved_at: int = 0
    stash: Stash = field(default_factory=Stash)


@dataclass(kw_only=True)
class CampaignState:
    rules: str
    version: int
    settings: Settings
    library: Library
    name: str = ""
    nonce: str = ""
    """The server derives the campaign's key from it."""
    dice: DiceMode = "sealed"
    members_only: bool = False
    size: int = 0
    clock: int = 0
    """The first group's."""
    clock_moved_at: int = 0
    calendar: str | None = None
    """The date and time at which the clock stood at 0."""
    members: dict[str, Member] = field(default_factory=dict)
    characters: Annotated[Roster[Character], Opaque] = field(default_factory=Roster)
    fights: dict[int, Fight] = field(default_factory=dict)
    """The open ones."""
    fights_started: int = 0
    chains: tuple[Chain, ...] = ()
    """For free rolls: the one in use, and the next."""
    disputes_opened: int = 0
    open_disputes: tuple[int, ...] = ()
    flag_notes: FlagNotes = field(default_factory=FlagNotes)
    upgrades: Annotated[tuple[PastVersion, ...], Since(2)] = ()
    moves: Annotated[tuple[Continuation, ...], Since(2)] = ()
    closed: Annotated[Closure | None, Since(2)] = None
    restores: Annotated[tuple[Restore, ...], Since(2)] = ()
    unresumed: Annotated[tuple[int, ...], Since(2)] = ()
    """The fights that were open across a declared restore, and wait for `resume`."""
    fields: Annotated[tuple[OwnField, ...], Since(2)] = ()
    submissions: Annotated[tuple[Submission, ...], Since(2)] = ()
    groups: Annotated[dict[str, Group], Since(2)] = field(default_factory=dict)
    """Ask `group` for one: the first is here only once it has a name or a stash, and its clock is the campaign's."""
    groups_formed: Annotated[int, Since(2)] = 0
    seals: Annotated[tuple[StandingSeal, ...], Since(2)] = ()
    asked_rolls: Annotated[tuple[AskedRoll, ...], Since(2)] = ()
    secret_rolls: Annotated[dict[str, SecretRoll], Since(2)] = field(default_factory=dict)
    """Those that are not revealed, by the number of the secret event."""

    def group(self, group: str) -> Group:
        if group != FIRST_GROUP:
            return self.groups[group]
        return changed(self.groups.get(group) or Group(id=group), clock=self.clock, moved_at=self.clock_moved_at)

    def update_group(self, group: str, **fields: Any) -> None:
        if group == FIRST_GROUP:
            self.clock = fields.pop("clock", self.clock)
            self.clock_moved_at = fields.pop("moved_at", self.clock_moved_at)
        if fields:
            self.groups = {**self.groups, group: changed(self.groups.get(group) or Group(id=group), **fields)}

    def all_groups(self) -> list[Group]:
        return [self.group(one) for one in in_order({FIRST_GROUP, *self.groups})]

    def standing_groups(self) -> list[Group]:
        """All but a first group that everybody has left, with no name and nothing in its stash."""
        first, *others = self.all_groups()
        left = others and not (first.name or first.stash.items or self.members_of(first.id))
        return others if left else [first, *others]

    @property
    def home(self) -> str:
        """The group whose clock stands for the campaign's, and that a newcomer joins."""
        return self.standing_groups()[0].id if self.groups else FIRST_GROUP

    def members_of(self, group: str) -> list[str]:
        return in_order(one.id for one in self.characters.in_play() if one.group == group)

    def group_of(self, who: str) -> str:
        return self.characters[who].group

    def clock_of(self, who: str) -> int:
        group = self.characters[who].group
        return self.clock if group == FIRST_GROUP else self.groups[group].clock

    def version_of(self, fight: int | None) -> int:
        """A fight stays under the version that it began with."""
        return next((one.version for one in self.upgrades if fight and fight <= one.last_fight), self.version)

    def version_at(self, n: int) -> int:
        """The version that the campaign had at this event."""
        return next((one.version for one in self.upgrades if n <= one.last_event), self.version)

    def sheet(self, who: str) -> Sheet:
        character = self.characters[who]
        return character.sheet if character.fight is None else self.fights[character.fight].sheet(who)

    def status(self, who: str) -> str:
        return "retired" if self.characters[who].retired else self.sheet(who).status

    def update(self, who: str, **fields: Any) -> None:
        self.characters[who] = changed(self.characters[who], **fields)

    def rewindable(self) -> set[int]:
        """The fights, open or closed, that a rewind might still reach. An audit can forget the others' events."""
        return {*self.fights, *(one.last_fight for one in self.characters.values() if one.last_fight)}

    def copy(self, clone: Callable[[Fight], Fight], only: int | None = None) -> "CampaignState":
        """A copy that events may change. With `only`, the other fights are shared; 0 shares them all."""
        fights = {n: clone(fight) if only in (None, n) else fight for n, fight in self.fights.items()}
        return changed(self, members=dict(self.members), characters=self.characters.copy(), fights=fights)
