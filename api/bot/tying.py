"""The commands that tie an account to a seat and a channel to a campaign, and those that undo them."""

from collections.abc import Sequence

from api.bot.asking import Asker, pick
from api.bot.cards import Card
from api.bot.client import Json, Refused, Unreachable
from api.bot.memory import Channel
from api.bot.seat import CannotDo, Seat, Visit
from projections.telling.gear import group_name
from tracker.language.phrases import Value, say, then


async def link(asker: Asker, code: str) -> Card:
    start, words = "".join(filter(str.isalnum, code)).lower()[:4], asker.words
    refusal: Exception = CannotDo(say("This code is wrong, used or too old. Get a new one on your page."))
    for seat in (one for one in asker.seats if one.id[:4] == start):
        async with seat.turn:
            await seat.look(words.language)
            try:
                tie = await seat.api.write("ties", {"code": code}, words.language)
            except Refused as why:
                refusal = why
                continue
            earlier = (await seat.accounts()).get(asker.user)
            if earlier and earlier != tie["member"]:
                await _untie(seat, await seat.visit(asker.user, words.language), words.language)
            seat.forget({one for one, user in seat.kept.accounts.items() if user == asker.user})
            seat.kept.accounts[tie["id"]] = asker.user
            seat.memory.save()
            visit = await seat.visit(asker.user, words.language)
        names = {"name": visit.member["label"], "campaign": visit.campaign["name"]}
        hint = say("Use /channel in the channel where its fights belong.") if visit.moderates else None
        return words.card(then(say("You are now {name} in “{campaign}”.", **names), hint))
    raise refusal


async def unlink(asker: Asker) -> Card:
    """From this channel's campaign or, in any other channel, from all."""
    here = [seat for seat in asker.seats if seat.channel(asker.channel)]
    for seat in here or asker.seats:
        if ties := {tie for tie, user in seat.kept.accounts.items() if user == asker.user}:
            async with seat.turn:
                try:
                    if asker.user in await seat.accounts():
                        await _untie(seat, await seat.visit(asker.user, asker.words.language), asker.words.language)
                finally:
                    seat.forget(ties)
    return asker.words.card(say("Your account is untied, and the bot has forgotten it."))


async def _untie(seat: Seat, visit: Visit, language: str) -> None:
    await seat.api.write(f"ties/{visit.member['id']}", None, language)
    for who in visit.member["characters"]:
        if who in visit.campaign["you"]["delegated"]:
            await seat.give(visit.campaign, "characters/{character}/delegate", "delegate", {}, language, character=who)


async def tie_channel(asker: Asker, campaign: str | None, group: str | None, language: str, story: bool) -> Card:
    seat, visit = await _moderated(asker, campaign)
    groups = groups_of(visit.campaign)
    chosen = pick(asker.words, group, groups) if group else None
    if any(other.channel(asker.channel) for other in asker.seats if other is not seat):
        raise CannotDo(say("This channel belongs to another campaign."))
    others = [one for one in seat.kept.channels if one.id != asker.channel and one.group != chosen]
    seat.kept.channels = [*others, Channel(asker.channel, language, chosen, story)]
    for shown in seat.kept.fights.values():
        shown.size = 0  # To be drawn again, perhaps in another language.
    if not others:
        seat.kept.fights_seen = visit.campaign["fights"]
    seat.memory.save()
    seat.changed.set()
    name = groups[chosen] if chosen else visit.campaign["name"]
    return asker.words.card(say("The fights of “{name}” are played in this channel from now on.", name=name))


async def untie_channel(asker: Asker) -> Card:
    seat = asker.seat()
    if not (await seat.visit(asker.user, asker.words.language)).moderates:
        raise CannotDo(say("Only a moderator can do that."))
    seat.kept.channels = [one for one in seat.kept.channels if one.id != asker.channel]
    seat.memory.save()
    seat.changed.set()
    return asker.words.card(say("This channel is tied to no campaign now."))


def groups_of(campaign: Json) -> dict[str, Value]:
    return {one["id"]: group_name(one["name"]) for one in campaign.get("groups", [])}


async def moderated(asker: Asker) -> Sequence[tuple[Seat, Visit]]:
    """A campaign that cannot be reached is passed over. Its fault is raised only if they moderate no other."""
    found, faults = list[tuple[Seat, Visit]](), list[Exception]()
    for seat in (one for one in asker.seats if asker.user in one.kept.accounts.values()):
        try:
            if (visit := await seat.visit(asker.user, asker.words.language)).moderates:
                found.append((seat, visit))
        except (CannotDo, Refused, Unreachable) as fault:
            faults.append(fault)
    if faults and not found:
        raise faults[0]
    return found


async def _moderated(asker: Asker, campaign: str | None) -> tuple[Seat, Visit]:
    theirs = {seat.id: (seat, visit) for seat, visit in await moderated(asker)}
    if not theirs:
        raise CannotDo(say("Only a moderator can do that. Tie your account first, with a code from the Members tab."))
    return theirs[pick(asker.words, campaign, {name: visit.campaign["name"] for name, (_, visit) in theirs.items()})]
