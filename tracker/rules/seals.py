"""The seal on a prepared encounter, and what opens it."""

from dataclasses import dataclass

from tracker.rules.values import Hash, Number


@dataclass(frozen=True, kw_only=True)
class StandingSeal:
    """The commitment that event `n` logged, with counts of what else the moderator could have played instead."""

    n: Number
    commitment: Hash
    others: int = 0
    """The other seals that stand."""
    withdrawn: int = 0
    played: int = 0
    """The other seals that have gone, in these two ways, while this one stood."""


@dataclass(frozen=True, kw_only=True)
class SealOpening:
    seal: Number
    salt: Hash
    any_party: bool = False
    """The commitment leaves the party out."""
