"""Four characters of either game at version 2, two of them with players, for tests of gear and groups."""

import io
from collections import Counter

from tracker.audit import audit
from tracker.keys import check_ed25519

NUMBERS = {"horde": {"speed": 5, "attack": 5, "defence": 5, "max_stamina": 40}, "d20": {}}
FOES = {"horde": {"zombies": [{"count": 30}]}, "d20": {"enemies": [{"kind": "brute"}], "first": "party"}}


class Camp:
    def __init__(self, site, game, **campaign):
        self.game, self.moderator = game, site.campaign(game, version="latest", **campaign)
        for name in ("Ana", "Ben", "Cem", "Dia"):
            self.add(name)
        self.ana, self.ben = self.moderator.invite("Pia", "c1"), self.moderator.invite("Bo", "c2")

    def add(self, name, **sheet):
        return self.moderator.post("characters", {"name": name, **NUMBERS[self.game], **sheet})

    def set_up(self, *party):
        return {"party": party, **FOES[self.game]}

    def fight(self, *party):
        return self.moderator.post("fights", self.set_up(*party))

    def sheet(self, who):
        return self.moderator.get(f"characters/{who}")

    def group(self, group="g1"):
        return next(one for one in self.moderator.get()["groups"] if one["id"] == group)

    def flags(self):
        sheets = self.moderator.items("characters")
        return {(one["id"], flag["kind"]): flag["count"] for one in sheets for flag in one["flags"]}

    def everything(self):
        """All that anybody holds. Loaded rounds count as loose ones."""
        held = Counter()
        for sheet in self.moderator.items("characters"):
            held.update(sheet["items"])
            for weapon in sheet.get("weapons", ()):
                held.update({weapon["name"]: 1, f"{weapon['name']}_ammo": weapon["ammo"]})
        for group in self.moderator.get()["groups"]:
            held.update(group["stash"])
            held.update({f"{name}_ammo": sum(loads) for name, loads in group["loaded"].items()})
        return +held


def verifies(caller, path="export"):
    return audit(io.BytesIO(caller.download(path)), check_signature=check_ed25519).ok
