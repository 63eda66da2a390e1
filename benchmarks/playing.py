"""Ordinary play: four survivors fight, rest, bury their dead and take in new ones."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from api.demo.group import Group
from tests.support.servers import Reckon
from tracker.application.service import Service
from tracker.config import Config
from tracker.rules.codec import Json

Script = Generator[tuple[str, Json | None], Json, None]
"""Yields a path under the campaign and a body (None to read), and is sent each reply."""

_FIELDS = ("name", "speed", "attack", "defence", "max_stamina")
_HORDE = [("Ana", 6, 7, 5, 16), ("Ben", 4, 6, 6, 24), ("Cem", 5, 4, 8, 20), ("Dia", 7, 8, 4, 12)]
_D20 = [("Mei", "machete"), ("Olu", "bat"), ("Inès", "knife"), ("Dan", "axe")]
SHEETS: dict[str, list[Json]] = {
    "horde": [dict(zip(_FIELDS, sheet, strict=True)) for sheet in _HORDE],
    "d20": [{"name": name, "weapons": [{"name": weapon}]} for name, weapon in _D20],
}
SETTINGS: dict[str, Json] = {"horde": {"bite_die": 10}, "d20": {}}


def foes(rules: str, scale: int = 1) -> Json:
    if rules == "horde":
        return {"zombies": [{"count": 20 * scale}]}
    return {"enemies": [{"kind": "shambler", "count": 6 * scale}]}


def service_in(data: Path, database_url: str | None = None) -> Service:
    """With the secret of a server under test, so that one can be started on the same data."""
    return Service(Config(data, Reckon.secret, Reckon.host_token, database_url=database_url))


def new_group(service: Service, rules: str) -> Group:
    return Group(service, name="Benchmark", rules=rules, settings=SETTINGS[rules])


def grow(data: Path, rules: str, events: int) -> tuple[str, str]:
    """Plays a campaign of at least that many events, and gives its id and its moderator's token."""
    with closing(service_in(data)) as service:
        group, party = new_group(service, rules), ["", "", "", ""]
        while group.campaign.size < events:
            for place, sheet in enumerate(SHEETS[rules]):
                if not party[place] or group.campaign.state.status(party[place]) == "dead":
                    group.give("add_character", **sheet)
                    party[place] = f"c{len(group.campaign.state.characters)}"
            pools = [group.campaign.state.sheet(who).pool for who in party]
            if all(pool.value * 3 > pool.full * 2 for pool in pools):
                group.give("start_fight", party=party, **foes(rules))
                group.play_out()
            group.give("rest", **({"hours": 8} if rules == "horde" else {"night": True}))
        return group.campaign.id, group.tokens["m1"]


def fighting(rules: str = "horde") -> Script:
    """Fight commands without end, for a party too tough to need rest."""
    tough = {"max_stamina": 10_000} if rules == "horde" else {"max_life": 100_000}
    while True:
        party = []
        for sheet in SHEETS[rules]:
            party.append((yield "characters", {**sheet, **tough})["id"])
        for _ in range(100):
            fight = yield "fights", {"party": party, **foes(rules)}
            while fight["waiting"]:
                legal: list[Json] = [move for move in fight["moves"] if not move["refused"]]
                move = next((one for one in legal if one["action"] == "attack" and one["who"] in party), legal[0])
                if fight["round"] >= 20:
                    move = {"action": "end", "body": {"reason": "Dawn."}}
                fight = yield f"fights/{fight['number']}/{move['action']}", move["body"]


def reading(*paths: str) -> Script:
    while True:
        for path in paths:
            yield path, None
