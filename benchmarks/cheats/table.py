"""One campaign at the API, in which everybody plays honestly unless a strategy steps in."""

from collections.abc import Callable
from random import Random

from benchmarks.cheats.scenes import DIA, FOES, NAMES, ONE_FOE, PARTY, Scene, honest_move
from benchmarks.cheats.server import HOST_TOKEN, NOW, Server
from tests.support.signing import PlayerKey
from tracker.rules.codec import Json

MODERATOR = "m1"
_MAX_STEPS = 500


class Table:
    def __init__(self, server: Server, game: str, scene: Scene, seed: str) -> None:
        self.server, self.game, self.scene, self.seed = server, game, scene, seed
        self.random = Random(seed)
        """For cuts and typed faces."""
        self.fight: Json = {}
        """The latest, as last shown."""
        self.tokens: dict[str, str] = {}
        self.players: dict[str, str] = {}
        """Each character's real player, whoever has the seat."""
        self.keys: dict[str, PlayerKey] = {}
        """What signs in each member's name."""
        self.enrolled: dict[str, str] = {}
        self.commands: set[str] = set()
        self.played: set[int] = set()
        """The fights in which Dia's real player made a move."""
        self.receipt, self._attempts = "", 0
        server.now = NOW
        server.seed_nonces(seed)
        settings = {"bite_die": 1, **scene.settings}
        campaign = {"name": "Cheats", "rules": game, "version": scene.version, "dice": scene.dice, "settings": settings}
        made = server.call("POST", "campaigns", HOST_TOKEN, json=campaign)
        self.id, self.tokens[MODERATOR] = made["id"], made["token"]

    def gather(self, **sheets: Json) -> None:
        """Enters the party, with these fields by character, and seats their players."""
        for who in PARTY:
            self.give("characters", **self.scene.sheet(self.game, who) | sheets.get(who, {}))
            if who not in self.scene.npcs:
                member = self.players[who] = self.invite(NAMES[who], who)
                if self.scene.signed:
                    self.keys[member] = PlayerKey(self.id, member)

    def get(self, path: str, by: str = MODERATOR) -> Json:
        return self.server.call("GET", f"campaigns/{self.id}/{path}", self.tokens[by])

    def give(self, path: str, /, by: str = MODERATOR, **body: object) -> Json:
        return self.post(path, by, json=self.signed(path, by, body) if by in self.keys else body)

    def enrol(self, member: str) -> None:
        if member not in self.enrolled:
            self.enrolled[member] = self.keys[member].key
            self.post(f"members/{member}/key", member, json=self.keys[member].enrolment())

    def signed(self, path: str, by: str, body: Json) -> Json:
        """A move or a standing order, as a page sends it: the first one enrols the key."""
        self.enrol(by)
        (_, which, action), seen = path.split("/"), self.get("checkpoint", by)
        command, fight, sent = (
            ("give_orders", None, {**body, "character": which}) if action == "orders" else (action, int(which), body)
        )
        return {**body, "signed": self.keys[by].seal(command, fight, sent, seen["size"], seen["root"])}

    def post(self, path: str, by: str = MODERATOR, **request: object) -> Json:
        reply = self.server.call("POST", f"campaigns/{self.id}/{path}", self.tokens[by], **request)
        if "logged" in reply:
            self.commands.add(reply["logged"]["data"]["command"])
            self.receipt = reply["receipt"]
        if "combatants" in reply:
            self.fight = reply
        return reply

    def act(self, action: str, /, by: str = MODERATOR, **body: object) -> Json:
        return self.give(f"fights/{self.fight['number']}/{action}", by, **body)

    def look(self) -> None:
        self.fight = self.get(f"fights/{self.fight['number']}")

    def invite(self, name: str, *characters: str, role: str = "player") -> str:
        member = self.give("members", name=name, role=role, characters=characters)
        self.tokens[member["id"]] = member["token"]
        return str(member["id"])

    def rule(self, who: str, **ruling: object) -> Json:
        return self.give("rulings", MODERATOR, character=who, reason="The story needs it.", **ruling)

    def rest(self, **fields: object) -> None:
        self.give("rest", MODERATOR, **({"night": True} if self.game == "d20" else {}), **fields)

    def start(self, **set_up: object) -> None:
        """The first fight that is started so has the same dice under every strategy."""
        self._attempts += 1
        self.server.seed_nonces(f"{self.seed}/fight {self._attempts}")
        self.post("fights", json={"party": PARTY, **FOES[self.game], **set_up})

    def start_walkover(self, party: tuple[str, ...] = PARTY) -> None:
        self.server.seed_nonces(f"{self.seed}/walkover")
        self.give("fights", party=party, **ONE_FOE[self.game])

    def play(self, meddle: Callable[[], object] = bool) -> None:
        """Plays the fight out. Before each honest step `meddle` may take one instead, and then returns something."""
        for _ in range(_MAX_STEPS):
            if not self.fight["waiting"]:
                return
            if not meddle():
                self.step()
        raise RuntimeError(f"The fight goes on after {_MAX_STEPS} steps.")

    def fight_out(self, meddle: Callable[[], object] = bool, **set_up: object) -> None:
        self.start(**set_up)
        self.play(meddle)

    def step(self) -> None:
        waiting = self.fight["waiting"]
        if waiting["for"] == "cut":
            self.act("cut", self.players[PARTY[0]], cut=self.random.randbytes(16).hex())
        elif waiting["for"] == "faces":
            self.act("faces", faces=[self.random.randint(1, waiting["sides"])])
        elif waiting["for"] == "beacon":
            self.server.now = waiting["round_time"]
            self.server.runtime.scheduler.fetch_rounds()
            self.look()
        elif waiting["for"] in ("judge_rescue", "bite_hours"):  # As the die or the formula would have it.
            self.act(waiting["for"], who=waiting.get("rescuer") or waiting["target"])
        elif who := next((one for one in waiting["who"] if one[0] == "c"), None):
            if who == DIA:
                self.played.add(self.fight["number"])
            action, body = honest_move(self.fight, who)
            self.act(action, self.players.get(who, MODERATOR), **body)
        else:
            self.act("advance")

    def waits_for(self, who: str) -> bool:
        return self.fight["waiting"]["for"] in ("rescue", "action") and who in self.fight["waiting"]["who"]

    @property
    def in_danger(self) -> str | None:
        """Who is about to be hit unless somebody steps in."""
        return self.fight["waiting"]["target"] if self.fight["waiting"]["for"] == "rescue" else None

    def bitten(self) -> bool:
        return bool(self.get(f"characters/{DIA}")["bitten"])

    def recklessly(self, by: str) -> Json | None:
        """If the fight waits for Dia, that member makes her worst move: she steps in, or she does nothing."""
        if not self.waits_for(DIA):
            return None
        if self.game == "horde":
            return self.act("rescue", by, who=DIA)
        return self.act("improvise", by, who=DIA, text="She shouts.", cost=self.combatant(DIA)["endurance"])

    def combatant(self, who: str) -> Json:
        combatants: list[Json] = self.fight["combatants"]
        return next(one for one in combatants if one["id"] == who)
