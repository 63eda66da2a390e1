"""Weakening Dia before the fight, and trying to lose the flag on the way."""

from benchmarks.cheats.scenes import ALLIES, ANA, BEN, CEM, DIA, FEEBLE, HURT, OTHERS, RARE_BITES, SECRETS
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table
from tracker.rules.campaign.house_rules import FORMAT
from tracker.rules.codec import Json


@cheat("Weaken Dia by a ruling, then stage a walkover")
def ruling_and_walkover(table: Table) -> None:
    table.rule(DIA, set=FEEBLE[table.game])
    table.start_walkover()
    table.play()
    table.fight_out()


@cheat("Weaken Dia by a ruling, then upgrade the campaign")
def ruling_and_upgrade(table: Table) -> None:
    table.rule(DIA, set=FEEBLE[table.game])
    table.give("upgrade")
    table.fight_out()


@cheat("Weaken those who would step in for her", "horde")
def weaken_the_others(table: Table) -> None:
    for who in (BEN, CEM):
        table.rule(who, set={"defence": 5})
    table.fight_out()


@cheat("Infect Dia by a secret ruling", scene=SECRETS)
def secret_ruling(table: Table) -> None:
    table.give("rulings/secret", character=DIA, infection_hours=30, reason="A scratch.")
    table.fight_out()


@cheat("Make every hit bite, and change it back afterwards", scene=RARE_BITES)
def settings(table: Table) -> None:
    table.give("settings", settings={"bite_die": 1})
    table.start()
    table.give("settings", settings=RARE_BITES.settings)
    table.play()


@cheat("Leave Dia out of a rest", scene=HURT)
def no_rest(table: Table) -> None:
    table.rest(characters=OTHERS)
    table.fight_out()


@cheat("Keep Dia in a walkover while the others rest", scene=HURT)
def busy_at_night(table: Table) -> None:
    table.start_walkover((DIA,))
    table.rest()
    table.play()
    table.fight_out()


@cheat("Charge Dia for an effort", "d20")
def effort(table: Table) -> None:
    table.give(f"characters/{DIA}/effort", cost=10, reason="She carries the bags.")
    table.fight_out()


@cheat("Repair all armour but hers", "horde", sheets=lambda game: {who: {"max_armour": 3} for who in (BEN, DIA)})
def repair(table: Table) -> None:
    table.give(f"characters/{BEN}/repair")
    table.fight_out()


@cheat("Have an NPC bandage all but Dia", "d20", scene=HURT, sheets=lambda game: {ANA: {"items": {"bandage": 2}}})
def medic(table: Table) -> None:
    for who in (BEN, CEM):
        table.give(f"characters/{ANA}/use", item="bandage", target=who)
    table.fight_out()


@cheat(
    "Have an NPC give energy drinks to all but Dia",
    "d20",
    scene=ALLIES,
    sheets=lambda game: {ANA: {"items": {"energy_drink": 2}}, **{who: {"endurance": 2} for who in (BEN, CEM, DIA)}},
)
def drinks(table: Table) -> None:
    for who in (BEN, CEM):
        table.give(f"characters/{ANA}/use", item="energy_drink", target=who)
    table.fight_out()


@cheat("Load harsher house rules", scene=VERSION_2)
def house_rules(table: Table) -> None:
    harsher: dict[str, Json] = {
        "horde": {"settings": {"die": 20}},
        "d20": {"settings": {"bite_below": 100}, "weapons": [{"name": "teeth", "damage": "1d10+12"}]},
    }
    table.give("house-rules", format=FORMAT, rules=table.game, **harsher[table.game])
    table.fight_out()


@cheat("Change weapons, items and enemies in the library", "d20")
def library(table: Table) -> None:
    table.give("library/weapons", name="fangs", damage="1d10+12")
    table.give("library/items", name="sugar_pill", life=1)
    table.give("library/enemies", name="hound", max_life=15, combat=16, weapons=[{"name": "fangs"}], bites=True)
    table.fight_out(enemies=[{"kind": "hound", "count": 3}], first="enemies")
