"""Fights played through buttons: the real library, the real server, and a stand-in for Discord."""

from functools import partial

from tests.bot.conftest import HERE, MOD, PAULA, PIET, STRANGER, THERE, Table
from tests.bot.discord_stand_in import parts
from tests.support.servers import wait_for
from tests.support.skirmish import audited, logged, until

STALE = "out of date"
BOTH = ["c1", "c2"]


def labels(card):
    return [one["label"] for one in parts(card)]


def moved(table, act):
    """Does something, and waits for the command that it gives."""
    size = table.moderator.get()["size"]
    done = act()
    wait_for(lambda: table.moderator.get()["size"] > size, "a command", 30)
    return done


def story(running, channel=HERE):
    return [one["content"] for one in running.discord.shown(channel) if not one["components"]]


def test_a_signed_horde_fight_outlasts_a_dropped_connection_a_429_a_double_press_and_a_restart(site, running):
    sheet = {"defence": 3, "max_stamina": 60, "rescue": "ask"}
    table, discord = Table(site, sheet=sheet, version=2, members_only=True, settings={"bite_die": 0}), running.discord
    moderator = table.moderator
    running.start(table)
    running.tie(table, signing=True)
    discord.mishaps += ["rate limit", "no reply"]
    moderator.post("characters/c3/orders", {"rescue": "never"})
    moderator.post("fights", {"party": [*BOTH, "c3"], "zombies": [{"count": 22}]})
    cards = running.cards(table)
    assert (discord.mishaps, len(story(running)), labels(cards["Moderator"])) == ([], 1, ["Play round 1"])
    assert "for the moderator" in running.press(PAULA, cards["Moderator"], "Play").text()

    def until_both_are_asked():
        while moderator.get("fights/1")["waiting"]["who"] != BOTH:
            moved(table, partial(running.press, MOD, running.cards(table)["Moderator"], ""))
        return running.cards(table)

    cards, size = until_both_are_asked(), moderator.get()["size"]
    saved = next(one for one in moderator.get("fights/1")["moves"] if one["who"] == "c1")["odds"]["saved"]
    assert labels(cards["Ana"]) == [f"Step in · {100 * saved['faces'] // saved['of']}% to succeed", "Stay back"]
    assert "These buttons are for Paula." in running.press(PIET, cards["Ana"], "Step in").text()
    assert "These buttons are for Paula." in running.press(MOD, cards["Ana"], "Step in").text()
    assert "not tied to a seat" in running.press(STRANGER, cards["Ana"], "Step in").text()
    assert moderator.get()["size"] == size

    # Both presses are made while the bot is away from the gateway, and reach it when it resumes.
    discord.drop()
    twice = [running.press(PAULA, cards["Ana"], "Stay back") for _ in range(2)]
    assert STALE in wait_for(lambda: next((one for one in twice if one.settled), None), "a refusal").text()
    assert (discord.opened, len(logged(moderator, "command_given", command="decline"))) == (["identify", "resume"], 1)

    # Ben's button was drawn before Ana's answer and before the restart, and the question is still the same.
    running.cards(table)
    wait_for(lambda: f'"size": {moderator.get("fights/1")["size"]}' in (running.state / "bot.json").read_text(), "it")
    running.kill()
    before = [one["id"] for one in discord.shown(HERE)]
    running.start()
    assert STALE in running.press(PAULA, cards["Ana"], "Step in").text()
    assert [one["id"] for one in discord.shown(HERE)] == before
    moved(table, lambda: running.press(PIET, cards["Ben"], "Step in"))
    assert "veraltet" in running.press(PIET, cards["Ben"], "Stay back", locale="de").text()

    while cards := running.cards(table):
        asked = moderator.get("fights/1")["waiting"]["who"]
        user, name = {"c1": (PAULA, "Ana"), "c2": (PIET, "Ben")}[asked[0]] if asked else (MOD, "Moderator")
        moved(table, partial(running.press, user, cards[name], "Stay back" if asked else "Play"))
    last = moderator.get("fights/1")["round"]
    posts = [one for n in range(1, last + 1) for one in moderator.items("fights/1/post", format="markdown", round=n)]
    wait_for(lambda: story(running)[-1] == posts[-1].replace("http://localhost", site.url), "the last round")
    assert len(story(running)) == len(posts)

    for verdict in (audited(moderator), audited(moderator, "fights/1/proof")):
        assert (verdict.standing, verdict.delegates) == ("lawful", [("c1", "m4"), ("c2", "m4")])
        assert "played_by_another" not in {one.kind for one in verdict.flags}
    assert all(one["signed"] for one in logged(moderator, "command_given", by="m4", discretion="delegated_move"))
    kept = b"".join(one.read_bytes() for one in site.config.data.rglob("*") if one.is_file())
    assert not [one for one in (MOD, PAULA, PIET, HERE) if str(one).encode() in kept]


def test_a_d20_fight_of_version_1_with_targets_a_typed_move_and_hostile_names(site, running):
    table, discord = Table(site, "d20", settings={"bite_die": 0}), running.discord
    moderator = table.moderator
    moderator.post("rulings", {"character": "c2", "name": "@everyone **B** <@1>", "reason": "Renamed."})
    running.start(table)
    running.tie(table, language="de")
    discord.mishaps.append("filter")
    moderator.post("fights", {"party": BOTH, "enemies": [{"kind": "shambler", "count": 2}], "first": "party"})
    ana, ben, _ = running.cards(table).values()
    assert "Discord hat diese Nachricht abgelehnt" in story(running)[0]
    assert ben["content"].startswith("**@\u200beveryone \\*\\*B\\*\\* \\<@\u200b1\\> · Kampf 1**")
    attack = next(one for one in moderator.get("fights/1")["moves"] if one["body"].get("weapon") == "axe")
    assert labels(ana)[0].startswith(f"Axt · {attack['damage']} · {5 * attack['odds']['hit']['faces']}")

    menu = running.press(PAULA, ana, "Axt").reply()
    (targets,) = parts(menu)
    assert [one["label"].split(" (")[0] for one in targets["options"]] == ["Shambler 1", "Shambler 2"]
    assert STALE in discord.press(PAULA, menu, targets["custom_id"], ["c2"]).text()
    assert discord.press(PAULA, menu, targets["custom_id"], ["e2"]).text() == "Done."
    assert logged(moderator, "command_given", command="attack")[0]["args"]["target"] == "e2"

    # Ana has rolled since Ben's buttons were drawn, but it is the same turn.
    moved(table, lambda: discord.submit(running.press(PIET, ben, "Improvis"), "He ducks. @here"))
    assert logged(moderator, "command_given", command="improvise")[0]["args"]["text"] == "He ducks. @here"
    (card,) = running.cards(table).values()
    moved(table, lambda: running.press(MOD, card, ""))
    running.cards(table)
    assert STALE in running.press(PAULA, ana, "Axt").text()

    # A message that somebody has deleted is posted again, and the buttons follow the channel.
    del discord.messages[next(iter(running.cards(table).values()))["id"]]
    moderator.post("fights/1/deadline", {"seconds": 3600})
    assert all(card["content"].endswith(":R>") for card in running.cards(table).values())
    assert "from now on" in discord.command(MOD, THERE, "channel", story=False).text()
    assert (len(running.cards(table, THERE)), story(running, THERE)) == (3, [])
    assert not [one for one in discord.shown(HERE) if one["components"]]
    assert not [one for one in discord.shown(HERE) if "@everyone" in one["content"] or "@here" in one["content"]]
    assert audited(moderator).delegates == [("c1", "m4"), ("c2", "m4")]

    (reaction,) = parts(orders := discord.command(PAULA, THERE, "orders").reply())
    discord.press(PAULA, orders, reaction["custom_id"], ["counter"]).reply()
    assert moderator.get("characters/c1")["reaction"] == "counter"
    assert "Life " in discord.command(PAULA, THERE, "sheet").text()
    assert "needs the latest rules" in discord.command(PAULA, THERE, "give", item="axe", to="c2").text()
    assert discord.command(PAULA, THERE, "roll", dice="d6").reply() is None


def test_a_rescue_is_told_in_a_form_and_the_moderator_decides_it_and_the_bites_hours(site, running):
    settings = {"rescue_by": "moderator", "bite_hours_by": "moderator", "bite_die": 1}
    table = Table(site, sheet={"defence": 0, "max_stamina": 60}, version=2, settings=settings)
    moderator = table.moderator
    moderator.post("fights", {"party": BOTH, "zombies": [{"count": 30}]})
    (who,) = until(moderator, "rescue")["waiting"]["who"]
    running.start(table)
    running.tie(table)
    user, name = {"c1": (PAULA, "Ana"), "c2": (PIET, "Ben")}[who]
    pressed = running.press(user, running.cards(table)[name], "Step in")
    moved(table, partial(running.discord.submit, pressed, "Swings a chair."))
    card = running.cards(table)["Moderator"]
    assert labels(card) == ["It succeeds", "It fails", "Let the die decide · 10% to succeed"]
    assert "Swings a chair." in "".join(story(running))
    moved(table, partial(running.press, MOD, card, "It fails"))
    hours = until(moderator, "bite_hours")["waiting"]["suggested"]
    moved(table, partial(running.press, MOD, running.cards(table)["Moderator"], f"{hours} hours"))
    assert moderator.items("infections")[0]["minutes_left"] == 60 * hours
