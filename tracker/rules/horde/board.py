"""The settings of the horde rules, and all that they know of one fight."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from tracker.rules.board import News
from tracker.rules.campaign.running import PacedBoard, PacedSettings
from tracker.rules.horde.library import Gear, Shelf
from tracker.rules.horde.sheet import MAX_STAT, Friends, FullStamina, HordeSheet, Stat
from tracker.rules.things import folded
from tracker.rules.values import MAX_FIGHTERS, Between, CharacterId, Length, Name, Since, Story

MAX_ZOMBIES = 10_000
MAX_GROUPS = 200
STANDARD_ZOMBIE = 4
"""A standard zombie's attack and stamina, and the divisor of H3 and H4 whatever the zombies are like."""

Side = Literal["party", "opponents", "zombies"]
People = Literal["party", "opponents"]
Count = Annotated[int, Between(0, 2**40)]
Ids = Annotated[list[CharacterId], Length(0, MAX_FIGHTERS)]
Stage = Annotated[
    Literal["defence", "window", "asked", "rescue", "bite", "verdict", "hours"], Since(2, ("verdict", "hours"))
]


@dataclass(frozen=True, kw_only=True)
class HordeSettings(PacedSettings):
    die: Annotated[int, Between(2, 100)] = 10
    infection_base_hours: Annotated[int, Between(1, 100_000)] = 6
    infection_hours_per_stamina: Annotated[int, Between(0, 1_000)] = 2
    target_fallen: bool = True
    defence_recovery: Literal["after_fight", "after_rest"] = "after_fight"
    rescue_by: Annotated[Literal["die", "moderator"], Since(2)] = "die"
    bite_hours_by: Annotated[Literal["formula", "moderator"], Since(2)] = "formula"
    hold_kills: Annotated[bool, Since(2)] = False
    stamina_counts: Annotated[bool, Since(2)] = False
    tie_die: Annotated[int, Between(1, 100), Since(2)] = 2
    standoff_chances: Annotated[int, Between(1, 100), Since(2)] = 1
    rescue_wear: Annotated[int, Between(0, 100), Since(2)] = 1
    night_hours: Annotated[int, Between(1, 1_000), Since(2)] = 8
    rest_heals: Annotated[int, Between(0, 100), Since(2)] = 25
    """A percentage of the maximum stamina."""

    def new_board(self) -> "HordeBoard":
        return HordeBoard(settings=self)


@dataclass(frozen=True, kw_only=True)
class Group:
    """Zombies that are all alike."""

    count: Annotated[int, Between(1, MAX_ZOMBIES)]
    attack: Stat = STANDARD_ZOMBIE
    stamina: FullStamina = STANDARD_ZOMBIE
    name: Name | None = None


@dataclass(kw_only=True)
class Chance:
    """One attack, from the choice of its target until it is fended off or lands."""

    stage: Stage = "defence"
    """What comes next. `asked` waits for players, and `verdict` and `hours` for the moderator."""
    attacker: CharacterId | None = None
    attack: Stat
    targets: Ids
    """Everyone who has been its target. The last one is now."""
    asked: Ids = field(default_factory=list)
    """Those asked in this window who have not declined."""
    rescuer: CharacterId | None = None
    attempt: Annotated[Story | None, Since(2)] = None
    """The rescuer's words, while the moderator has yet to judge them."""
    hours: Annotated[Count, Since(2)] = 0
    """What the moderator has set for its bite."""

    @property
    def target(self) -> str:
        return self.targets[-1]


@dataclass(frozen=True, kw_only=True)
class Arm:
    """What someone's weapon does in this round."""

    bonus: Stat = 0
    targets: Count = 1


UNARMED = Arm()


@dataclass(kw_only=True)
class Phase:
    side: Side
    chances: Count
    opened: Count = 0


@dataclass(frozen=True, kw_only=True)
class Tale:
    """H19: how far one side's story has come, counted in its enemies."""

    met: Count = 0
    released: Count = 0
    """Released, and not yet told dead."""
    doomed: Count = 0
    """Those of the released that may be told dead."""
    slain: Count = 0


@dataclass(kw_only=True)
class HordeBoard(PacedBoard[HordeSheet]):
    settings: HordeSettings
    foes: Literal["opponents", "zombies"] = "zombies"
    party: Ids = field(default_factory=list)
    opponents: Ids = field(default_factory=list)
    groups: Annotated[list[Group], Length(0, MAX_GROUPS)] = field(default_factory=list)
    """The zombies that are left."""
    zombie_defence: Count = 0
    killed: Count = 0
    wound: Annotated[Count, Since(2)] = 0
    """H22: the stamina that the first zombie has lost."""
    gear: Annotated[Shelf, Since(2)] = ()
    arms: Annotated[dict[CharacterId, Arm], Since(2)] = field(default_factory=dict)

    stage: Literal["between", "order", "phases", "halted"] = "between"
    to_come: Annotated[list[Side], Length(0, 2)] = field(default_factory=list)
    """The sides that have not begun their phase in this round."""
    phase: Phase | None = None
    chance: Chance | None = None
    eventful: bool = False
    """This round has had a kill or a chance."""
    standoff: bool = False
    """The round before had neither."""
    rescues: Annotated[dict[CharacterId, Count], Since(2)] = field(default_factory=dict)
    """P1: those tried in this round, by those whose orders limit them."""
    asked_once: Annotated[Friends, Since(2)] = ()
    """Those on `ask_first` who have been asked in this round."""
    openly_bitten: Annotated[Friends, Since(2)] = ()

    tellers: dict[CharacterId, People] = field(default_factory=dict)
    """The side of everyone who has taken part, withdrawn or not."""
    tales: dict[People, Tale] = field(default_factory=lambda: {"party": Tale(), "opponents": Tale()})

    @property
    def zombies(self) -> int:
        return sum(group.count for group in self.groups)

    def roster(self, side: Side) -> list[str]:
        return self.party if side == "party" else self.opponents

    def facing(self, side: Side) -> Side:
        return self.foes if side == "party" else "party"

    def able(self, side: Side) -> list[str]:
        sheets = self.sheets
        return [who for who in self.roster(side) if sheets[who].able]

    def stands(self, side: Side) -> bool:
        """Has it someone able, or a zombie, left?"""
        if side == "zombies":
            return bool(self.groups)
        return any(self.sheets[who].able for who in self.roster(side))

    def total(self, side: Side, stat: Literal["speed", "attack", "guard", "stamina"]) -> int:
        """Totals count able members only."""
        if stat == "guard" and self.gear:
            return sum(map(self.guard, self.able(side)))
        return sum(getattr(self.sheets[who], stat) for who in self.able(side))

    def carried(self, who: str) -> list[Gear]:
        held = set(map(folded, self.sheets[who].holding()))
        return [entry for entry in self.gear if folded(entry.name) in held] if held else []

    def guard(self, who: str) -> int:
        """H23: each kind of thing that they carry adds its armour once."""
        own = self.sheets[who].guard
        return own + sum(entry.armour for entry in self.carried(who)) if self.gear else own

    def blow(self, who: str) -> int:
        """H23: their attack, with the weapon that they use in this round."""
        return min(self.sheets[who].attack + self.arms.get(who, UNARMED).bonus, MAX_STAT)

    def force(self, side: Side) -> int:
        """H24: a side's attack in its phase. Each blow counts once for every enemy that it reaches."""
        if not self.arms:
            return self.total(side, "attack")
        return sum(self.blow(who) * self.arms.get(who, UNARMED).targets for who in self.able(side))

    def hours_left(self, who: str) -> int:
        """H15: what the formula leaves them after a bite."""
        settings = self.settings
        return settings.infection_base_hours + settings.infection_hours_per_stamina * max(self.sheets[who].stamina, 0)

    def has_player(self, side: Side) -> bool:
        return any(not self.sheets[who].npc for who in self.roster(side))

    def candidates(self, attackers: Side) -> list[str]:
        """H10: the defenders who are able and, for zombies that go for the fallen, those who are down."""
        if attackers == "zombies" and self.settings.target_fallen:
            return [who for who in self.party if self.sheets[who].alive]
        return self.able(self.facing(attackers))

    def rescuers(self, chance: Chance) -> list[str]:
        """H12: anyone able on the target's side who has not been a target of this chance."""
        struck = set(chance.targets)
        return [who for who in self.able(self.tellers[chance.target]) if who not in struck]

    def undecided(self, chance: Chance) -> list[str]:
        """Those whom the fight waits for. A ruling may have felled some since they were asked."""
        return [who for who in chance.asked if self.sheets[who].able]

    def take_note(self, who: str, news: News) -> None:
        super().take_note(who, news)
        if news in ("bite", "infected", "cured"):
            others = tuple(one for one in self.openly_bitten if one != who)
            self.openly_bitten = others if news == "cured" else (*others, who)

    def place(self, number: int | None = None) -> str:
        """Where a chance stands in the fight, by default the present one: the stem of its dice's labels."""
        assert self.phase
        return f"r{self.round}/{self.phase.side}/{number or self.phase.opened}"


def good_faces(guard: int, sides: int) -> int:
    """H11: the faces below the guard, and always the 1."""
    return min(max(guard - 1, 1), sides)
