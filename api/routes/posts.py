"""Finished posts, to paste into a forum or a chat."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from marshmallow import fields

from api.http.apart import Apart, has_few_characters
from api.http.call import Call
from api.http.reply_fields import Reply, several
from api.http.routing import Count, Routes
from projections.posts.media import MEDIA, MIN_LENGTH, Format, Line, Unit
from projections.posts.writing import Writer
from projections.telling.conditions import Enemies
from tracker.language.catalogue import Language
from tracker.rules.codec import Json
from tracker.rules.values import Between, GroupId

routes = Routes("posts")


class Posts(Reply):
    items = several(fields.String, "To be posted in this order. Each ends with a link and a receipt.")
    next = fields.Raw(required=True, allow_none=True)


@dataclass(frozen=True, kw_only=True)
class PostQuery:
    format: Format = "bbcode"
    lang: Language = "en"
    length: Annotated[int, Between(MIN_LENGTH, 1_000_000)] | None = None
    unit: Unit | None = None


@dataclass(frozen=True, kw_only=True)
class FightPostQuery(PostQuery):
    round: Count | None = None
    enemies: Enemies = "numbers"


@dataclass(frozen=True, kw_only=True)
class PartyPostQuery(PostQuery):
    group: GroupId | None = None
    gear: bool = False


@routes.get(
    "fights/{fight}/post", query=FightPostQuery, gives=Posts, costly=True, apart=Apart(if_long=True, for_all=True)
)
def post_fight(call: Call, fight: int) -> Json:
    """A fight, or one round of it, with the working and who must answer by when. It holds no secret, whoever asks.

    It is split into posts of `length` characters, or bytes if `unit` says so. The default is 2,000 characters in
    Markdown, and otherwise 60,000 bytes. With `enemies=words` it says "badly hurt" in place of an enemy's numbers.
    """
    query, found = call.query(FightPostQuery), call.service.campaigns.fight(call.campaign, fight)
    writer = Writer(call.service, call.campaign, query.lang, call.site, query.enemies)
    # This receipt lies within the fight's own proof, so the two are enough for an audit.
    return _posts(query, writer.fight(found, query.round), writer.foot(fight, found.settled))


@routes.get("post", query=PartyPostQuery, gives=Posts, apart=Apart(for_all=True, unless=has_few_characters))
def post_party(call: Call) -> Json:
    """How the party stands: sheets, infection timers and open fights. It holds no secret, whoever asks.

    It has every group in turn, or one `group`. With `gear`, it lists what each carries, and the stash.
    """
    query = call.query(PartyPostQuery)
    writer = Writer(call.service, call.campaign, query.lang, call.site)
    return _posts(query, writer.party(query.group, gear=query.gear), writer.foot(None, call.campaign.size))


@routes.get("rolls/{roll}/post", query=PostQuery, gives=Posts)
def post_roll(call: Call, roll: int) -> Json:
    """A roll outside a fight, by its `n`. Of a secret one it says only that it was made, whoever asks."""
    query = call.query(PostQuery)
    writer = Writer(call.service, call.campaign, query.lang, call.site)
    steps = writer.story.of_roll(roll)
    return _posts(query, [writer.title(None), *writer.steps(steps)], writer.foot(None, steps[-1].n))


def _posts(query: PostQuery, lines: Iterable[Line], foot: list[Line]) -> Json:
    return {"items": MEDIA[query.format].split(lines, foot, query.length, query.unit), "next": None}
