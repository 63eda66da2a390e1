"""Secret events, for a witness. It notes what each withheld one must be, and audits it once it is revealed."""

from typing import Any

from tracker.audit.batches import Batch, kind_of, leaf_of
from tracker.audit.witness.memory import Memory, Pages
from tracker.audit.witness.pasts import FetchedArchive
from tracker.audit.witness.terms import Unlawful, Unusable, World
from tracker.fairness import dice
from tracker.fairness.merkle import leaf_hash
from tracker.fairness.parsing import parse_line
from tracker.rules import registry
from tracker.rules.campaign.infection_events import BiteChecked, InfectionRuledInSecret, Withheld
from tracker.rules.campaign.sheet_events import CharacterDied, CharacterReturned, SecretsRevealed
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.refusal import Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Mark

_REVEAL = (SecretsRevealed.kind.encode(), CharacterDied.kind.encode())


class Reveals:
    def __init__(self, memory: Memory, pages: Pages, world: World, archive: FetchedArchive) -> None:
        self._counts, self._pages, self._world, self._archive = memory.secrets, pages, world, archive

    async def prepare(self, batch: Batch, campaign: CampaignState) -> None:
        """Before a command that reveals: a death may follow from a bite that the witness has not seen."""
        for line in batch.lines if self._counts else ():
            match parse_line(line) if kind_of(line) in _REVEAL else None:
                case {"data": {"who": str(who)}} if who in self._counts:
                    await self._open(who, campaign)

    def note(self, batch: Batch, records: list[Record], campaign: CampaignState) -> None:
        for (n, fight, event), line in zip(records, batch.lines, strict=True):
            if isinstance(event, Withheld):
                leaf = leaf_of(n, line).hex()
                clock = campaign.clock_of(event.who) - campaign.characters[event.who].drift
                self._add(event.who, n=n, fight=fight, leaf=leaf, clock=clock, check=event.check)
            elif isinstance(event, CharacterReturned) and event.who in self._counts:
                self._add(event.who, returned=True)
            elif isinstance(event, SecretsRevealed | CharacterDied) and event.who in self._counts:
                raise Unusable(f"Event {n} reveals the secrets of {event.who}, but one of them is withheld.")

    def _add(self, who: str, **page: Any) -> None:
        self._counts[who] = count = self._counts.get(who, 0) + 1
        self._pages.changed[f"secret/{who}/{count}"] = page

    async def _open(self, who: str, campaign: CampaignState) -> None:
        book, marks = registry.rulebook(campaign.rules), list[Mark]()
        for index in range(1, self._counts.pop(who) + 1):
            page = await self._pages.get(f"secret/{who}/{index}")
            if "returned" in page:
                marks.clear()
                continue
            n, fight, line = page["n"], page["fight"], await self._world.line(page["n"])
            if leaf_hash(line).hex() != page["leaf"]:
                raise Unusable(f"The secrets of {who} are revealed, but the server did not show event {n}.")
            event = _audited(book, who, page, line)
            if isinstance(event, InfectionRuledInSecret) or event.bitten:
                clock = page["clock"] + campaign.characters[who].drift
                deadline = None if event.hours is None else clock + event.hours * 60
                undone = bool(fight) and await self._archive.is_undone(fight, n)
                bite = isinstance(event, BiteChecked)
                marks.append(Mark(n=n, bite=bite, deadline=deadline, fight=fight, secret=True, undone=undone))
        every = sorted((*campaign.characters[who].marks, *marks), key=lambda mark: mark.n)
        campaign.update(who, marks=tuple(every))


def _audited(book: Rulebook, who: str, page: Json, line: bytes) -> BiteChecked | InfectionRuledInSecret:
    n, data = page["n"], (parse_line(line) or {}).get("data")
    event: BiteChecked | InfectionRuledInSecret
    try:
        if check := page["check"]:
            event = book.codec.load(BiteChecked, data)
            pepper, known = bytes.fromhex(event.pepper), check["fields"]
            if dice.pepper_commitment(pepper).hex() != check["commitment"]:
                raise Unlawful(n, f"Event {n} checks a bite with a pepper other than the one committed for {who}.")
            face = dice.face(dice.secret_key(bytes.fromhex(check["key"]), pepper), known["label"], known["sides"])
            event = changed(event, face=face, bitten=face == 1, **known)
        else:
            event = changed(book.codec.load(InfectionRuledInSecret, data), who=who)
    except Refusal as refusal:
        raise Unlawful(n, f"Event {n}, now revealed, is not one that the rules allow. {refusal}") from None
    if book.line(Record(n, page["fight"], event)) != line:
        raise Unlawful(n, f"Event {n}, now revealed, is not what the rules and the committed dice give.")
    return event
