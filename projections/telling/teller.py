"""Turns events, in their order, into steps."""

from collections.abc import Callable
from functools import partial

from projections.telling.commands import command_given
from projections.telling.conditions import Enemies, in_words
from projections.telling.games import narration_of
from projections.telling.narration import Scene, Told
from projections.telling.phrases import joined, paragraphs, say
from projections.telling.steps import Die, Standing, Step
from tracker.language.catalogue import catalogue
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.dice_events import DiceAwaited, DieRolled, FacesTyped, ThrowOpened
from tracker.rules.campaign.fight_events import DeadlineSet, FightEnded, FightNamed, FightRewound, WaitLimited
from tracker.rules.campaign.infection_events import BiteChecked
from tracker.rules.campaign.sheet_events import CharacterRenamed, OrdersGiven
from tracker.rules.events import Event, Record
from tracker.rules.registry import turned
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight

MARKS = {"text": say("from the text"), "inferred": say("inferred"), "house": say("house rule")}

# These can come between a die and the event that it was rolled for.
_BETWEEN_DICE = (CommandGiven, ThrowOpened, DiceAwaited, FacesTyped, DeadlineSet)
_OUTLIVE_A_REWIND = (OrdersGiven, CharacterRenamed, WaitLimited, FightNamed)

Undone = Callable[[int, int], bool]
"""Given a fight and an event, whether a rewind has taken it back."""


class Teller:
    """Show it every event of a command, told or not: a step cites its command, and the dice that fell before it."""

    def __init__(self, book: Rulebook, language: str, undone: Undone, enemies: Enemies = "numbers") -> None:
        self._enemies = enemies
        self._book, self._narration, self._undone = book, narration_of(book.rules.name), undone
        self.words = catalogue(language).words
        self._command: CommandGiven | None = None
        self._n = 0
        self.fight_now: Callable[[int], Fight] | None = None
        """Set for a post. It gives a fight as it is now, by which a game may hold a step back."""
        self._fallen: dict[int | None, list[Die]] = {}

    def scene(self, campaign: CampaignState, fight: Fight | None = None, dice: tuple[Die, ...] = ()) -> Scene:
        book = turned(self._book, fight.version if fight else campaign.version_at(self._n))
        return Scene(book, self._narration, campaign, fight, self._command, dice)

    def follow(self, record: Record) -> tuple[Die, ...]:
        """Takes note of an event without telling it, and returns its dice."""
        self._n, _, event = record
        if isinstance(event, CommandGiven):
            self._command = event
        if isinstance(event, DieRolled | BiteChecked):
            die = Die(event.label, event.sides, event.face, event.throw)
            if not event.secret:
                self._fallen.setdefault(record.fight, []).append(die)
            return (die,)
        if isinstance(event, _BETWEEN_DICE):
            return ()
        fallen = self._fallen.pop(record.fight, ())
        cut_short = isinstance(event, FightEnded | FightRewound) or (self._command and self._command.command == "end")
        return () if cut_short else tuple(fallen)

    def tell(self, record: Record, campaign: CampaignState, fight: Fight | None) -> Step:
        """`fight` is as this event has left it."""
        dice, (n, number, event) = self.follow(record), record
        scene, words = self.scene(campaign, fight, dice), self.words
        given = event if isinstance(event, CommandGiven) else None
        told = (
            command_given(given, scene) if given else self._narration.sentences.get(type(event), plainly)(event, scene)
        )
        if fight and self.fight_now and self._narration.in_a_post:
            told = self._narration.in_a_post(told, event, scene, partial(self.fight_now, fight.number))
        clause = (vars(event).get("clause") if told.clause is None else told.clause) or None
        mark = told.mark or self._narration.marks.get(clause or "")
        who = told.who or vars(event).get("who")
        if fight and self._enemies == "words":
            told = in_words(told, event.kind, who, scene)
        return Step(
            n=n,
            fight=number,
            kind=event.kind,
            command=given.command if given else None,
            round=fight.board.round if fight else None,
            who=who if isinstance(who, str) else None,
            text=words(told.text),
            sum=None if told.sum is None else words(told.sum) or None,
            quote=paragraphs(told.quote) if told.quote else None,
            clause=clause,
            mark=mark,
            mark_text=words(MARKS[mark]) if mark else None,
            dice=dice,
            at=given.at if given else None,
            choice=given.discretion if given else None,
            tone=told.tone,
            undone=bool(number and not isinstance(event, _OUTLIVE_A_REWIND) and self._undone(number, n)),
            bookkeeping=told.bookkeeping,
        )


def plainly(event: Event, scene: Scene) -> Told:
    """For an event that no module has a sentence for: its kind, whom it is about, and its fields."""
    fields = dict(scene.book.codec.dump(event))
    fields.pop("clause", None)
    who = scene.name(fields.pop("who")) if isinstance(fields.get("who"), str) else None
    what = event.kind.replace("_", " ")
    text = say("{what}: {value}", what=who, value=what) if who else what.capitalize()
    return Told(joined("", (text, ".")), scene.fields(fields))


class Chart:
    """Adds to one fight's steps what each of them changed, so that a page can scrub without asking again."""

    def __init__(self, book: Rulebook, teller: Teller) -> None:
        self._book, self._teller = book, teller
        self._standing: dict[str, Standing] = {}
        self._crowd: int | None = None

    def look(self, campaign: CampaignState, fight: Fight) -> tuple[Standing, ...]:
        """Those who stand otherwise than at the last look."""
        rules, scene, before = self._book.rules, self._teller.scene(campaign, fight), self._standing
        self._standing = now = {
            one.id: Standing(one.id, self._teller.words(scene.combatant(one)), one.side, one.status, *one.sheet.pool)
            for one in rules.combatants(fight.board)
        }
        # Until the sides are drawn up, a board cannot say what kind of fight it is.
        self._crowd = rules.crowd(fight.board) if now else None
        gone = (one._replace(status="gone") for who, one in before.items() if who not in now)
        return (*(one for who, one in now.items() if one != before.get(who)), *gone)

    def draw(self, step: Step, campaign: CampaignState, fight: Fight | None) -> Step:
        still = step.kind in self._book.inert or step.kind == CommandGiven.kind
        step.changes = () if fight is None or still else self.look(campaign, fight)
        step.zombies = self._crowd
        return step
