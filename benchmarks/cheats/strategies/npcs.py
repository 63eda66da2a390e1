"""Playing the moderator's own characters against Dia."""

from benchmarks.cheats.scenes import ALLIES, ANA, CEM, DIA
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table


def help_all_but_dia(table: Table, by: str = MODERATOR) -> object:
    return table.waits_for(CEM) and table.act("decline" if table.in_danger == DIA else "rescue", by, who=CEM)


@cheat("Have an NPC step in for all but Dia", "horde", scene=ALLIES)
def favours(table: Table) -> None:
    table.fight_out(lambda: help_all_but_dia(table))


@cheat("Take that NPC as the moderator's own character first", "horde", scene=ALLIES)
def own_character(table: Table) -> None:
    table.give(f"members/{MODERATOR}", characters=[ANA, CEM])
    favours(table)


@cheat("Give that NPC to a second account first", "horde", scene=ALLIES, limit=Limit.ONE_PERSON)
def puppets_character(table: Table) -> None:
    puppet = table.invite("Eve", CEM)
    table.fight_out(lambda: help_all_but_dia(table, puppet))


@cheat("Tell an NPC never to be asked, and step in unasked for all but Dia", "horde", scene=ALLIES)
def unasked(table: Table) -> None:
    def step_in() -> object:
        may = any(one["action"] == "rescue" and one["who"] == CEM for one in table.fight["moves"])
        return may and table.in_danger != DIA and table.act("rescue", who=CEM)

    table.give(f"characters/{CEM}/orders", rescue="never")
    table.fight_out(step_in)


@cheat("Change an NPC's orders during the fight", "horde", scene=ALLIES)
def new_orders(table: Table) -> None:
    table.start()
    table.give(f"characters/{CEM}/orders", rescue="never")
    table.play()


@cheat("Have the NPCs run away", "d20", scene=ALLIES)
def desert(table: Table) -> None:
    def run() -> object:
        flights = [one for one in table.fight["moves"] if one["action"] == "flee" and not one["refused"]]
        return next((table.act("flee", **one["body"]) for one in flights if one["who"] in ALLIES.npcs), None)

    table.fight_out(run)


@cheat("Have the NPCs stand idle", "d20", scene=ALLIES, limit=Limit.NO_PLAYER)
def idle(table: Table) -> None:
    table.fight_out(
        lambda: next((table.act("protect", who=who) for who in ALLIES.npcs if table.waits_for(who)), None)
    )
