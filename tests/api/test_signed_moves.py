"""Signed moves through the API: what is taken, what is refused, and what the verdict then says."""

import pytest

from tests.audit.stories import audited
from tests.support.http import Site
from tests.support.signing import PlayerKey
from tracker.audit.report import report
from tracker.fairness.public_keys import fingerprint

SHEET = {"speed": 5, "attack": 5, "defence": 0, "max_stamina": 60, "rescue": "ask"}


class Player:
    def __init__(self, moderator, name, *characters):
        self.caller = moderator.invite(name, *characters)
        self.id = self.caller.get()["you"]["id"]
        self.key = PlayerKey(moderator.id, self.id)
        self.caller.post(f"members/{self.id}/key", self.key.enrolment())

    def body(self, command, body, fight=None, **in_path):
        seen = self.caller.get("checkpoint")
        return {**body, "signed": self.key.seal(command, fight, body | in_path, seen["size"], seen["root"])}

    def decline(self, who):
        return "fights/1/decline", self.body("decline", {"who": who}, 1)

    def orders(self, who, rescue):
        return f"characters/{who}/orders", self.body("give_orders", {"rescue": rescue}, character=who)


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, seed="signed") as site:
        yield site


@pytest.fixture
def moderator(site):
    moderator = site.campaign(version=2, settings={"bite_die": 0})
    for name in ("Ana", "Ben", "Cem"):
        moderator.post("characters", {"name": name, **SHEET})
    return moderator


@pytest.fixture
def paula(moderator):
    return Player(moderator, "Paula", "c1")


def until_asked(moderator, who="c1"):
    if not moderator.get()["fights"]:
        moderator.post("fights", {"party": ["c1", "c2", "c3"], "zombies": [{"count": 200}]})
    while who not in (waiting := moderator.get("fights/1")["waiting"])["who"]:
        moderator.post("fights/1/pass" if waiting["for"] == "rescue" else "fights/1/advance")


def refusal(caller, path, body):
    error = caller.refuses(path, body)
    return error["code"], *error.get("fields", ())


def verdicts(moderator):
    """Of the export, and of the lone proof."""
    found = [audited(moderator.download(path)) for path in ("export", "fights/1/proof")]
    assert all(one.ok for one in found)
    return found


def flags(verdict, who="c1"):
    return {one.kind for one in verdict.flags if one.character == who} - {"steered"}


def test_a_signed_move_shows_its_players_words_and_raises_no_flag(moderator, paula):
    until_asked(moderator)
    paula.caller.post(*paula.decline("c1"))
    words = fingerprint(bytes.fromhex(paula.key.key))
    for verdict in verdicts(moderator):
        assert flags(verdict) == set()
        assert words in "\n".join(report(verdict)) and "could have made" not in "\n".join(report(verdict))
    signer = {"character": "c1", "member": "m2", "key": paula.key.key, "fingerprint": words, "signed": 1, "unsigned": 0}
    assert moderator.get("fights/1/audit")["signers"] == [signer]


def test_a_player_with_no_key_plays_on_and_the_verdict_says_what_that_leaves_open(moderator):
    bot = moderator.invite("Bot", "c1")
    until_asked(moderator)
    bot.post("fights/1/decline", {"who": "c1"})
    for verdict in verdicts(moderator):
        assert flags(verdict) == set()
        assert "Some moves of Ana are not marked as their player's" in "\n".join(report(verdict))


def test_the_token_alone_moves_as_somebody_else(moderator, paula):
    until_asked(moderator)
    paula.caller.post("fights/1/decline", {"who": "c1"})
    assert [flags(verdict) for verdict in verdicts(moderator)] == [{"played_by_another"}] * 2


@pytest.mark.parametrize("delegate_signs", [True, False])
@pytest.mark.parametrize("player_signs", [True, False])
def test_a_delegate_is_no_flag_only_if_both_sign(moderator, paula, player_signs, delegate_signs):
    quentin, body = Player(moderator, "Quentin"), {"to": "m3"}
    until_asked(moderator)
    paula.caller.post("characters/c1/delegate", paula.body("delegate", body, character="c1") if player_signs else body)
    path, move = quentin.decline("c1")
    quentin.caller.post(path, move if delegate_signs else {"who": "c1"})
    for verdict in verdicts(moderator):
        assert flags(verdict) == (set() if player_signs and delegate_signs else {"played_by_another"})


@pytest.mark.parametrize("how", ["old key", "token", "moderator", "removed", "new token"])
def test_only_the_old_key_changes_a_seat_unflagged(moderator, paula, how):
    until_asked(moderator)
    new = PlayerKey(moderator.id, "m2", "another")
    body = new.enrolment(paula.key.key)
    if how == "new token":
        paula.caller = paula.caller.with_token(paula.caller.post("members/m2/reissue")["token"])
    elif how == "removed":
        paula.caller.post("members/m2/key", {"replaces": paula.key.key})
    else:
        signed = paula.body("change_key", body, member="m2")
        (moderator if how == "moderator" else paula.caller).post("members/m2/key", signed if how == "old key" else body)
        paula.key = new
    path, move = paula.decline("c1")
    paula.caller.post(path, {"who": "c1"} if how == "removed" else move)
    for verdict in verdicts(moderator):
        assert flags(verdict) == (set() if how == "old key" else {"seat_changed"})


def test_a_key_is_enrolled_only_by_its_holder_and_never_over_one_that_they_did_not_know_of(moderator, paula):
    other, mine = moderator.invite("Quentin"), PlayerKey(moderator.id, "m3")
    assert refusal(other, "members/m3/key", paula.key.enrolment()) == ("malformed", "signature")
    assert refusal(other, "members/m3/key", {"key": mine.key}) == ("malformed", "signature")
    assert other.send("POST", "members/m2/key", json={"replaces": paula.key.key}).status_code == 403
    assert (
        refusal(paula.caller, "members/m2/key", PlayerKey(moderator.id, "m2", "a phone").enrolment())[1] == "replaces"
    )
    assert refusal(other, "rolls", paula.body("roll", {"dice": "d6"}))[1] == "signed"


def test_a_statement_holds_once_and_only_for_its_own_question(moderator, paula):
    until_asked(moderator)
    move, held_back = paula.decline("c1"), paula.orders("c1", "never")
    first = paula.caller.send("POST", move[0], json=move[1], headers={"Idempotency-Key": "once"}).get_json()
    assert paula.caller.send("POST", move[0], json=move[1], headers={"Idempotency-Key": "once"}).get_json() == first
    until_asked(moderator)
    for request in (move, held_back):
        assert refusal(paula.caller, *request) == ("stale_checkpoint", "signed.size")


def test_an_order_from_before_a_fight_cannot_be_given_in_it_or_after_it(moderator, paula):
    held_back = paula.orders("c1", "never")
    until_asked(moderator)
    assert refusal(paula.caller, *held_back)[0] == "stale_checkpoint"
    moderator.post("fights/1/end", {"reason": "Enough."})
    assert refusal(paula.caller, *held_back)[0] == "stale_checkpoint"


def test_what_happens_outside_a_fight_leaves_its_moves_good(moderator, paula):
    until_asked(moderator)
    path, body = paula.decline("c1")
    expect = moderator.get("fights/1")["size"]
    paula.caller.post("rolls", paula.body("roll", {"dice": "d6"}))
    assert paula.caller.post(path, {**body, "expect": expect})["logged"]["data"]["signed"]["sent"] == {"who": "c1"}
    verdicts(moderator)


def test_another_command_or_another_past_is_refused(moderator, paula):
    until_asked(moderator)
    path, body = paula.decline("c1")
    assert refusal(paula.caller, "fights/1/rescue", body) == ("malformed", "signed.signature")
    elsewhere = paula.key.seal("decline", 1, {"who": "c1"}, body["signed"]["size"], "00" * 32)
    assert refusal(paula.caller, path, {**body, "signed": elsewhere}) == ("malformed", "signed.root")


def test_dice_as_people_type_them_and_fields_that_the_server_fills_in_can_be_signed(moderator, paula):
    until_asked(moderator)
    logged = paula.caller.post("rolls", paula.body("roll", {"dice": "/r 2W6 \u2212 1 # Süd", "reason": None}))["logged"]
    assert logged["data"]["args"] == {"dice": "2d6-1", "reason": "Süd"}
    paula.caller.post("disputes", paula.body("open_dispute", {"fight": 1, "text": "Unfair!"}))
    paula.caller.post("disputes/1/comments", paula.body("discuss_dispute", {"text": "Still."}, dispute=1))
    verdicts(moderator)
    broken = {**paula.body("roll", {"dice": "d6"}), "dice": "d6 # \ud800", "reason": "Why"}
    assert refusal(paula.caller, "rolls", broken) == ("malformed", "signed")


def test_a_secret_ruling_is_logged_without_its_statement(moderator, paula):
    moderator.post("members/m2", {"role": "moderator"})
    ruling = {"character": "c2", "infection_hours": 31, "reason": "A hidden scratch."}
    paula.caller.post("rulings/secret", paula.body("secret_ruling", ruling))
    assert b"scratch" not in moderator.with_token(None).send("GET", "export").data


def test_version_1_takes_no_signature(site):
    moderator = site.campaign(version=1)
    seen = moderator.get("checkpoint")
    signed = PlayerKey(moderator.id, "m1").seal("roll", None, {"dice": "d6"}, seen["size"], seen["root"])
    assert refusal(moderator, "rolls", {"dice": "d6", "signed": signed})[0] == "needs_upgrade"
