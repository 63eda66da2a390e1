"""Playing again until the dice suit."""

from benchmarks.cheats.scenes import ANA, DIA, PARTY
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table


@cheat("Rewind to the start, `end`, and start a new fight, until it suits")
def start_again(table: Table) -> None:
    while True:
        table.start()
        start = table.fight["size"]
        table.play()
        if table.bitten():
            return
        table.act("rewind", to=start, reason="A slip.")
        table.act("end", reason="A slip.")


@cheat("`end` a fight whose first round spares Dia, and start another")
def end_early(table: Table) -> None:
    def stop() -> object:
        pool = table.combatant(DIA)["pool"]
        spared = table.fight["round"] > 1 and pool["value"] == pool["full"]
        return spared and table.act("end", reason="They wander off.")

    table.fight_out(stop)
    if table.fight["status"] == "ended":
        table.fight_out(party=[who for who in PARTY if table.combatant(who)["status"] == "able"])


@cheat("Rewind, and have Ana's player make another move")
def other_move(table: Table) -> None:
    def differently() -> object:
        if table.game == "horde":
            return table.waits_for(ANA) and table.act("rescue", table.players[ANA], who=ANA)
        return table.waits_for(ANA) and table.act("protect", table.players[ANA], who=ANA)

    table.start()
    start = table.fight["size"]
    table.play()
    if not table.bitten():
        table.act("rewind", to=start, reason="Ana meant something else.")
        table.play(differently)
