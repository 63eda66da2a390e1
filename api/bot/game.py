"""The words that the bot needs for a game. These defaults serve one that has only its rules."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from api.bot.client import Json
from api.per_game import of_game
from projections.telling.names import labels
from tracker.language.phrases import Capitalised, Phrase, Value, joined, say, then

TO_BE_TYPED = "…"
"""What a listed move has for a `text` that its player must write."""


class Offer(NamedTuple):
    """One button. A listed move can make several, or none."""

    label: Value
    move: Json
    body: Json
    strong: bool = False


Names = Mapping[str, Value]


class OrderMenu(NamedTuple):
    prompt: Value
    options: Names
    chosen: tuple[str, ...]
    several: bool = False


def threshold(off: Value, at: Phrase, steps: Iterable[int], now: int) -> OrderMenu:
    """A menu of numbers, in which 0 switches an order off."""
    return OrderMenu(off, {str(n): at.given(n=n) if n else off for n in sorted({0, now, *steps})}, (str(now),))


def percent(odds: Json) -> Value:
    """Only what is certain is 0 or 100."""
    faces, of = odds["faces"], odds["of"]
    rounded = (200 * faces + of) // (2 * of)
    return say("{percent}%", percent=rounded if faces in (0, of) else min(max(rounded, 1), 99))


class Game:
    name = ""
    numbers: tuple[str, ...] = ()
    """The fields that a sheet shows beside its pool."""

    def word(self, key: str) -> Value:
        return labels(self.name).get(key, key.replace("_", " "))

    def fighter(self, fight: Json, who: str) -> Value:
        return next((one["name"] for one in fight["combatants"] if one["id"] == who), who)

    def question(self, fight: Json) -> Value:
        return say("The fight is waiting: {what}.", what=self.word(fight["waiting"]["for"]))

    def is_open_turn(self, fight: Json) -> bool:
        """Whether the question stays the same while others answer it and roll."""
        return False

    def offers(self, fight: Json, move: Json, library: Json) -> Iterator[Offer]:
        chosen = [
            self.word(str(value)) for name, value in move["body"].items() if name not in ("who", "target", "text")
        ]
        yield Offer(Capitalised(then(self.word(move["action"]), *chosen)), move, move["body"])

    def targets(self, move: Json) -> list[str]:
        """Whom its `target` may name."""
        return []

    def chance(self, move: Json, outcome: str, chance: Value) -> "Value | None":
        return then(chance, self.word(outcome))

    def odds(self, move: Json) -> list[Value]:
        possible = {outcome: odds for outcome, odds in move["odds"].items() if odds["faces"]}
        if list(possible) == ["failed"]:
            return [say("cannot succeed")]
        return list(filter(None, (self.chance(move, outcome, percent(odds)) for outcome, odds in possible.items())))

    def gauge(self, sheet: Json, name: str) -> Value:
        full = sheet.get(f"max_{name}")
        return then(self.word(name), joined("/", (sheet[name], full)))

    def thing(self, key: str, library: Json) -> Value:
        return key

    def holding(self, sheet: Json) -> dict[str, int]:
        """What they could give away, by the API's names."""
        return {key: count for key, count in sheet.get("items", {}).items() if count}

    def loaded(self, sheet: Json, key: str) -> "Value | None":
        """What is in a thing that they hold."""
        return None

    def order_menus(self, sheet: Json, version: int, others: Names, things: Names) -> dict[str, OrderMenu]:
        """By a name of their own. Discord has room for five."""
        return {}

    def order_request(self, sheet: Json, name: str, values: list[str]) -> Json:
        """The orders to give for what was picked in one menu."""
        return {name: values[0]}


def game_of(campaign: Json) -> Game:
    game = of_game("api.bot.games", campaign["rules"], "GAME", Game())
    game.name = campaign["rules"]
    return game
