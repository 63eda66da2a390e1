import re

from projections.posts.media import length
from tests.support.camp import Camp
from tests.support.party import DIA_FAILS, PARTY, SET_UP, seated

MODERATOR, ANA, BEN, CEM, DIA = IDS = [f"8035111022467891{n}" for n in range(1, 6)]


def table(site, discord, **campaign):
    moderator = seated(site.campaign(**{"dice": "table", **campaign}))
    players = [moderator.invite(f"Of {who}", who) for who in SET_UP["party"]]
    connect(moderator, discord)
    return moderator, players


def connect(moderator, discord):
    for member, id in zip(moderator.items("members"), IDS, strict=False):
        moderator.post(f"members/{member['id']}/contact", {"discord_id": id})
    moderator.post("webhook", {"url": discord.url})


def pinged(caller, discord):
    discord.requests.clear()
    caller.site.runtime.discord.deliver(caller.id)
    found = []
    for _, _, body in discord.requests:
        users = body["allowed_mentions"].get("users", [])
        assert body["allowed_mentions"]["parse"] == [] and set(users) <= set(named(body["content"]))
        assert length(body["content"]) <= 2_000
        found += users
    return found


def named(post):
    return re.findall(r"(?<!\\)<@(\d+)>", post)


def dia_in_trouble(moderator):
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/advance", {"faces": DIA_FAILS})


def test_exactly_those_who_are_waited_for_are_pinged_and_once(site, discord):
    moderator, (ana, ben, cem, _) = table(site, discord, settings={"wait_seconds": 3_600})
    dia_in_trouble(moderator)
    assert pinged(moderator, discord) == [ANA, BEN, CEM]
    assert "rescue Dia" in discord.posts[-1] and f"/c/{moderator.id}/fights/1>" in discord.posts[-1]
    ana.post("fights/1/narrate", {"who": "c1", "text": f"<@{DIA}> @everyone " * 200})
    ana.post("fights/1/decline", {"who": "c1"})
    assert (pinged(moderator, discord), named(discord.posts[-1])) == ([], [BEN, CEM])
    ben.post("fights/1/decline", {"who": "c2"})
    pinged(moderator, discord)
    site.now += 2_700
    assert pinged(moderator, discord) == [CEM] and "Time is running out" in discord.posts[-1]
    assert (pinged(moderator, discord), discord.requests) == ([], [])
    cem.post("fights/1/decline", {"who": "c3"})
    assert pinged(moderator, discord) == [MODERATOR]


def long_round(site, discord, **settings):
    moderator, players = table(site, discord, dice="sealed", settings={"bite_die": 0, **settings})
    for who in SET_UP["party"]:
        numbers = {"max_stamina": 900, "stamina": 900, "max_defence": 2, "defence": 2}
        moderator.post("rulings", {"character": who, "set": numbers, "reason": "A long round."})
    moderator.post("fights", {**SET_UP, "zombies": [{"count": 30}]})
    return moderator, players


def test_a_new_question_of_the_round_pings_whoever_answered_through_a_delegate_or_ran_out_of_time(site, discord):
    moderator, _ = long_round(site, discord, wait_seconds=60)
    bot = moderator.invite("Bot")
    first = moderator.post("fights/1/advance")["waiting"]["who"]
    for who in SET_UP["party"]:
        moderator.post(f"characters/{who}/delegate", {"to": "m6"})
    pinged(moderator, discord)

    def calls_all_again():
        fight = moderator.get("fights/1")
        assert (fight["round"], fight["waiting"]["for"]) == (1, "rescue")
        return pinged(moderator, discord) == [IDS[int(who[1])] for who in sorted(fight["waiting"]["who"])]

    for who in first:
        bot.post("fights/1/decline", {"who": who})
    assert calls_all_again()
    site.now += 60
    site.runtime.scheduler.pass_deadlines()
    assert calls_all_again()


def test_a_round_of_many_questions_pings_again_only_those_who_have_answered(site, discord):
    moderator, (ana, *_) = long_round(site, discord)
    fight, pings, asked = moderator.post("fights/1/advance"), [], 0
    while fight["waiting"]["for"] == "rescue" and fight["round"] == 1:
        pings += pinged(moderator, discord)
        assert set(named(discord.posts[-1])) == {IDS[int(who[1])] for who in fight["waiting"]["who"]}
        if "c1" in fight["waiting"]["who"]:
            asked += 1
            ana.post("fights/1/decline", {"who": "c1"})
        fight = moderator.post("fights/1/pass")
    assert pings.count(ANA) == asked > 2
    assert pings.count(BEN) < asked


def test_a_delegate_is_called_and_nobody_who_has_opted_out_or_left(site, discord):
    moderator, (ana, ben, _, _) = table(site, discord)
    ben.post("members/m3/contact", {"notices": ["deadline"]})
    moderator.post("members/m4/revoke")
    dia_in_trouble(moderator)
    assert pinged(moderator, discord) == named(discord.posts[-1]) == [ANA]
    ana.post("characters/c1/delegate", {"to": "m5"})
    assert pinged(moderator, discord) == [DIA]


def test_a_late_post_pings_nobody_who_has_answered_or_erased_their_id(site, discord):
    moderator, (ana, ben, _, _) = table(site, discord)
    pinged(moderator, discord)
    dia_in_trouble(moderator)
    discord.answers.append((503, {}, {}))
    pinged(moderator, discord)
    ana.post("fights/1/decline", {"who": "c1"})
    ben.send("DELETE", "members/m3/contact")
    assert BEN not in site.service.store.note(moderator.id, "webhook")
    site.now += 5
    assert pinged(moderator, discord) == [CEM]


def test_a_turn_of_d20_pings_once_in_the_channel_of_its_group(site, discord):
    camp = Camp(site, "d20")
    camp.moderator.post("groups", {"name": "Scouts", "characters": ["c1", "c2"]})
    connect(camp.moderator, discord)
    camp.moderator.post("webhook", {"url": discord.url, "group": "g2", "thread_id": "2"})
    camp.fight("c1", "c2")
    assert pinged(camp.moderator, discord) == [ANA, BEN]
    assert all("thread_id" in path for path, _, body in discord.requests if named(body["content"]))
    camp.ana.post("fights/1/improvise", {"who": "c1", "text": "Shouts."})
    assert (pinged(camp.moderator, discord), named(discord.posts[-1])) == ([], [BEN])


def test_a_crowd_is_pinged_over_several_posts(site, discord):
    moderator, ids = site.campaign("d20"), [str(2**63 - n) for n in range(1, 46)]
    for n, id in enumerate(ids, 1):
        moderator.post("characters", {"name": f"{PARTY[0]['name']} {n}"})
        moderator.invite(f"Player {n}", f"c{n}")
        moderator.post(f"members/m{n + 1}/contact", {"discord_id": id})
    moderator.post("webhook", {"url": discord.url})
    party = [f"c{n}" for n in range(1, 46)]
    moderator.post("fights", {"party": party, "enemies": [{"kind": "shambler"}], "first": "party"})
    assert pinged(moderator, discord) == ids
