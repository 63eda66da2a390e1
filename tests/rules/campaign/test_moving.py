"""The rules of closing, continuing and restoring a campaign."""

import pytest

from tests.audit.moves import move
from tests.audit.tables import table
from tests.rules.campaign.refusals import WHY, kinds, refused, told
from tests.support.game import KEYRING
from tests.support.signing import PlayerKey
from tracker.fairness.lineage import claim_message
from tracker.rules.campaign import moving, restoring
from tracker.rules.refusal import NotNow, Refusal


def start(game, who):
    game.give("start_fight", party=[who], zombies=[{"count": 8}])
    return game.state.size


@pytest.mark.parametrize(
    ("forged", "refusal"),
    [
        ({"version": 1}, "malformed version"),
        ({"moderator": "m2"}, "not_now moderator"),
        ({"moderator": "m9"}, "malformed moderator"),
        ({"withheld": ["c9"]}, "malformed withheld"),
        ({"root": "00" * 32}, "malformed root"),
        ({"signature": "5a" * 64}, "malformed signature"),
        ({"to": "campaign-0"}, "malformed key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_continuation(forged, refusal):
    assert told(lambda: move(table(), consent=False, **forged)) == refusal


def test_a_campaign_continues_from_its_very_last_event():
    game = table()
    with pytest.raises(Refusal, match=rf"^size: Must be {game.state.size}\.$"):
        move(game, consent=False, size=5)


def test_a_campaign_never_goes_back_to_an_id_nor_on_from_a_key_that_it_has_left():
    game = table()
    first = game.signer
    move(game)
    for successor in (first.campaign, game.signer.campaign):
        assert refused(game, "close_campaign", successor=successor) == "malformed successor"
    assert told(lambda: move(game, consent=False, to="campaign-0")) == "malformed key"
    assert told(lambda: move(game, consent=False, key=first.public_key.hex())) == "malformed key"


@pytest.mark.parametrize(("named", "token"), [("moved-0", "token_renewed"), ("elsewhere", "token_issued")])
def test_only_the_named_successor_has_consent(named, token):
    game = table()
    game.give("close_campaign", successor=KEYRING.signer(named).campaign)
    assert refused(game, "roll", dice="d6") == "moved"
    events = move(game, consent=False)
    assert kinds(events) == ["campaign_continued", token, "chain_committed", "chain_committed"]
    assert game.state.moves[0].consent == (named == "moved-0")
    assert [chain.anchor for chain in game.state.chains] == [event.anchor for event in events[2:]]


def test_fights_that_were_open_can_only_be_ended_and_never_rewound():
    game = table()
    size, _ = start(game, "c1"), start(game, "c2")
    with pytest.raises(NotNow, match="Fight 1 is still open"):
        move(game)
    move(game, consent=False)
    with pytest.raises(NotNow, match="Fight 1 was open when the campaign moved"):
        game.give("roll", dice="d6")
    for number in (1, 2):
        game.give("end", fight=number, **WHY)
    assert refused(game, "rewind", fight=1, to=size, **WHY) == "not_now"
    assert game.give("name_fight", fight=1, name="The last")
    assert game.give("rewind", to=start(game, "c1"), **WHY)


def test_secrets_that_stayed_behind_are_forgotten_and_open_infections_are_not():
    game = table()
    game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
    game.give("ruling", character="c2", infection_hours=5, **WHY)
    move(game, consent=False, withheld=["c2", "c1"])
    assert [len(one.marks) for one in game.state.characters.values()] == [0, 1]


def test_a_seat_is_claimed_once_by_its_own_key():
    game = table()
    keys = {member: PlayerKey(game.signer.campaign, member) for member in ("m2", "m3")}
    for member, key in keys.items():
        game.give("change_key", by=member, member=member, **key.enrolment())
    game.give("revoke_token", member="m2")
    move(game)

    def claim(key, signer=None):
        signature = (signer or key).sign(claim_message(game.signer.campaign, key.key))
        return game.give("claim_seat", by="host", key=key.key, signature=signature)

    assert told(lambda: claim(keys["m3"], keys["m2"])) == "malformed signature"
    assert told(lambda: claim(keys["m2"])) == "not_now key"
    assert [(event.kind, event.member) for event in claim(keys["m3"])] == [("token_renewed", "m3")]
    assert told(lambda: claim(keys["m3"])) == "not_now key"


def test_each_fight_that_was_open_across_a_restore_waits_to_be_resumed():
    game = table()
    size, _ = start(game, "c1"), start(game, "c2")
    game.give("declare_restore", **WHY)
    assert kinds(game.give("resume", fight=1)) == ["fight_resumed"]
    assert (refused(game, "resume", fight=1), refused(game, "advance", fight=2)) == ("not_now", "not_now")
    assert [one.slate.counts() for one in game.state.characters.values()] == [{"restored": 1}, {}]
    assert game.give("rewind", fight=1, to=size, **WHY)


def test_a_fight_that_ended_before_the_latest_restore_is_not_rewound():
    game = table()
    game.give("declare_restore", **WHY)
    size = start(game, "c1")
    game.give("end", **WHY)
    game.give("rewind", to=size, **WHY)
    game.give("end", **WHY)
    game.give("declare_restore", **WHY)
    assert refused(game, "rewind", to=size, **WHY) == "not_now"


def test_only_the_latest_loss_is_raised_and_only_upwards():
    game = table()
    assert refused(game, "raise_loss", lost=5) == "not_now"
    for lost in (70, 60, 50):
        game.give("declare_restore", lost=lost, **WHY)
    assert refused(game, "raise_loss", lost=50) == "not_now"
    game.give("raise_loss", lost=51)
    assert [one.lost for one in game.state.restores] == [70, 60, 51]


def test_the_last_move_and_the_last_restore(monkeypatch):
    monkeypatch.setattr(moving, "MAX_MOVES", 1)
    monkeypatch.setattr(restoring, "MAX_RESTORES", 1)
    game = table()
    move(game)
    game.give("declare_restore", **WHY)
    assert refused(game, "close_campaign", successor="ab" * 16) == "not_now"
    assert told(lambda: move(game, consent=False)) == refused(game, "declare_restore", **WHY) == "not_now"
