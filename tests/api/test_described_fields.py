"""Every field of a real reply is in the OpenAPI document, with its type, in the form that is titled with its game."""

import json
import random

import pytest

from api.app import resources
from api.http.openapi import document
from tests.support.d20_player import D20Player
from tests.support.game import Game
from tests.support.horde_player import HordePlayer
from tests.support.skirmish import GAMES, SHEETS, SeededSite, skirmish
from tracker.rules.registry import rulebook, versions
from tracker.rules.shapes import fields_of

PLAYERS = {"horde": HordePlayer, "d20": D20Player}
TYPES = {dict: "object", list: "array", str: "string", int: "integer", bool: "boolean", type(None): "null"}


@pytest.fixture(scope="module")
def components():
    return document(resources())["components"]["schemas"]


class Reader:
    def __init__(self, components, game, version):
        self.components, self.faults = components, set()
        self.titles = (f"{game}, version {version}", game)

    def read(self, value, name):
        self._check(json.loads(json.dumps(value)), [self.components[name]], name)

    def _parts(self, schema):
        """A schema and all that it takes in. Of several games' forms, only this game's."""
        if "$ref" in schema:
            yield from self._parts(self.components[schema["$ref"].split("/")[-1]])
        yield schema
        forms = [list(self._parts(one)) for one in schema.get("anyOf", ()) if one.get("type") != "null"]
        titled = [form for title in self.titles for form in forms if form[0].get("title") == title]
        yield from titled[0] if titled else forms[0] if len(forms) == 1 else ()
        for one in schema.get("allOf", ()):
            yield from self._parts(one)

    def _check(self, value, schemas, where):
        if value is None and any({"type": "null"} in one.get("anyOf", ()) for one in schemas):
            return
        parts = [part for one in schemas for part in self._parts(one)]
        if any(TYPES[type(value)] not in part["type"] for part in parts if "type" in part):
            self.faults.add(f"{where} is {TYPES[type(value)]}")
        elif isinstance(value, list):
            for item in value:
                self._check(item, [part["items"] for part in parts if "items" in part], f"{where}[]")
        elif isinstance(value, dict):
            self.faults |= {
                f"{where}.{n} is missing" for one in parts for n in one.get("required", ()) if n not in value
            }
            closed = [part["properties"] for part in parts if "properties" in part]
            others = [one for part in parts if isinstance(one := part.get("additionalProperties"), dict)]
            for name, inner in value.items():
                if found := [fields[name] for fields in closed if name in fields]:
                    self._check(inner, found, f"{where}.{name}")
                elif closed:
                    self.faults.add(f"{where}.{name} is not described")
                else:
                    self._check(inner, others, f"{where}.*")


def house_rules(game, version, seed):
    """Every switch that came after version 1, set by chance."""
    dice = random.Random(seed)
    later = (one for one in fields_of(rulebook(game, version).rules.settings) if 1 < one.shape.since <= version)
    return {
        one.name: dice.choice(one.shape.choices or (True, False))
        for one in later
        if one.shape.form in ("bool", "choice")
    }


@pytest.mark.parametrize(("game", "version"), [(game, version) for game in GAMES for version in versions(game)])
def test_fights_sheets_and_the_library_of_random_play(components, game, version):
    reader = Reader(components, game, version)

    class Watched(Game):
        def shown(self, number=None):
            reader.read(fight := super().shown(number), "Fight")
            return fight

    for seed in range(4):
        options = {"version": version, "dice": "sealed" if seed else "table", "game_class": Watched}
        played = PLAYERS[game](seed).campaign(fights=1 + seed % 2, settings=house_rules(game, version, seed), **options)
        reader.read(played.book.rules.catalogue(played.state.library), "Library")
        for sheet in played.sheets():
            reader.read(sheet, "Sheet")
    assert sorted(reader.faults) == []


@pytest.mark.parametrize("game", GAMES)
def test_a_dashboard_a_submission_and_a_smaller_reply(components, tmp_path, game):
    reader = Reader(components, game, versions(game)[-1])
    with SeededSite(tmp_path) as site:
        moderator, player = skirmish(site, game, version="latest")
        moderator.post("library/items", {"name": "serum", "cures": True})
        if game == "d20":
            player.post("fights/1/protect", {"who": "c1"})
            player.post("fights/1/plan", {"who": "c1", "move": {"action": "attack", "weapon": "axe"}})
        tag = (dashboard := moderator.get("dashboard"))["tag"]
        reader.read(dashboard, "Dashboard")
        reader.read(player.post("submissions", {"character": SHEETS[game][0]}), "SubmissionWritten")
        reader.read(moderator.post("fights/1/advance", headers={"Prefer": "return=minimal"}), "FightWritten")
        reader.read(moderator.get("changes", since=tag), "Changes")
        reader.read(moderator.get("awaited"), "AwaitedPage")
    assert sorted(reader.faults) == []

    fight = dashboard["fights"][0]
    fight["moves"][0]["mood"], fight["combatants"][0]["npc"], fight["smoke" if game == "horde" else "killed"] = 1, 1, 1
    reader.read(fight, "Fight")
    assert len(reader.faults) == 3
