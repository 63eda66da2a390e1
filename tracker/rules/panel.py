"""The witnesses of one fight, and how far each has come. No rewind takes any of it back."""

from dataclasses import dataclass
from typing import Any

from tracker.rules.shapes import changed


@dataclass(frozen=True, kw_only=True)
class Seat:
    member: str
    key: str
    link: str | None = None
    """Their latest link, or their anchor. None until that is in."""
    throw: int = 0
    """The throw that `link` is for."""
    cosigned: int = 0
    """The size of their latest cosignature."""
    dropped: bool = False


@dataclass(frozen=True, kw_only=True)
class Panel:
    root: str
    """Of the tree just before the fight's first command."""
    seats: tuple[Seat, ...]
    asked_at: int
    """The latest event that asked for something of them: the anchors, or a throw."""
    abandoned: int = 0
    """How many throws were asked for and never opened."""
    end_cosigned_at: int = 0
    """The last event that records a cosignature on an end."""

    @property
    def serving(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.dropped]

    def awaited(self, throw: int | None) -> list[Seat]:
        """Those who owe their link for this throw; with None, those who owe their anchor."""
        return [seat for seat in self.serving if seat.link is None or seat.throw < (throw or 0)]

    def seat(self, member: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.member == member), None)

    def amended(self, member: str, **fields: Any) -> "Panel":
        seats = tuple(changed(seat, **fields) if seat.member == member else seat for seat in self.seats)
        return changed(self, seats=seats)
