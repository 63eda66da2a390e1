import pytest

from tests.support.skirmish import SET_UPS, SeededSite, audited, logged, until
from tests.support.skirmish import skirmish as start

CUT = {"cut": "5a" * 16}


def at_a_cut(site, rules="horde"):
    moderator, player = start(site, rules, dice="cut")
    return moderator, player, until(moderator, "cut")


def test_no_die_falls_until_a_player_cuts(site, rules):
    moderator, player, waiting = at_a_cut(site, rules)
    assert waiting["waiting"]["throw"] == 1
    assert not logged(moderator, "throw_opened") and not logged(moderator, "die_rolled")

    player.post("fights/1/cut", CUT)

    assert [throw["outside"] for throw in logged(moderator, "throw_opened")] == [CUT["cut"]]
    assert logged(moderator, "die_rolled")
    verdict = audited(player, "fights/1/proof")
    assert verdict.checks["dice"] == "proved"
    assert [(throw.cut_by, throw.cut) for throw in verdict.throws] == [("m2", CUT["cut"])]


def test_the_cut_decides_the_faces(tmp_path, rules):
    def faces(name, cut):
        with SeededSite(tmp_path / name) as site:
            moderator, player, _ = at_a_cut(site, rules)
            player.post("fights/1/cut", {"cut": cut})
            return [die["face"] for die in logged(moderator, "die_rolled")]

    assert faces("one", "5a" * 16) == faces("same", "5A" * 16) != faces("other", "5b" * 16)


def test_neither_a_moderator_nor_a_stranger_can_cut(site):
    moderator, *_ = at_a_cut(site)
    moderator.refuses("fights/1/cut", CUT, 403)
    moderator.with_token(None).refuses("fights/1/cut", CUT, 401)


@pytest.mark.parametrize("cut", ["5a" * 15, "5a" * 65, "5a" * 16 + "5", "zz" * 16, "5a" * 16 + "\n", "", 7, None])
def test_a_cut_is_16_to_64_bytes_in_hex(site, cut):
    _, player, _ = at_a_cut(site)
    assert "cut" in player.refuses("fights/1/cut", {"cut": cut}, 422)["fields"]


def test_a_cut_sent_before_the_command_is_refused(site):
    _, player = start(site, dice="cut")
    assert "not waiting for a cut" in player.refuses("fights/1/cut", CUT, 409)["message"]


def test_a_cut_that_is_sent_again_after_a_restart_throws_once(site, rules):
    moderator, player, _ = at_a_cut(site, rules)
    site.restart()
    first = player.post("fights/1/cut", CUT, headers={"Idempotency-Key": "cut-1"})
    site.restart()
    assert player.post("fights/1/cut", CUT, headers={"Idempotency-Key": "cut-1"}) == first
    assert len(logged(moderator, "throw_opened")) == 1


def test_a_late_cut_does_not_land_on_the_next_throw(site, rules):
    moderator, player, _ = at_a_cut(site, rules)
    player.post("fights/1/cut", {**CUT, "throw": 1})
    until(moderator, "cut")
    assert "number 2" in player.refuses("fights/1/cut", {**CUT, "throw": 1}, 409)["message"]


def test_each_fight_keeps_the_dice_that_it_began_with(site, rules):
    moderator, player, _ = at_a_cut(site, rules)
    moderator.post("settings", {"dice": "sealed"})
    assert moderator.get("fights/1")["waiting"]["for"] == "cut"
    player.post("fights/1/cut", CUT)
    until(moderator, "cut")
    moderator.post("fights/1/end", {"reason": "Nobody cuts."})

    for number, (mode, wait) in enumerate([("beacon", "beacon"), ("table", "faces"), ("cut", "cut")], 2):
        moderator.post("settings", {"dice": mode})
        assert moderator.post("fights", SET_UPS[rules])["dice"] == mode
        until(moderator, wait, fight=number)
        moderator.post(f"fights/{number}/end", {"reason": "Enough."})

    verdict = audited(player)
    assert verdict.checks["rules"] == "proved"
    assert [choice.fight for choice in verdict.discretion if choice.over_waiting_throw] == [1, 2, 4]
    assert audited(player, "fights/1/proof").checks["dice"] == "proved"
