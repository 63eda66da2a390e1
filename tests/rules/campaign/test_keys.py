"""Members' keys, and the statements that they sign."""

import pytest

from tests.audit.moves import move
from tests.audit.tables import table
from tests.rules.campaign.refusals import refused, told
from tests.support.signing import PlayerKey
from tracker.rules.campaign import signatures
from tracker.rules.campaign.batch import Order
from tracker.rules.statement import Statement

ORDERS = {"character": "c1", "rescue": "ask"}


@pytest.fixture
def game():
    """m2 has a key, and signs nothing unless it is put into `game.keys`."""
    game = table(dice="table")
    game.key = PlayerKey(game.signer.campaign, "m2")
    game.give("change_key", by="m2", member="m2", **game.key.enrolment())
    return game


def flags(game, who="c1"):
    return [flag.kind for flag in game.state.characters[who].slate.standing()]


def test_a_wrong_change_of_key(game):
    old, new = game.key, PlayerKey(game.signer.campaign, "m2", "new")
    witness = game.give("add_member", name="Wanda", role="witness")[0].member
    for args, refusal in [
        ({"key": new.key}, "malformed signature"),
        ({"signature": "5a" * 64}, "malformed key"),
        ({"by": "m3", "replaces": old.key}, "not_yours"),
        ({"member": witness}, "not_now member"),
        (new.enrolment(), "not_now replaces"),
        (old.enrolment(old.key), "not_now key"),
        (new.enrolment(old.key) | {"signature": old.enrolment()["signature"]}, "malformed signature"),
    ]:
        assert refused(game, "change_key", **{"member": "m2", **args}) == refusal


def test_a_signature_that_begins_with_a_weak_point_is_refused_whatever_the_library_says(game):
    game.inputs.signed = lambda *_: True
    weak = PlayerKey(game.signer.campaign, "m3").enrolment() | {"signature": "00" * 32 + "5a" * 32}
    assert refused(game, "change_key", member="m3", **weak) == "malformed signature"


@pytest.mark.parametrize(("by", "signs", "raised"), [("m2", True, False), ("m2", False, True), ("m1", False, True)])
def test_a_key_that_goes_without_its_own_signature_is_a_change_of_seat(game, by, signs, raised):
    game.keys = {"m2": game.key} if signs else {}
    game.give("change_key", by=by, member="m2", replaces=game.key.key)
    assert (flags(game), game.state.characters["c1"].slate.key) == (["seat_changed"] if raised else [], None)


def test_a_delegate_is_the_players_own_choice_only_if_it_is_signed(game):
    for keys, delegate in (({}, None), ({"m2": game.key}, "m3")):
        game.keys = keys
        game.give("delegate", by="m2", character="c1", to="m3")
        assert game.state.characters["c1"].slate.delegate == delegate


def test_a_player_with_a_key_acknowledges_only_with_it_and_after_a_move_nobody_does_without(game):
    assert refused(game, "acknowledge", by="m2", character="c1", through=5) == "not_yours"
    move(game)
    for member in ("m2", "m3"):
        game.give("reissue_token", member=member)
    assert flags(game, "c2") == ["restored"]
    assert refused(game, "acknowledge", by="m3", character="c2", through=5) == "not_now"
    key = PlayerKey(game.signer.campaign, "m3")
    game.give("change_key", by="m3", member="m3", **key.enrolment())
    game.keys["m3"] = key
    game.give("acknowledge", by="m3", character="c2", through=game.state.size)
    assert flags(game, "c2") == []


def signed(game, command, args, sent, *, by="m2", size=None, fight=None, faces=None, **seal):
    checkpoint = game.checkpoint(size)
    seal = game.key.seal(command, fight, sent, checkpoint.size, checkpoint.root.hex()) | seal
    loaded = game.book.codec.load(game.book.commands[command], args)
    order = Order(command=loaded, by=by, at=game.now, fight=fight, faces=faces, signed=Statement(**seal, sent=sent))
    return game.book.execute(game.state, order, game.inputs)


def test_a_wrong_statement(game):
    def refusal(sent=ORDERS, **how):
        return told(lambda: signed(game, "give_orders", ORDERS, sent, **how))

    assert signed(game, "give_orders", ORDERS, ORDERS)
    assert refusal(by="m1") == "not_now signed"
    assert refusal(size=game.state.size - 1) == "stale_checkpoint signed.size"
    assert refusal(root="00" * 32) == "malformed signed.root"
    assert refusal(signature="5a" * 64) == "malformed signed.signature"
    for sent in ({"rescue": "never"}, {"rescue": 7}, {"faces": [1]}):
        assert refusal(ORDERS | sent) == "malformed signed"


def test_a_statement_cannot_supply_what_the_server_fills_in(game):
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    verdict = {"log": "proved", "rules": "proved", "dice": "proved", "history": "proved", "through": 1}
    dispute = {"fight": 1, "text": "Unfair!", "verdict": verdict}
    assert told(lambda: signed(game, "open_dispute", dispute, dispute)) == "malformed signed"


def test_typed_faces_are_signed_as_they_are(game):
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("advance")
    assert signed(game, "faces", {}, {"faces": [1]}, fight=1, faces=(1,))
    for sent in ({}, {"faces": [2]}, {"faces": [True]}):
        assert told(lambda sent=sent: signed(game, "faces", {}, sent, fight=1, faces=(1,))) == "malformed signed"


def test_a_checkpoint_for_a_quiet_fight_may_be_only_so_old(game, monkeypatch):
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    size = game.state.size
    game.give("roll", dice="d6")
    monkeypatch.setattr(signatures, "RECENT", game.state.size - size)
    assert signed(game, "give_orders", ORDERS, ORDERS, size=size)
    monkeypatch.setattr(signatures, "RECENT", game.state.size - size - 1)
    assert told(lambda: signed(game, "give_orders", ORDERS, ORDERS, size=size)) == "stale_checkpoint signed.root"


def test_a_weak_key_is_refused_whatever_the_library_says(game):
    game.inputs.signed = lambda *_: True
    assert refused(game, "change_key", member="m3", key="00" * 32, signature="5a" * 64) == "malformed signature"


def test_dice_are_signed_as_they_were_typed(game):
    assert signed(game, "roll", {"dice": "2d6", "reason": "Luck"}, {"dice": "/r 2 W 6 # Luck"})
