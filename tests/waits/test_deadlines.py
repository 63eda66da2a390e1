from tests.support.servers import wait_for
from tests.support.skirmish import audited, logged, push_on, skirmish, until
from tracker.store import Unavailable

DAY = 86_400
PLAYERS_TO_DECIDE = ("rescue", "action")


def players_to_decide(site, rules="horde", **campaign):
    moderator, player = skirmish(site, rules, settings={"wait_seconds": DAY}, **campaign)
    due = until(moderator, *PLAYERS_TO_DECIDE)["waiting"]["due"]
    assert due == site.now + DAY
    return moderator, player, due


def timeouts(moderator):
    return logged(moderator, "command_given", by="timeout")


def test_the_default_happens_when_the_deadline_passes_and_only_once(site, rules):
    moderator, player, due = players_to_decide(site, rules)
    before = moderator.get("fights/1")
    site.now = due - 1
    site.runtime.scheduler.pass_deadlines()
    assert moderator.get("fights/1") == before

    site.now = due
    site.runtime.scheduler.pass_deadlines()
    site.runtime.scheduler.pass_deadlines()

    assert [(given["command"], given["at"]) for given in timeouts(player)] == [("timeout", due)]
    assert moderator.get("fights/1")["waiting"]["who"] != before["waiting"]["who"]
    assert audited(player).checks["rules"] == "proved"


def test_the_default_is_what_the_moderator_would_have_done(site, tmp_path, rules):
    moderator, _, site.now = players_to_decide(site, rules)
    site.runtime.scheduler.pass_deadlines()
    with type(site)(tmp_path / "twin") as twin:
        by_hand, *_ = players_to_decide(twin, rules)
        fight = by_hand.post(f"fights/1/{'pass' if rules == 'horde' else 'advance'}")
    assert moderator.get("fights/1")["combatants"] == fight["combatants"]


def test_a_server_that_was_off_for_a_month_gives_one_default_and_then_a_whole_new_wait(site, rules):
    moderator, *_ = players_to_decide(site, rules)
    site.now += 30 * DAY
    site.restart()
    site.runtime.start()
    wait_for(lambda: timeouts(moderator), "the timeout")
    site.restart()
    site.runtime.scheduler.pass_deadlines()
    assert len(timeouts(moderator)) == 1
    push_on(moderator)
    assert until(moderator, *PLAYERS_TO_DECIDE)["waiting"]["due"] == site.now + DAY


def test_two_servers_give_the_default_once(two_servers, race, rules):
    one, other = two_servers
    moderator, _, due = players_to_decide(one, rules)
    one.now = other.now = due
    race("pass_deadlines")
    assert len(timeouts(moderator.through(other))) == 1
    assert audited(moderator).ok


def test_a_player_who_answers_in_time_is_not_overruled(site):
    moderator, _, due = players_to_decide(site)
    asked = moderator.get("fights/1")["waiting"]["who"][0]
    site.now = due - 1
    moderator.invite("Quentin", asked).post("fights/1/rescue", {"who": asked})
    site.now = due
    site.runtime.scheduler.pass_deadlines()
    assert timeouts(moderator) == []


def test_no_deadline_runs_over_a_throw_that_waits_for_its_cut(site):
    moderator, player, _ = players_to_decide(site, "d20", dice="cut")
    player.post("fights/1/attack", {"who": "c1", "target": "e1", "weapon": "axe"})
    site.now += 30 * DAY
    site.runtime.scheduler.pass_deadlines()
    assert moderator.get("fights/1")["waiting"]["for"] == "cut"
    assert timeouts(moderator) == []
    assert site.service.store.due(site.now) == []


def test_a_campaign_that_is_stuck_does_not_hold_up_the_deadlines_of_others(site, monkeypatch):
    stuck, *_ = players_to_decide(site, "d20")
    site.now += 1
    other, _, site.now = players_to_decide(site, "d20")
    give = site.service.give

    def too_busy(campaign, *args, **options):
        if campaign.id == stuck.id:
            raise Unavailable("The campaign is too busy.")
        return give(campaign, *args, **options)

    monkeypatch.setattr(site.service, "give", too_busy)
    site.runtime.scheduler.pass_deadlines()
    assert (len(timeouts(stuck)), len(timeouts(other))) == (0, 1)
