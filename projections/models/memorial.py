"""The dead, the latest first, each with how they died."""

from collections.abc import Iterator
from typing import NamedTuple

from projections.models.fate import fate_of
from projections.models.stories import Story
from tracker.rules.campaign.sheet_events import CharacterDied
from tracker.rules.state import CampaignState, Character


class Epitaph(NamedTuple):
    character: str
    name: str
    summary: str
    n: int | None
    fight: int | None


def the_dead(campaign: CampaignState) -> list[Character]:
    # A death reveals the secrets, so that is when it was.
    dead = (one for one in campaign.characters.values() if campaign.status(one.id) == "dead")
    return sorted(dead, key=lambda one: one.revealed_at, reverse=True)


def epitaphs(story: Story, dead: list[Character]) -> Iterator[Epitaph]:
    for one in dead:
        fate = fate_of(story, one.id)
        death = next((step for step in fate.steps if step.kind == CharacterDied.kind and step.who == one.id), None)
        yield Epitaph(one.id, one.name, fate.summary, death.n if death else None, death.fight if death else None)
