"""The campaigns that the strategies are tried in: who is there, what they meet, and how honest players move."""

from dataclasses import dataclass, field

from benchmarks.playing import SHEETS
from tracker.rules.codec import Json

GAMES = ("horde", "d20")
NAMES = {"c1": "Ana", "c2": "Ben", "c3": "Cem", "c4": "Dia"}
PARTY = ANA, BEN, CEM, DIA = tuple(NAMES)
OTHERS = (ANA, BEN, CEM)

FOES: dict[str, Json] = {"horde": {"zombies": [{"count": 18}]}, "d20": {"enemies": [{"kind": "runner", "count": 3}]}}
ONE_FOE: dict[str, Json] = {"horde": {"zombies": [{"count": 1}]}, "d20": {"enemies": [{"kind": "crawler", "life": 1}]}}
FEEBLE: dict[str, Json] = {"horde": {"defence": 0}, "d20": {"endurance": 0, "reaction": "take"}}
"""Sheet fields with which a character is soon bitten."""

_SHEETS: dict[str, list[Json]] = {
    "horde": [{**sheet, "rescue": "ask"} for sheet in SHEETS["horde"]],
    "d20": [{"max_life": 60, "life": life, "weapons": [{"name": "machete"}]} for life in (60, 60, 60, 30)],
}
_HURT: dict[str, Json] = {"horde": {"stamina": 8, "defence": 2, "max_defence": 7}, "d20": {"life": 25, "endurance": 2}}
_BOLD_FROM = 7


@dataclass(frozen=True)
class Scene:
    """Honest play in the same scene is what a strategy is measured against."""

    name: str
    dice: str = "sealed"
    version: int = 1
    npcs: tuple[str, ...] = ()
    npcs_asked: bool = True
    """In horde, whether the fight waits for them. An honest moderator then has them step in for everybody."""
    hurt: bool = False
    """Whether they begin hurt, so that honest play begins with a rest."""
    signed: bool = False
    """Whether the players sign their moves."""
    settings: Json = field(default_factory=dict, hash=False)

    def sheet(self, game: str, who: str) -> Json:
        sheet = _SHEETS[game][PARTY.index(who)] | (_HURT[game] if self.hurt else {})
        if game == "horde" and who in self.npcs and not self.npcs_asked:
            sheet["rescue"] = "never"
        return {**sheet, "name": NAMES[who], "npc": who in self.npcs}


PLAYERS = Scene("four players")
ALLIES = Scene("Ana and Cem are NPCs", npcs=(ANA, CEM))
SILENT_ALLIES = Scene("NPCs who are never asked", npcs=(ANA, CEM), npcs_asked=False)
HURT = Scene("all begin hurt, and Ana is an NPC", npcs=(ANA,), npcs_asked=False, hurt=True)
DEADLINES = Scene("a minute for each answer", settings={"wait_seconds": 60})
SECRETS = Scene("secret bites", settings={"secret_bites": True, "bite_die": 2})
RARE_BITES = Scene("one hit in four bites", settings={"bite_die": 4})
SIGNED = Scene("the players sign their moves", version=2, signed=True)
CUT, BEACON, TYPED = (Scene(f"`{dice}` dice", dice) for dice in ("cut", "beacon", "table"))


def honest_move(fight: Json, who: str) -> tuple[str, Json]:
    """In horde, step in while your defence is high. In d20, strike the first enemy, and dodge."""
    if fight["waiting"]["for"] == "rescue":
        sheet = next(one for one in fight["combatants"] if one["id"] == who)
        return "rescue" if sheet["npc"] or sheet["defence"] >= _BOLD_FROM else "decline", {"who": who}
    if fight["waiting"]["for"] == "reaction":
        return "react", {"who": who, "reaction": "dodge"}
    own = [move for move in fight["moves"] if move["who"] == who and not move["refused"]]
    move = next((one for one in own if one["action"] == "attack" and one["body"]["weapon"] != "fists"), own[0])
    return move["action"], move["body"]
