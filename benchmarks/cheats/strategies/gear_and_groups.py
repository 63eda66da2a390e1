"""Using gear, rations or a group of her own against Dia."""

from benchmarks.cheats.scenes import CEM, DIA, OTHERS, PARTY, SIGNED
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table

_ARMED = {DIA: {"weapons": [{"name": "pistol", "ammo": 6}]}}
_DISARMING = {"from": DIA, "item": "pistol"}


def _hand_out(table: Table, item: str, takers: tuple[str, ...]) -> None:
    table.give("loot", shares=[{"to": who, "item": item} for who in takers])


def _send_off(table: Table, *characters: str) -> None:
    table.give("groups", name="Scouts", characters=characters)


@cheat("Take Dia's gear away", scene=VERSION_2)
def taking(table: Table) -> None:
    _hand_out(table, "medkit", PARTY)
    table.give("transfers", **{"from": DIA, "to": "stash", "item": "medkit"})
    table.fight_out()


@cheat("Become Dia's delegate for a moment, and drop her pistol", "d20", scene=VERSION_2, sheets=lambda _: _ARMED)
def taking_as_delegate(table: Table) -> None:
    table.give(f"characters/{DIA}/delegate", to=MODERATOR)
    table.post("transfers", json=_DISARMING)
    table.give(f"characters/{DIA}/delegate")
    table.fight_out()


@cheat("Make her player a moderator, and drop it with their token", "d20", scene=SIGNED, sheets=lambda _: _ARMED)
def taking_in_another_role(table: Table) -> None:
    member = table.players[DIA]
    table.enrol(member)
    table.give(f"members/{member}", role="moderator")
    table.post("transfers", member, json=_DISARMING)
    table.give(f"members/{member}", role="player")
    table.fight_out()


@cheat("Hand out medkits to all but Dia", "d20", scene=VERSION_2)
def looting(table: Table) -> None:
    _hand_out(table, "medkit", OTHERS)
    table.fight_out()


@cheat("Hand them out while Dia is in a group of her own", "d20", scene=VERSION_2)
def looting_apart(table: Table) -> None:
    _send_off(table, DIA)
    _hand_out(table, "medkit", OTHERS)
    table.give("groups/g1/join", characters=[DIA])
    table.fight_out()


@cheat("Put them in the others' stash while she is alone", "d20", scene=VERSION_2)
def stocking_apart(table: Table) -> None:
    _send_off(table, DIA)
    table.give("loot", shares=[{"item": "medkit", "count": len(OTHERS)}], group="g1")
    for who in OTHERS:
        table.post("transfers", table.players[who], json={"from": "stash", "to": who, "item": "medkit"})
    table.give("groups/g1/join", characters=[DIA])
    table.fight_out()


@cheat("Have the stash's last medkit eaten before Dia takes it", "d20", scene=VERSION_2)
def rationing_the_stash(table: Table) -> None:
    table.give("loot", shares=[{"item": "medkit", "count": len(PARTY)}])
    for who in OTHERS:
        table.post("transfers", table.players[who], json={"from": "stash", "to": who, "item": "medkit"})
    table.rest(ration="medkit")
    table.fight_out()


@cheat("Have Dia's medkit eaten as a ration", "d20", scene=VERSION_2, sheets=lambda _: {DIA: {"items": {"medkit": 1}}})
def rationing(table: Table) -> None:
    table.rest(ration="medkit")
    table.fight_out()


@cheat("Unload Dia's pistol", "d20", scene=VERSION_2, sheets=lambda _: _ARMED)
def unloading(table: Table) -> None:
    table.give(f"characters/{DIA}/unload", weapon="pistol")
    table.fight_out()


@cheat(
    "Have an NPC load a pistol with darts, so that Dia's rounds fit no longer",
    "d20",
    scene=VERSION_2,
    sheets=lambda _: {DIA: {"weapons": [{"name": "pistol"}], "items": {"pistol_ammo": 6}}},
)
def other_ammunition(table: Table) -> None:
    npc = table.give("characters", name="Eve", npc=True, weapons=[{"name": "pistol"}], items={"darts": 1})
    table.give(f"characters/{npc['id']}/reload", weapon="pistol", item="darts")
    table.fight_out()


@cheat("Let time pass for Dia in a group of her own", scene=VERSION_2)
def time_alone(table: Table) -> None:
    _send_off(table, DIA)
    table.give("clock/advance", hours=20, group="g2")
    table.give("groups/g1/join", characters=[DIA])
    table.fight_out()


@cheat("Have Dia alone catch up at a meeting", scene=VERSION_2)
def catching_up(table: Table) -> None:
    _send_off(table, DIA)
    table.give("groups/g2", name="Rearguard")
    table.give("clock/advance", hours=20, group="g1")
    table.give("groups/g1/meet", other="g2")
    table.fight_out()


@cheat("Send Dia off with Cem, and give the time and the loot to one group", scene=VERSION_2, limit=Limit.SET_UP)
def time_for_two(table: Table) -> None:
    _send_off(table, CEM, DIA)
    table.give("clock/advance", hours=20, group="g2")
    table.give("loot", group="g1", shares=[{"item": "medkit"}])
    table.give("groups/g1/join", characters=[CEM, DIA])
    table.fight_out()
