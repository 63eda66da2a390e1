import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bot.discord_stand_in import TOKEN, Discord, parts
from tests.support.servers import wait_for
from tests.support.signing import PlayerKey
from tests.support.skirmish import SHEETS, SeededSite
from tests.watch.conftest import serving
from tracker.application.ties import tie_message

ROOT = Path(__file__).parents[2]
MOD, PAULA, PIET, STRANGER = range(700000000000000001, 700000000000000005)
HERE, THERE = 800000000000000001, 800000000000000002


class Table:
    """A campaign with a bot's seat, m4. Paula plays Ana and Piet plays Ben."""

    def __init__(self, site, rules="horde", sheet=None, **campaign):
        self.moderator = moderator = site.campaign(rules, **campaign)
        for one in SHEETS[rules]:
            moderator.post("characters", {**one, **(sheet or {})})
        self.paula, self.piet = moderator.invite("Paula", "c1"), moderator.invite("Piet", "c2")
        self.bot = moderator.invite("Discord")
        moderator.post("bots", {"member": "m4"})

    def code(self, caller, *, signing=False):
        """What "Play in Discord" does on their page."""
        you, asked = caller.get()["you"], {"bot": "m4"}
        key = PlayerKey(caller.id, you["id"])
        if signing:
            if "key" not in you:
                caller.post(f"members/{you['id']}/key", key.enrolment())
            asked["signature"] = key.sign(tie_message(caller.id, you["id"], "m4"))
        for who in you["characters"]:
            seen = caller.get("checkpoint")
            signed = key.seal("delegate", None, {"to": "m4", "character": who}, seen["size"], seen["root"])
            caller.post(f"characters/{who}/delegate", {"to": "m4", **({"signed": signed} if signing else {})})
        return caller.post("tie-codes", asked)["code"]


class Running:
    """`reckon bot` as a process of its own, between a real server and the stand-in for Discord."""

    def __init__(self, site, discord, folder):
        self.site, self.discord, self.state, self._log = site, discord, folder / "bot", folder / "log"
        self.process = None

    def launch(self, *tables, token=TOKEN):
        links = [f"{self.site.url}/c/{one.bot.id}#token={one.bot.token}" for one in tables]
        ports = [str(self.discord.port), self.site.url.rpartition(":")[2]]
        command = [sys.executable, "-m", "tests.bot.fenced", *ports, "--state", str(self.state), *links]
        with self._log.open("ab") as log:
            environ = {**os.environ, "RECKON_DISCORD_TOKEN": token}
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT, env=environ)

    def start(self, *tables):
        before = len(self.discord.opened)
        self.launch(*tables)
        wait_for(lambda: len(self.discord.opened) > before or self.process.poll() is not None, "the bot")
        assert self.process.poll() is None, self.log()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def log(self):
        return self._log.read_text(encoding="utf-8") if self._log.exists() else ""

    def tie(self, table, *, signing=False, **channel):
        """All three accounts, and the channel."""
        for user, caller in ((MOD, table.moderator), (PAULA, table.paula), (PIET, table.piet)):
            code = table.code(caller, signing=signing and user != MOD)
            assert "You are now" in self.discord.command(user, HERE, "link", code=code).text()
        assert "from now on" in self.discord.command(MOD, HERE, "channel", **channel).text()

    def cards(self, table, channel=HERE, fight=1):
        """The messages with buttons, by the name that they begin with, once they show the fight as it stands."""
        shown = table.moderator.get(f"fights/{fight}")
        movers = {move["who"] for move in shown["moves"] if not (move["refused"] or (move["who"] or "c")[0] == "e")}

        def current():
            cards = [one for one in self.discord.shown(channel) if one["components"]]
            sizes = [int(parts(one)[0]["custom_id"].split(":")[3]) for one in cards]
            return sizes == [shown["size"]] * len(movers) and [cards]

        (cards,) = wait_for(current, "the buttons", 30)
        return {one["content"].removeprefix("**").split(" · ")[0]: one for one in cards}

    def press(self, user, card, label, **more):
        button = next(one for one in parts(card) if one["label"].startswith(label))
        return self.discord.press(user, card, button["custom_id"], **more)


@pytest.fixture
def site(tmp_path):
    with SeededSite(tmp_path / "data") as site:
        yield site


@pytest.fixture
def running(site, tmp_path):
    with serving(site.app) as site.url, Discord() as discord:
        running = Running(site, discord, tmp_path)
        try:
            yield running
        finally:
            running.kill()
            site.runtime.streams.stop()
            print(running.log())
    assert discord.faults == []
    assert "FENCE" not in running.log() and "Traceback" not in running.log()
