"""What a press on a move's button does."""

from api.bot.cards import MOST_CHOICES, Card, Menu, Words
from api.bot.client import Json, Refused
from api.bot.questions import Pressed, Question
from api.bot.seat import CannotDo, Seat, Visit
from tracker.language.phrases import say, then

STALE = say("That button is out of date: the question has been answered, or the fight has moved on. Nothing was done.")
_MOST_EVENTS = 1_000


async def press(seat: Seat, user: int, pressed: Pressed, chosen: Json, words: Words) -> Card | None:
    """Makes the move, or gives the menu of its targets. `chosen` has the `target` or the `text`, once there is one."""
    async with seat.turn:
        visit = await seat.visit(user, words.language)
        _insist_on_theirs(visit, pressed.who)
        path = f"fights/{pressed.fight}"
        fight = await seat.api.get(path, words.language)
        question = Question(visit.campaign, fight, await seat.api.get("library"))
        offer = question.offer(pressed)
        if offer and fight["size"] != pressed.size:
            since = await seat.api.get(f"{path}/events", after=pressed.size, limit=_MOST_EVENTS)
            offer = offer if since["next"] is None and question.outlasts(pressed, since["items"]) else None
        if not offer:
            raise CannotDo(STALE)
        targets, action, body = question.game.targets(offer.move), offer.move["action"], offer.body | chosen
        if len(targets) > 1 and "target" not in chosen:
            return _targets(question, fight, pressed, targets, words)._replace(text=words.card(offer.label).text)
        if "target" in chosen and chosen["target"] not in targets:
            raise CannotDo(STALE)
        try:
            if visit.moderates:
                move = {"fight": pressed.fight, "action": action, "body": body, "expect": fight["size"]}
                await seat.api.write(f"ties/{visit.member['id']}/moves", move, words.language)
            else:
                await seat.give(visit.campaign, f"{path}/{action}", action, body, words.language, fight)
        except Refused as refusal:
            raise CannotDo(STALE) if refusal.code == "stale" else refusal from None
    seat.changed.set()
    return None


def _insist_on_theirs(visit: Visit, who: str) -> None:
    player = next((one for one in visit.members if who in one["characters"]), None)
    if player and player is not visit.member:
        raise CannotDo(say("These buttons are for {name}.", name=player["label"]))
    if not visit.moderates:
        if not player:
            raise CannotDo(say("These buttons are for the moderator."))
        visit.insist_on_delegated(who)


def _targets(question: Question, fight: Json, pressed: Pressed, targets: list[str], words: Words) -> Card:
    pools = {one["id"]: one["pool"] for one in fight["combatants"]}
    options = {
        who: words.plain(then(question.game.fighter(fight, who), "({value}/{full})".format_map(pools[who])))
        for who in targets[:MOST_CHOICES]
    }
    return Card("", menus=(Menu(pressed.id, words.plain(say("Target")), options),))
