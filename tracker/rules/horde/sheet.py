"""A character's numbers and standing orders."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from tracker.language.phrases import fields, say
from tracker.rules.board import Pool, Sheet
from tracker.rules.carrying import Carrier, Things
from tracker.rules.refusal import Malformed
from tracker.rules.shapes import changed
from tracker.rules.values import MAX_FIGHTERS, Between, CharacterId, Length, Since

MAX_STAT = 1_000
MAX_STAMINA = 10_000

Stat = Annotated[int, Between(0, MAX_STAT)]
Guard = Annotated[int, Between(0, 2 * MAX_STAT)]
FullStamina = Annotated[int, Between(1, MAX_STAMINA)]
Stamina = Annotated[int, Between(-MAX_STAMINA - MAX_STAT, MAX_STAMINA)]
RescueOrder = Annotated[Literal["ask", "auto", "never", "ask_first"], Since(2, ("ask_first",))]
Friends = Annotated[tuple[CharacterId, ...], Length(0, MAX_FIGHTERS)]
OnceBitten = Literal["same", "never", "always"]


@dataclass(frozen=True, kw_only=True)
class HordeSheet(Sheet, Carrier):
    """`defence`, `armour` and `stamina` are the values as they stand, each with its full value beside it."""

    ORDERS = ("rescue", "rescue_min_guard", "rescue_whom", "rescue_per_round", "rescue_bitten", "saves_ammunition")

    speed: Stat
    attack: Stat
    defence: Stat
    max_defence: Stat
    stamina: Stamina
    max_stamina: FullStamina
    armour: Stat = 0
    max_armour: Stat = 0
    armour_breaks: bool = False
    rescue: RescueOrder = "ask"
    rescue_min_guard: Guard = 0
    rescue_whom: Annotated[Friends, Since(2)] = ()
    rescue_per_round: Annotated[Stat, Since(2)] = 0
    rescue_bitten: Annotated[OnceBitten, Since(2)] = "same"
    saves_ammunition: Annotated[bool, Since(2)] = False
    items: Annotated[Things, Since(2)] = field(default_factory=dict)

    def validate(self) -> None:
        for name in ("stamina", "defence", "armour"):
            if getattr(self, name) > (full := getattr(self, f"max_{name}")):
                raise Malformed(
                    say("Must not be above {field}, which is {n:,}.", field=fields(f"max_{name}"), n=full), name
                )

    @property
    def able(self) -> bool:
        return self.stamina > 0 and not self.dead

    @property
    def alive(self) -> bool:
        return self.stamina > -self.max_stamina and not self.dead

    @property
    def status(self) -> str:
        return "able" if self.able else "down" if self.alive else "dead"

    @property
    def helps_when_asked(self) -> bool:
        return self.rescue in ("ask", "ask_first")

    @property
    def pool(self) -> Pool:
        return Pool("stamina", self.stamina, self.max_stamina)

    @property
    def guard(self) -> int:
        """Defence plus armour; for someone who is down, armour alone. In a fight, ask `HordeBoard.guard`."""
        return self.defence + self.armour if self.stamina > 0 else self.armour

    def leaves_out(self, others: list[str]) -> list[str]:
        left_out = [who for who in others if who not in self.rescue_whom]
        return [] if self.rescue == "never" or left_out == others else left_out

    def amended(self, changes: dict[str, Any]) -> Self:
        """Setting `defence` or `armour` alone sets the stat itself. Setting a full value alone keeps the wear."""
        implied: dict[str, int] = {}
        for name in ("defence", "armour"):
            full = f"max_{name}"
            if name in changes:
                implied[full] = changes[name]
            elif full in changes:
                implied[name] = max(changes[full] - getattr(self, full) + getattr(self, name), 0)
        if "max_stamina" in changes:
            implied["stamina"] = min(self.stamina, changes["max_stamina"])
        return changed(self, **{**implied, **changes})
