"""Checks a whole store against the hashes that were written with its events, and repairs what it can."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from tracker.application.repository import Repository
from tracker.rules.registry import NewerRules
from tracker.store import Damaged, Listing, Store, log, repair, survey

MOST_FINDINGS = 20
"""For one campaign."""


class Health(NamedTuple):
    damage: list[Damaged]
    spoilt: list[str]
    """What was made from the events, and disagrees with them."""

    @property
    def is_sound(self) -> bool:
        return not (self.damage or self.spoilt)


class DamageCheck:
    def __init__(self, store: Store, campaigns: Repository) -> None:
        self._store, self._campaigns = store, campaigns

    def every_campaign(self) -> Iterator[Listing]:
        yield from self._store.every_campaign()
        for campaign, _ in log.unlisted(self._store.database):
            yield Listing(campaign, "", 0, False)

    def examine(self, campaign: str) -> Health:
        try:
            with self._store.database.moment() as reader:
                if damage := list(islice(survey.damage_in(reader, campaign), MOST_FINDINGS)):
                    return Health(damage, [])
                spoilt = list(survey.spoilt_indexes(reader, campaign))
            with suppress(NewerRules):
                self._campaigns.check_unhashed(campaign)
        except Damaged as found:
            return Health([found], [])
        return Health([], spoilt)

    def repair(self, campaign: str, copy: repair.Copy) -> Health:
        """Gives what is still wrong afterwards."""
        database = self._store.database
        repair.mend_listing(database, campaign)
        for damage in survey.damage_in(database, campaign):
            repair.mend(database, damage, copy)
        for damage in self.examine(campaign).damage:  # What only the rules or the whole tree can show.
            repair.mend(database, damage, copy)
        if not self.examine(campaign).damage:
            with suppress(NewerRules):
                self._campaigns.rebuild(campaign)
                name = self._campaigns.get(campaign, even_offline=True).state.name
                database.execute("UPDATE reckon_campaigns SET name = ? WHERE id = ? AND name = ''", (name, campaign))
        return self.examine(campaign)
