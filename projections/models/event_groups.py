"""Says which group each event is about, for its Discord channel and for the search."""

import json
from collections.abc import Iterator

from projections.models.stories import Story
from tracker.rules.campaign.group_events import GroupChanged, GroupsMet
from tracker.rules.campaign.sheet_events import CharacterAdded
from tracker.rules.state import FIRST_GROUP


def groups_of_events(story: Story, after: int, through: int) -> Iterator[tuple[int, set[str]]]:
    """As things stood at each event. A change of group and a meeting are about both groups, and some about none."""
    service, campaign = story.service, story.campaign
    state = service.campaigns.state_at(campaign, after)
    characters, moved, merged = state.characters, dict[str, str](), dict[str, str]()
    fights = {number: next(iter(one.board.sheets)) for number, one in state.fights.items() if one.board.sheets}

    def group_of(who: str) -> str:
        group = moved.get(who) or characters[who].group
        while group in merged:
            group = merged[group]
        return group

    for _, _, line in service.store.rows(campaign.id, after, through):
        n, fight, event = campaign.book.record(json.loads(line))
        fields = vars(event)
        if fight:
            if fight not in fights:
                then = service.campaigns.fight(campaign, fight, min(n + 1, through))
                fights[fight] = next(iter(then.board.sheets or then.came))
            yield n, {group_of(fights[fight])}
        elif isinstance(event, GroupChanged):
            moved[event.who] = event.after
            fights.clear()  # They may have left a fight, which stays with its group.
            yield n, {event.before, event.after}
        elif isinstance(event, GroupsMet):
            merged[event.other] = event.group
            yield n, {event.group, event.other}
        elif isinstance(event, CharacterAdded):
            moved[event.who] = FIRST_GROUP
        elif "group" in fields:
            yield n, {fields["group"] or FIRST_GROUP}
        elif whom := [one for one in (fields.get("who"), *fields.get("characters", ())) if one]:
            yield n, {group_of(who) for who in whom if who in moved or who in characters}
