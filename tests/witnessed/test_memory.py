"""What a witness keeps in mind between looks: secrets that it could not see, ends that it owes, and moves."""

import json

import pytest

from tests.audit.moves import file_of, lineage_of, move
from tests.audit.stories import audited
from tests.support.party import SET_UP, party
from tests.support.witness import Witness
from tests.witnessed.conftest import Table
from tests.witnessed.test_witness import SECRET, WHY, edit
from tracker.audit.witness import Unusable, answers
from tracker.fairness.canonical import withheld_line
from tracker.fairness.merkle import leaf_hash


@pytest.fixture
def witness():
    """Of a campaign in which c1 has five hours left, in secret."""
    witness = Witness(party())
    witness.game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
    witness.secret = witness.game.state.size
    return witness


def deaths(game, **time):
    return [event.who for event in game.give("advance_clock", **time)[1:]]


def follow_the_move(witness):
    signer = witness.game.signer
    witness.me = witness.me._replace(campaign=signer.campaign, campaign_key=signer.public_key)


def test_a_secret_ruling_kills_on_the_minute_with_no_alarm(witness):
    witness.look()
    assert deaths(witness.game, minutes=299) == []
    assert deaths(witness.game, minutes=1) == ["c1"]
    assert witness.look().alarm is None


def test_once_it_is_revealed_the_witness_expects_the_death(witness):
    witness.look()
    witness.game.give("reveal", character="c1")
    witness.game.state.update("c1", marks=())
    assert deaths(witness.game, hours=5) == []
    witness.game.give("roll", dice="d6")
    assert "character_died" in witness.look().alarm.message


def test_whoever_comes_back_from_retirement_has_left_a_secret_infection_behind(witness):
    game = witness.game
    witness.look()
    for who in ("c1", "c2"):
        for fate in ("retired", "alive"):
            game.give("ruling", character=who, fate=fate, **WHY)
    witness.look()
    assert json.loads(witness.pages["memory"])["secrets"].keys() == {"c1"}
    game.give("secret_ruling", character="c1", infection_hours=9, **WHY)
    game.give("ruling", character="c1", fate="retired", **WHY)
    game.give("ruling", character="c1", fate="alive", **WHY)
    witness.look()
    game.give("reveal", character="c1")
    assert deaths(game, hours=100) == []
    assert witness.look().alarm is None


@pytest.mark.parametrize(("forged", "words"), [({"who": "c2"}, "not what the rules"), ({"hours": 0}, "rules allow")])
def test_a_wrong_secret_ruling_is_caught_when_it_is_revealed(witness, forged, words):
    game = witness.game
    n = edit(game, "infection_ruled_in_secret", **forged)
    line, shown = game.book.line(game.records[-1]), witness.line
    witness.look([*witness.lines(int(witness.pages["size"]), n - 1), withheld_line(n, leaf_hash(line))])

    async def revealed(number):
        return line if number == n else await shown(number)

    witness.line = revealed
    game.give("reveal", character="c1")
    alarm = witness.look().alarm
    assert (alarm.kind, alarm.n) == ("unlawful", n) and words in alarm.message


def test_a_secret_check_with_another_result_is_caught_when_it_is_revealed():
    table = Table(settings=SECRET)
    while not any(record.event.kind == "bite_checked" for record in table.game.records):
        table.settle()
        table.game.give("pass" if table.waiting["for"] == "rescue" else "advance")
        table.honest.answer()
        table.puppet.answer()
    check = [record.event for record in table.game.records if record.event.kind == "bite_checked"][-1]
    n = edit(table.game, "bite_checked", bitten=not check.bitten)
    assert table.honest.look().alarm is None
    table.game.give("reveal", character=check.who)
    alarm = table.honest.look().alarm
    assert (alarm.kind, alarm.n) == ("unlawful", n)


def test_a_revealed_secret_that_the_server_keeps_back_accuses_nobody(witness):
    after, line = int(witness.pages["size"]), witness.game.book.line(witness.game.records[-1])
    hidden = withheld_line(witness.secret, leaf_hash(line))
    witness.game.give("reveal", character="c1")

    async def still_hidden(_):
        return hidden

    witness.line = still_hidden
    with pytest.raises(Unusable, match=f"did not show event {witness.secret}"):
        witness.look([hidden if one == line else one for one in witness.lines(after, witness.size())])


def test_a_move_must_be_in_the_lineage_and_its_withheld_secrets_are_forgotten(witness):
    witness.look()
    move(witness.game, consent=False, withheld=["c1"])
    follow_the_move(witness)
    witness.me = witness.me._replace(lineage=lineage_of(witness.game, moves=[]))
    with pytest.raises(Unusable):
        witness.look()
    witness.me = witness.me._replace(lineage=lineage_of(witness.game))
    assert witness.look().alarm is None
    witness.game.give("reveal", character="c1")
    assert deaths(witness.game, hours=100) == []
    assert witness.look().alarm is None


def test_a_memory_of_a_later_format_is_refused(witness):
    witness.pages["memory"] = json.dumps(json.loads(witness.pages["memory"]) | {"format": 2})
    with pytest.raises(ValueError, match="newer release"):
        witness.look()


def owed(witness):
    return [request.path for request in witness.look().send]


def test_only_the_latest_ends_stay_owed(table, monkeypatch):
    monkeypatch.setattr(answers, "_OWED_ENDS_KEPT", 2)
    for _ in range(2):
        table.game.give("end", **WHY)
        table.game.give("start_fight", **SET_UP)
    table.game.give("end", **WHY)
    assert owed(table.honest) == ["fights/2/cosign", "fights/3/cosign"]


def test_no_end_from_before_the_latest_restore_is_signed(table):
    game = table.game
    game.give("end", **WHY)
    game.give("declare_restore", **WHY)
    game.give("start_fight", **SET_UP)
    game.give("end", **WHY)
    assert owed(table.honest) == ["fights/2/cosign"]
    game.give("declare_restore", lost=7, **WHY)
    assert owed(table.honest) == []
    game.give("name_fight", fight=2, name="Long ago")
    game.give("raise_loss", lost=9)
    assert owed(table.honest) == []
    assert list(json.loads(table.honest.pages["restores"]).values()) == [0, 9]


def test_a_secret_check_that_found_no_bite_is_no_alarm_when_it_is_revealed():
    for seed in range(20):
        table = Table(seed=seed, settings=SECRET | {"bite_die": 1_000})
        table.play_out()
        if checks := [record.event for record in table.game.records if record.event.kind == "bite_checked"]:
            break
    assert not checks[0].bitten and table.honest.look().alarm is None
    table.game.give("reveal", character=checks[0].who)
    assert table.honest.look().alarm is None


def test_a_secret_ruling_kills_on_the_minute_after_a_change_of_clocks():
    witness = Witness(game := party())
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=2, group="g2")
    game.give("join_group", group="g2", characters=["c1"])
    game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
    witness.look()
    assert game.state.characters["c1"].drift
    assert (deaths(game, minutes=299, group="g2"), deaths(game, minutes=1, group="g2")) == ([], ["c1"])
    assert witness.look().alarm is None


def moved_with_its_witnesses(table):
    move(table.game)
    for witness in (table.honest, table.puppet):
        follow_the_move(witness)
        witness.me = witness.me._replace(lineage=lineage_of(table.game))


def test_no_end_from_before_a_move_is_signed(table):
    table.game.give("end", **WHY)
    assert owed(table.honest) == ["fights/1/cosign"]
    moved_with_its_witnesses(table)
    assert owed(table.honest) == []


def test_a_cosignature_is_shown_under_the_id_that_the_campaign_had_then(table):
    game, old = table.game, table.game.signer.campaign
    table.settle()
    game.give("end", **WHY)
    moved_with_its_witnesses(table)
    for witness in (table.honest, table.puppet):
        game.give("reissue_token", member=witness.member)
    game.give("start_fight", **SET_UP)
    table.settle()
    origins = [fight.witnesses[0].cosignature.splitlines()[0] for fight in audited(file_of(game)).fights]
    assert origins[0].endswith(old) and origins[1].endswith(game.signer.campaign)
