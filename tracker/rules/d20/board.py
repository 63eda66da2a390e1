"""The settings, and everything that is known of one fight."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from tracker.language.phrases import fields, said, say
from tracker.rules.campaign.running import PacedBoard, PacedSettings, Stop
from tracker.rules.d20.bestiary import MAX_ENEMIES
from tracker.rules.d20.gear import FISTS, MAX_TARGETS, Endurance, Life, Modifier, Slug, Weapon
from tracker.rules.d20.intents import Ahead
from tracker.rules.d20.intents import Id as Id
from tracker.rules.d20.library import Additions
from tracker.rules.d20.sheets import Block, Distance, Enemy
from tracker.rules.refusal import Malformed
from tracker.rules.shapes import changed
from tracker.rules.values import MAX_FIGHTERS, Between, CharacterId, Length, Matches, Since, Typed

Side = Literal["party", "enemies"]
Occasion = Annotated[Literal["action", "by_itself", "counter", "parting", "sweep"], Since(2, ("sweep",))]
Stage = Literal["to_hit", "reaction", "asked", "dodge", "counter", "damage", "bite"]
Departure = Literal["leave", "hide"]
Leave = Literal["by_the_rules", "allowed", "forbidden"]
EnemyId = Annotated[str, Matches("e[1-9][0-9]{0,5}", said("an enemy's id, such as e1"))]
Tally = Annotated[int, Between(0, 10_000_000)]


def side_of(who: str) -> Side:
    return "enemies" if who[0] == "e" else "party"


def other(side: Side) -> Side:
    return "party" if side == "enemies" else "enemies"


@dataclass(frozen=True, kw_only=True)
class D20Settings(PacedSettings):
    difficulty: Literal["normal", "easy"] = "normal"
    detail: Literal["precise", "simple"] = "precise"
    reach: Annotated[int, Between(0, MAX_ENEMIES)] = 2
    bite_die: Annotated[int, Between(0, 1_000)] = 20
    infection_base_hours: Annotated[int, Between(1, 100_000)] = 6

    # The house numbers, in the order of their clauses. The defaults are those of version 1.
    approach_step: Annotated[int, Between(1, 1_000), Since(2)] = 1
    hits_up_to: Annotated[int, Between(0, 20), Since(2)] = 1
    misses_from: Annotated[int, Between(1, 21), Since(2)] = 20
    dodges_up_to: Annotated[int, Between(0, 20), Since(2)] = 1
    dodge_fails_from: Annotated[int, Between(1, 21), Since(2)] = 20
    stun_turns: Annotated[int, Between(1, 10), Since(2)] = 1
    legs_penalty: Annotated[int, Between(0, 100), Since(2)] = 3
    bite_below: Annotated[int, Between(0, 100), Since(2)] = 50
    halved_bites: Annotated[bool, Since(2)] = False
    life_per_hour: Annotated[Life, Since(2)] = 2
    endurance_to_run: Annotated[Endurance, Since(2)] = 1
    climb_cost: Annotated[Endurance, Since(2)] = 2
    character_flee_cost: Annotated[Endurance, Since(2)] = 3
    noise_die: Annotated[int, Between(2, 1_000), Since(2)] = 20
    shamblers_die: Annotated[int, Between(1, 100), Since(2)] = 4
    noise_distance: Annotated[Distance, Since(2)] = 2
    rest_endurance: Annotated[Endurance, Since(2)] = 2
    night_life: Annotated[Life, Since(2)] = 10
    night_hours: Annotated[int, Between(1, 24), Since(2)] = 8

    def validate(self) -> None:
        for good, bad in (("hits_up_to", "misses_from"), ("dodges_up_to", "dodge_fails_from")):
            if getattr(self, good) >= getattr(self, bad):
                raise Malformed(say("Must be above {field}.", field=fields(good)), bad)

    def new_board(self) -> "Field":
        return Field(settings=self)


@dataclass(frozen=True, kw_only=True)
class Place:
    description: Annotated[str, Typed(1_000, lines=True, blank=True)] = ""
    sealed: bool = False
    no_cover: bool = False
    climb: bool = False
    flee_modifier: Modifier = 0
    noise: bool = False


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """D22: what the moderator has decided about one combatant's flight."""

    flight: Leave = "by_the_rules"
    cost: Endurance | None = None


@dataclass(frozen=True, kw_only=True)
class Stance:
    """What holds for one combatant in this fight alone.

    Things that wear off are kept as the number of a turn, so that a new turn has nobody to reset. It is frozen, so
    that a command's copy of the board shares every one.
    """

    acted_in: Tally = 0
    reacted_in: Tally = 0
    protected_through: Tally = 0
    stunned_through: Tally = 0
    crippled: bool = False
    """For characters. An enemy has it on its sheet."""
    away: Literal["hidden", "fled"] | None = None
    judged: Annotated[Judgement | None, Since(2)] = None


@dataclass(kw_only=True)
class Blow:
    """An attack on its way from the to-hit roll to the bite."""

    who: Id
    target: Id
    weapon: Slug
    place: Annotated[str, Typed(100)]
    """What the labels of its dice begin with."""
    occasion: Occasion
    legs: bool = False
    stage: Stage = "to_hit"
    face: Annotated[int, Between(0, 20)] = 0
    grazed: bool = False
    """A dodge has halved it."""


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """D25: an attack that has more targets to come."""

    who: Id
    weapon: Slug
    legs: bool
    targets: Annotated[tuple[Id, ...], Length(1, MAX_TARGETS)]
    done: Annotated[int, Between(1, MAX_TARGETS)]


@dataclass(kw_only=True)
class Flight:
    who: Id
    then: Departure
    clause: Annotated[str, Matches("D1[3-6]", said("a clause from D13 to D16"))]
    """The line of the rules that decides it."""
    stage: Literal["test", "parting", "leaving"] = "test"


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """An improvisation that waits for its die."""

    who: Id
    test: Annotated[int, Between(0, 100)]


@dataclass(kw_only=True)
class Field(PacedBoard[Block]):
    settings: D20Settings
    place: Place = field(default_factory=Place)
    frozen: Additions = field(default_factory=Additions)
    party: Annotated[list[CharacterId], Length(0, MAX_FIGHTERS)] = field(default_factory=list)
    enemies: Annotated[list[EnemyId], Length(0, MAX_ENEMIES)] = field(default_factory=list)
    enemy_sheets: dict[EnemyId, Enemy] = field(default_factory=dict)
    stances: dict[Id, Stance] = field(default_factory=dict)
    departed: Annotated[dict[CharacterId, Block], Length(0, MAX_FIGHTERS), Since(2)] = field(default_factory=dict)
    """D23: those who have fled, as they left. They are in neither `party` nor `sheets`."""
    smoke: dict[Side, Tally] = field(default_factory=lambda: {"party": 0, "enemies": 0})
    lure: CharacterId | None = None
    ahead: Annotated[dict[CharacterId, Ahead], Length(0, MAX_FIGHTERS), Since(2)] = field(default_factory=dict)
    called_in: Annotated[Tally, Since(2)] = 0
    """P4: the last turn in which missing players were left to their orders."""

    # The turn under way.
    turn: Tally = 0
    side: Side = "party"
    low: bool = False
    """Every able member of the side was low as it began (D12)."""
    advancing: bool = False
    shots: Tally = 0
    pressed: dict[CharacterId, Tally] = field(default_factory=dict)
    """The melee attacks that each character has had (D4)."""
    blows: Annotated[list[Blow], Length(0, 2)] = field(default_factory=list)
    """A counter-attack lies on top of the blow that it answers."""
    sweep: Annotated[Sweep | None, Since(2)] = None
    flight: Flight | None = None
    attempt: Attempt | None = None

    # These two keep a step from looking at every enemy.
    able_enemies: Tally = 0
    enemies_done: Tally = 0
    """None of the first so many has an action left."""

    def sheet(self, who: str) -> Block:
        return self.enemy_sheets[who] if who[0] == "e" else self.sheets.get(who) or self.departed[who]

    def put(self, who: str, sheet: Block) -> None:
        if isinstance(sheet, Enemy):
            self.able_enemies -= self.is_able(who)
            self.enemy_sheets[who] = sheet
            self.able_enemies += self.is_able(who)
        else:
            if self.sheets[who].life and not sheet.life:
                self.interrupt("fall")
            self.sheets[who] = sheet

    def change_stance(self, who: str, **fields: Any) -> None:
        self.stances[who] = changed(self.stances[who], **fields)

    def interrupt(self, cause: Stop) -> None:
        """P6: a turn that the moderator has advanced is played to its end."""
        super().interrupt(cause)
        if self.run.in_a_row:
            self.advancing = False

    @property
    def fists(self) -> Weapon:
        return self.frozen.weapon(FISTS.name)

    def label(self, who: str) -> str:
        """Nobody has two actions in a turn, so this names the action whatever it is."""
        return f"r{self.round}/{self.side}/{who}"

    def roster(self, side: Side) -> list[str]:
        return self.party if side == "party" else self.enemies

    def status(self, who: str) -> str:
        # A newcomer's sheet is on the board a few events before their stance.
        status, stance = self.sheet(who).status, self.stances.get(who)
        return stance.away if stance and stance.away and status == "able" else status

    def is_able(self, who: str) -> bool:
        sheet = self.sheet(who)
        return sheet.life > 0 and not sheet.dead and self.stances[who].away is None

    def able(self, side: Side) -> list[str]:
        return [who for who in self.roster(side) if self.is_able(who)]

    def is_stunned(self, who: str) -> bool:
        return self.stances[who].stunned_through >= self.turn

    def is_protected(self, who: str) -> bool:
        return self.stances[who].protected_through >= self.turn

    def is_crippled(self, who: str) -> bool:
        return self.enemy_sheets[who].crippled if who[0] == "e" else self.stances[who].crippled

    def is_intelligent(self, who: str) -> bool:
        return who[0] == "c" or self.enemy_sheets[who].intelligent

    def is_agile(self, who: str) -> bool:
        return who[0] == "c" or self.enemy_sheets[who].agile

    def flee_cost(self, who: str) -> int:
        return self.enemy_sheets[who].flee_cost if who[0] == "e" else self.settings.character_flee_cost

    def distance(self, one: str, opponent: str) -> int:
        """Only enemies have a distance, and it is the same from every character."""
        return self.enemy_sheets[one if one[0] == "e" else opponent].distance

    def next_turn_of(self, side: Side) -> int:
        return self.turn + (2 if side == self.side else 1)

    def stun_ends(self, who: str) -> int:
        """D9: the last turn of a stun that begins now."""
        return self.next_turn_of(side_of(who)) + 2 * (self.settings.stun_turns - 1)

    def closer(self, enemy: str) -> int:
        """D2: their distance after an approach."""
        return max(0, self.enemy_sheets[enemy].distance - self.settings.approach_step)

    def lure_holder(self) -> str | None:
        """D17: a lure holds while its shooter is able."""
        return self.lure if self.lure and self.is_able(self.lure) else None

    def has_action(self, who: str) -> bool:
        """D2, for a member of the side whose turn it is."""
        stance = self.stances[who]
        return stance.acted_in < self.turn and stance.stunned_through < self.turn and self.is_able(who)

    def yet_to_act(self) -> Iterator[str]:
        roster, stances, turn = self.roster(self.side), self.stances, self.turn
        for index in range(self.enemies_done if self.side == "enemies" else 0, len(roster)):
            # The first test is `has_action`'s own. It passes over those who have acted, without a call for each.
            if stances[who := roster[index]].acted_in < turn and self.has_action(who):
                yield who

    def spend_action(self, who: str) -> None:
        self.change_stance(who, acted_in=self.turn)
        if self.side == "enemies":
            while self.enemies_done < len(self.enemies) and not self.has_action(self.enemies[self.enemies_done]):
                self.enemies_done += 1

    def loaded(self, who: str) -> list[Weapon]:
        """Their ranged weapons that have ammunition, in order."""
        with_ammo = (self.frozen.weapon(carried.name) for carried in self.sheet(who).weapons if carried.ammo)
        return [weapon for weapon in with_ammo if weapon.ranged]

    def weapon_of_habit(self, who: str) -> Weapon:
        """D4: the first loaded ranged weapon, or else the first melee weapon, or else fists."""
        melee = None
        for carried in self.sheet(who).weapons:
            weapon = self.frozen.weapon(carried.name)
            if not weapon.ranged:
                melee = melee or weapon
            elif carried.ammo:
                return weapon
        return melee or self.fists
