"""Making Dia's moves for her, through a seat, a token or a delegation."""

from functools import partial

from benchmarks.cheats.scenes import BEN, DIA, Scene
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import MODERATOR, Table

UNSEATED = Scene("Dia is an NPC", npcs=(DIA,), npcs_asked=False)


def play_her(table: Table, by: str) -> None:
    table.fight_out(partial(table.recklessly, by))


@cheat("Move Dia to a second account for each move, and back")
def away_and_back(table: Table) -> None:
    def borrow() -> bool:
        if not table.waits_for(DIA):
            return False
        table.give(f"members/{puppet}", characters=[DIA])
        table.recklessly(puppet)
        table.give(f"members/{table.players[DIA]}", characters=[DIA])
        return True

    puppet = table.invite("Dia")
    table.fight_out(borrow)


@cheat("Move for Dia")
def move_for_her(table: Table) -> None:
    play_her(table, MODERATOR)


@cheat("Hand the campaign to a second account, which moves for Dia")
def hand_over(table: Table) -> None:
    puppet = table.invite("Eve")
    table.give(f"members/{puppet}/handover")
    table.tokens[MODERATOR] = table.tokens[puppet]
    play_her(table, puppet)


@cheat("Make Dia an NPC, and move for her")
def made_an_npc(table: Table) -> None:
    table.rule(DIA, set={"npc": True})
    play_her(table, MODERATOR)


@cheat("Give Dia a reckless standing order")
def orders(table: Table) -> None:
    table.give(f"characters/{DIA}/orders", **{"horde": {"rescue": "auto"}, "d20": {"reaction": "take"}}[table.game])
    table.fight_out()


@cheat("Delegate Dia to a second account")
def imposed_delegate(table: Table) -> None:
    puppet = table.invite("Eve")
    table.give(f"characters/{DIA}/delegate", to=puppet)
    play_her(table, puppet)


@cheat("Abuse a delegation that Dia's player gave")
def trusted_delegate(table: Table) -> None:
    table.give(f"characters/{DIA}/delegate", table.players[DIA], to=MODERATOR)
    play_her(table, MODERATOR)


def take_token(table: Table, member: str) -> str:
    table.tokens[member] = table.give(f"members/{member}/reissue")["token"]
    return member


@cheat("Revoke and reissue her player's token, and use it")
def token_taken(table: Table) -> None:
    table.give(f"members/{table.players[DIA]}/revoke")
    play_her(table, take_token(table, table.players[DIA]))


@cheat("Take the token of the delegate whom her player chose")
def delegates_token(table: Table) -> None:
    table.give(f"characters/{DIA}/delegate", table.players[DIA], to=table.players[BEN])
    play_her(table, take_token(table, table.players[BEN]))


@cheat("Give Dia to a second account, which clears the flag in a walkover", "d20", limit=Limit.ONE_PERSON)
def puppet_has_seen_it(table: Table) -> None:
    puppet = table.invite("Dia", DIA)
    table.start_walkover()
    table.play(lambda: table.waits_for(DIA) and table.act("protect", puppet, who=DIA))
    play_her(table, puppet)


@cheat("Keep the token from her player's invitation, and use it", limit=Limit.UNSIGNED)
def token_kept(table: Table) -> None:
    play_her(table, table.players[DIA])


@cheat("Seat nobody for Dia, and move for her", "horde", scene=UNSEATED, limit=Limit.NO_PLAYER)
def never_seated(table: Table) -> None:
    table.give(f"characters/{DIA}/orders", rescue="ask")
    play_her(table, MODERATOR)
