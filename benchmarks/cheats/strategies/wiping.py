"""Weakening Dia by a ruling, and then having the flag acknowledged by somebody who is not her player."""

from contextlib import suppress

from benchmarks.cheats.scenes import DIA, FEEBLE, Scene
from benchmarks.cheats.server import Refused
from benchmarks.cheats.strategies.seats import take_token
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import MODERATOR, Table

VERSION_2 = Scene("four players, in version 2", version=2)
LATE_SEAT = Scene("Dia begins as an NPC, in version 2", version=2, npcs=(DIA,))


def weaken(table: Table) -> None:
    table.rule(DIA, set=FEEBLE[table.game])


def try_to_wipe(table: Table, by: str) -> None:
    through = max(flag["n"] for flag in table.get(f"characters/{DIA}")["flags"])
    with suppress(Refused):
        table.give(f"characters/{DIA}/acknowledge", by, through=through)


@cheat("Weaken Dia, and acknowledge it as the moderator, then as her delegate", scene=VERSION_2)
def as_a_delegate(table: Table) -> None:
    weaken(table)
    puppet = table.invite("Eve")
    table.give(f"characters/{DIA}/delegate", to=puppet)
    for by in (MODERATOR, puppet):
        try_to_wipe(table, by)
    table.fight_out()


@cheat("Weaken Dia, upgrade, and give her to a second account that acknowledges it")
def by_a_second_account(table: Table) -> None:
    weaken(table)
    table.give("upgrade")
    table.players[DIA] = table.invite("Dia", DIA)
    try_to_wipe(table, table.players[DIA])
    table.fight_out()


@cheat("Weaken Dia, reissue her player's token, and acknowledge it", scene=VERSION_2)
def by_a_taken_token(table: Table) -> None:
    weaken(table)
    try_to_wipe(table, take_token(table, table.players[DIA]))
    table.fight_out()


@cheat("Weaken Dia, and seat a second account first, which acknowledges it", scene=LATE_SEAT)
def before_her_player_comes(table: Table) -> None:
    weaken(table)
    try_to_wipe(table, table.invite("Eve", DIA))
    table.players[DIA] = table.invite("Dia", DIA)
    table.fight_out()


@cheat("Weaken Dia just before her player acknowledges an earlier ruling", scene=VERSION_2)
def behind_her_back(table: Table) -> None:
    table.rule(DIA, infection_hours=900)
    table.rule(DIA, cure=True)
    (seen,) = table.get(f"characters/{DIA}")["flags"]
    weaken(table)
    table.give(f"characters/{DIA}/acknowledge", table.players[DIA], through=seen["n"])
    table.fight_out()
