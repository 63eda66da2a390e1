"""What a roll outside a fight is made of, and what the campaign keeps of those that are asked for or secret."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.language.phrases import said
from tracker.rules.values import Between, CharacterId, Hash, Length, Matches, Reason, Typed

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_ROLLERS = 200

Dice = Annotated[str, Typed(100)]
Rollers = Annotated[tuple[CharacterId, ...], Length(0, MAX_ROLLERS)]
Against = Annotated[str, Matches("[a-z][a-z0-9_]{0,39}", said("a number of the sheet, or a field's id"))]
Target = Annotated[int, Between(-(10**12), 10**12)]
Needs = Literal["at_least", "at_most"]
AskId = Annotated[str, Matches("a[1-9][0-9]{0,14}", said("the id of a roll that was asked for, such as a12"))]


@dataclass(frozen=True, kw_only=True)
class Terms:
    """All that is settled before the dice fall."""

    dice: Dice
    reason: Reason | None = None
    characters: Rollers = ()
    against: Against | None = None
    target: Target | None = None
    needs: Needs | None = None


@dataclass(frozen=True, kw_only=True)
class Aim:
    """Who rolls, and what they must reach. With no `target`, there is no success or failure."""

    who: CharacterId | None = None
    name: Annotated[str, Typed(100)] | None = None
    """Of the campaign's own field that gave the target, as it was called then."""
    target: Target | None = None
    needs: Needs | None = None


@dataclass(frozen=True, kw_only=True)
class Opening:
    """What a secret roll commits to. Its faces follow from this and the throw."""

    pepper: Hash
    terms: Terms
    aims: Annotated[tuple[Aim, ...], Length(0, MAX_ROLLERS)] = ()


@dataclass(frozen=True, kw_only=True)
class SecretRoll:
    """All that the group knows of one that is not revealed."""

    by: str
    key: Hash
    """Its throw's."""
    commitment: Hash


@dataclass(frozen=True, kw_only=True)
class AskedRoll:
    id: str
    terms: Terms
    """For one character."""
