"""What is news for a member, and the words of their notice."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from api.notices.calls import Call, wait_of
from api.notices.contacts import Kind
from projections.models.stories import Story
from projections.posts.writing import Writer
from projections.telling.fights import fight_title
from projections.telling.phrases import count, say
from tracker.application.campaign import Campaign, records
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.rules.campaign.campaign_events import CommandGiven, DisputeDecided
from tracker.rules.campaign.infection_events import BiteChecked, Bitten, InfectionRuled, InfectionRuledInSecret
from tracker.rules.campaign.sheet_events import CharacterDied
from tracker.rules.events import Event, Record
from tracker.rules.state import CampaignState

MAX_EVENTS = 5
"""That one notice tells. Of more, it gives their number."""
_MAX_BODY = 800
"""Characters. A push message holds about 4,000 bytes."""
_READ = (CommandGiven, Bitten, BiteChecked, InfectionRuled, InfectionRuledInSecret, CharacterDied, DisputeDecided)
_READ_KINDS = {event.kind for event in _READ}


def read(service: Service, campaign: Campaign, after: int) -> list[Record]:
    """The commands after event `after`, and the events that can be news. Some are secret."""
    rows = service.store.rows(campaign.id, after, campaign.size)
    return list(records(campaign.book, (row for row in rows if row[1] in _READ_KINDS)))


def _kind(event: Event) -> Kind | None:
    match event:
        case Bitten() | BiteChecked(bitten=True):
            return "bite"
        case InfectionRuled(hours=int()) | InfectionRuledInSecret(hours=int()):
            return "bite"
        case CharacterDied():
            return "death"
        case DisputeDecided():
            return "dispute"
    return None


def _reader(state: CampaignState, member: str) -> Viewer:
    """A locked screen is seen by the whole table, so not even a moderator's shows another's secret."""
    return Viewer(state, replace(state.members[member], role="player"))


def events_for(state: CampaignState, member: str, wanted: Sequence[Kind], read: Iterable[Record]) -> Iterator[int]:
    """A moderator is not told of what their own command did."""
    reader, their_own = _reader(state, member), False
    for record in read:
        if isinstance(record.event, CommandGiven):
            their_own = record.event.by == member and record.event.role == "moderator"
        elif _kind(record.event) in wanted and not their_own and reader.sees(record):
            yield record.n


def message(
    service: Service, campaign: Campaign, member: str, lang: str, calls: Sequence[Call], events: Sequence[int]
) -> bytes | None:
    """It is written when it is sent, so it leaves out what has been answered or taken back meanwhile."""
    writer, story = Writer(service, campaign, lang, ""), Story(service, campaign, _reader(campaign.state, member), lang)
    # A reminder says all that the question did.
    standing = {call.fight: call for call in sorted(calls, key=lambda call: call.kind == "deadline")}
    standing = {number: call for number, call in standing.items() if _stands(campaign, call)}
    lines = [_heading(story, call) for call in standing.values()]
    steps = [step for n in events[-MAX_EVENTS:] for step in story.between(n - 1, n) if _is_news(story, step.n)]
    lines += [step.text for step in steps if not step.undone]
    if more := len(events[MAX_EVENTS:]):
        lines.append(story.words(count("There is {n} more piece of news.", "There are {n} more pieces of news.", more)))
    open_fights = [campaign.state.fights[number] for number in standing if number in campaign.state.fights]
    lines += [line.text for fight in open_fights for line in writer.waiting(fight) if line.style == "item"]
    if not lines:
        return None
    if open_fights:
        return _packed(campaign, lines, f"/fights/{open_fights[0].number}")
    return _packed(campaign, lines, "#disputes" if {step.kind for step in steps} == {DisputeDecided.kind} else "")


def greeting(service: Service, campaign: Campaign, lang: str) -> bytes:
    words = Writer(service, campaign, lang, "").story.words
    return _packed(campaign, [words(say("From now on, your notices come to this device."))], "")


def _is_news(story: Story, n: int) -> bool:
    """The character may have passed to another player since."""
    [record] = records(story.campaign.book, story.service.store.rows(story.campaign.id, n - 1, n))
    return story.viewer.sees(record)


def _stands(campaign: Campaign, call: Call) -> bool:
    is_over = call.fight not in campaign.state.fights
    return (is_over and call.kind == "answered") or wait_of(campaign, call.fight).is_for(call.member)


def _heading(story: Story, call: Call) -> str:
    fight = story.campaign.state.fights.get(call.fight)
    if fight is None:
        return story.words(say("Fight {fight} is over.", fight=call.fight))
    sentences = {
        "move": say("Your move · {fight}"),
        "deadline": say("Time is running out · {fight}"),
        "answered": say("Everyone has answered · {fight}"),
    }
    return story.words(sentences[call.kind].given(fight=fight_title(fight)))


def _packed(campaign: Campaign, lines: Sequence[str], place: str) -> bytes:
    body = "\n".join(lines)
    notice = {
        "title": campaign.state.name,
        "body": body if len(body) <= _MAX_BODY else f"{body[:_MAX_BODY]}…",
        "path": f"/c/{campaign.id}{place}",
    }
    return json.dumps(notice, ensure_ascii=False).encode()
