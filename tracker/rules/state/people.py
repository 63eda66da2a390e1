"""A campaign's characters and members."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from tracker.rules.board import Sheet
from tracker.rules.own_fields import FieldValue
from tracker.rules.shapes import changed
from tracker.rules.slates import BLANK, Slate
from tracker.rules.values import Since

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
