"""One version of one game: its rule set, and how its state and its events are checked and written as JSON."""

from collections.abc import Iterable
from typing import Any

from tracker.rules.board import Sheet
from tracker.rules.codec import Codec
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.ruleset import RuleSet
from tracker.rules.state import CampaignState, Fight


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

    def checked(self, sheet: Sheet, campaign: CampaignState) -> Sheet:
        """Holds a new or amended sheet to the limits that a proof's sheets are held to."""
        sheet = self.codec.load(self.rules.sheet, self.codec.dump(sheet))
        self.rules.admit(sheet, campaign.library)
        return sheet
