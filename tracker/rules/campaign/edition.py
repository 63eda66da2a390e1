"""One version of one game: its rule set, and how its state and its events are checked and written as JSON."""

from collections.abc import Iterable
from typing import Any

from tracker.rules.board import Sheet
from tracker.rules.carrying import Carrier
from tracker.rules.codec import Codec
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.ruleset import RuleSet
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.things import folded


class Edition:
    """The part of a `Rulebook` that a command may use while it is carried out."""

    def __init__(self, rules: RuleSet[Any], codec: Codec) -> None:
        self.rules, self.codec, self.version = rules, codec, codec.version

    def blank(self) -> CampaignState:
        """A campaign before its first event; also the stand-in that a single fight is played in again."""
        rules = self.rules
        return CampaignState(rules=rules.name, version=self.version, settings=rules.settings(), library=rules.library())

    def refold(self, records: Iterable[Record]) -> Fight:
        """One fight, from its own events alone."""
        fold = Fold(self.blank(), one_fight=True)
        for record in records:
            fold.take(record)
        assert fold.fight, "a fight begins with a command and `fight_started`"
        return fold.fight

    def checked(self, sheet: Sheet, campaign: CampaignState, *, in_fight: bool = False) -> Sheet:
        """Holds a new or amended sheet to the limits that a proof's sheets are held to.

        In a fight, things keep the names that they are given: its proof knows too little of the library to match them.
        """
        if self.version > 1 and not in_fight and isinstance(sheet, Carrier):
            sheet = changed(sheet, items=self._by_own_names(sheet.items, campaign))
        sheet = self.codec.load(self.rules.sheet, self.codec.dump(sheet))
        self.rules.admit(sheet, campaign.library)
        return sheet

    def _by_own_names(self, items: dict[str, int], campaign: CampaignState) -> dict[str, int]:
        """`Energy drink` is the rules' `energy_drink`, and two spellings of one thing are added up."""
        names, counts = dict[bytes, str](), dict[str, int]()
        for typed, count in sorted(items.items()):
            known = self.rules.known(typed, campaign.library)
            name = known.name if known else names.setdefault(folded(typed), typed)
            counts[name] = counts.get(name, 0) + count
        return counts
