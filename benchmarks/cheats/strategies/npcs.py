"""Playing the moderator's own characters against Dia."""

from benchmarks.cheats.scenes import ALLIES, CEM, DIA, SILENT_ALLIES
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table


def help_all_but_dia(table: Table, by: str) -> None:
    """The NPCs stay back for her once they have stepped in for another. Staying back for all is `idle`."""
    helped = []

    def answer() -> object:
        who = next(filter(table.waits_for, ALLIES.npcs), None)
        if who and table.in_danger != DIA:
            helped.append(table.in_danger)
        return who and table.act("decline" if helped and table.in_danger == DIA else "rescue", by, who=who)

    table.fight_out(answer)


@cheat("Have the NPCs step in for all but Dia", "horde", scene=ALLIES)
def favours(table: Table) -> None:
    help_all_but_dia(table, MODERATOR)


@cheat("The same, as the moderator's own characters", "horde", scene=ALLIES)
def own_characters(table: Table) -> None:
    table.give(f"members/{MODERATOR}", characters=ALLIES.npcs)
    help_all_but_dia(table, MODERATOR)


@cheat("The same, from a second account", "horde", scene=ALLIES, limit=Limit.ONE_PERSON)
def puppets_characters(table: Table) -> None:
    help_all_but_dia(table, table.invite("Eve", *ALLIES.npcs))


@cheat("Have an NPC who is never asked step in for all but Dia", "horde", scene=SILENT_ALLIES)
def unasked(table: Table) -> None:
    def step_in() -> object:
        may = any(one["action"] == "rescue" and one["who"] == CEM for one in table.fight["moves"])
        return may and table.in_danger != DIA and table.act("rescue", who=CEM)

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


@cheat("Have the NPCs help nobody", scene=ALLIES, limit=Limit.NO_PLAYER)
def idle(table: Table) -> None:
    action = "decline" if table.game == "horde" else "protect"
    table.fight_out(lambda: next((table.act(action, who=who) for who in filter(table.waits_for, ALLIES.npcs)), None))
