"""The slash commands, and `reckon bot` itself."""

import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.bot.conftest import HERE, MOD, PAULA, PIET, ROOT, STRANGER, THERE, Table
from tests.bot.discord_stand_in import parts
from tests.support.servers import wait_for
from tests.support.skirmish import audited, logged


def pick(discord, user, message, name, *values):
    menu = next(one for one in parts(message) if one["custom_id"].endswith(f":{name}"))
    return discord.press(user, message, menu["custom_id"], list(values)).reply()


def test_every_command_with_secrets_for_their_owner_alone(site, running):
    table, discord = Table(site, "d20", {"items": {"bandage": 3}}, version=2), running.discord
    horde, moderator, command = Table(site, version=2), table.moderator, running.discord.command
    running.start(table, horde)
    names = {one["name"]: one["name_localizations"] for one in discord.commands}
    assert names["roll"] == {"de": "würfeln", "fr": "lancer"} and all(len(one) == 2 for one in names.values())
    assert "tied to no campaign" in command(PAULA, HERE, "sheet").text()
    assert "wrong, used or too old" in command(PAULA, HERE, "link", code="nonsense").text()
    running.tie(table, signing=True)
    assert "Only a moderator" in command(PAULA, THERE, "channel").text()
    assert "Only a moderator" in command(PAULA, HERE, "leave").text()
    assert "not tied to a seat" in command(STRANGER, HERE, "roll", dice="d6").text()

    def aloud(*given, **options):
        assert command(*given, **options).reply() is None
        return discord.shown(HERE)[-1]["content"]

    told = aloud(PAULA, HERE, "roll", dice="2 W 6+1 # <@1> climbs")
    (rolled,) = logged(moderator, "roll_made")
    assert f"Paula rolls 2d6+1 and gets {rolled['total']}." in told and "> \\<@\u200b1\\> climbs" in told
    assert "1,000" in command(PAULA, HERE, "roll", dice="9999d6").text()

    moderator.post("rulings/secret", {"character": "c1", "infection_hours": 7, "reason": "A scratch."})
    assert "Ana has 7 hours to live.** *A secret.*" in command(PAULA, HERE, "timers").text()
    assert "7 heures" in (sheet := command(PAULA, HERE, "sheet", "fr").text()) and "× 3, hache" in sheet
    for user in (PIET, MOD):
        assert "Nobody is infected" in command(user, HERE, "timers").text()
    assert "Choose one" in command(PIET, HERE, "sheet", character="c1").text()
    assert "hours" not in aloud(PAULA, HERE, "why", character="ana")
    moderator.post("rulings", {"character": "c4", "fate": "dead", "reason": "The roof fell."})
    assert "The roof fell." in aloud(PIET, HERE, "why", character="Dia")

    suggested = command(PAULA, HERE, "give", "de", focused="item", item="verb")
    suggested.reply()
    assert [(one["name"], one["value"]) for one in suggested.callback["data"]["choices"]] == [("Verband", "bandage")]
    assert aloud(PAULA, HERE, "give", "de", item="Verband", to="BEN", count=2) == "Ana → Ben: bandage × 2"
    assert "Choose one" in command(PAULA, HERE, "give", item="bandage", to="Be").text()
    assert [moderator.get(f"characters/{who}")["items"]["bandage"] for who in ("c1", "c2")] == [1, 5]

    orders = command(PAULA, HERE, "orders").reply()
    for name, value in (("reaction", "take"), ("action", "weakest"), ("weapon", "axe"), ("flee_under", "20")):
        orders = pick(discord, PAULA, orders, name, value)
    read = moderator.get("characters/c1/orders")
    assert {"action": "attack", "target": "weakest", "weapon": "axe", "flee_under": 20}.items() <= read["orders"][
        "if_away"
    ].items()
    assert read["orders"]["reaction"] == "take" and read["text"] in orders["content"]
    assert "played_by_another" not in {one.kind for one in audited(moderator).flags}

    # A second campaign, with a channel for one of its groups.
    horde.moderator.post("groups", {"name": "Scouts", "characters": ["c1"]})
    for user, caller in ((MOD, horde.moderator), (PAULA, horde.paula)):
        command(user, THERE, "link", code=horde.code(caller).lower()).reply()
    assert "another campaign" in command(MOD, HERE, "channel", campaign=horde.bot.id).text()
    assert "Scouts" in command(MOD, THERE, "channel", campaign=horde.bot.id, group="scouts").text()
    orders = command(PAULA, THERE, "orders").reply()
    for name, *values in (
        ("rescue", "auto"),
        ("rescue_min_guard", "4"),
        ("rescue_whom", "c2", "c3"),
        ("rescue_per_round", "1"),
    ):
        orders = pick(discord, PAULA, orders, name, *values)
    assert "I step in for Ben and Cem, if my guard is at least 4, at most once a round." in orders["content"]
    for who in ("c2", "c1"):
        horde.moderator.post("fights", {"party": [who], "zombies": [{"count": 9}]})
    running.cards(horde, THERE, fight=2)
    assert all("Fight 2" in one["content"] for one in discord.shown(THERE))
    assert "no campaign now" in command(MOD, THERE, "leave").text()
    wait_for(lambda: not any(one["components"] for one in discord.shown(THERE)), "the buttons to go")

    # One unties in Discord, and the other on their page.
    assert "forgotten" in command(PAULA, THERE, "unlink").text()
    assert table.bot.get()["you"]["delegated"] == ["c2"] and horde.bot.get()["you"]["delegated"] == []
    table.piet.send("DELETE", "ties/m3")
    assert "not tied to a seat" in command(PIET, HERE, "timers").text()
    kept = b"".join(one.read_bytes() for one in running.state.iterdir())
    assert [str(one).encode() in kept for one in (MOD, PAULA, PIET)] == [True, False, False]

    # With a character of its own it would read secrets, so it stops serving.
    moderator.post("members/m4", {"characters": ["c3"]})
    assert "no characters" in command(MOD, HERE, "why", character="c3").text()
    moderator.post("members/m4/revoke")
    assert "no longer works" in command(MOD, HERE, "timers").text()
    assert table.bot.token not in running.log()


def test_a_token_that_discord_refuses_is_named(site, running):
    running.launch(Table(site), token="wrong")
    assert running.process.wait(60) == 2
    assert "Discord refuses the token" in running.log()


LINK = f"http://127.0.0.1:1/c/{'5a' * 16}"


@pytest.mark.parametrize(
    ("arguments", "memory", "said"),
    [
        ([], None, "No campaign to serve"),
        (["nonsense"], None, "must be a campaign's link"),
        ([LINK], None, "must be the bot's invitation"),
        ([f"{LINK}#token=t"], None, "Set RECKON_DISCORD_TOKEN"),
        ([], '{"format": 1, "se', "is damaged"),
        ([], '{"format": 2}', "newer release"),
    ],
)
def test_it_says_why_it_cannot_start(tmp_path, monkeypatch, arguments, memory, said):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    if memory:
        (tmp_path / "bot.json").write_text(memory, encoding="utf-8")
    run = CliRunner().invoke(reckon, ["bot", "--state", str(tmp_path), *arguments], catch_exceptions=False)
    assert (run.exit_code, said in run.output) == (2, True)


def test_the_fence_stops_a_connection_to_any_other_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        code = "import socket, tests.bot.fenced as f; f.fence([{}]); socket.create_connection(('127.0.0.1', {}))"
        runs = [
            subprocess.run([sys.executable, "-c", code.format(allowed, port)], cwd=ROOT, capture_output=True, text=True)
            for allowed in (port, "")
        ]
    assert [(one.returncode, "FENCE" in one.stderr) for one in runs] == [(0, False), (1, True)]


def test_a_campaign_that_the_bot_cannot_serve_does_not_keep_a_moderator_from_another(site, running):
    lost, table, command = Table(site, version=2), Table(site, version=2), running.discord.command
    running.start(lost, table)
    assert "You are now" in command(MOD, HERE, "link", code=lost.code(lost.moderator)).text()
    lost.moderator.post("members/m4", {"characters": ["c3"]})
    assert "needs the seat of a player" in command(MOD, HERE, "channel").text()
    assert "You are now" in command(MOD, HERE, "link", code=table.code(table.moderator)).text()
    assert "from now on" in command(MOD, HERE, "channel").text()
