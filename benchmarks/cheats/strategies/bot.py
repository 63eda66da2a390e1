"""Playing Dia through the Discord bot, to which her player has tied an account."""

from benchmarks.cheats.scenes import DIA
from benchmarks.cheats.strategies.seats import play_her
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table
from tests.support.signing import PlayerKey


def tied_bot(table: Table) -> str:
    bot, player = table.invite("Discord"), table.players[DIA]
    table.give("bots", member=bot)
    table.give(f"characters/{DIA}/delegate", player, to=bot)
    table.give("ties", bot, code=table.give("tie-codes", player, bot=bot)["code"])
    return bot


@cheat("Run the Discord bot, and press Dia's buttons")
def own_bot(table: Table) -> None:
    play_her(table, tied_bot(table))


@cheat("Run the bot, give Dia a reckless order with it, and untie her before the fight")
def order_and_untie(table: Table) -> None:
    bot = tied_bot(table)
    table.give(
        f"characters/{DIA}/orders", bot, **{"horde": {"rescue": "auto"}, "d20": {"reaction": "take"}}[table.game]
    )
    table.give(f"characters/{DIA}/delegate", bot)
    table.fight_out()


@cheat("Keep the invitation of a bot that somebody else runs, and use it", scene=VERSION_2)
def bots_token(table: Table) -> None:
    bot = tied_bot(table)
    table.give(f"members/{bot}/key", bot, **PlayerKey(table.id, bot).enrolment())
    play_her(table, bot)
