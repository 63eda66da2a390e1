import pytest

from tests.support.party import dia_in_trouble
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours


@pytest.fixture
def game():
    game = dia_in_trouble()
    game.give("add_member", name="Ana's player", characters=["c1"])
    game.give("add_member", name="Ben's player", characters=["c2"])
    return game


def logged(game):
    return next(one.event for one in reversed(game.records) if one.event.kind == "command_given")


def test_a_player_acts_for_their_own_character_alone(game):
    with pytest.raises(NotYours):
        game.give("decline", who="c2", by="m2")
    game.give("decline", who="c1", by="m2")
    assert (logged(game).by, logged(game).actor, logged(game).discretion) == ("m2", "c1", None)


def test_the_log_shows_a_moderator_moving_for_a_player(game):
    game.give("decline", who="c1")
    assert (logged(game).by, logged(game).actor, logged(game).discretion) == ("m1", "c1", "move_for_player")


def test_a_delegate_may_play_a_character_but_not_pass_it_on_or_know_its_secrets(game):
    game.give("delegate", character="c1", to="m3", by="m2")
    game.give("decline", who="c1", by="m3")
    assert logged(game).discretion == "delegated_move"
    assert not game.viewer("m3").knows_secrets_of("c1")
    for command, args in [("delegate", {"to": "m1"}), ("reveal", {})]:
        with pytest.raises(NotYours, match="A delegate cannot"):
            game.give(command, character="c1", by="m3", **args)
    game.give("delegate", character="c1", by="m2")
    with pytest.raises(NotYours):
        game.give("give_orders", character="c1", rescue="never", by="m3")


def test_a_character_given_to_a_new_player_is_taken_from_the_old_one_and_their_delegate(game):
    game.give("delegate", character="c1", to="m3", by="m2")
    game.give("add_member", name="A newcomer", characters=["c1"])
    for member in ("m2", "m3"):
        with pytest.raises(NotYours):
            game.give("decline", who="c1", by=member)
    assert game.give("decline", who="c1", by="m4")


def test_a_player_types_the_face_of_their_own_die_alone(game):
    game.give("rescue", who="c1", by="m2")
    with pytest.raises(NotYours):
        game.give("faces", faces=[1], by="m3")
    assert game.give("faces", faces=[1], by="m2")[2].saved


def test_a_campaign_is_handed_over(game):
    game.give("hand_over", member="m2")
    with pytest.raises(NotYours):
        game.give("pass")
    assert game.give("pass", by="m2")


@pytest.mark.parametrize(("command", "args"), [("revoke_token", {}), ("change_member", {"role": "player"})])
def test_the_last_moderator_cannot_lock_everyone_out(game, command, args):
    with pytest.raises(NotNow, match="no moderator"):
        game.give(command, member="m1", **args)


def test_a_player_reissues_their_own_token_and_nobody_elses(game):
    before = game.state.members["m2"].digest
    game.give("reissue_token", member="m2", by="m2")
    assert game.state.members["m2"].digest not in (before, None)
    with pytest.raises(NotYours):
        game.give("reissue_token", member="m1", by="m2")


def test_only_the_host_restores_access_and_only_to_a_moderator(game):
    with pytest.raises(NotYours):
        game.give("restore_access", member="m1", reason="Lost.")
    with pytest.raises(NotNow):
        game.give("restore_access", member="m2", reason="Lost.", by="host")


def test_a_member_plays_characters_that_exist(game):
    with pytest.raises(Malformed, match="characters: There is no character c9"):
        game.give("add_member", name="Lost", characters=["c9"])


def test_the_host_gives_a_moderator_a_new_token(game):
    before = game.state.members["m1"].digest
    game.give("restore_access", member="m1", reason="Lost.", by="host")
    assert game.state.members["m1"].digest not in (before, None)
    assert logged(game).discretion == "access_restored"


def test_a_token_reissued_by_somebody_else_is_a_choice(game):
    for by, discretion in [("m2", None), ("m1", "token_reissued")]:
        game.give("reissue_token", member="m2", by=by)
        assert logged(game).discretion == discretion


def test_a_revoked_member_gives_no_command(game):
    game.give("revoke_token", member="m2")
    with pytest.raises(NotYours, match="Only a member"):
        game.give("roll", dice="d6", by="m2")


def test_handing_over_swaps_the_roles_and_needs_an_heir_with_a_token(game):
    game.give("revoke_token", member="m3")
    for member in ("m1", "m3"):
        with pytest.raises(NotNow, match="another member who has a token"):
            game.give("hand_over", member=member)
    game.give("hand_over", member="m2")
    assert [member.role for member in game.state.members.values()] == ["player", "moderator", "player"]


def test_a_delegate_stays_through_a_change_of_name_and_goes_with_the_character(game):
    game.give("delegate", character="c1", to="m3", by="m2")
    game.give("change_member", member="m2", name="Paula")
    member = game.state.members["m2"]
    assert (member.name, member.characters, game.state.characters["c1"].delegate) == ("Paula", ("c1",), "m3")
    game.give("change_member", member="m2", characters=[])
    assert game.state.characters["c1"].delegate is None


def test_a_delegate_may_step_down(game):
    game.give("delegate", character="c1", to="m3")
    game.give("delegate", character="c1", by="m3")
    assert game.state.characters["c1"].delegate is None


def test_nobody_who_does_not_exist_is_delegated_to_revoked_or_revealed(game):
    with pytest.raises(Malformed, match=r"^to: There is no member m9"):
        game.give("delegate", character="c1", to="m9")
    for command, args in [("revoke_token", {"member": "m9"}), ("reveal", {"character": "c9"})]:
        with pytest.raises(NoSuch):
            game.give(command, **args)


def test_a_stranger_gives_no_command(game):
    with pytest.raises(NotYours, match="Only a member"):
        game.give("roll", dice="d6", by="m9")


def test_a_member_who_takes_on_a_character_is_seated_once(game):
    events = game.give("change_member", member="m2", characters=["c1", "c2"])
    assert [(event.member, event.characters) for event in events] == [("m3", ()), ("m2", ("c1", "c2"))]


def test_the_dead_are_not_delegated(game):
    game.give("ruling", character="c1", fate="dead", reason="The roof falls.")
    with pytest.raises(NotNow, match="Ana is dead"):
        game.give("delegate", character="c1", to="m3")
