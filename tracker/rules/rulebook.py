"""A game together with the campaign rules: the one pure function, its fold, and its events as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from tracker.fairness.canonical import event_line
from tracker.language.phrases import say
from tracker.rules.board import Board, Library, Settings, Sheet
from tracker.rules.campaign import characters, versions
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.edition import Edition
from tracker.rules.campaign.execute import carry_out, fight_of
from tracker.rules.campaign.flags import fold as flags
from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.campaign.roll_events import RollWithheld
from tracker.rules.codec import Codec, Convert, Json
from tracker.rules.commands import Command
from tracker.rules.events import Event, Record, as_record
from tracker.rules.refusal import Malformed
from tracker.rules.roster import Roster
from tracker.rules.ruleset import RuleSet
from tracker.rules.state import CampaignState, Character, Fight


class Result(NamedTuple):
    campaign: CampaignState
    records: list[Record]
    fight: Fight | None
    """The fight that the command bore on, even if it is closed now."""


def _withheld(data: Json) -> Event:
    """As the store keeps one of a continued campaign."""
    who, bite = data["who"], data["bite"]
    return Withheld(who=who, bite=bite) if who else RollWithheld()


class Rulebook(Edition):
    def __init__(self, rules: RuleSet[Any], version: int) -> None:
        commands, events = (
            (*versions.commands_of(version), *rules.commands),
            (*versions.events_of(version), *rules.events),
        )
        self.commands: Mapping[str, type[Command]] = {one.command: one for one in commands}
        """What can be given, by name. Of two with one name, the later counts."""
        self.logged = {one.command: one for one in commands if one.logged is Command.logged}
        """What the log holds, by name. It differs only where part of a command is secret."""
        self.events: Mapping[str, type[Event]] = {one.kind: one for one in events}
        assert len(self.events) == len(events), "two events share a kind"
        self.inert = frozenset(kind for kind, one in self.events.items() if one.apply is Event.apply)
        """The kinds that only show the working, and change no state."""
        telling = (kind for kind, one in self.events.items() if one.conduct is not Event.conduct and not one.secret)
        self.telling_conduct = frozenset(telling) - self.inert
        codec = Codec(
            {
                Settings: rules.settings,
                Sheet: rules.sheet,
                Board: rules.board,
                Library: rules.library,
                characters.AddCharacter: self.commands["add_character"],
            },
            version,
        )
        super().__init__(rules, codec)
        self._reviver = cache(self._make_reviver)

    def execute(self, campaign: CampaignState, order: Order, inputs: Inputs) -> Result:
        """State and a command in, events and the new state out; or a `Refusal`. `campaign` is left as it was."""
        return self.execute_in_place(campaign.copy(self.codec.clone, fight_of(campaign, order) or 0), order, inputs)

    def execute_in_place(self, campaign: CampaignState, order: Order, inputs: Inputs) -> Result:
        """For a caller that stops at the first refusal, and so needs no copy."""
        name = order.command.command
        # A command of another version would write events that this one's audit refuses.
        assert type(order.command) in (self.commands[name], self.logged[name])
        context = carry_out(self, campaign, order, inputs)
        self.settle(campaign, context.records)
        return Result(campaign, context.records, context.fight)

    def settle(self, campaign: CampaignState, records: Sequence[Record]) -> None:
        """Counts a command's flags, once all of its events are applied. Those that change nothing may be left out."""
        flags.settle(self, campaign, records)

    def order(self, given: CommandGiven, fight: int | None) -> Order:
        """A logged command, to be run again. Refuses what the server would have."""
        if given.command not in self.logged:
            raise Malformed(say("The {name} rules have no such command.", name=self.rules.name), "command")
        command = self.codec.load(self.logged[given.command], given.args)
        return Order(command=command, by=given.by, at=given.at, fight=fight, faces=given.faces, signed=given.signed)

    def line(self, record: Record) -> bytes:
        """An event's canonical bytes."""
        n, fight, event = record
        return event_line(n, fight, event.kind, self.codec.dump(event))

    def record(self, parsed: Json) -> Record:
        """An event from its parsed line, unchecked. For a stranger's file, use `codec.load`."""
        return as_record((parsed["n"], parsed.get("fight"), self._reviver(parsed["kind"])(parsed["data"])))

    def records(self, parsed: Iterable[Json]) -> list[Record]:
        """The same for many, in less time."""
        reviver = self._reviver
        return [as_record((one["n"], one.get("fight"), reviver(one["kind"])(one["data"]))) for one in parsed]

    def _make_reviver(self, kind: str) -> Convert:
        return _withheld if kind == Withheld.kind else self.codec.converter("revive", self.events[kind])

    def dump_state(self, campaign: CampaignState) -> Json:
        state = self.codec.dump(campaign)
        characters = campaign.characters.dump(self.codec.dump)
        return {**state, "fights": list(state["fights"].values()), "characters": characters}

    def revive_state(self, state: Json) -> CampaignState:
        fights = {one["number"]: one for one in state["fights"]}
        characters = Roster.revive(state["characters"], self.codec.converter("revive", Character))
        return self.codec.revive(CampaignState, {**state, "fights": fights, "characters": characters})
