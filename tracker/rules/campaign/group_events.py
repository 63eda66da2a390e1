"""What happens to groups, and to a character who changes group."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tracker.rules.events import Event
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight, Group


@dataclass(frozen=True, kw_only=True)
class GroupFormed(Event):
    kind = "group_formed"
    group: str
    name: str
    clock: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.groups = {**campaign.groups, self.group: Group(id=self.group, name=self.name, clock=self.clock)}
        campaign.groups_formed += 1


@dataclass(frozen=True, kw_only=True)
class GroupRenamed(Event):
    kind = "group_renamed"
    group: str
    name: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.update_group(self.group, name=self.name)


@dataclass(frozen=True, kw_only=True)
class GroupChanged(Event):
    """Their deadlines move to the new clock. It reads the same whether they have any or not, so it shows no secret."""

    kind = "group_changed"
    who: str
    before: str
    after: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        character = campaign.characters[self.who]
        shift = campaign.group(self.after).clock - campaign.group(self.before).clock
        marks = tuple(
            one if one.deadline is None else changed(one, deadline=one.deadline + shift) for one in character.marks
        )
        # A rewind could otherwise bring them back into a fight on another clock.
        campaign.update(self.who, group=self.after, marks=marks, drift=character.drift + shift, last_fight=None)

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        return [(self.who, {"what": "group", "group": self.after})]


@dataclass(frozen=True, kw_only=True)
class GroupsMet(Event):
    """Their clocks agree by now. `other` ends, and `group` goes on under `name`. The first group may have no name."""

    kind = "groups_met"
    group: str
    other: str
    name: str | None = None
    other_name: str | None = None
    caught_up: tuple[str, ...]
    """Those for whom time passed first."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        kept, gone = campaign.group(self.group), campaign.group(self.other)
        stash = kept.stash
        for name, count in sorted(gone.stash.items.items()):
            stash = stash.given(name, count, gone.stash.loads_of(name, count))
        campaign.update_group(kept.id, name=self.name, stash=stash, moved_at=max(kept.moved_at, gone.moved_at))
        for who in [one.id for one in campaign.characters.values() if one.group == gone.id]:  # The dead can return.
            campaign.update(who, group=kept.id)
        campaign.groups = {key: one for key, one in campaign.groups.items() if key != gone.id}


EVENTS = (GroupFormed, GroupRenamed, GroupChanged, GroupsMet)
