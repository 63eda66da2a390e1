"""The witness's own logic, against hosts that cheat."""

import copy

import pytest

from tests.support.party import PARTY, SET_UP
from tests.witnessed.conftest import Table
from tracker.audit.witness import Behind, Unusable
from tracker.fairness.canonical import withheld_line
from tracker.fairness.merkle import leaf_hash
from tracker.rules.shapes import changed

SECRET = {"secret_bites": True, "bite_die": 2}
WHY = {"reason": "A slip."}


def backup(game):
    kept = game.state, list(game.records), copy.copy(game._fights)

    def restore():
        game.state, game.records[:], game._fights = kept

    return restore


def edit(game, kind, **fields):
    index = max(index for index, record in enumerate(game.records) if record.event.kind == kind)
    game.records[index] = game.records[index]._replace(event=changed(game.records[index].event, **fields))
    return index + 1


def test_it_stores_the_asking_with_the_link_and_sends_the_same_link_after_a_crash(table):
    table.ask()
    first, again = table.honest.look(), table.honest.look()
    assert first.store["size"] == str(table.game.state.size) and not again.store
    assert first.send == again.send != []


@pytest.mark.parametrize("rolls", [0, 3])
def test_a_second_history_stops_it_for_good(table, rolls):
    table.settle()
    restore = backup(table.game)
    table.game.give("advance")
    table.honest.look()
    honest = backup(table.game)
    restore()
    with pytest.raises(Behind):
        table.honest.look()
    table.game.now += 1
    table.game.give("advance")
    for _ in range(rolls):
        table.game.give("roll", dice="d6")
    turn = table.honest.look()
    assert (turn.alarm.kind, turn.send, len(set(turn.alarm.checkpoints))) == ("two_histories", (), 2)
    honest()
    assert table.honest.look().alarm.kind == "two_histories"


def test_an_unlawful_event_stops_it_with_the_evidence(table):
    table.settle()
    table.game.give("roll", dice="d6")
    n = edit(table.game, "roll_made", total=7)
    table.game.give("advance")
    turn = table.honest.look()
    assert (turn.alarm.kind, turn.alarm.n, turn.send) == ("unlawful", n, ())
    assert any('"total":7' in line for line in turn.alarm.lines)


def test_a_signature_that_the_host_should_have_refused_stops_it(table):
    ((path, body),) = table.puppet.look().send
    table.game.inputs.signed = lambda *_: True
    table.puppet.send(path, {**body, "signature": "5a" * 64})
    assert "signature" in table.honest.look().alarm.message


def test_damage_on_the_way_is_no_alarm(table):
    table.ask()
    witness = table.honest
    after = int(witness.pages["size"])
    lines = witness.lines(after, witness.size())
    hidden = [withheld_line(after + 1, leaf_hash(lines[0])), *lines[1:]]
    for damaged in (lines[:-1], lines[::-1], [lines[0] + b" ", *lines[1:]], hidden):
        with pytest.raises(Unusable):
            witness.look(damaged)
    assert witness.answer()


def _with_a_withheld_bite():
    for seed in range(20):
        table = Table(seed=seed, settings=SECRET)
        start = table.game.state.size
        table.play_out()
        if bitten := [one["character"] for one in table.game.infections()]:
            return table, bitten, start
    raise AssertionError("nobody was bitten")


def test_a_death_from_a_withheld_bite_is_no_alarm_and_only_the_revealed_lines_are_fetched():
    table, bitten, _ = _with_a_withheld_bite()
    table.honest.fetched, size = 0, table.game.state.size
    deaths = table.game.give("advance_clock", hours=1_000)[1:]
    assert {death.who for death in deaths} == set(bitten)
    assert table.honest.look().alarm is None
    checks = [one for one in table.game.records if one.event.kind == "bite_checked" and one.event.who in bitten]
    assert table.honest.fetched == table.game.state.size - size + len(checks)


def test_a_bite_that_a_rewind_took_back_kills_nobody():
    table, bitten, start = _with_a_withheld_bite()
    table.game.give("rewind", to=start, **WHY)
    table.game.give("end", **WHY)
    table.settle()
    table.game.give("reveal", character=bitten[0])
    assert len(table.game.give("advance_clock", hours=1_000)) == 1
    assert table.honest.look().alarm is None


def test_a_loaded_secret_die_is_caught_when_it_is_revealed():
    table = Table(settings=SECRET)
    pepper = table.game.inputs.pepper
    table.game.inputs.pepper = lambda *asked: pepper(*asked)._replace(pepper=bytes(32))
    table.play_out()
    n, _, check = next(one for one in table.game.records if one.event.kind == "bite_checked")
    table.game.give("reveal", character=check.who)
    alarm = table.honest.look().alarm
    assert (alarm.kind, alarm.n) == ("unlawful", n) and "pepper" in alarm.message


def test_a_fight_that_it_has_forgotten_is_fetched_and_checked(table):
    game, witness = table.game, table.honest
    for _ in range(4):
        game.give("end", **WHY)
        game.give("start_fight", **SET_UP)
    table.settle()
    game.give("narrate", fight=1, who="c1", text="Years later.")
    honest = witness.fight_lines

    async def one_short(number):
        return (await honest(number))[1:]

    witness.fight_lines = one_short
    with pytest.raises(Unusable, match="fight 1"):
        witness.look()
    witness.fight_lines = honest
    assert witness.look().alarm is None


def test_it_reads_and_stores_the_dead_again_only_when_they_change(table):
    game = table.game
    who = game.give("add_character", **PARTY[0])[0].who
    game.give("ruling", character=who, fate="dead", **WHY)
    assert "graves" in table.honest.look().store
    game.give("roll", dice="d6")
    assert table.honest.look().store.keys() & {"memory", "graves"} == {"memory"}
    del table.honest.pages["graves"]  # It is not read again either.
    game.give("ruling", character=who, fate="alive", **WHY)
    turn = table.honest.look()
    assert turn.alarm is None and "graves" in turn.store


def test_its_memory_and_its_fetching_do_not_grow_with_the_log(table):
    weights = []
    for _ in range(3):
        table.game.give("roll", dice="1000d6")
        table.honest.look()
        table.honest.fetched = 0
        table.game.give("roll", dice="d6")
        weights.append((sum(map(len, table.honest.look().store.values())), table.honest.fetched))
    assert weights[-1][1] == weights[0][1] == 4
    assert weights[-1][0] < weights[0][0] + 1_000 < 60_000


def test_a_withheld_bite_keeps_its_hours_across_a_change_of_group():
    table, bitten, _ = _with_a_withheld_bite()
    game = table.game
    game.give("form_group", name="Scouts")
    game.give("advance_clock", hours=1_000, group="g2")
    game.give("join_group", group="g2", characters=bitten[:1])
    left = next(one["minutes_left"] for one in game.infections() if one["character"] == bitten[0])
    assert len(game.give("advance_clock", minutes=left - 1, group="g2")) == 1
    assert [death.who for death in game.give("advance_clock", minutes=1, group="g2")[1:]] == bitten[:1]
    assert table.honest.look().alarm is None
