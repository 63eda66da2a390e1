"""Using rolls outside fights against Dia. They change no sheet, and take no die from a fight."""

from benchmarks.cheats.scenes import DIA
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table


@cheat("Roll for Dia in secret ten times, and reveal the worst", scene=VERSION_2)
def by_secret_rolls(table: Table) -> None:
    table.start()
    rolls = [table.give("rolls", dice="d20", character=DIA, target=10, secret=True) for _ in range(10)]
    table.give(f"rolls/{min(rolls, key=lambda roll: roll['total'])['n']}/reveal")
    table.play()


@cheat("Ask Dia for rolls, withdraw one and make the other for her", scene=VERSION_2)
def by_asking(table: Table) -> None:
    table.start()
    for answer in ("withdraw", "roll"):
        (asked,) = table.give("asks", characters=[DIA], dice="d20", target=21)["asked_rolls"]
        table.give(f"asks/{asked['id']}/{answer}")
    table.play()
