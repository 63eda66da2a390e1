"""The bot's words for the d20 rules."""

from collections.abc import Iterator

from api.bot.client import Json
from api.bot.game import Game, Names, Offer, OrderMenu, threshold
from projections.telling.games.d20.terms import kind_name
from tracker.language.phrases import Capitalised, Value, joined, say, then

_LABELS = {
    "protect": say("Protect"),
    "approach": say("Approach"),
    "improvise": say("Improvise"),
    "rejoin": say("Rejoin"),
    "pass": say("Stop waiting"),
}
_CHANCES = {
    "hit": say("{chance} to hit"),
    "avoided": say("{chance} unhurt"),
    "halved": say("{chance} half damage"),
    "clean": say("{chance} clean escape"),
    "narrow": say("{chance} narrowly"),
}
_REACTIONS = ("dodge", "counter", "take", "ask")
_IF_AWAY = {
    "nothing": say("If I am away: do nothing"),
    "protect": say("If I am away: protect"),
    "nearest": say("If I am away: attack the nearest"),
    "weakest": say("If I am away: attack the weakest"),
    "strongest": say("If I am away: attack the strongest"),
}
_USUAL = "-"


class D20(Game):
    numbers = ("endurance", "combat", "climbing")

    def fighter(self, fight: Json, who: str) -> Value:
        enemies = {one["id"]: one for one in fight["combatants"] if one.get("kind")}
        if who not in enemies:
            return super().fighter(fight, who)
        name = _called(enemies[who])
        return then(name, who[1:]) if sum(_called(one) == name for one in enemies.values()) > 1 else name

    def question(self, fight: Json) -> Value:
        waiting = fight["waiting"]
        if waiting["for"] == "action":
            return say("The party's turn.") if fight["turn"] == "party" else say("The enemies' turn.")
        if waiting["for"] == "reaction":
            attacker, name = (self.fighter(fight, who) for who in (waiting["attacker"], waiting["who"][0]))
            return say("{attacker} hits {name}. How do they react?", attacker=attacker, name=name)
        return super().question(fight)

    def is_open_turn(self, fight: Json) -> bool:
        return bool(fight["waiting"]["for"] == "action")

    def offers(self, fight: Json, move: Json, library: Json) -> Iterator[Offer]:
        action, body = move["action"], move["body"]
        # A fight keeps its entries as it first used them.
        library = {shelf: [*fight["library"][shelf], *library[shelf]] for shelf in ("weapons", "items")}
        if action == "attack":
            weapon = Capitalised(self.thing(body["weapon"], library))
            label = say("{weapon}, at the legs", weapon=weapon) if body.get("aim") else weapon
            yield Offer(joined(" · ", (label, move["damage"])), move, body, strong=True)
            if move.get("may_lure") and not body.get("aim"):
                yield Offer(say("{weapon}, as a lure", weapon=weapon), move, {**body, "lure": True})
        elif action == "use":
            yield Offer(then(Capitalised(self.thing(body["item"], library)), f"({move['count']})"), move, body)
        elif action == "flee":
            cost = say("costs {cost}", cost=move["cost"]) if move["cost"] else None
            yield Offer(joined(" · ", (say("Flee"), cost)), move, body)
            if move["may_hide"]:
                yield Offer(say("Flee and hide"), move, {**body, "then": "hide"})
        elif action == "react":
            if not move.get("becomes"):
                yield Offer(Capitalised(self.word(body["reaction"])), move, body, strong=True)
        elif action == "advance":
            ours = fight["turn"] == "party"
            yield Offer(say("End the party's turn") if ours else say("Let the enemies act"), move, body, not ours)
        elif action in _LABELS:
            yield Offer(_LABELS[action], move, body)
        else:
            yield from super().offers(fight, move, library)

    def targets(self, move: Json) -> list[str]:
        return list(move.get("targets", ()))

    def chance(self, move: Json, outcome: str, chance: Value) -> "Value | None":
        if outcome == "narrow" and move.get("parting_attack"):
            return say("{chance} after an attack", chance=chance)
        return _CHANCES[outcome].given(chance=chance) if outcome in _CHANCES else None

    def thing(self, key: str, library: Json) -> Value:
        entry = next((one for one in (*library["weapons"], *library["items"]) if one["name"] == key), None)
        if entry:
            return entry.get("label") or (key.replace("_", " ") if entry["custom"] else self.word(key))
        weapon = key.removesuffix("_ammo")
        return key if weapon == key else say("ammunition ({weapon})", weapon=self.thing(weapon, library))

    def holding(self, sheet: Json) -> dict[str, int]:
        held = super().holding(sheet)
        for weapon in sheet["weapons"]:
            held[weapon["name"]] = held.get(weapon["name"], 0) + 1
        return held

    def loaded(self, sheet: Json, key: str) -> "Value | None":
        ammo = sum(one.get("ammo", 0) for one in sheet["weapons"] if one["name"] == key)
        return joined("", ("(", then(self.word("ammo"), ammo), ")")) if ammo else None

    def order_menus(self, sheet: Json, version: int, others: Names, things: Names) -> dict[str, OrderMenu]:
        reactions = {one: say("When I am hit: {order}", order=self.word(one)) for one in _REACTIONS}
        menus = {"reaction": OrderMenu(Capitalised(self.word("reaction")), reactions, (sheet["reaction"],))}
        if version < 2:
            return menus
        away, steps = sheet.get("if_away") or {}, [sheet["max_life"] * tenths // 10 for tenths in range(1, 10)]
        action = away.get("target", "nearest") if away.get("action") == "attack" else away.get("action", "nothing")
        menus["action"] = OrderMenu(_IF_AWAY["nothing"], _IF_AWAY, (action,))
        if away.get("action") == "attack" and sheet["weapons"]:
            weapons = {one["name"]: say("With: {weapon}", weapon=things[one["name"]]) for one in sheet["weapons"]}
            usual = say("With my usual weapon")
            menus["weapon"] = OrderMenu(usual, {_USUAL: usual, **weapons}, (away.get("weapon") or _USUAL,))
        heal, flee = say("If I am away: heal under {n} life"), say("If I am away: flee under {n} life")
        for name, off, at in (
            ("heal_under", say("If I am away: do not heal"), heal),
            ("flee_under", say("If I am away: do not flee"), flee),
        ):
            menus[name] = threshold(off, at, steps, away.get(name, 0))
        return menus

    def order_request(self, sheet: Json, name: str, values: list[str]) -> Json:
        (value,) = values
        if name == "reaction":
            return {name: value}
        change: Json
        if name == "action":
            change = {name: value} if value in ("nothing", "protect") else {name: "attack", "target": value}
        else:
            change = {name: (None if value == _USUAL else value) if name == "weapon" else int(value)}
        away = (sheet.get("if_away") or {}) | change
        if away.get("weapon") not in ("fists", *(one["name"] for one in sheet["weapons"])):
            away["weapon"] = None  # They may have given it away since.
        return {"if_away": {field: one for field, one in away.items() if one is not None}}


def _called(enemy: Json) -> Value:
    return enemy.get("label") or kind_name(enemy["kind"])


GAME = D20()
