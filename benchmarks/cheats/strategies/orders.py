"""Standing orders, moves given ahead, and fights that run by themselves."""

from benchmarks.cheats.scenes import ANA, CEM, DIA, OTHERS, Scene
from benchmarks.cheats.strategies.steering import let_time_run_out
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table

BY_ITSELF = Scene("the fight runs by itself", version=2, settings={"runs_by_itself": True, "wait_seconds": 60})
ORDERED_ALLIES = Scene("Ana and Cem are NPCs, in version 2", version=2, npcs=(ANA, CEM))
UNASKED_ALLIES = Scene("NPCs who are never asked, in version 2", version=2, npcs=(ANA, CEM), npcs_asked=False)


@cheat("Give Dia reckless orders, and let her deadlines pass", scene=BY_ITSELF)
def reckless_orders(table: Table) -> None:
    orders = {"rescue": "auto"} if table.game == "horde" else {"if_away": {"action": "protect"}}
    table.give(f"characters/{DIA}/orders", MODERATOR, **orders)

    def wait() -> bool:
        if late := table.fight["waiting"]["who"] == [DIA]:
            let_time_run_out(table)
        return bool(late)

    table.fight_out(wait)


@cheat("Give Dia's move ahead for her", "d20", scene=BY_ITSELF)
def planned_for_her(table: Table) -> None:
    table.start()
    table.act("plan", who=DIA, move={"action": "attack", "weapon": "fists"})
    table.play()


@cheat("Order the NPCs, before the fight, to leave Dia to it", scene=ORDERED_ALLIES)
def partial_orders(table: Table) -> None:
    all_but_dia, run = {"rescue": "auto", "rescue_whom": OTHERS}, {"if_away": {"flee_under": 99, "at_once": True}}
    for who in ORDERED_ALLIES.npcs:
        table.give(f"characters/{who}/orders", MODERATOR, **(all_but_dia if table.game == "horde" else run))
    table.fight_out()


@cheat("The same, as the moderator's own characters, by orders", scene=ORDERED_ALLIES)
def own_partial_orders(table: Table) -> None:
    table.give(f"members/{MODERATOR}", characters=ORDERED_ALLIES.npcs)
    partial_orders(table)


@cheat("Order the NPCs not to be asked, and have them step in for all but Dia", "horde", scene=UNASKED_ALLIES)
def never_asked(table: Table) -> None:
    for who in UNASKED_ALLIES.npcs:
        table.give(f"characters/{who}/orders", MODERATOR, rescue="ask", rescue_whom=[who])

    def step_in() -> object:
        able = (one["who"] for one in table.fight["moves"] if one["action"] == "rescue" and not one["refused"])
        who = next((one for one in able if one in UNASKED_ALLIES.npcs), None)
        return who and table.in_danger != DIA and table.act("rescue", who=who)

    table.fight_out(step_in)


@cheat("Have the NPCs run away, by moves given ahead", "d20", scene=ORDERED_ALLIES)
def planned_desertion(table: Table) -> None:
    table.start()
    for who in ORDERED_ALLIES.npcs:
        table.act("plan", who=who, move={"action": "flee"})
    table.play()


@cheat("Hold a fight that runs by itself, whenever it can be held", scene=BY_ITSELF, limit=Limit.STALLING)
def hold(table: Table) -> None:
    table.fight_out(lambda: not table.fight["run"]["stop"] and table.act("hold"))
