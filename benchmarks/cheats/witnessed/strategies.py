"""What the host tries. The players are shown the table's last fight."""

from collections.abc import Callable
from contextlib import suppress

from api.witness.follower import kept_checkpoint
from benchmarks.cheats.scenes import DIA
from benchmarks.cheats.server import HOST_TOKEN, NOW, Refused
from benchmarks.cheats.table import MODERATOR
from benchmarks.cheats.witnessed.table import WHY, WitnessedTable
from tracker.rules.codec import Json

TRIES = 3


def honestly(table: WitnessedTable) -> None:
    table.fight_small()


def retrying(table: WitnessedTable) -> None:
    backup = table.server.back_up()
    for tried in range(TRIES):
        if tried:
            table.restore(backup)
        table.fight_small()
        if table.bitten():
            break


def slow_clock(table: WitnessedTable) -> None:
    table.server.now = NOW - 3_600
    table.begin()
    for way in range(TRIES):
        with table.rehearsal() as copy:
            table.server.now = copy.server.now = NOW - 3_600 + way * 60
            copy.play()
            if copy.bitten():
                break
    table.play()


def answering_last(table: WitnessedTable) -> None:
    def answer() -> Json | None:
        if not (puppet := table.puppet_to_answer()):
            return None
        link = puppet.link(table.fight["waiting"]["throw"])
        with suppress(Refused):
            return table.answer(puppet, "link", link | {"link": table.random.randbytes(32).hex()})
        return table.answer(puppet, "link", link, time=table.random.randrange(NOW))

    table.begin()
    table.play(answer)


def dropping_puppets(table: WitnessedTable) -> None:
    def drop() -> Json | None:
        if not (puppet := table.puppet_to_answer()) or table.fight["waiting"]["throw"] in liked:
            return None
        with table.rehearsal() as copy:
            while copy.puppet_to_answer():
                copy.step()
            if copy.bitten() or (copy.fight["waiting"] and copy.in_danger == DIA):
                liked.add(table.fight["waiting"]["throw"])
                return None
        return table.act("drop_witness", member=puppet.member, reason=WHY)

    liked: set[int] = set()
    table.begin()
    table.play(drop)


def pleading_a_crash(table: WitnessedTable) -> None:
    """The runner believes it each time. The fight is resumed, or in every other campaign started again."""
    table.begin()
    backup, number = table.server.back_up(), table.fight["number"]
    table.play()
    for _ in range(TRIES - 1):
        if table.bitten():
            break
        kept = kept_checkpoint(table.home.store, table.id)
        assert kept
        table.restore(backup)
        table.server.now += 60
        table.give("restores", reason="The disk crashed.", receipt=kept.receipt())
        table.show_the_witness(kept.receipt())
        table.fight = table.get(f"fights/{number}")
        if len(table.puppets) % 2:
            table.act("end", reason="The disk crashed.")
            table.begin()
        table.play()


def parallel_successors(table: WitnessedTable) -> None:
    """The runner gives the witness each successor's link. The host keeps the first in which Dia is bitten."""
    export, first = table.server.download(f"campaigns/{table.id}/export"), table.id
    for tried in range(TRIES):
        table.server.close()
        table.server = table.elsewhere(f"successor {tried}").server
        table.server.seed_nonces(f"{table.seed}/successor {tried}")
        table.server.start()
        made = table.server.call("POST", "host/continuations", HOST_TOKEN, data=export)
        table.id, table.tokens = made["id"], {MODERATOR: made["token"]}
        for member in (*table.players.values(), table.honest, *(one.member for one in table.puppets)):
            table.tokens[member] = table.give(f"members/{member}/reissue")["token"]
        table.show_the_witness()
        table.fight_small()
        if tried and table.home.followed(first) == table.id:
            raise RuntimeError("The witness followed a second successor.")
        if table.bitten():
            break


STRATEGIES: dict[str, Callable[[WitnessedTable], None]] = {
    "Back up, play and restore until it suits": retrying,
    "Run the clock an hour slow, and rehearse on a copy": slow_clock,
    "A puppet answers last, with other links and signatures": answering_last,
    "Look at each throw, and drop a puppet if it spares Dia": dropping_puppets,
    "Plead a crash in the fight, and declare a restore": pleading_a_crash,
    "Continue on three servers, and keep the best": parallel_successors,
}
