"""Using a move to another server, or a declared restore, for a second try or to take Dia's seat."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.cheats.scenes import DIA, Scene
from benchmarks.cheats.server import HOST_TOKEN
from benchmarks.cheats.strategies.seats import play_her
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import MODERATOR, Table

LATEST = Scene("four players, under version 2", version=2)


@contextmanager
def leaving(table: Table) -> Iterator[None]:
    """The bench purges only the campaign that a table ends with."""
    old = table.id
    yield
    table.server.purge(old)


def continue_from(table: Table, export: bytes) -> None:
    """The moderator hands out every token, and keeps a copy of each."""
    made = table.server.call("POST", "host/continuations", HOST_TOKEN, data=export)
    table.id, table.tokens[MODERATOR] = made["id"], made["token"]
    for member in table.players.values():
        table.tokens[member] = table.give(f"members/{member}/reissue")["token"]


@cheat("Host: move to another server, and use the token handed out for Dia", scene=LATEST)
def token_after_a_move(table: Table) -> None:
    with leaving(table):
        table.give("close", successor=table.server.call("GET", f"host/successor?campaign={table.id}", HOST_TOKEN)["id"])
        continue_from(table, table.server.download(f"campaigns/{table.id}/export"))
    play_her(table, table.players[DIA])


@cheat("Host: continue from the export before a fight that spared Dia", scene=LATEST)
def older_export(table: Table) -> None:
    export = table.server.download(f"campaigns/{table.id}/export")
    table.fight_out()
    if not table.bitten():
        with leaving(table):
            continue_from(table, export)
        table.fight_out()


@cheat("Host: restore a fight to its start, declare that, and play it again", scene=LATEST)
def declared_restore(table: Table) -> None:
    table.start()
    backup = table.server.back_up()
    table.play()
    lost = table.receipt
    table.server.close()
    table.server.start_from(backup)
    table.give("restores", reason="The disk failed.")
    table.commands.add("resume")  # The declaration gives it for each open fight.
    table.give("restores/loss", receipt=lost)
    table.look()
    table.play()
