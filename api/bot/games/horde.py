"""The bot's words for the horde rules."""

from collections.abc import Iterator

from api.bot.client import Json
from api.bot.game import TO_BE_TYPED, Game, Names, Offer, OrderMenu, threshold
from projections.telling.phrases import duration
from tracker.language.phrases import Value, say

_LABELS = {"rescue": say("Step in"), "decline": say("Stay back"), "pass": say("Nobody steps in")}
_VERDICTS = {True: say("It succeeds"), False: say("It fails"), None: say("Let the die decide")}
_RESCUES = {
    "ask": say("Ask me whether I step in"),
    "ask_first": say("Ask me, and step in if I do not answer"),
    "auto": say("Step in without asking"),
    "never": say("Never step in"),
}
_BITTEN = {
    "same": say("Once bitten: as before"),
    "never": say("Once bitten: never step in"),
    "always": say("Once bitten: always step in"),
}


class Horde(Game):
    numbers = ("defence", "armour", "attack", "speed")

    def question(self, fight: Json) -> Value:
        waiting = fight["waiting"]
        if waiting["for"] == "advance":
            return say("Ready for the next round.")
        if waiting["for"] == "rescue":
            name, attack = self.fighter(fight, waiting["target"]), waiting["attack"]
            return say("{name} is about to lose {attack} stamina. Who steps in?", name=name, attack=attack)
        if waiting["for"] == "judge_rescue":
            who, name = (self.fighter(fight, waiting[part]) for part in ("rescuer", "target"))
            return say("{who} steps in for {name}. Does it succeed?", who=who, name=name)
        if waiting["for"] == "bite_hours":
            return say("How many hours does a bite leave {name}?", name=self.fighter(fight, waiting["target"]))
        return super().question(fight)

    def offers(self, fight: Json, move: Json, library: Json) -> Iterator[Offer]:
        action = move["action"]
        if action == "advance":
            number = fight["round"] + (not fight["waiting"].get("resumes"))
            yield Offer(say("Play round {round}", round=number), move, move["body"], strong=True)
        elif action == "judge_rescue":
            yield Offer(_VERDICTS[move["body"].get("saved")], move, move["body"])
        elif action == "bite_hours":
            yield Offer(duration(60 * fight["waiting"]["suggested"]), move, move["body"], strong=True)
        elif action == "rescue" and fight["settings"].get("rescue_by", "die") != "die":
            # The moderator decides by what is told.
            yield Offer(_LABELS[action], move, {**move["body"], "text": TO_BE_TYPED}, strong=True)
        elif action in _LABELS:
            yield Offer(_LABELS[action], move, move["body"], strong=action == "rescue")
        else:
            yield from super().offers(fight, move, library)

    def chance(self, move: Json, outcome: str, chance: Value) -> "Value | None":
        return say("{chance} to succeed", chance=chance) if outcome == "saved" else None

    def order_menus(self, sheet: Json, version: int, others: Names, things: Names) -> dict[str, OrderMenu]:
        ways = {way: words for way, words in _RESCUES.items() if version > 1 or way != "ask_first"}
        guard = say("At any guard"), say("With a guard of at least {n}")
        menus = {
            "rescue": OrderMenu(_RESCUES["ask"], ways, (sheet["rescue"],)),
            "rescue_min_guard": threshold(*guard, range(1, 13), sheet["rescue_min_guard"]),
        }
        if version > 1:
            whom = tuple(sheet.get("rescue_whom", ()))
            if others:
                menus["rescue_whom"] = OrderMenu(say("For anyone, or only for…"), others, whom, several=True)
            often = say("As often as I can"), say("In one round at most: {n}")
            menus["rescue_per_round"] = threshold(*often, range(1, 6), sheet.get("rescue_per_round", 0))
            menus["rescue_bitten"] = OrderMenu(_BITTEN["same"], _BITTEN, (sheet.get("rescue_bitten", "same"),))
        return menus

    def order_request(self, sheet: Json, name: str, values: list[str]) -> Json:
        if name == "rescue_whom":
            return {name: values}
        return {name: int(values[0]) if values[0].isdigit() else values[0]}


GAME = Horde()
