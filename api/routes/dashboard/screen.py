"""The part of a dashboard that follows from the log: all of it, or what differs from an earlier size."""

from collections.abc import Iterable, Iterator
from itertools import islice

from api.http.routing import MAX_PAGE
from api.routes.dashboard.patches import add, patch, remove, replace
from projections.models.stories import Story
from projections.models.views import show_campaign, show_fight, show_infections, show_member, show_sheet
from projections.telling.games import narration_of
from projections.telling.names import for_people
from projections.telling.narration import Scene
from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.rules.campaign.fight_events import FightRewound
from tracker.rules.campaign.roll_events import RollRevealed
from tracker.rules.campaign.sheet_events import CharacterRenamed, SecretsRevealed
from tracker.rules.codec import Json
from tracker.rules.roster import in_order
from tracker.rules.state import CampaignState, Fight, Member
from tracker.store import Row
from tracker.store.log import fight_in

STEPS = 60
MOST_FIGHTS = 20
# After these, earlier steps may be told otherwise.
_RETELLING = {FightRewound.kind, RollRevealed.kind, SecretsRevealed.kind, CharacterRenamed.kind}


class Screen:
    """One reader's, at one size. It depends on the reader only through the secrets that they see."""

    def __init__(self, service: Service, campaign: Campaign, member: Member | None, language: str | None) -> None:
        self._service, self._campaign, self._language = service, campaign, language
        self._book, self._state, self._viewer = campaign.book, campaign.state, Viewer(campaign.state, member)

    def whole(self) -> Json:
        return {
            **self._head(),
            "characters": [self._sheet(f"c{n}") for n in range(1, min(len(self._state.characters), MAX_PAGE) + 1)],
            "members": self._members(),
            "fights": [self._fight(number) for number in self._fight_numbers()],
            "library": self._library(),
            "latest": self._latest(),
        }

    def since(self, then: "Screen", rows: list[Row]) -> Iterator[Json]:
        """`rows` are the events between. A part that they cannot have changed is not looked at."""
        before, state = then._state, self._state
        fought = {fight_in(line) for _, _, line in rows}
        renamed = _names(before) != _names(state)
        yield from patch(then._head(), self._head())
        yield from self._sheets_since(then, fought)
        if (before.members, _delegates(before)) != (state.members, _delegates(state)):
            yield from patch(then._members(), self._members(), "/members")
        yield from self._fights_since(then, {*fought, *state.fights} if renamed else fought)
        if (before.library, before.version) != (state.library, state.version):
            yield from patch(then._library(), self._library(), "/library")
        if renamed or any(kind in _RETELLING for _, kind, _ in rows):
            yield replace("/latest", self._latest())
        else:
            steps = list(self._story(then._campaign).between(max(before.size, state.size - STEPS), state.size))
            yield from (add("/latest/0", step.as_json()) for step in steps)
            yield from [remove(f"/latest/{STEPS}")] * (min(before.size, STEPS) + len(steps) - STEPS)

    def _head(self) -> Json:
        campaign, state = self._campaign, self._state
        return {
            "campaign": {"id": campaign.id, **show_campaign(self._book, state), "receipt": campaign.receipt},
            "more_characters": f"c{MAX_PAGE}" if len(state.characters) > MAX_PAGE else None,
            "infections": show_infections(state, self._viewer),
        }

    def _sheet(self, who: str) -> Json:
        return show_sheet(self._book, self._state, who, secrets=self._viewer.knows_secrets_of(who))

    def _sheets_since(self, then: "Screen", fought: set[int | None]) -> Iterator[Json]:
        characters, before = self._state.characters, then._state.characters
        touched: Iterable[str] = characters
        if then._state.version == self._state.version:
            fighting = (one.id for one in characters.in_play() if one.fight and one.fight in fought)
            touched = {*characters.changed_since(before), *fighting}
        for who in in_order(one for one in touched if int(one[1:]) <= MAX_PAGE):
            path = f"/characters/{int(who[1:]) - 1}"
            yield from (
                patch(then._sheet(who), self._sheet(who), path) if who in before else [add(path, self._sheet(who))]
            )

    def _members(self) -> list[Json]:
        return [show_member(self._state, self._state.members[one]) for one in in_order(self._state.members)]

    def _library(self) -> Json:
        return self._book.rules.catalogue(self._state.library)

    def _fight_numbers(self) -> list[int]:
        last = self._state.fights_started
        return sorted(self._state.fights)[:MOST_FIGHTS] or ([last] if last else [])

    def _fight(self, number: int) -> Json:
        fight = self._service.campaigns.fight(self._campaign, number)
        return self._translated(show_fight(self._book, fight), fight)

    def _fights_since(self, then: "Screen", touched: set[int | None]) -> Iterator[Json]:
        numbers = self._fight_numbers()
        if numbers != then._fight_numbers():
            yield replace("/fights", [self._fight(number) for number in numbers])
            return
        for at, number in enumerate(numbers):
            if number in touched:
                yield from patch(then._fight(number), self._fight(number), f"/fights/{at}")

    def _translated(self, shown: Json, fight: Fight) -> Json:
        if self._language is None:
            return shown
        scene = Scene(self._book, narration_of(self._state.rules), self._state, fight)
        told: Json = for_people(self._language, scene).within(shown)
        return told

    def _story(self, earlier: Campaign | None = None) -> Story:
        return Story(self._service, self._campaign, self._viewer, self._language or "en", earlier=earlier)

    def _latest(self) -> list[Json]:
        return [step.as_json() for step in islice(self._story().latest(self._state.size + 1, STEPS), STEPS)]


def _delegates(state: CampaignState) -> dict[str, str]:
    return {one.id: one.delegate for one in state.characters.in_play() if one.delegate}


def _names(state: CampaignState) -> object:
    """All that a sentence about an earlier event takes from the campaign as it stands."""
    return (
        {one.id: one.name for one in state.characters.in_play()},
        {one.id: one.name for one in state.members.values()},
        {one.id: one.name for one in state.groups.values() if one.name},
        state.fields,
        state.library,
    )
