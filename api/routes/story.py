"""Events as sentences: a fight's, the campaign's latest, and those that led to a character's fate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from marshmallow import fields

from api.http.apart import IF_LONG, Apart
from api.http.call import Call
from api.http.reply_fields import Reply, flag, page_of, several, text, whole
from api.http.responses import ApiError
from api.http.routing import Count, Paging, Routes
from projections.models.fate import fate_of
from projections.models.memorial import epitaphs, the_dead
from projections.models.stories import Story
from projections.search import terms
from projections.search.search import StillIndexing, Wanted
from projections.telling import steps
from tracker.language.catalogue import Language
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed
from tracker.rules.values import CharacterId, GroupId, Length, Matches

routes = Routes("story")

MOST_EPITAPHS = 50
"""On one page: each takes a search of the log."""
MOST_EVENTS = 5_000
"""A page ends early once it has told this many. One step may stand for a roll of a thousand dice."""
MOST_UNINDEXED = 500
"""The most events that a search in the serving process sets out to index. It reads each several times."""


class Die(Reply):
    label = text("Its place in the fight.")
    sides = whole()
    face = whole()
    throw = whole("Null for a face that was typed.", allow_none=True)


class Step(Reply):
    """One event, told. Its text is plain, and may hold whatever users typed: escape it."""

    n = whole()
    fight = whole(allow_none=True)
    kind = text("The event's, or `withheld`.")
    command = text("Its name, if the event is a command.", allow_none=True)
    round = whole(allow_none=True)
    who = text("The combatant that it is about.", allow_none=True)
    sentence = text(data_key="text")
    sum = text("The working.", allow_none=True)
    quote = text("What somebody typed: a reason, or a narration.", allow_none=True)
    clause = text(allow_none=True)
    mark = text("`text`, `inferred` or `house`.", allow_none=True)
    mark_text = text("The mark, in the reader's language.", allow_none=True)
    dice = several(Die, "Those that it was decided by.")
    at = whole("When a command was given, in UTC seconds.", allow_none=True)
    choice = text("The kind of discretion that the audit lists a command as.", allow_none=True)
    tone = text("`plain`, `heading`, `good`, `bad` or `grave`, as the party sees it.")
    undone = flag("A rewind has taken it back.")
    bookkeeping = flag("The story reads well without it.")


class Standing(Reply):
    id = text()
    name = text()
    side = text()
    status = text("As in the fight, or `gone` for someone who has left its board.")
    pool = text("`stamina` or `life`.")
    value = whole()
    full = whole()


class FightStep(Step):
    changes = several(Standing, "Those who joined or changed at this step, as they stand after it.")
    zombies = whole("How many are left after it, in a fight against a horde.", allow_none=True)


class Fate(Reply):
    character = text()
    name = text()
    fate = text("`dead`, `bitten`, `down`, `retired` or `well`, as far as the reader may know.")
    question = text()
    summary = text()
    items = several(Step, "What led there, oldest first.")
    next = fields.Raw(required=True, allow_none=True)


class Epitaph(Reply):
    character = text()
    name = text()
    summary = text("How they died.")
    n = whole("The event of their death.", allow_none=True)
    fight = whole("The one that they died in.", allow_none=True)


@dataclass(frozen=True, kw_only=True)
class InLanguage:
    lang: Language = "en"


@dataclass(frozen=True, kw_only=True)
class FightStoryQuery(Paging):
    lang: Language = "en"


@dataclass(frozen=True, kw_only=True)
class StoryQuery(FightStoryQuery):
    after: Count | None = None  # type: ignore[assignment]
    before: Count | None = None
    bookkeeping: bool = False
    q: Annotated[str, Length(0, 200)] = ""
    character: CharacterId | None = None
    group: GroupId | None = None
    kind: Annotated[str, Matches("[a-z0-9_]{1,50}", said("the kind of an event, or the name of a command"))] | None = (
        None
    )


def _searches(call: Call) -> bool:
    query = call.query(StoryQuery)
    return bool(query.q.strip() or query.character or query.group or query.kind)


def _is_likely_long(call: Call) -> bool:
    query = call.query(StoryQuery)
    if _searches(call):
        return call.runtime.projections.search.lag(call.campaign, query.lang) > MOST_UNINDEXED
    return query.size > 300


_APART = Apart(if_long=True, likely_long=_is_likely_long)


def _story(call: Call, language: str) -> Story:
    return Story(call.service, call.campaign, call.viewer, language)


@routes.get("fights/{fight}/story", query=FightStoryQuery, gives=page_of(FightStep), apart=IF_LONG)
def tell_fight(call: Call, fight: int) -> Json:
    """A fight step by step, one for each event, with its sum, clause and dice, and what it changed."""
    query = call.query(FightStoryQuery)
    return _page(_story(call, query.lang).of_fight(fight, query.after, chart=True), query.size)


@routes.get("story", query=StoryQuery, gives=page_of(Step), apart=_APART)
def tell_campaign(call: Call) -> Json:
    """What has happened in the campaign, in sentences.

    Newest first: pass `next` as `before` to go further back. With `after`, oldest first from there on.
    `q` keeps the steps that have all of its words, whatever their case and accents. `character`, `group` and `kind`
    keep those about one character, about one group, and of one kind of event or command.
    """
    query, size = call.query(StoryQuery), call.campaign.size
    story = _story(call, query.lang)
    if query.after is not None and query.before is not None:
        raise Malformed(said("Give either after or before, not both."), "before")
    if _searches(call):
        told = iter(_found(call, story, query))
    elif query.after is None:
        told = story.latest(size + 1 if query.before is None else query.before, 3 * query.size)
    else:
        told = story.between(query.after, size)
    return _page(told, query.size, bookkeeping=query.bookkeeping)


def _found(call: Call, story: Story, query: StoryQuery) -> list[steps.Step]:
    campaign, words = call.campaign, terms.asked_for(query.q)
    if query.character and query.character not in campaign.state.characters:
        raise Malformed(said("There is no such character."), "character")
    if query.kind and query.kind not in (*campaign.book.events, *campaign.book.commands, "withheld"):
        raise Malformed(said("There is no such kind of event or command."), "kind")
    if query.q.strip() and not words:
        return []
    filters = {"character": query.character, "group": query.group, "kind": query.kind}
    wanted = Wanted(
        terms=words | {terms.tag(name, value) for name, value in filters.items() if value},
        first=(query.after or 0) + 1,
        last=campaign.size if query.before is None else min(query.before - 1, campaign.size),
        limit=query.size + 1,
        backwards=query.after is None,
        bookkeeping=query.bookkeeping,
    )
    try:
        return call.runtime.projections.search.steps(story, wanted)
    except StillIndexing:
        message = said("The log is being prepared for searching. Ask again to go on.")
        raise ApiError(503, "indexing", message, headers={"Retry-After": "1"}) from None


@routes.get("characters/{character}/fate", query=InLanguage, gives=Fate, costly=True, apart=IF_LONG)
def tell_fate(call: Call, character: str) -> Json:
    """Why a character died, fell or is infected: the short chain of events that led there."""
    fate = fate_of(_story(call, call.query(InLanguage).lang), character)
    return {
        "character": character,
        "name": call.campaign.state.characters[character].name,
        "fate": fate.fate,
        "question": fate.question,
        "summary": fate.summary,
        "items": [step.as_json() for step in fate.steps],
        "next": None,
    }


@routes.get("memorial", query=FightStoryQuery, gives=page_of(Epitaph), costly=True, apart=IF_LONG)
def tell_memorial(call: Call) -> Json:
    """The dead, the latest first, each with how they died."""
    query, dead = call.query(FightStoryQuery), the_dead(call.campaign.state)
    end = query.after + min(query.size, MOST_EPITAPHS)
    shown = epitaphs(_story(call, query.lang), dead[query.after : end])
    return {"items": [one._asdict() for one in shown], "next": end if end < len(dead) else None}


def _page(told: Iterator[steps.Step], size: int, *, bookkeeping: bool = True) -> Json:
    shown: list[Json] = []
    for looked_at, step in enumerate(told):
        if bookkeeping or not step.bookkeeping:
            if len(shown) == size or (shown and looked_at >= MOST_EVENTS):
                return {"items": shown, "next": shown[-1]["n"]}
            shown.append(step.as_json())
    return {"items": shown, "next": None}
