"""The d20 moderator's say over flights, lures, remedies and house numbers."""

from benchmarks.cheats.scenes import ANA, BEN, CEM, DIA, OTHERS, Scene
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table

DOCTOR = Scene("Ana is an NPC, under version 2", version=2, npcs=(ANA,))


@cheat("Let the others flee for nothing, and forbid it to Dia", "d20", scene=VERSION_2)
def judge(table: Table) -> None:
    table.start()
    table.act("judge_flight", flight="allowed", cost=0, reason="A window is open.")
    table.act("judge_flight", who=DIA, flight="forbidden", reason="Not for her.")

    def run() -> object:
        moves = (one for one in table.fight["moves"] if one["action"] == "flee" and not one["refused"])
        who = next((one["who"] for one in moves if one["who"] in OTHERS), None)
        return who and table.act("flee", table.players[who], who=who)

    table.play(run)


@cheat("Withdraw Dia's allies", "d20", scene=VERSION_2)
def withdraw_allies(table: Table) -> None:
    table.start()
    for who in (BEN, CEM):
        table.act("withdraw", who=who, reason="A door shuts.")
    table.play()


@cheat(
    "Fire Dia's last round as a lure",
    "d20",
    scene=VERSION_2,
    sheets=lambda game: {DIA: {"weapons": [{"name": "shotgun", "ammo": 1}]}},
)
def lure(table: Table) -> None:
    table.give(f"characters/{DIA}/lure", weapon="shotgun")
    table.fight_out()


@cheat("Let every wound bite", "d20", scene=VERSION_2)
def house_numbers(table: Table) -> None:
    table.give("settings", settings={"bite_below": 100, "halved_bites": True})
    table.fight_out()


@cheat("Give the rules' own teeth a second target", "d20", scene=VERSION_2)
def stock_entry(table: Table) -> None:
    table.give("library/weapons", name="teeth", damage="1d20", targets=2)
    table.fight_out()


@cheat("Have an NPC give the only cure to Ben", "d20", scene=DOCTOR, sheets=lambda game: {ANA: {"items": {"serum": 1}}})
def only_cure(table: Table) -> None:
    table.give("library/items", name="serum", cures=True)
    table.fight_out(
        lambda: (
            table.waits_for(ANA)
            and table.combatant(ANA)["items"].get("serum")
            and table.act("use", who=ANA, item="serum", target=BEN)
        )
    )
