"""The commands for play outside a fight's buttons. Only those that return `Aloud` are shown to the channel."""

from typing import NamedTuple

from api.bot.asking import Asker, pick
from api.bot.cards import Card, Words
from api.bot.client import Json
from api.bot.game import Game, game_of
from api.bot.seat import CannotDo, Seat, Visit
from projections.posts.media import Line
from projections.telling.phrases import duration
from tracker.language.phrases import Capitalised, Value, joined, say, then

STASH = "stash"
_GONE = ("dead", "retired")
_MOST_STEPS = 12


class Aloud(NamedTuple):
    card: Card


class Scene(NamedTuple):
    seat: Seat
    visit: Visit
    sheets: dict[str, Json]
    game: Game

    def names(self, *, own: bool = False, living: bool = True) -> dict[str, Value]:
        return {
            who: sheet["name"]
            for who, sheet in self.sheets.items()
            if (not own or who in self.visit.member["characters"]) and not (living and sheet["status"] in _GONE)
        }

    def own(self, words: Words, typed: str | None) -> Json:
        if not (names := self.names(own=True)):
            raise CannotDo(say("You have no living character."))
        return self.sheets[pick(words, typed, names)]

    def played(self, words: Words, typed: str | None) -> Json:
        sheet = self.own(words, typed)
        self.visit.insist_on_delegated(sheet["id"])
        return sheet

    async def things(self, sheet: Json) -> dict[str, Value]:
        library = await self.seat.api.get("library")
        return {key: self.game.thing(key, library) for key in self.game.holding(sheet)}

    def takers(self, sheet: Json) -> dict[str, Value]:
        near = [who for who, one in self.sheets.items() if one is not sheet and one.get("group") == sheet.get("group")]
        return {**{who: name for who, name in self.names().items() if who in near}, STASH: say("Stash")}

    async def timers(self) -> list[Json]:
        """With the member's own secrets."""
        return await self.seat.api.items(f"ties/{self.visit.member['id']}/infections")


async def scene_of(asker: Asker) -> Scene:
    seat = asker.seat()
    visit = await seat.visit(asker.user, asker.words.language)
    sheets = {one["id"]: one for one in await seat.api.items("characters")}
    return Scene(seat, visit, sheets, game_of(visit.campaign))


async def roll(asker: Asker, dice: str, reason: str | None) -> Aloud:
    """The log has it as the bot's, so its reason says who asked."""
    seat, aloud = asker.seat(), asker.aloud()
    visit = await seat.visit(asker.user, asker.words.language)
    dice, _, comment = (part.strip() for part in dice.partition("#"))
    name, reason = visit.member["label"], reason or comment
    body = {"dice": dice, "reason": f"{name}: {reason}" if reason else name}
    made = await seat.give(visit.campaign, "rolls", "roll", body, asker.words.language)
    told = say(
        "{by} rolls {dice} and gets {total}.", by=name, dice=made["logged"]["data"]["args"]["dice"], total=made["total"]
    )
    lines = [aloud.line(told, note=say("faces: {faces}", faces=joined(", ", made["faces"][:100])))]
    lines += [aloud.line(reason, "quote")] if reason else []
    return Aloud(Card(aloud.text(*lines, aloud.line(say("Receipt: {receipt}", receipt=made["receipt"])))))


async def sheet(asker: Asker, character: str | None) -> Card:
    scene, words = await scene_of(asker), asker.words
    own, game = scene.own(words, character), scene.game
    pool, held = own["pool"], game.holding(own)
    status = None if own["status"] == "able" else game.word(own["status"])
    numbers: list[Value] = [then(game.word(pool["name"]), joined("/", (pool["value"], pool["full"])))]
    numbers += [game.gauge(own, name) for name in game.numbers]
    things = (await scene.things(own)).items()
    gear = [then(name, f"× {held[key]}" if held[key] > 1 else None, game.loaded(own, key)) for key, name in things]
    orders = await scene.seat.api.get(f"characters/{own['id']}/orders", words.language)
    lines = [words.line(joined(" · ", (own["name"], status)), "heading")]
    lines += [_timer(one, words) for one in await scene.timers() if one["character"] == own["id"]]
    parts: list[Value] = [*(Capitalised(joined(", ", some)) for some in (numbers, gear) if some), orders["text"]]
    for field in scene.visit.campaign.get("fields", []):
        if (value := own.get("fields", {}).get(field["id"])) and not field["removed"]:
            shown = value.get("text") or joined("/", (value.get("number", 0), value.get("maximum", field["maximum"])))
            parts.append(say("{what}: {value}", what=field["name"], value=shown))
    return Card(words.text(*lines, *(words.line(part, "item") for part in parts)))


async def timers(asker: Asker) -> Card:
    """Always for the asker alone, so that the way of answering gives no secret away."""
    running, words = await (await scene_of(asker)).timers(), asker.words
    if not running:
        return words.card(say("Nobody is infected, as far as you know."))
    return Card(words.text(words.line(say("Infections"), "heading"), *(_timer(one, words) for one in running)))


def _timer(timer: Json, words: Words) -> Line:
    left = say("{who} has {time} to live.", who=timer["name"], time=duration(timer["minutes_left"]))
    return words.line(left, "strong", say("A secret.") if timer["secret"] else "")


async def give(asker: Asker, item: str, to: str, count: int, character: str | None) -> Aloud:
    scene, words, aloud = await scene_of(asker), asker.words, asker.aloud()
    giver = scene.played(words, character)
    things, takers = await scene.things(giver), scene.takers(giver)
    if scene.visit.campaign["version"] < 2:
        raise CannotDo(say("Giving needs the latest rules. A moderator can upgrade the campaign."))
    body: Json = {"from": giver["id"], "to": pick(words, to, takers), "item": pick(words, item, things), "count": count}
    await scene.seat.give(scene.visit.campaign, "transfers", "transfer", body, words.language)
    moved = then(giver["name"], "→", takers[body["to"]])
    return Aloud(aloud.card(say("{what}: {value}", what=moved, value=then(things[body["item"]], "×", count))))


async def why(asker: Asker, character: str) -> Aloud:
    """As a visitor would be told it."""
    scene, aloud = await scene_of(asker), asker.aloud()
    who = pick(asker.words, character, scene.names(living=False))
    fate = await scene.seat.api.get(f"characters/{who}/fate", lang=aloud.language)
    lines = [
        Line("heading", fate["question"]),
        Line("plain", fate["summary"]),
        Line("link", f"{scene.seat.link}#{who}"),
    ]
    for step in fate["items"][-_MOST_STEPS:]:
        lines.append(Line("item", step["text"], step["sum"] or ""))
        lines += [Line("quote", step["quote"])] if step["quote"] else []
    return Aloud(Card(aloud.text(*lines)))
