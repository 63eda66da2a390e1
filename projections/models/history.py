"""The projection of characters' histories. One event gives each character at most one entry."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from projections.engine.projection import Projection
from projections.models.views import game_date
from tracker.application.visibility import Viewer
from tracker.rules.board import Sheet
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fight_events import FightEnded, FighterLeft, FightersJoined, FightStarted
from tracker.rules.campaign.infection_events import BiteChecked, Bitten, InfectionRuled, InfectionRuledInSecret
from tracker.rules.campaign.rulings import Ruling, SecretRuling
from tracker.rules.campaign.sheet_events import CharacterAdded, CharacterDied, CharacterRetired, CharacterReturned
from tracker.rules.codec import Json
from tracker.rules.events import Event, Record, SheetEvent
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight
from tracker.rules.things import unescaped


class Scene(NamedTuple):
    """The state just after an event. `before` is the sheet that the event changed, as it was."""

    book: Rulebook
    campaign: CampaignState
    fight: Fight | None
    before: Sheet | None


Entries = Iterator[tuple[str, Json]]
Note = Callable[[Any, Scene], Entries]


def _plainly(what: str, *fields: str) -> Note:
    def note(event: Any, scene: Scene) -> Entries:
        yield event.who, {"what": what, **{name: getattr(event, name) for name in fields}}

    return note


def _ruling(given: CommandGiven, scene: Scene) -> Entries:
    if given.command in (Ruling.command, SecretRuling.command):
        changes = {name: value for name, value in given.args.items() if value and name not in ("character", "reason")}
        if "items" in changes.get("set", {}):
            changes["set"] = {**changes["set"], "items": unescaped(changes["set"]["items"])}
        entry = {"what": given.command, "by": given.by, "reason": given.args.get("reason"), "changes": changes}
        yield given.args["character"], entry
    elif given.command == "import_characters":
        # The command comes before its events, so the campaign has only those who were there already.
        for update in given.args.get("updates", ()):
            changes = {name: value for name, value in update.items() if value and name != "character"}
            yield update["character"], {"what": "ruling", "by": given.by, "reason": None, "changes": changes}


def _joining(event: FightStarted | FightersJoined, scene: Scene) -> Entries:
    for fighter in event.sheets:
        yield fighter.id, {"what": "fight"}


def _outcome(event: FightEnded, scene: Scene) -> Entries:
    assert scene.fight
    if event.cause != "rewind":  # That only restates an end whose entry still stands.
        for one in scene.book.rules.combatants(scene.fight.board):
            if one.id in scene.fight.board.sheets:
                yield one.id, {"what": "outcome", "outcome": event.outcome, "side": one.side, "status": one.status}


def _secret_check(event: BiteChecked, scene: Scene) -> Entries:
    if event.bitten:
        yield event.who, {"what": "bite", "hours": event.hours, "pepper_at": event.pepper_at}


def _death(event: CharacterDied, scene: Scene) -> Entries:
    yield event.who, {"what": "death", "cause": event.cause, "clock": event.clock or scene.campaign.clock_of(event.who)}


def _wound(event: Any, scene: Scene) -> Entries:
    if scene.before is None:
        return
    sheet = scene.campaign.sheet(event.who)
    (pool, after, _), before = sheet.pool, scene.before.pool.value
    if after != before:
        change = {"pool": pool, "before": before, "after": after, "cause": getattr(event, "cause", None)}
        yield event.who, {"what": "wound" if after < before else "healed", "status": sheet.status, **change}


def _its_own(event: Event, scene: Scene) -> Entries:
    yield from event.history()


_NOTES: dict[str, Note] = {
    CommandGiven.kind: _ruling,
    CharacterAdded.kind: _plainly("added"),
    FightStarted.kind: _joining,
    FightersJoined.kind: _joining,
    FighterLeft.kind: _plainly("left_fight"),
    FightEnded.kind: _outcome,
    Bitten.kind: _plainly("bite", "hours"),
    BiteChecked.kind: _secret_check,
    InfectionRuled.kind: _plainly("infection", "hours"),
    InfectionRuledInSecret.kind: _plainly("infection", "hours", "reason"),
    CharacterDied.kind: _death,
    CharacterRetired.kind: _plainly("retired"),
    CharacterReturned.kind: _plainly("returned"),
}


class Histories(Projection):
    """Each character has a shelf."""

    name, version = "histories", 2
    handles = (SheetEvent,)

    @classmethod
    def wants(cls, event: type[Event]) -> bool:
        """Also the kinds in `_NOTES`, and any event that has a `history` of its own."""
        return super().wants(event) or event.kind in _NOTES or event.history is not Event.history

    def before(self, record: Record) -> None:
        who = vars(record.event).get("who")
        self._sheet = self.campaign.sheet(who) if who and who in self.campaign.characters else None

    def take(self, record: Record, fight: Fight | None) -> None:
        (n, number, event), campaign = record, self.campaign
        note = _NOTES.get(event.kind) or (_wound if type(event).history is Event.history else _its_own)
        for who, entry in note(event, Scene(self.book, campaign, fight, self._sheet)):
            if who in campaign.characters:
                self.put(
                    n, {"n": n, "fight": number, "clock": campaign.clock_of(who), "kind": event.kind, **entry}, who
                )


def sees(viewer: Viewer, book: Rulebook, who: str, entry: Json) -> bool:
    """An entry is as secret as its event. The visibility rule needs only its place, its character and its pepper."""
    event = book.events[entry["kind"]]
    if not event.secret:
        return True
    fields = {"who": who, **({"pepper_at": entry["pepper_at"]} if "pepper_at" in entry else {})}
    return viewer.sees(Record(entry["n"], entry["fight"], book.codec.revive(event, fields)))


def show_entry(book: Rulebook, campaign: CampaignState, who: str, entry: Json, undone: list[Json]) -> Json:
    """Adds what a later rewind, reveal or calendar can change, which is why it is not stored."""
    return {
        **{name: value for name, value in entry.items() if name != "pepper_at"},
        "date": game_date(campaign, entry["clock"]),
        "undone": any(span["after"] < entry["n"] <= span["through"] for span in undone),
        "secret": not sees(Viewer(campaign), book, who, entry),
    }
