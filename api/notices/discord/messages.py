"""Writes the Discord messages: rounds of fights, whom a fight waits for, and infection warnings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from api.notices.discord.webhook import Post
from projections.models.event_groups import groups_of_events
from projections.posts.media import MEDIA, Line
from projections.posts.writing import Writer
from projections.telling.phrases import Value, count, say
from projections.telling.steps import Step
from tracker.application.sightings import Sightings
from tracker.language.catalogue import catalogue
from tracker.rules.state import Fight

MAX_STEPS = 120
"""Of one fight at one time. A round against thousands would bury the channel, so its middle is left to the link."""
AWAY = 90
"""Seconds since its last call, after which a witness is taken to be away."""

_TIMERS = {"bitten", "bite_checked", "infection_ruled", "infection_treated", "secrets_revealed", "clock_advanced"}
_BETWEEN_FIGHTS = {"character_died", "character_returned", "infection_ruled", "infection_treated", "secrets_revealed"}
_BETWEEN_FIGHTS |= {"gear_moved", "ammunition_chosen", "went_hungry", "group_formed", "group_changed", "groups_met"}
_BETWEEN_FIGHTS |= {"lure_fired"}
_ROLLS = {"roll_made", "roll_judged", "roll_asked", "ask_closed", "secret_roll_made", "roll_revealed"}
"""Posted from version 2 of the rules on."""
_MEDIUM = MEDIA["markdown"]

Serves = Callable[[str | None], bool]
"""Does this channel get what is about that group, or about none?"""


def greeting(writer: Writer) -> list[Post]:
    text = writer.story.words(say("From now on, this campaign's fights and infections are posted here."))
    return _posts(writer, None, [Line("plain", text)], writer.story.campaign.size)


def question(writer: Writer, fight: Fight, heading: "Value | None", room: int) -> list[Post]:
    """Whom the fight waits for, where no event has given cause for a post."""
    return _posts(writer, fight.number, list(writer.waiting(fight, heading)), writer.story.campaign.size, room)


def placeholder(post: Post, lang: str) -> Post:
    """It keeps the link, the receipt and the mentions, and nothing that a user wrote."""
    words = catalogue(lang).words(say("Discord has refused a post. What happened is under the link."))
    foot = post.text.rpartition("\n\n")[2]
    return replace(post, text=f"{words}\n\n{foot}", stands_in=True, unanswered=False)


def _posts(writer: Writer, number: int | None, lines: list[Line], size: int, room: int = 0) -> list[Post]:
    parts = _MEDIUM.split([writer.title(number), *lines], writer.foot(number, size), _MEDIUM.limit - room)
    return [Post(text=part, fight=number) for part in parts]


def messages(writer: Writer, after: int, through: int, serves: Serves | None = None, room: int = 0) -> Iterator[Post]:
    """For the events after `after`. `through` is the last event of a command. With no `serves`, for all groups.

    Each leaves `room` characters free, for mentions.
    """
    about = dict(groups_of_events(writer.story, after, through)) if serves else {}
    ours = (
        step
        for step in writer.story.between(after, through)
        if serves is None or any(map(serves, about.get(step.n) or [None]))
    )
    for number, run in groupby(ours, key=lambda step: step.fight):
        steps = list(run)
        if lines := list(
            _in_fight(writer, number, steps, serves) if number else _between_fights(writer, steps, serves)
        ):
            yield from _posts(writer, number, lines, steps[-1].n, room)


def _in_fight(writer: Writer, number: int, steps: list[Step], serves: Serves | None) -> Iterator[Line]:
    """What a rewind has taken back by now is posted too: it happened, and the rewind's own post follows."""
    story, kinds = writer.story, {step.kind for step in steps}
    fight = story.service.campaigns.fight(story.campaign, number, steps[-1].n)
    told = [step for step in steps if not step.bookkeeping]
    source = fight.pause.source if fight.pause else None
    # A witness that is awake answers before anybody could read that it is awaited.
    held_up = source == "witness" and "dice_awaited" in kinds and _is_a_witness_away(writer, fight)
    if not (told or held_up or source == "cut"):
        return
    if left_out := len(told[MAX_STEPS:]):
        yield from writer.steps(told[: MAX_STEPS // 2])
        gap = count("… and {n} more step, under the link.", "… and {n} more steps, under the link.", left_out)
        yield Line("item", story.words(gap))
        told = told[-MAX_STEPS // 2 :]
    yield from writer.steps(told)
    if kinds & {*story.campaign.book.rules.milestones, "fight_ended", "fight_rewound"}:
        yield from writer.standing(fight)
    if held_up or source != "witness":
        yield from writer.waiting(fight)
    yield from _warnings(writer, steps, serves)


def _is_a_witness_away(writer: Writer, fight: Fight) -> bool:
    assert fight.panel and fight.pause
    service, awaited = writer.story.service, fight.panel.awaited(fight.pause.throw)
    sightings = Sightings(service.store, service.now)
    seen = (sightings.last_seen(writer.story.campaign.id, seat.member) or 0 for seat in awaited)
    return any(service.now() - time > AWAY for time in seen)


def _between_fights(writer: Writer, steps: list[Step], serves: Serves | None) -> Iterator[Line]:
    warnings = list(_warnings(writer, steps, serves))
    kinds = _BETWEEN_FIGHTS | _ROLLS if writer.story.campaign.state.version > 1 else _BETWEEN_FIGHTS
    news = [step for step in steps if step.kind in kinds or (warnings and step.kind == "clock_advanced")]
    yield from writer.steps(news)
    yield from warnings


def _warnings(writer: Writer, steps: list[Step], serves: Serves | None) -> Iterator[Line]:
    if any(step.kind in _TIMERS for step in steps):
        then = writer.story.service.campaigns.state_at(writer.story.campaign, steps[-1].n)
        among = [one.id for one in then.characters.in_play() if serves(one.group)] if serves else None
        yield from writer.infections(then, among)
