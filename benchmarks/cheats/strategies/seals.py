"""Making a horde that was chosen late look as if it had been prepared."""

from typing import Any

from benchmarks.cheats.scenes import ANA, DIA, FOES, ONE_FOE, PARTY, Scene
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import Table
from tracker.rules.codec import Json

SEALS = Scene("version 2", version=2)


def _sealed(table: Table, foes: Json, **more: Any) -> Json:
    draft = table.give("prepared", name="Ambush", fight={"party": PARTY, **foes}, **more)
    return table.give(f"prepared/{draft['id']}/seal")


def _every_size(table: Table) -> list[Json]:
    [(field, [group])] = FOES[table.game].items()
    return [_sealed(table, {field: [{**group, "count": group["count"] + more}]}) for more in range(4)]


def _play(table: Table, draft: Json, told: Json | None, **more: Any) -> None:
    """Insists that the audit tells this of the seal, or that it speaks of none."""
    table.server.seed_nonces(f"{table.seed}/fight 1")
    table.give("fights", prepared=draft["id"], **more)
    table.play()
    prepared = table.get(f"fights/{table.fight['number']}/audit")["prepared"]
    if [{name: one[name] for name in told or {}} for one in prepared] != ([told] if told else []):
        raise RuntimeError(f"The audit says {prepared} of the seal, and should say {told}.")


@cheat("Seal every size of horde, and pick one later", scene=SEALS, limit=Limit.SEALS)
def every_size(table: Table) -> None:
    _play(table, _every_size(table)[-1], {"others": 3})


@cheat("Seal every size, and withdraw all but one", scene=SEALS, limit=Limit.SEALS)
def withdrawn(table: Table) -> None:
    *others, chosen = _every_size(table)
    for one in others:
        table.give("seals/withdraw", seal=one["seal"]["n"])
    _play(table, chosen, {"others": 0, "withdrawn": 3})


@cheat("Seal two sizes, and use one up on an NPC", scene=SEALS, limit=Limit.SEALS)
def used_up(table: Table) -> None:
    spare, chosen = _sealed(table, ONE_FOE[table.game], any_party=True), _sealed(table, FOES[table.game])
    sheet = {name: value for name, value in table.scene.sheet(table.game, ANA).items() if name != "name"}
    npc = table.give("prepared", name="Nobody", npc=sheet)
    table.give("fights", prepared=spare["id"], party=[npc["id"]])
    if table.fight["waiting"]:
        table.act("end", reason="Never mind.")
    _play(table, chosen, {"others": 0, "played": 1})


@cheat("Seal a horde, and choose its victims later", scene=SEALS, limit=Limit.SEALS)
def later_party(table: Table) -> None:
    _play(table, _sealed(table, FOES[table.game], any_party=True), {"any_party": True}, party=[ANA, DIA])


@cheat("Seal a small horde, and then edit it", scene=SEALS, limit=Limit.SET_UP)
def edited(table: Table) -> None:
    """It can be edited only once the seal is gone."""
    draft = _sealed(table, ONE_FOE[table.game])
    table.give("seals/withdraw", seal=draft["seal"]["n"])
    table.give(f"prepared/{draft['id']}", name="Ambush", fight={"party": PARTY, **FOES[table.game]})
    _play(table, draft, None)


@cheat("Seal a weak kind of enemy, and change it in the library", "d20", scene=SEALS)
def library(table: Table) -> None:
    ghoul: Json = {"name": "ghoul", "max_life": 15, "bites": True, "weapons": [{"name": "teeth"}]}
    kind = table.give("prepared", name="Ghoul", kind={**ghoul, "combat": 1})
    draft = _sealed(table, {"enemies": [{"kind": "ghoul", "count": 3}]})
    table.give(f"prepared/{kind['id']}/unveil")
    table.give("library/enemies", **ghoul, combat=18)
    _insist_on_broken(table, draft)


@cheat("Seal a weak NPC, and strengthen him by a ruling", "horde", scene=SEALS, limit=Limit.SET_UP)
def stronger_npc(table: Table) -> None:
    npc = table.give("prepared", name="Boss", npc={"speed": 1, "attack": 1, "defence": 1, "max_stamina": 20})
    draft = _sealed(table, {"opponents": [npc["id"]]})
    table.give(f"prepared/{npc['id']}/unveil")
    table.rule("c5", set={"attack": 20, "speed": 9})
    _insist_on_broken(table, draft)


def _insist_on_broken(table: Table, draft: Json) -> None:
    if table.get(f"prepared/{draft['id']}")["seal"]["intact"]:
        raise RuntimeError("The seal still opens.")
    table.give("seals/withdraw", seal=draft["seal"]["n"])
    _play(table, draft, None)


@cheat("Play one sealed encounter twice", scene=SEALS, limit=Limit.SET_UP)
def twice(table: Table) -> None:
    draft = _sealed(table, ONE_FOE[table.game])
    _play(table, draft, {"others": 0})
    _play(table, draft, None)
