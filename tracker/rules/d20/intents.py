"""What a player has decided beforehand: their orders for when they are away, and a move given ahead."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.language.phrases import said, say
from tracker.rules.d20.gear import Life, Slug
from tracker.rules.refusal import Malformed
from tracker.rules.things import Thing
from tracker.rules.values import Between, Matches

Id = Annotated[str, Matches("[ce][1-9][0-9]{0,5}", said("a combatant's id, such as c1 or e1"))]

_FIELDS = {
    "attack": ("target", "weapon", "aim", "lure"),
    "approach": ("target",),
    "use": ("target", "item"),
    "protect": (),
    "flee": ("hide",),
}


@dataclass(frozen=True, kw_only=True)
class IfAway:
    """P2. With no `weapon`, the one that D4 picks. With no `heal_with`, the item that heals least."""

    action: Literal["nothing", "attack", "protect"] = "nothing"
    target: Literal["nearest", "weakest", "strongest"] = "nearest"
    weapon: Slug | None = None
    heal_under: Life = 0
    heal_with: Thing | None = None
    flee_under: Life = 0
    at_once: bool = False
    """The fight does not wait for them."""

    @property
    def does_something(self) -> bool:
        return self.action != "nothing" or self.heal_under > 0 or self.flee_under > 0


@dataclass(frozen=True, kw_only=True)
class Intent:
    """P3. With no `target`, an attack or an approach is for the nearest enemy, and an item for its owner."""

    action: Literal["attack", "approach", "use", "protect", "flee"]
    target: Id | None = None
    weapon: Slug | None = None
    aim: Literal["legs"] | None = None
    lure: bool = False
    item: Thing | None = None
    hide: bool = False

    def validate(self) -> None:
        for name, value in vars(self).items():
            if value and name != "action" and name not in _FIELDS[self.action]:
                raise Malformed(say("Does not go with this action."), name)
        for name in ("weapon", "item"):
            if name in _FIELDS[self.action] and not getattr(self, name):
                raise Malformed(say("Is required."), name)


@dataclass(frozen=True, kw_only=True)
class Ahead:
    turn: Annotated[int, Between(0, 10_000_000)]
    move: Intent
    fallback: Intent | None = None
