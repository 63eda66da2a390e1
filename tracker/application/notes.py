"""The two notes on a character's sheet. They can be edited and erased, so they are in no event."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

from tracker.application.campaign import Campaign
from tracker.application.service import Stale
from tracker.language.phrases import said
from tracker.rules.campaign.interruptions import insist_on_uninterrupted
from tracker.rules.codec import Json
from tracker.rules.refusal import NeedsUpgrade
from tracker.rules.values import Typed
from tracker.store import Store
from tracker.store.private import PrivateDocuments

Audience = Literal["player", "moderator"]
"""Moderators read and write both. A character's own player reads and writes the first."""
NoteText = Annotated[str, Typed(10_000, lines=True, blank=True)]


@dataclass(frozen=True, kw_only=True)
class Note:
    text: str = ""
    revision: int = 0


def insist_on_writable(campaign: Campaign) -> None:
    """Private data belongs to version 2, and stands still once the campaign has moved away."""
    if campaign.state.version < 2:
        raise NeedsUpgrade(2)
    insist_on_uninterrupted(campaign.state, "end", None)


class Notes:
    def __init__(self, store: Store, campaign: Campaign) -> None:
        self._documents, self._campaign = PrivateDocuments(store, campaign.id), campaign

    def read(self, who: str, audience: Audience) -> Note:
        return Note(**self._documents.read(f"note {who} {audience}"))

    def write(self, who: str, audience: Audience, text: str, revision: int | None) -> Note:
        """`revision` is the one that the writer has read, or None to replace whatever is there. No text erases it."""
        insist_on_writable(self._campaign)
        text = text if text.strip() else ""

        def change(stored: Json) -> Json:
            note = Note(**stored)
            if note.text == text:
                return stored
            if note.text and revision not in (None, note.revision):
                raise Stale(said("Somebody has changed this since you read it. Nothing was saved."), "revision")
            return asdict(Note(text=text, revision=note.revision + 1))

        return Note(**self._documents.change(f"note {who} {audience}", change))

    def every(self) -> dict[str, dict[str, str]]:
        """The texts that are not empty, by character and audience."""
        found: dict[str, dict[str, str]] = {}
        for name, stored in sorted(self._documents.starting_with("note ").items()):
            who, audience = name.split()
            if stored["text"]:
                found.setdefault(who, {})[audience] = stored["text"]
        return found
