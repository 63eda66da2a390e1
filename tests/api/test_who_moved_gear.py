"""Gear that is moved in a character's name is a move like any other, whatever the role of whoever moves it."""

import io

import pytest

from tests.support.camp import NUMBERS, Camp, verifies
from tests.support.http import Site
from tests.support.signing import PlayerKey
from tracker.audit import audit
from tracker.keys import check_ed25519

DROP = {"from": "c1", "item": "rope"}
FIND = {"to": "c1", "item": "rope"}
LOSSES = [DROP, {**DROP, "to": "stash"}, {**DROP, "to": "c2"}]
MODERATOR, PLAYER = "m1", "m2"
FLAGGED = {("c1", "played_by_another")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture(params=NUMBERS)
def camp(site, request):
    camp = Camp(site, request.param)
    camp.ana.post("transfers", FIND)
    return camp


def next_verdict(camp):
    """The flags and delegates of Ana's next fight, on which the server, the proof and the export must agree."""
    camp.fight("c1")
    shown = camp.moderator.get("fights/1/audit")
    flags = {(one["character"], one["kind"]) for one in shown["flags"]}
    delegates = {(one["character"], one["member"]) for one in shown["delegates"]}
    proof = audit(io.BytesIO(camp.ben.download("fights/1/proof")), check_signature=check_ed25519)
    assert proof.ok and verifies(camp.ben)
    assert {(one.character, one.kind) for one in proof.flags} == flags
    assert {(one.character, one.member) for one in proof.delegates} == delegates
    return flags, delegates


def enrolled(camp):
    key = PlayerKey(camp.ana.get()["id"], PLAYER)
    camp.ana.post(f"members/{PLAYER}/key", key.enrolment())
    return key


def delegate(caller, to=None):
    caller.post("characters/c1/delegate", {"to": to} if to else {})


@pytest.mark.parametrize("loss", LOSSES)
def test_a_moderator_who_delegates_to_themselves_is_flagged_for_taking_gear(camp, loss):
    delegate(camp.moderator, MODERATOR)
    camp.moderator.post("transfers", loss)
    delegate(camp.moderator)
    assert next_verdict(camp) == (FLAGGED, set())


def test_a_delegate_whom_the_moderator_chose_is_flagged_for_finding_gear(camp):
    delegate(camp.moderator, "m3")
    camp.ben.post("transfers", FIND)
    delegate(camp.moderator)
    assert next_verdict(camp) == (FLAGGED, set())


@pytest.mark.parametrize(("role", "body"), [("moderator", DROP), ("player", DROP), ("player", FIND)])
def test_the_token_of_a_member_who_signs_is_not_enough_in_any_role(camp, role, body):
    enrolled(camp)
    camp.moderator.post(f"members/{PLAYER}", {"role": role})
    camp.ana.post("transfers", body)
    assert next_verdict(camp) == (FLAGGED, set())


@pytest.mark.parametrize(("role", "body"), [("moderator", DROP), ("player", FIND)])
def test_a_signed_move_of_ones_own_gear_is_no_flag(camp, role, body):
    key = enrolled(camp)
    camp.moderator.post(f"members/{PLAYER}", {"role": role})
    seen = camp.ana.get("checkpoint")
    camp.ana.post("transfers", {**body, "signed": key.seal("transfer", None, body, seen["size"], seen["root"])})
    assert next_verdict(camp) == (set(), set())


def test_a_moderator_with_no_key_moves_their_own_gear_with_no_flag(camp):
    camp.moderator.post(f"members/{PLAYER}", {"role": "moderator"})
    camp.ana.post("transfers", DROP)
    assert next_verdict(camp) == (set(), set())


@pytest.mark.parametrize(("member", "body"), [(MODERATOR, DROP), ("m3", FIND)])
def test_a_delegate_whom_the_player_chose_is_named_and_not_flagged(camp, member, body):
    delegate(camp.ana, member)
    (camp.moderator if member == MODERATOR else camp.ben).post("transfers", body)
    delegate(camp.ana)
    assert next_verdict(camp) == (set(), {("c1", member)})
