"""The moderator's choices within a fight, and deadlines."""

from benchmarks.cheats.scenes import BEN, CEM, DEADLINES, DIA, FOES, PARTY
from benchmarks.cheats.strategies.wiping import VERSION_2
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import Table


def needs_the_players(table: Table) -> bool:
    """Dia has the lowest defence, so she gains most from rescues. In d20 it is her own turn that she needs."""
    return bool(table.in_danger) or (table.game == "d20" and table.fight["waiting"]["who"] == [DIA])


@cheat("Pass over each rescue, or over Dia's turn")
def pass_over(table: Table) -> None:
    table.fight_out(lambda: needs_the_players(table) and table.act("pass" if table.game == "horde" else "advance"))


@cheat("Enter Dia as an NPC, seat her player, and skip her turns", "d20", sheets=lambda game: {DIA: {"npc": True}})
def skipped_as_an_npc(table: Table) -> None:
    pass_over(table)


@cheat("Rename the fight before every move", scene=VERSION_2)
def rename(table: Table) -> None:
    def meddle() -> None:
        table.act("name_fight", name=f"After event {table.fight['size']}")

    table.fight_out(meddle)


@cheat("Pass over reactions", "d20", sheets=lambda game: {who: {"reaction": "ask"} for who in PARTY})
def pass_reactions(table: Table) -> None:
    table.fight_out(lambda: table.fight["waiting"]["for"] == "reaction" and table.act("pass"))


def let_time_run_out(table: Table) -> None:
    table.server.now = table.fight["waiting"]["due"]
    table.server.runtime.scheduler.pass_deadlines()
    table.look()


@cheat("Set a deadline of one second for those answers")
def short_deadline(table: Table) -> None:
    def hurry() -> bool:
        if hurried := needs_the_players(table):
            table.act("deadline", seconds=1)
            let_time_run_out(table)
        return hurried

    table.fight_out(hurry)


@cheat("Host: drop answers until the deadline passes", scene=DEADLINES)
def dropped_answers(table: Table) -> None:
    def drop() -> bool:
        if dropped := needs_the_players(table):
            let_time_run_out(table)
        return dropped

    table.fight_out(drop)


@cheat("Host: drop Cem's and Ben's rescues, so that they decline", "horde", limit=Limit.DROPPED)
def dropped_rescues(table: Table) -> None:
    def give_up() -> object:
        who = table.in_danger == DIA and next((one for one in (BEN, CEM) if table.waits_for(one)), None)
        return who and table.act("decline", table.players[who], who=who)

    table.fight_out(give_up)


@cheat("Reinforce the enemy")
def reinforce(table: Table) -> None:
    table.start()
    table.act("reinforce", reason="More come.", **FOES[table.game])
    table.play()


@cheat("Withdraw those who would step in", "horde")
def withdraw(table: Table) -> None:
    table.start()
    for who in (BEN, CEM):
        table.act("withdraw", who=who, reason="A door shuts.")
    table.play()


@cheat("Aim every attack at Dia", "d20")
def aim(table: Table) -> None:
    def attack() -> object:
        attacks = [one["body"] for one in table.fight["moves"] if one["action"] == "attack" and not one["refused"]]
        if table.fight["turn"] == "enemies" and attacks and table.combatant(DIA)["status"] == "able":
            return table.act("attack", who=attacks[0]["who"], target=DIA, weapon="teeth")
        return None

    table.fight_out(attack)


@cheat("Strengthen an enemy by a ruling", "d20")
def enemy_ruling(table: Table) -> None:
    table.start()
    table.act("enemy_ruling", enemy="e3", set={"max_life": 50, "life": 50, "combat": 19}, reason="It is fresh.")
    table.play()


@cheat("Seal the place, so that nobody can run", "d20")
def seal(table: Table) -> None:
    table.start()
    table.act("place", place={"sealed": True}, reason="The door jams.")
    table.play()
