"""Random play makes and loses no gear, in races and across rewinds, and rebuilt projections equal live ones."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.camp import NUMBERS, Camp, verifies
from tests.support.http import Site

CHARACTERS = ("c1", "c2", "c3", "c4")
THINGS = {"Œuf dur": 5, "9 mm": 7, "pistol": 1, "pistol_ammo": 6}
WHY = {"reason": "For the story."}


def stocked(site, game, **campaign):
    camp = Camp(site, game, **campaign)
    places = (*CHARACTERS, "stash")
    camp.moderator.post(
        "loot", {"shares": [{"to": to, "item": k, "count": n} for to in places for k, n in THINGS.items()]}
    )
    return camp


def any_command(camp, dice, sizes):
    """Nobody attacks, so nothing is spent. Most of these are refused at any one moment."""
    who, other = dice.sample(CHARACTERS, 2)
    campaign = camp.moderator.get()
    fight, groups = campaign["fights"], [one["id"] for one in campaign["groups"]]
    ends = dict(zip(("from", "to"), dice.sample((who, other, "stash"), 2), strict=True))
    transfer = "transfers", {**ends, "item": dice.choice(list(THINGS)), "count": dice.randint(1, 3)}
    loading = f"characters/{who}/{dice.choice(('reload', 'unload'))}", {"weapon": "pistol", "count": dice.randint(1, 3)}
    rewind = f"fights/{fight}/rewind", {"to": dice.choice(sizes.get(fight, [1])), **WHY}
    return dice.choice(
        [
            *[transfer] * 6,
            *[rewind] * 4,
            loading if camp.game == "d20" else (f"fights/{fight}/withdraw", {"who": who, **WHY}),
            ("fights", camp.set_up(who, other)),
            (f"fights/{fight}/reinforce", {"party": [who], **WHY}),
            *[(f"fights/{fight}/end", WHY)] * 2,
            ("groups", {"name": f"Group {campaign['size']}", "characters": [who]}),
            (f"groups/{dice.choice(groups)}/join", {"characters": [who]}),
            (f"groups/{groups[-1]}/meet", {"other": groups[0]}),
            ("clock/advance", {"hours": 1, "group": dice.choice(groups)}),
        ]
    )


def reads(camp):
    paths = ("characters", "infections", *(f"characters/{who}/history" for who in CHARACTERS))
    return [camp.moderator.get()["groups"], *map(camp.moderator.items, paths)]


@pytest.mark.parametrize("game", NUMBERS)
def test_random_play_conserves_gear_and_hours(tmp_path, game):
    with Site(tmp_path) as site:
        camp, dice, sizes, done = stocked(site, game), random.Random(16), {}, set()
        camp.moderator.post("rulings/secret", {"character": "c1", "infection_hours": 900, **WHY})
        everything, minutes_left = camp.everything(), 900 * 60
        for _ in range(250):
            path, body = any_command(camp, dice, sizes)
            clock = camp.group(camp.sheet("c1")["group"])["clock"]
            response = camp.moderator.send("POST", path, body)
            assert response.status_code in (200, 201, 404, 409, 422), response.text
            if response.status_code > 201:
                continue
            done.add(command := response.json["logged"]["data"]["command"])
            if "number" in response.json:
                sizes.setdefault(response.json["number"], []).append(response.json["size"])
            if command in ("advance_clock", "meet"):
                minutes_left -= camp.group(camp.sheet("c1")["group"])["clock"] - clock
            assert camp.everything() == everything, (path, body)
            assert camp.ana.items("infections")[0]["minutes_left"] == minutes_left
            fighting = {(one["fight"], one["group"]) for one in camp.moderator.items("characters") if one["fight"]}
            assert len(fighting) == len(dict(fighting)), "a fight is within one clock"
        assert done >= {"transfer", "rewind", "reinforce", "meet", "join_group", "advance_clock"}
        assert verifies(camp.ben) and all(verifies(camp.ben, f"fights/{number}/proof") for number in sizes)
        live = reads(camp)
        site.service.campaigns.rebuild(camp.moderator.id)
        site.runtime.projections.rebuild(site.service.campaigns.get(camp.moderator.id))
        site.restart()
        assert reads(camp) == live


@pytest.mark.parametrize("game", NUMBERS)
def test_of_racers_at_two_servers_only_as_many_win_as_there_are_things(tmp_path, game):
    with Site(tmp_path) as site, Site(tmp_path) as other:
        camp = stocked(site, game)
        everything = camp.everything()

        def grab(racer):
            caller, who = (camp.ana, "c1") if racer % 2 else (camp.ben.through(other), "c2")
            return caller.send("POST", "transfers", {"from": "stash", "to": who, "item": "Œuf dur"}).status_code

        with ThreadPoolExecutor(4) as pool:
            assert sorted(pool.map(grab, range(12))) == [201] * 5 + [409] * 7
        assert camp.everything() == everything


@pytest.mark.parametrize("game", NUMBERS)
def test_gear_stays_where_it_is_while_a_throw_waits(tmp_path, game):
    with Site(tmp_path) as site:
        camp = stocked(site, game, dice="cut")
        fight = camp.fight("c1", "c2")
        while fight["waiting"]["for"] != "cut":
            fight = camp.moderator.post("fights/1/advance")
        camp.ana.refuses("transfers", {"from": "c1", "to": "c2", "item": "pistol"}, 409)
        camp.moderator.refuses("transfers", {"from": "c3", "to": "c1", "item": "pistol"}, 409)
        camp.moderator.refuses("groups", {"name": "Away", "characters": ["c1"]}, 409)
        camp.moderator.post("rest", {"hours": 8, "ration": "Œuf dur"})
        assert camp.sheet("c1")["items"]["Œuf dur"] == 5
