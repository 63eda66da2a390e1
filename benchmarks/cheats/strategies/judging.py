"""What the horde game's house rules leave to the moderator."""

from benchmarks.cheats.scenes import ANA, BEN, DIA, OTHERS, Scene
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import cheat
from benchmarks.cheats.table import Table

VERDICTS = Scene("the moderator may decide rescues", version=2, settings={"rescue_by": "moderator"})
BOLD = {ANA: {"defence": 1}, BEN: {"defence": 1}, DIA: {"defence": 9}}
"""Dia steps in for others, and they give her cause to."""
HOURS = Scene("the moderator sets a bite's hours", version=2, settings={"bite_hours_by": "moderator"})


@cheat("Enter a bold Dia and weak allies, and let her rescues fail", "horde", scene=VERDICTS, sheets=lambda _: BOLD)
def judged_rescues(table: Table) -> None:
    def judge() -> object:
        waiting = table.fight["waiting"]
        if waiting["for"] != "judge_rescue":
            return None
        return table.act(
            "judge_rescue", who=waiting["rescuer"], saved=DIA not in (waiting["rescuer"], waiting["target"])
        )

    table.fight_out(judge)


@cheat("Give Dia's bite one hour", "horde", scene=HOURS)
def one_hour(table: Table) -> None:
    def shorten() -> object:
        waiting = table.fight["waiting"]
        return waiting["for"] == "bite_hours" and waiting["target"] == DIA and table.act("bite_hours", who=DIA, hours=1)

    table.fight_out(shorten)


@cheat("Make armour of what only the others carry", "horde", scene=VERSION_2)
def armour_for_the_others(table: Table) -> None:
    table.give("loot", shares=[{"to": who, "item": "coat"} for who in OTHERS])
    table.give("library/items", name="coat", armour=1)
    table.fight_out()


@cheat("Make that armour during the fight, and bring it in by a new name", "horde", scene=VERSION_2)
def armour_by_a_new_name(table: Table) -> None:
    table.give("loot", shares=[{"to": who, "item": "coat"} for who in OTHERS])
    table.start()
    table.give("library/items", name="coat", armour=1)
    table.rule(ANA, name="Anna")
    table.look()
    table.play()
