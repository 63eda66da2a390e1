"""A season from the German sheet, by clicks alone: the moderator at a desk, and Martin on his phone."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button, play, submit, tab
from tests.support.skirmish import logged
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.language.catalogue import catalogue

SHEET = Path(__file__).parents[2] / "examples" / "d20-party-de.csv"
JOERG, ZOE, CEM, KAETHE, NEWCOMER = "c1", "c2", "c3", "c4", "c5"


def de(english, **values):
    return catalogue("de", "pages").forms[english][0].format(**values)


def send(page, within, opener, fields=None):
    """Takes the opener and the labels in English."""
    button(within, de(opener)).click()
    submit(page, None, {de(label): value for label, value in (fields or {}).items()})


class Season:
    def __init__(self, stage):
        self.stage = stage
        # In d20 only a bite kills. With these settings the ambush is short, and bites whatever the dice show.
        self.moderator = stage.site.campaign("d20", name="Kassel", settings={"bite_die": 1, "reach": 0})
        self.devices = [Device(stage, self.moderator, locale="de-DE")]
        self.desk = self.devices[0].page

    def catch_up(self):
        size = self.moderator.get()["size"]
        for device in self.devices:
            device.show(size)

    def sheet(self, who):
        return self.moderator.get(f"characters/{who}")

    def group(self, name):
        return next(one for one in self.moderator.get()["groups"] if one["name"] == name)

    def part(self, card, group):
        return self.desk.locator(f".card.{card} [data-key={self.group(group)['id']}]")

    def move_gear(self, page, who, way, item, count):
        self.catch_up()
        card = page.locator(f'[data-key="sheet {who}"]')
        send(page, card, "Gear", {"What happens": way, "Item": item, "How many": count})

    def move_in(self):
        desk = self.desk
        button(desk, de("Import a spreadsheet")).click()
        desk.locator("input[type=file]").set_input_files(SHEET)
        expect(desk.locator(".preview")).to_contain_text("Oma Käthe")
        desk.locator("dialog [type=submit]").click()
        token = desk.get_by_label("Martin").input_value().partition("#token=")[2]
        button(desk.locator("dialog[open]"), de("Close")).click()
        self.martin = self.moderator.with_token(token)
        self.devices.append(Device(self.stage, self.martin, locale="de-DE", viewport=PHONE))
        self.phone = self.devices[1].page
        expect(self.phone.locator(f'[data-key="sheet {JOERG}"]')).to_contain_text("Schlösser knacken")
        assert "verraten" in self.moderator.get(f"characters/{CEM}/notes")["moderator"]["text"]
        assert [one["characters"] for one in self.moderator.get()["groups"]] == [[JOERG, ZOE], [CEM, KAETHE]]

    def seal_an_ambush(self):
        desk = self.desk
        tab(desk, de("Settings"))
        desk.get_by_role("link", name=de("Prepare in private")).click()
        button(desk, de("Draft an encounter")).click()
        desk.locator("[name='enemies.0.kind']").select_option("brute")
        desk.locator("[name='enemies.0.count']").fill("10")
        expect(desk.locator("dialog .odds")).to_contain_text(de("to win"))
        names = {de("Name of the draft"): "Falle", de("The fight's name, if you like"): "Die Brücke"}
        submit(desk, None, {**names, de("Who goes first"): de("Enemies")})
        button(desk, de("Seal")).click()
        expect(button(desk, de("Withdraw the seal"))).to_be_visible()
        expect(desk.locator(".card.drafts .tile")).to_contain_text("10 × Koloss")
        [self.sealed_at] = self.moderator.get()["seals"]
        assert not any(
            word in self.martin.download("export").decode()
            for word in ("verraten", "Falle", "Brücke", '"kind":"brute"')
        )
        tab(desk, de("Table"))

    def scavenge(self):
        desk, phone = self.desk, self.phone
        button(desk, de("Skill roll")).click()
        submit(desk, None, {"Cem": True, de("Against"): "Schleichen", de("How"): de("Ask the players to roll")})
        self.catch_up()
        button(phone, de("Roll {dice}", dice="1d20")).click()
        expect(phone.locator(".rolled")).to_contain_text("Schleichen 7")
        self.move_gear(phone, CEM, de("Find"), "Stadtplan", 1)
        self.move_gear(phone, JOERG, de("Give to {name}", name="Zoé"), "Verband", 1)
        self.move_gear(phone, JOERG, de("Put into the stash"), "Dosenravioli", 3)
        self.catch_up()
        send(desk, self.part("stash", "Späher"), "Hand out loot", {"Item": "Dosenravioli", "How many": 5})
        assert [self.sheet(who)["items"]["bandage"] for who in (JOERG, ZOE)] == [1, 1]

    def split_up(self):
        desk = self.desk
        button(desk, de("Form a group")).click()
        submit(desk, None, {de("Name"): "Jagd", "Zoé": True})
        send(desk, self.part("clock", "Jagd"), "Let time pass", {"Hours": 6})
        send(desk, self.part("clock", "Bunker"), "Meet", {"With which group": self.ahead("Jagd", 6)})
        assert (self.group("Bunker")["characters"], self.group("Bunker")["clock"]) == ([JOERG, ZOE], 6 * 60)

    def ahead(self, name, hours):
        return f"{name} · {de('{time} ahead', time=de('{hours} h', hours=hours))}"

    def spring_the_ambush(self):
        desk, phone = self.desk, self.phone
        tab(desk, de("Preparation"))
        button(desk, de("Start the fight")).click()
        submit(desk, None, {"Jörg Weiß": False, "Zoé": False, "Cem": True, "Oma Käthe": True})
        # The others' time goes on while the scouts fight.
        send(desk, self.part("clock", "Bunker"), "Rest", {"Hours": 48, "Each eats one": "Dosenravioli"})
        expect(phone.locator(".card.fight")).to_contain_text("Die Brücke")
        while (fight := self.moderator.get("fights/1"))["status"] == "open":
            self.catch_up()
            if fight["turn"] == "enemies":
                play(desk, button(desk, de("Let the enemies act")))
                continue
            page = phone if any(move["who"] == CEM for move in fight["moves"]) else desk
            play(page, page.locator("button.move.strong").first)
        [prepared] = self.martin.get("fights/1/audit")["prepared"]
        assert (prepared["before"], prepared["others"]) == (self.sealed_at, 0)

    def meet_too_late(self):
        desk = self.desk
        self.catch_up()
        button(self.part("clock", "Bunker"), de("Meet")).click()
        expect(desk.locator("dialog .warnings")).to_contain_text("Cem")
        submit(desk, None)
        assert logged(self.martin, "character_died", who=CEM, cause="infection")
        assert self.group("Bunker")["stash"] == {"Dosenravioli": 3 + 5 - 2}
        desk.evaluate("(who) => { location.hash = who; }", CEM)
        self.move_gear(desk, CEM, de("Put into the stash"), "Stadtplan", 1)
        tab(desk, de("Table"))

    def welcome_a_newcomer(self):
        desk, phone = self.desk, self.phone
        self.catch_up()
        button(phone, de("Submit a character")).click()
        submit(phone, None, {de("Name"): "Nele", "Schleichen": 13})
        button(desk, de("Accept")).click()
        self.move_gear(phone, NEWCOMER, de("Take from the stash"), "Stadtplan", 1)
        assert self.sheet(NEWCOMER)["items"] == {"Stadtplan": 1}
        self.catch_up()
        expect(phone.locator(".card.sheet h2")).to_have_text(["Jörg Weiß", "Nele", "Cem"])

    def look_back(self):
        desk = self.desk
        desk.locator("[data-key=gone] summary").click()
        expect(desk.locator(f".tile[data-key={CEM}] .epitaph")).to_contain_text("Die Brücke")
        tab(desk, de("Log"))
        steps = desk.locator(".card.log .steps")
        expect(steps).to_contain_text("Oma Käthe")
        desk.get_by_role("searchbox").fill("stadtplan")
        desk.get_by_role("searchbox").press("Enter")
        expect(steps.locator(".step")).to_have_text([re.compile(f"{who}.*Stadtplan") for who in ("Nele", "Cem", "Cem")])

    def export(self):
        tab(self.phone, de("Proof"))
        with self.phone.expect_download() as download:
            button(self.phone, de("The whole campaign, as a proof")).click()
        return Path(download.value.path())


def test_a_season_needs_no_ruling_and_its_export_verifies(stage):
    season = Season(stage)
    season.move_in()
    season.seal_an_ambush()
    season.scavenge()
    season.split_up()
    season.spring_the_ambush()
    season.meet_too_late()
    season.welcome_a_newcomer()
    season.look_back()

    flags = {flag["kind"] for sheet in season.martin.items("characters") for flag in sheet["flags"]}
    # Time passed for one player's character alone, which is `steered`.
    assert flags == {"steered"}
    with season.export().open("rb") as file:
        assert audit(file, check_signature=check_ed25519).ok
