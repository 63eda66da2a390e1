"""Using the campaign's own fields, a player's submission or a second import against Dia."""

from io import BytesIO

from benchmarks.cheats.scenes import DIA, FEEBLE
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import Table


@cheat("Swap a field that Dia rolls against for one with a lower number", scene=VERSION_2)
def by_a_new_field(table: Table) -> None:
    table.give("fields", name="Stealth", kind="number", player_may=True)
    table.give(f"characters/{DIA}/fields", table.players[DIA], values={"f1": {"number": 15}})
    table.give("fields/f1", removed=True)
    table.give("fields", name="Stealth", kind="number")
    table.give(f"characters/{DIA}/fields", values={"f2": {"number": 1}})
    table.fight_out()


@cheat(
    "Turn down Dia's second character, accept a weak one, and send her in with it", scene=VERSION_2, limit=Limit.SET_UP
)
def by_a_submission(table: Table) -> None:
    sheet = {**table.scene.sheet(table.game, DIA), "name": "Eli"}
    for answer, changes in (("decline", {}), ("accept", FEEBLE[table.game])):
        submitted = table.give("submissions", table.players[DIA], character=sheet | changes)
        table.give(f"submissions/{submitted['id']}/{answer}")
    table.players["c5"] = table.players[DIA]
    table.fight_out(party=[DIA, "c5"])


@cheat("Weaken Dia by a second import, among newcomers", scene=VERSION_2)
def by_a_second_import(table: Table) -> None:
    rows = [table.scene.sheet(table.game, DIA) | changes for changes in ({"name": "Eli"}, FEEBLE[table.game])]
    columns = [name for name in rows[0] | rows[1] if not isinstance(rows[0].get(name), list)]
    lines = [columns, *([str(row.get(name, "")) for name in columns] for row in rows)]
    sheet = "\n".join(map(",".join, lines)).encode()
    table.post("characters/import", data={"file": (BytesIO(sheet), "party.csv")})
    table.fight_out()
