"""A campaign as it stands. It holds no history: a closed fight leaves it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from tracker.rules.board import Board, Library, News, Settings, Sheet
from tracker.rules.carrying import Stash
from tracker.rules.lineage import Closure, Continuation, Restore
from tracker.rules.own_fields import FieldValue, OwnField, Submission
from tracker.rules.panel import Panel
from tracker.rules.roll_terms import AskedRoll, SecretRoll
from tracker.rules.roster import Roster, in_order
from tracker.rules.seals import StandingSeal
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, FlagNotes, Slate
from tracker.rules.values import Opaque, Since

DiceMode = Annotated[Literal["sealed", "table", "cut", "beacon", "witnessed"], Since(2, ("witnessed",))]
Outcome = Literal["won", "lost", "escaped", "ended"]
Role = Annotated[Literal["moderator", "player", "witness"], Since(2, ("witness",))]

FIRST_GROUP = "g1"


@dataclass(frozen=True, kw_only=True)
class Mark:
    """A bite, a remedy or a ruling on an infection. It stays after a rewind, since the rewind can be rewound."""

    n: int
    bite: bool
    deadline: int | None = None
    """In game minutes, on its character's clock. None for a cure."""
    fight: int | None = None
    secret: bool = False
    undone: bool = False
    exposed: bool = False
    """It is public only because its pepper was used again after a reveal. The rules still take it for a secret."""
    delay: Annotated[int, Since(2)] = 0
    """The minutes that a remedy adds to the deadline that stands before it, if one does."""


@dataclass(frozen=True, kw_only=True)
class Character:
    id: str
    name: str
    sheet: Sheet
    """Out of date while they are in a fight: ask `CampaignState.sheet`."""
    retired: bool = False
    fight: int | None = None
    last_fight: int | None = None
    """The fight that left their sheet as it is now, and so may still be rewound."""
    delegate: str | None = None
    marks: tuple[Mark, ...] = ()
    revealed_at: int = 0
    revealed_fight: int | None = None
    """The fight that they were in, or had just left, at that reveal."""
    fights_at_reveal: int = 0
    """How many fights had begun by then. Their peppers for those are out, and are used again if they come back."""
    fresh_peppers: tuple[int, ...] = ()
    """Those of these fights that they first joined after the reveal."""
    slate: Slate = BLANK
    group: Annotated[str, Since(2)] = FIRST_GROUP
    drift: Annotated[int, Since(2)] = 0
    """How far changes of group have moved their deadlines, for a witness who learns of a secret one later."""
    fields: Annotated[dict[str, FieldValue], Since(2)] = field(default_factory=dict)
    bitten_on_record: Annotated[bool, Since(2)] = False
    """In a stand-in campaign, which has no earlier marks: what their joining recorded."""

    @property
    def openly_bitten(self) -> bool:
        return self.bitten_on_record or (bool(self.marks) and self.unexposed().infection(secrets=False) is not None)

    @property
    def out_of_play(self) -> bool:
        return self.fight is None and (self.retired or self.sheet.dead)

    def infection(self, *, secrets: bool) -> Mark | None:
        """The mark that sets their deadline, for a reader who may or may not see their secrets."""
        current: Mark | None = None
        for mark in self.marks:
            if mark.undone or (mark.secret and not secrets):
                continue
            if mark.delay:
                current = current and changed(current, deadline=(current.deadline or 0) + mark.delay)
            elif mark.deadline is None:
                current = None
            elif not mark.bite or current is None or mark.deadline < (current.deadline or 0):
                current = mark
        return current

    def hides(self, n: int, pepper_of: int | None, pepper_at: int = 0) -> bool:
        """Is their secret event `n` still unrevealed? `pepper_of` is its fight, if it is a bite check.

        From version 2 on, a check has `pepper_at`, the event that committed its pepper, and that alone decides.
        """
        if pepper_at:
            return pepper_at > self.revealed_at
        return n > self.revealed_at and not (pepper_of and self.pepper_is_out(pepper_of))

    def pepper_is_out(self, fight: int) -> bool:
        """Of a fight in which they have one. Anyone could then work out their checks in it, so these are public."""
        return fight <= self.fights_at_reveal and fight not in self.fresh_peppers

    def may_withhold(self, n: int, pepper_of: int | None, pepper_at: int = 0) -> bool:
        """Wider than `hides`, since the files of release 1.0.0 withhold the checks of someone who came back."""
        if pepper_at:
            return pepper_at > self.revealed_at
        return n > self.revealed_at and (pepper_of is None or pepper_of != self.revealed_fight)

    def unexposed(self) -> "Character":
        """With the marks that only a pepper's second use made public taken for secrets."""
        marks = (replace(mark, secret=True, exposed=False) if mark.exposed else mark for mark in self.marks)
        return replace(self, marks=tuple(marks))


@dataclass(frozen=True, kw_only=True)
class Member:
    id: str
    name: str
    role: Role
    characters: tuple[str, ...] = ()
    digest: str | None = None
    """The hash of their token. None once it is revoked."""
    key: Annotated[str | None, Since(2)] = None
    """The Ed25519 public key that they have enrolled."""
    awaited: Annotated[bool, Since(2)] = False
    """Their token became void when the campaign moved, and they have had no other."""


@dataclass(frozen=True, kw_only=True)
class Chain:
    """A committed run of throws. The server derives its links from `nonce`."""

    nonce: str
    anchor: str
    link: str
    throws: int = 0
    skipped: Annotated[int, Since(2)] = 0
    """How many of `throws` were abandoned since `link`."""


@dataclass(frozen=True, kw_only=True)
class Throw:
    number: int
    key: str


@dataclass(frozen=True, kw_only=True)
class Pause:
    """The die that a fight has stopped at."""

    source: Annotated[Literal["faces", "cut", "beacon", "witness"], Since(2, ("witness",))]
    label: str
    sides: int
    purpose: str
    who: str | None = None
    rolled: tuple[int, ...] = ()
    """The faces that the interrupted step already has."""
    throw: int | None = None
    """None with typed faces, and while a witness's anchor is missing."""
    round: int | None = None
    """The beacon's round."""


@dataclass(frozen=True, kw_only=True)
class Span:
    """The events after `after`, up to and including `through`."""

    after: int
    through: int


@dataclass(frozen=True, kw_only=True)
class Joining:
    """The pepper that event `n` committed, when the fight had had so many `throws`."""

    n: int
    throws: int
    commitment: str


@dataclass(kw_only=True)
class Fight:
    number: int
    version: Annotated[int, Since(2)] = 1
    dice: DiceMode
    settings: Settings
    first: int
    size: int
    last_command: int
    length: int = 0
    """How many events it had before its last command."""
    chain: Chain | None = None
    names: dict[str, str] = field(default_factory=dict)
    came: dict[str, Sheet] = field(default_factory=dict)
    """Everyone who has ever taken part, as they joined."""
    peppers: dict[str, str] = field(default_factory=dict)
    """In version 1, each character's one commitment."""
    joinings: Annotated[dict[str, tuple[Joining, ...]], Since(2)] = field(default_factory=dict)
    known: dict[str, Throw] = field(default_factory=dict)
    """The dice that a rewind has taken back, by `die_key`."""
    rewinds: int = 0
    floor: int = 0
    """No rewind goes further back than this."""
    wait_seconds: int = 0
    due: int | None = None
    due_for: str | None = None
    panel: Annotated[Panel | None, Since(2)] = None
    name: Annotated[str | None, Since(2)] = None

    # What a rewind takes back.
    board: Board[Any]
    left: dict[str, Sheet] = field(default_factory=dict)
    left_at: dict[str, int] = field(default_factory=dict)
    pause: Pause | None = None
    outcome: Outcome | None = None
    ended_at: int | None = None
    undone: tuple[Span, ...] = ()

    @property
    def settled(self) -> int:
        """The last event that bears on its outcome, or that vouches for it."""
        return max(self.ended_at or self.size, self.panel.end_cosigned_at if self.panel else 0)

    def pepper_for(self, who: str, throw: int) -> Joining:
        """The last one committed before that throw, so that a rewind and a new joining cannot change its dice."""
        if self.version == 1:
            return Joining(n=0, throws=0, commitment=self.peppers[who])
        return next((one for one in reversed(self.joinings[who]) if one.throws < throw), self.joinings[who][0])

    def take_note(self, who: str, news: News) -> None:
        if self.version > 1:
            self.board.take_note(who, news)

    def is_undone(self, n: int) -> bool:
        return any(span.after < n <= span.through for span in self.undone)

    def sheet(self, who: str) -> Sheet:
        """What this fight has made of someone who has taken part."""
        return self.board.sheets.get(who) or self.left.get(who) or self.came[who]


def die_key(label: str, sides: int) -> str:
    return f"{label}/d{sides}"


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
