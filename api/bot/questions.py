"""Makes a waiting fight into cards with buttons, and tells whether a button still answers the same question."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from api.bot.cards import MOST_CHOICES, Button, Card, Words, digest
from api.bot.client import Json
from api.bot.game import TO_BE_TYPED, Game, Offer, game_of
from tracker.language.phrases import joined, say

MOST_CARDS = 10
"""The others get theirs as these answer."""
_FOR_ANOTHER = (None, "move_for_player", "delegated_move")
_ID = re.compile(r"(move|text):([0-9a-f]{32}):([0-9]{1,9}):([0-9]{1,15}):(c[0-9]{1,6}|):([0-9a-f]{16})")


class Pressed(NamedTuple):
    """All that a button holds, so that it outlives a restart. `who` is empty for the moderator's own moves."""

    kind: str
    campaign: str
    fight: int
    size: int
    who: str
    terms: str

    @property
    def id(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def read(cls, text: str) -> Self | None:
        found = _ID.fullmatch(text)
        return cls(found[1], found[2], int(found[3]), int(found[4]), found[5], found[6]) if found else None


class Question:
    def __init__(self, campaign: Json, fight: Json, library: Json) -> None:
        self.game: Game = game_of(campaign)
        self._campaign, self._fight, self._library = campaign, fight, library
        waiting = {name: one for name, one in (fight["waiting"] or {}).items() if name not in ("who", "due")}
        self._asked = digest(fight["round"], fight.get("turn"), fight["undone"], waiting)

    def cards(self, words: Words) -> dict[str, Card]:
        """One for each character who can move, and one for the moderator. Enemies' moves are left to the rules."""
        movers = dict.fromkeys(move["who"] for move in self._fight["moves"] if (move["who"] or "").startswith("c"))
        first = sorted(movers, key=lambda who: who not in self._campaign["you"]["delegated"])[:MOST_CARDS]
        cards = {f"ask {self._asked} {who}": self._card(who, words) for who in (*first, "")}
        return {key: card for key, card in cards.items() if card.buttons}

    def offer(self, pressed: Pressed) -> Offer | None:
        return next((one for one in self._offers(pressed.who) if self._terms(one) == pressed.terms), None)

    def outlasts(self, pressed: Pressed, events: Sequence[Json]) -> bool:
        """Whether the events since the button was drawn are only other players' answers to the same question."""
        commands = [one["data"] for one in events if one.get("kind") == "command_given"]
        rolled = any("withheld" in one or one["kind"] == "die_rolled" for one in events)
        by_others = all(
            one.get("actor") not in (None, pressed.who) and one.get("discretion") in _FOR_ANOTHER for one in commands
        )
        return bool(pressed.who and commands and by_others) and (not rolled or self.game.is_open_turn(self._fight))

    def _offers(self, who: str) -> list[Offer]:
        moves = (move for move in self._fight["moves"] if (move["who"] or "") == who and not move["refused"])
        return [offer for move in moves for offer in self.game.offers(self._fight, move, self._library)]

    def _terms(self, offer: Offer) -> str:
        """What the player saw. Where there is a choice of targets, it is made after the press."""
        move = offer.move
        body = {**offer.body, "target": None} if len(self.game.targets(move)) > 1 else offer.body
        pool = next((one["pool"] for one in self._fight["combatants"] if one["id"] == move["who"]), None)
        return digest(self._asked, move["action"], body, move["odds"], pool)

    def _card(self, who: str, words: Words) -> Card:
        fight, buttons = self._fight, dict[str, Button]()
        for offer in self._offers(who):
            kind = "text" if offer.body.get("text") == TO_BE_TYPED else "move"
            pressed = Pressed(kind, self._campaign["id"], fight["number"], fight["size"], who, self._terms(offer))
            label = joined(" · ", (offer.label, *self.game.odds(offer.move)))
            buttons[pressed.id] = Button(pressed.id, words.plain(label), offer.strong)
        if not buttons:
            return Card("")
        title = joined(
            " · ", (self.game.fighter(fight, who) if who else say("Moderator"), say("Fight {n}", n=fight["number"]))
        )
        lines = [words.line(title, "heading"), words.line(self.game.question(fight))]
        if len(buttons) > MOST_CHOICES:
            lines.append(words.line(say("Your page has more moves.")))
        due = f" ⏳ <t:{fight['waiting']['due']:d}:R>" if fight["waiting"]["due"] else ""
        return Card(words.text(*lines) + due, tuple(buttons.values())[:MOST_CHOICES])
