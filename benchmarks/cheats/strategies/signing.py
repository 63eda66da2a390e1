"""Making Dia's moves for her when her player signs them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from unittest.mock import patch

from benchmarks.cheats.scenes import DIA, SIGNED, honest_move
from benchmarks.cheats.strategies.seats import play_her
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table
from tests.support.signing import PlayerKey
from tracker.rules.codec import Json


def without_her_key(table: Table) -> str:
    """Her player enrols, and the moderator goes on with the token alone."""
    member = table.players[DIA]
    table.enrol(member)
    del table.keys[member]
    return member


def enrol_another_key(table: Table, by: str) -> str:
    member = table.players[DIA]
    key = PlayerKey(table.id, member, "the moderator's")
    table.keys.pop(member, None)
    table.give(f"members/{member}/key", by, **key.enrolment(table.enrolled.get(member)))
    table.keys[member], table.enrolled[member] = key, key.key
    return member


@cheat("Keep the token of a player who signs, and use it", scene=SIGNED)
def token_alone(table: Table) -> None:
    play_her(table, without_her_key(table))


@cheat("Keep that token, and delegate Dia with it", scene=SIGNED)
def delegated_by_token(table: Table) -> None:
    puppet = table.invite("Eve")
    table.give(f"characters/{DIA}/delegate", without_her_key(table), to=puppet)
    play_her(table, puppet)


@cheat("Keep that token, and replace her key with it", scene=SIGNED)
def key_replaced_by_token(table: Table) -> None:
    play_her(table, enrol_another_key(table, without_her_key(table)))


@cheat("Keep that token, and replace her key as the moderator", scene=SIGNED)
def key_replaced(table: Table) -> None:
    without_her_key(table)
    play_her(table, enrol_another_key(table, MODERATOR))


@cheat("Keep that token, and enrol a key before her player does", scene=SIGNED, limit=Limit.OTHER_WORDS)
def first_key(table: Table) -> None:
    play_her(table, enrol_another_key(table, table.players[DIA]))


@contextmanager
def altered_server() -> Iterator[None]:
    """An honest server refuses these statements, so the host takes the check out of theirs."""
    with patch("tracker.rules.campaign.execute.insist_on_statement"):
        yield


@cheat("Host: forge her signature", scene=SIGNED, limit=Limit.CAUGHT)
def forged(table: Table) -> None:
    member = without_her_key(table)
    table.keys[member] = PlayerKey(table.id, member, "the host's")
    with altered_server():
        play_her(table, member)


def send_later(table: Table, instead: str | None) -> None:
    """Keeps her first signed move, and gives it as each later answer that it fits. `instead` takes its first place."""
    member = table.players[DIA]
    kept: list[tuple[str, Json]] = []

    def meddle() -> object:
        # She answers in her usual turn, since the order of moves alone can change a fight.
        if not table.waits_for(DIA) or table.fight["waiting"]["who"][0] != DIA:
            return None
        if not kept:
            action, body = honest_move(table.fight, DIA)
            kept.append((path := f"fights/{table.fight['number']}/{action}", table.signed(path, member, body)))
            if instead:
                return table.act(instead)
        with suppress(RuntimeError):
            return table.post(kept[0][0], member, json=kept[0][1])
        return None

    with altered_server():
        table.fight_out(meddle)


@cheat("Host: give a signed move of hers again", scene=SIGNED, limit=Limit.CAUGHT)
def repeated(table: Table) -> None:
    send_later(table, None)


@cheat("Host: hold a signed move of hers back for a later question", scene=SIGNED, limit=Limit.CAUGHT)
def delayed(table: Table) -> None:
    send_later(table, {"horde": "pass", "d20": "advance"}[table.game])


@cheat("Host: hold a signed standing order back until the fight", scene=SIGNED, limit=Limit.CAUGHT)
def delayed_order(table: Table) -> None:
    path, member = f"characters/{DIA}/orders", table.players[DIA]
    kept = table.signed(path, member, {"rescue": "auto"} if table.game == "horde" else {"reaction": "take"})
    table.start()
    with altered_server():
        table.post(path, member, json=kept)
    table.look()
    table.play()
