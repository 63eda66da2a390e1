"""Adds a sheet's private columns to the moderator's notes. Nothing that a note holds already is replaced."""

from collections.abc import Mapping, Sequence

from api.spreadsheets.faults import quoted
from tracker.application.notes import Notes, NoteText
from tracker.language.phrases import say
from tracker.rules.loading import Loaders
from tracker.rules.refusal import Malformed
from tracker.rules.shapes import shape_of
from tracker.rules.state import CampaignState

_checked = Loaders({}, 1).of_shape(shape_of(NoteText))


def longer_notes(notes: Notes, paragraphs: Mapping[str, Sequence[str]], campaign: CampaignState) -> dict[str, str]:
    """By character, the whole text of each note that grows. `campaign` has all of them."""
    known, longer = notes.every() if paragraphs else {}, {}
    for who, given in paragraphs.items():
        note = known.get(who, {}).get("moderator", "")
        if new := [one for one in given if f"\n{one}\n" not in f"\n{note}\n"]:
            try:
                longer[who] = _checked("\n".join(filter(None, (note, *new))))
            except Malformed as refusal:
                name = quoted(campaign.characters[who].name)
                raise Malformed(say("The note on {name}: {why}", name=name, why=refusal.phrase), "file") from None
    return longer
