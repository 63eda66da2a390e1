"""Explains a character's death, infection or fall, by picking the few events that led to it."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

from projections.models.stories import Story
from projections.telling.phrases import Value, duration, say, then
from projections.telling.steps import Step
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fight_events import FightEnded
from tracker.rules.events import Record
from tracker.rules.refusal import NoSuch

Kind = Literal["dead", "bitten", "down", "retired", "well"]

MAX_WOUNDS = 5
"""The blows before the last that are shown, each as one step."""
MAX_EXCHANGE = 12
"""Steps of one attack, which a chain of rescues can make long. Its middle is left out."""

_RULINGS = ("infection_ruled", "infection_ruled_in_secret", "infection_treated")
_BITES = ("bitten", "bite_checked")
_DECISIONS = (CommandGiven.kind, "clock_advanced")
_FRESH_STARTS = ("character_added", "character_returned")


class Fate(NamedTuple):
    fate: Kind
    question: str
    summary: str
    steps: list[Step]


def fate_of(story: Story, who: str) -> Fate:
    if who not in story.campaign.state.characters:
        raise NoSuch(said("There is no such character."))
    explainer = _Explainer(story, who)
    fate, question, summary = explainer.explain()
    return Fate(fate, story.words(question), story.words(summary), explainer.chain())


class _Explainer:
    """Goes back through the log from how the character stands now, and keeps what explains it."""

    def __init__(self, story: Story, who: str) -> None:
        self._story, self._who, self._state = story, who, story.campaign.state
        self._character, self._pool = self._state.characters[who], self._state.sheet(who).pool
        self._narration = story.scene().narration
        self._steps: dict[int, Step] = {}
        self._fights: dict[int, list[Step]] = {}

    def chain(self) -> list[Step]:
        return [self._steps[n] for n in sorted(self._steps)]

    def explain(self) -> tuple[Kind, Value, Value]:
        name, status, now = self._character.name, self._state.status(self._who), self._state.size + 1
        # A death reveals the secrets, so it is at or before the last reveal.
        if status == "dead" and (death := next(self._past(self._character.revealed_at + 1, "character_died"), None)):
            return "dead", say("Why did {who} die?", who=name), self._death(death)
        if status == "retired":
            self._explain(next(self._past(now, "character_retired")))
            return "retired", say("What became of {who}?", who=name), say("{who} leaves the story.", who=name)
        fall = self._fall(now) if status != "able" else None
        mark = self._character.infection(secrets=self._story.viewer.knows_secrets_of(self._who))
        if mark and mark.deadline:
            left = say(
                "{who} has {time} to live.", who=name, time=duration(mark.deadline - self._state.clock_of(self._who))
            )
            return "bitten", say("How did {who} get infected?", who=name), then(self._infection(mark.n), fall, left)
        if fall:
            return "down", say("Why is {who} down?", who=name), fall
        return "well", say("How is {who}?", who=name), say("{who} is standing, with no known infection.", who=name)

    def _death(self, death: Record) -> Value:
        name, cause = self._character.name, vars(death.event)["cause"]
        self._explain(death)
        mark = self._character.infection(secrets=True)
        if cause == "infection" and mark:
            return then(self._infection(mark.n), say("{who} died when the time ran out.", who=name))
        if cause == "ruling":
            fall = self._fall(death.n, ended=True) if self._pool.value <= 0 else None
            return then(fall, say("{who} died by the moderator's ruling, not by the dice.", who=name))
        self._fall(death.n)
        return say("{who} died of wounds {where}.", who=name, where=self._where(death))

    def _infection(self, n: int) -> Value:
        """Event `n` set the deadline. If it is a ruling that moved one, the bite before it belongs here too."""
        name, past = self._character.name, self._past(n + 1, *_BITES, *_RULINGS, *_FRESH_STARTS)
        cause = next(past)
        self._explain(cause)
        if cause.event.kind in _BITES:
            return say("{who} was bitten {where}.", who=name, where=self._where(cause))
        for earlier in past:
            fields = vars(earlier.event)
            if earlier.event.kind in _FRESH_STARTS or fields.get("hours") is None:
                break
            if earlier.event.kind in _BITES and fields.get("bitten", True):
                self._explain(earlier)
                bite = say("{who} was bitten {where}.", who=name, where=self._where(earlier))
                return then(bite, say("The moderator then ruled how much time was left."))
        return say("{who} is infected by the moderator's ruling, not by the dice.", who=name)

    def _fall(self, before: int, *, ended: bool = False) -> Value:
        """The last loss in full, the latest before it since the pool was last full, and always the one that felled."""
        name, losses = self._character.name, list[Record]()
        for record in self._past(before, f"{self._pool.name}_changed", *_FRESH_STARTS):
            fields = vars(record.event)
            if record.event.kind in _FRESH_STARTS:
                break
            stood = fields["before"] > 0
            if fields["after"] < fields["before"] and (stood or len(losses) <= MAX_WOUNDS):
                losses.append(record)
            if (stood and len(losses) > MAX_WOUNDS) or fields["before"] >= self._pool.full:
                break
        if not losses:
            return say("{who} is down, and no blow in the log led there.", who=name)
        last, *earlier = losses
        self._explain(last)
        for wound in earlier:
            self._keep(self._step(wound))
        if ended and last.fight:
            self._keep(*(step for step in self._told(last.fight) if step.kind == FightEnded.kind and step.n < before))
        return say("{who} took the last blow {where}.", who=name, where=self._where(last))

    def _explain(self, record: Record) -> None:
        """Keeps an event, and the attack or the decision that it came of."""
        self._keep(self._step(record))
        first = self._story.command_of(record.n)
        command = next(self._story.between(first - 1, first))
        if record.fight is None or command.command in ("ruling", "secret_ruling"):
            batch = self._story.between(first - 1, record.n)
            self._keep(*(step for step in batch if step.kind in _DECISIONS and not step.bookkeeping))
            return
        narration, before = self._narration, [step for step in self._told(record.fight) if step.n < record.n]
        opened = next((step.n for step in reversed(before) if step.kind in narration.openings), first)
        exchange = [step for step in before if step.n >= opened and step.kind != CommandGiven.kind]
        half = MAX_EXCHANGE // 2
        self._keep(*exchange[:half], *exchange[-half:])
        musters = [step for step in before if step.kind in narration.musters]
        self._keep(*musters[:1], *musters[-2:])
        self._keep(*[step for step in before if step.kind in narration.phases and step.n < opened][-1:])

    def _past(self, before: int, *kinds: str) -> Iterator[Record]:
        """The character's events of these kinds, newest first: those that stand, and that the reader may see."""
        story = self._story
        for n, kind, line in story.rows_before(before):
            if (
                (
                    kind in kinds
                    and vars((record := story.campaign.book.record(json.loads(line))).event)["who"] == self._who
                )
                and story.viewer.sees(record)
                and not (record.fight and story.is_undone(record.fight, n))
            ):
                yield record

    def _told(self, fight: int) -> list[Step]:
        if fight not in self._fights:
            self._fights[fight] = [
                step for step in self._story.of_fight(fight) if not (step.undone or step.bookkeeping)
            ]
        return self._fights[fight]

    def _step(self, record: Record) -> Step:
        told = (step for step in self._told(record.fight) if step.n == record.n) if record.fight else iter(())
        return next(told, None) or next(self._story.between(record.n - 1, record.n))

    def _where(self, record: Record) -> Value:
        if record.fight is None:
            return say("outside any fight")
        story, round = self._story, self._step(record).round or 0
        if name := story.service.campaigns.fight(story.campaign, record.fight).name:
            return say("in round {round} of fight {fight}, “{name}”", round=round, fight=record.fight, name=name)
        return say("in round {round} of fight {fight}", round=round, fight=record.fight)

    def _keep(self, *steps: Step) -> None:
        for step in steps:
            self._steps[step.n] = step
