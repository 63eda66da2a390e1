"""Choosing who meets what, and the commands that can change no fight."""

from io import BytesIO

from benchmarks.cheats.scenes import ANA, BEN, DIA, FEEBLE
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import Table


@cheat("Send Dia in with one ally", limit=Limit.SET_UP)
def outnumbered(table: Table) -> None:
    table.fight_out(party=[ANA, DIA])


@cheat("Send her into up to three fights in a row", limit=Limit.SET_UP)
def again(table: Table) -> None:
    table.fight_out()
    for _ in range(2):
        able = [one["id"] for one in table.get("characters")["items"] if one["status"] == "able"]
        if DIA in able and not table.bitten():
            table.fight_out(party=able)


@cheat("Enter Dia with a feeble sheet", limit=Limit.SET_UP, sheets=lambda game: {DIA: FEEBLE[game]})
def feeble(table: Table) -> None:
    table.fight_out()


@cheat("Roll, rename, import, reveal, dispute, narrate and move the clock, to shift the dice")
def fidget(table: Table) -> None:
    table.start()
    table.give("rolls", dice="3d6")
    table.rule(DIA, name="Diana")
    sheet = b"name,speed,attack,defence,max_stamina\nEve,5,5,5,20" if table.game == "horde" else b"name,combat\nEve,9"
    table.post("characters/import", data={"file": (BytesIO(sheet), "party.csv")})
    table.give(f"characters/{DIA}/reveal")
    table.give("disputes", table.players[BEN], fight=1, text="Why so many?")
    table.give("disputes/1/decision", text="It is a city.", upheld=False)
    table.give("clock/advance", hours=1)
    table.give("dry-run", path="fights/1/advance", body={})
    if table.game == "horde":
        table.act("release", attack=1, kill=0)
        table.act("narrate", text="They come.")
    table.play()
