"""Taking over the house rules that were saved from a campaign."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from tracker.language.phrases import say
from tracker.rules.campaign.configuring import Configure, SomeSettings
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, for_each
from tracker.rules.values import Name

FORMAT = "reckon-house-rules/1"


@dataclass(frozen=True, kw_only=True)
class AdoptHouseRules(Command):
    """Load a file of house rules, all or nothing. It sets what the file holds, and removes nothing.

    Open fights keep what they began with.
    """

    command = "adopt_house_rules"
    choice = "library"
    shelves: ClassVar[tuple[str, ...]] = ()
    """The fields in which a game's subclass takes the commands that define its library's entries, in their order."""
    format: Literal["reckon-house-rules/1"]
    rules: Name
    settings: SomeSettings = field(default_factory=dict)

    def decide(self, context: Context) -> None:
        if self.rules != (played := context.campaign.rules):
            why = say("These house rules are for {given}, and this campaign plays {played}.")
            raise Malformed(why.given(given=self.rules, played=played), "rules")
        Configure(settings=self.settings).decide(context)
        for shelf in self.shelves:
            for_each(shelf, getattr(self, shelf), lambda entry: entry.decide(context))
