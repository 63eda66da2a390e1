"""What a game supplies in order to be told well, and what its sentences may look at."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from projections.telling.phrases import Phrase, Series, Value, joined, listed, moved, say, then, working
from projections.telling.steps import Die, Mark, Tone
from tracker.audit.namesakes import character_label, member_label, member_number, told_apart
from tracker.rules.board import Combatant, Waiting
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Event
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight

S = TypeVar("S", bound=Callable[[Any, "Scene"], "Told"])


class Told(NamedTuple):
    """`who` and `clause` default to the event's own, and `mark` to that clause's. An empty clause cites none."""

    text: Value
    sum: "Value | None" = None
    quote: str | None = None
    tone: Tone = "plain"
    who: str | None = None
    clause: str | None = None
    mark: Mark | None = None
    bookkeeping: bool = False


def aside(text: Value, sum: "Value | None" = None) -> Told:
    """For what a story can do without."""
    return Told(text, sum, bookkeeping=True)


@dataclass
class Narration:
    """Whatever it leaves out is told plainly, by its name and fields."""

    sentences: dict[type[Event], Callable[[Any, "Scene"], Told]] = field(default_factory=dict)
    commands: dict[str, Phrase] = field(default_factory=dict)
    """Each may use {by}, as its subject, and {who}. One is bookkeeping unless it has a reason or is in `announced`."""
    announced: frozenset[str] = frozenset()
    terms: dict[str, Phrase] = field(default_factory=dict)
    """For the names of fields, and for the words that they hold."""
    labels: dict[str, Phrase] = field(default_factory=dict)
    """What the forms call a field, where `terms` has no word for it or another."""
    gear: dict[str, Callable[[str, "Scene"], Value]] = field(default_factory=dict)
    """Names a "weapon" or an "item" by its key."""
    values: dict[str, Callable[[Any, "Scene"], Value]] = field(default_factory=dict)
    """For the fields that hold keys of the campaign's library, which are told by their labels."""
    stock_name: Callable[[str], Value] | None = None
    """Names one of the rules' own entries in the library by its key."""
    marks: dict[str, Mark] = field(default_factory=dict)
    endings: dict[tuple[str, str], Phrase] = field(default_factory=dict)
    """By outcome and cause."""
    waits: dict[str, Callable[[Waiting, "Scene"], Value]] = field(default_factory=dict)
    gauges: tuple[tuple[str, str], ...] = ()
    """Beside stamina or life, the fields that a post shows of a sheet, each with the field of its full value."""
    bite_sum: Callable[[int, int, "Scene"], Value] | None = None
    """How the hours that a bite leaves follow from what was left of the pool."""
    stranger: Callable[[str, "Scene"], Value] | None = None
    """The name of a combatant who is no character."""
    orders: Callable[[Any, "Scene"], Value] | None = None
    """A sheet's standing orders, in the character's own words."""
    ahead: Callable[[str, "Scene"], dict[str, Any] | None] | None = None
    """The move that a character in a fight has given ahead, as the API shows it."""

    in_a_post: Callable[[Told, Event, "Scene", Callable[[], Fight]], Told] | None = None
    """How a post tells a step, if it may hold something back. The last argument gives the fight as it is now."""
    held: Callable[["Scene", Callable[[], Fight]], int] | None = None
    """How many of the crowd a post still counts as standing, though the rules have killed them."""

    wounds: frozenset[str] = frozenset()
    """The kinds of event that change somebody's stamina or life."""

    # For "Why did my character die?": the kinds that bring enemies, that set off attacks, and that open one.
    musters: frozenset[str] = frozenset()
    phases: frozenset[str] = frozenset()
    openings: frozenset[str] = frozenset()

    def tells(self, kind: type[Event]) -> Callable[[S], S]:
        def register(sentence: S) -> S:
            self.sentences[kind] = sentence
            return sentence

        return register


@dataclass
class Scene:
    """The fight is as the event has just left it. The campaign may be later, and is good for names only."""

    book: Rulebook
    narration: Narration
    campaign: CampaignState
    fight: Fight | None = None
    command: CommandGiven | None = None
    dice: tuple[Die, ...] = ()
    """Those that fell for the event."""

    @property
    def board(self) -> Any:
        assert self.fight
        return self.fight.board

    @cached_property
    def _in_play(self) -> dict[str, str]:
        return told_apart({one.id: one.name for one in self.campaign.characters.in_play()})

    def name(self, who: str) -> Value:
        if self.fight and who in self.fight.names:
            return character_label(who, self.fight.names[who], self.fight.names.values())
        if who in self.campaign.characters:
            name = self.campaign.characters[who].name
            return self._in_play.get(who) or character_label(who, name, [name, *self._in_play.values()])
        if self.narration.stranger:
            return self.narration.stranger(who, self)
        combatants = self.book.rules.combatants(self.board) if self.fight else ()
        return next((one.name for one in combatants if one.id == who), None) or who

    def combatant(self, one: Combatant) -> Value:
        return one.name if one.name and not self.narration.stranger else self.name(one.id)

    def names(self, ids: Iterable[str]) -> Series:
        return listed(map(self.name, ids))

    def member(self, member: str) -> str:
        return member_label(self.campaign, member) if member in self.campaign.members else member

    @property
    def by(self) -> Value:
        """Who gave the command, as the subject that a sentence begins with. A proof knows no members' names."""
        assert self.command
        name = self.member(self.command.by)
        if self.command.role is None:
            return say("The server")
        if self.command.role == "moderator" and name in (self.command.by, "Moderator"):
            return say("The moderator")
        return say("Member {member}", member=member_number(name)) if name == self.command.by else name

    def term(self, word: str) -> Value:
        return self.narration.terms.get(word) or word.replace("_", " ")

    def value(self, value: object, of: str = "") -> Value:
        """Any field's value, as it is dumped. `of` is the field's name."""
        if value and of in self.narration.values:
            return self.narration.values[of](value, self)
        if isinstance(value, bool):
            return say("yes") if value else say("no")
        if isinstance(value, int):
            return value
        if isinstance(value, str):
            return self.narration.terms.get(value) or value
        if isinstance(value, Mapping) and "name" in value:
            rest = {name: one for name, one in value.items() if one and name != "name"}
            return then(self.value(value["name"]), self.value(rest) if rest else None)
        if isinstance(value, Mapping) and value:
            return joined("", ("(", self.fields(value), ")"))
        if isinstance(value, list | tuple) and value:
            return joined(", ", map(self.value, value))
        return "–"

    def fields(self, fields: Mapping[str, object]) -> Series:
        return joined(", ", (self._field(name, value) for name, value in fields.items()))

    def _field(self, name: str, value: object) -> Value:
        if value is True:
            return self.term(name)
        if type(value) is int:
            return then(self.term(name), value)
        return say("{what}: {value}", what=self.term(name), value=self.value(value, name))

    def changes(self, event: Event) -> Series:
        """For an event that holds some fields of a sheet, `before` and `after`."""
        dumped = self.book.codec.dump(event)
        before, after = dumped["before"], dumped["after"]
        return working(
            *(moved(self.term(one), self.value(before.get(one), one), self.value(after[one], one)) for one in after)
        )
