"""The private notes on a character's sheet."""

from dataclasses import asdict, dataclass

from api.http.call import Call
from api.http.reply_fields import Reply, one, text, whole, with_receipt
from api.http.request_schemas import schema_for
from api.http.routing import Count, Routes
from tracker.application.notes import Audience, Notes, NoteText
from tracker.language.phrases import said, say
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch, NotYours

routes = Routes("notes")


class Note(Reply):
    text = text("Empty if there is none.")
    revision = whole("Send it back with a change.")


class CharacterNotes(Reply):
    player = one(Note, "For the character's own player and the moderators.")
    moderator = one(Note, "Null for anyone but a moderator.", allow_none=True)


@dataclass(frozen=True, kw_only=True)
class WriteNote:
    note: Audience = "player"
    text: NoteText
    revision: Count = 0


@routes.get("characters/{character}/notes", who="member", gives=CharacterNotes)
def get_notes(call: Call, character: str) -> Json:
    """A character's notes, for their own player or a moderator. They are in no event and no export."""
    notes = _notes_on(call, character)
    return {
        "player": asdict(notes.read(character, "player")),
        "moderator": asdict(notes.read(character, "moderator")) if call.viewer.moderates else None,
    }


@routes.post("characters/{character}/notes", who="member", bodies=[schema_for(WriteNote)], gives=with_receipt(Note))
def write_note(call: Call, character: str) -> Json:
    """Replace a note, or erase it with an empty text. It is a 409 if it has changed since `revision`."""
    notes, asked = _notes_on(call, character), call.body(WriteNote)
    if asked.note == "moderator" and not call.viewer.moderates:
        raise NotYours(said("Only a moderator can do that."))

    def write() -> Json:
        # A kept reply is never erased, so it must not hold the text.
        written = notes.write(character, asked.note, asked.text, asked.revision)
        return {"revision": written.revision, "receipt": call.campaign.receipt}

    kept = call.service.do_once(call.campaign, call.by, call.once(), write)
    return {"text": asked.text if asked.text.strip() else "", **kept}


def _notes_on(call: Call, character: str) -> Notes:
    if character not in call.campaign.state.characters:
        raise NoSuch(say("There is no character {id}.", id=character))
    if not call.viewer.knows_secrets_of(character):
        raise NotYours(said("Only a character's own player and the moderators can read their notes."))
    return Notes(call.service.store, call.campaign)
