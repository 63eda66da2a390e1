"""Makes the index's entries from the story. A secret has one entry for those who see it, and one for the others."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum

from projections.models.event_groups import groups_of_events
from projections.models.stories import Story
from projections.search import terms
from projections.search.index import Entry
from projections.telling.steps import Step
from tracker.application.visibility import Viewer
from tracker.rules.campaign.versions import SECRET_KINDS
from tracker.store import Row

KEYS_AN_EVENT = 4
_CHARACTER = re.compile(rb'"(c[1-9][0-9]*)"')


class Audience(IntEnum):
    """The remainder of an entry's key."""

    EVERYONE = 0
    KNOWING = 1
    UNKNOWING = 2


def filed(plain: Iterable[str], *, bookkeeping: bool) -> list[str]:
    """Bookkeeping has terms of its own, so that a search without it never reads its matches."""
    start = "b" if bookkeeping else "t"
    return [start + term for term in plain]


def entries_of(story: Story, rows: Sequence[Row]) -> Iterator[Entry]:
    """For a run of events, in the story's language. They are the same whoever its reader is."""
    after, through, state = rows[0][0] - 1, rows[-1][0], story.campaign.state

    def told(viewer: Viewer) -> Iterator[Step]:
        return Story(story.service, story.campaign, viewer, story.language).between(after, through)

    groups, secrets = dict(groups_of_events(story, after, through)), dict[int, Step]()
    if any(kind in SECRET_KINDS for _, kind, _ in rows):
        moderator = next(one for one in state.members.values() if one.role == "moderator")
        secrets = {step.n: step for step in told(Viewer(state, moderator)) if step.kind in SECRET_KINDS}
    for (n, kind, line), step in zip(rows, told(Viewer(state)), strict=True):
        about = [one.decode() for one in _CHARACTER.findall(line)]
        if n not in secrets:
            yield _entry(step, Audience.EVERYONE, about, groups.get(n, ()))
            continue
        yield _entry(secrets[n], Audience.KNOWING, about, groups.get(n, ()))
        if step.kind != kind:
            # No filter may tell more than the step does.
            yield _entry(step, Audience.UNKNOWING, (), groups.get(n, ()) if step.who else ())


def _entry(step: Step, audience: Audience, about: Collection[str], groups: Collection[str]) -> Entry:
    # The sums of bookkeeping are hashes, labels and times.
    found = terms.found_by(" ".join(filter(None, (step.text, step.quote, None if step.bookkeeping else step.sum))))
    found.update(terms.tag("character", who) for who in (step.who, *about) if who and who.isalnum())
    found.update(terms.tag("group", group) for group in groups)
    found.update(terms.tag("kind", kind) for kind in (step.kind, step.command) if kind)
    return Entry(step.n * KEYS_AN_EVENT + audience, filed(found, bookkeeping=step.bookkeeping))
