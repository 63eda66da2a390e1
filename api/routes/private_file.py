"""The moderator's file of drafts and notes, with which they move to another server."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from marshmallow import fields

from api.http.apart import WRITING, Apart, has_few_characters
from api.http.call import Call
from api.http.reply_fields import Reply, several, text, whole, with_receipt
from api.http.request_schemas import PLAIN, parse_json, schema_for, validated
from api.http.routing import Routes
from api.routes.draft_bodies import DraftBody, DraftId, draft_from
from tracker.application.campaign import Campaign
from tracker.application.drafts import MAX_DRAFTS, Draft, Drafts, DraftStore
from tracker.application.notes import Audience, Notes, NoteText, insist_on_writable
from tracker.language.phrases import said
from tracker.rules.campaign.moving import CampaignId
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.values import CharacterId, Hash, Length, Number
from tracker.store import Store

routes = Routes("private_file")
FORMAT = "reckon-private/1"


@dataclass(frozen=True, kw_only=True)
class FiledDraft(DraftBody):
    id: DraftId
    salt: Hash | None = None
    commitment: Hash | None = None
    played: Number | None = None


@dataclass(frozen=True, kw_only=True)
class FiledNote:
    character: CharacterId
    note: Audience
    text: NoteText


@dataclass(frozen=True, kw_only=True)
class PrivateFile:
    format: Literal["reckon-private/1"]
    campaign: CampaignId
    drafts: Annotated[tuple[FiledDraft, ...], Length(0, MAX_DRAFTS)] = ()
    notes: Annotated[tuple[FiledNote, ...], Length(0, 20_000)] = ()


class Private(Reply):
    format = text()
    campaign = text()
    drafts = several(fields.Dict)
    notes = several(fields.Dict)


class Loaded(Reply):
    drafts = whole("How many were added.")
    notes = whole()
    passed_over = whole("Notes on a character who is not here, or who has another note here already.")


@routes.get("private", who="moderator", gives=Private, apart=Apart(afresh=True, unless=has_few_characters))
def get_private_file(call: Call) -> Json:
    """All drafts, with the salts of their seals, and all notes. No export holds them. Do not share it."""
    store, campaign = call.service.store, call.campaign
    names = ("id", "name", "fight", "npc", "kind", "any_party", "salt", "commitment", "played")
    drafts = DraftStore(store, campaign.id).read().by_id.values()
    notes = Notes(store, campaign).every()
    return {
        "format": FORMAT,
        "campaign": campaign.id,
        "drafts": [{name: getattr(draft, name) for name in names} for draft in drafts],
        "notes": [
            {"character": who, "note": audience, "text": written}
            for who, both in notes.items()
            for audience, written in both.items()
        ],
    }


@routes.post(
    "private", who="moderator", bodies=[schema_for(PrivateFile)], gives=with_receipt(Loaded), costly=True, apart=WRITING
)
def load_private_file(call: Call) -> Json:
    """Take in the file from before a move. It overwrites nothing, and sealed encounters stay sealed."""
    campaign = call.campaign
    insist_on_writable(campaign)
    given = parse_json(call.request.get_data())
    file = private_file_from(given)

    def write() -> Json:
        return {**take_in(call.service.store, campaign, file), "receipt": campaign.receipt}

    return call.service.do_once(campaign, call.by, call.once(given), write)


def private_file_from(given: Json) -> PrivateFile:
    return PLAIN.load(PrivateFile, validated(schema_for(PrivateFile), given))


def checked_drafts(campaign: Campaign, file: PrivateFile) -> list[Draft]:
    """Refuses a file that does not fit the campaign."""
    if file.campaign not in (campaign.id, *(move.predecessor for move in campaign.state.moves)):
        raise Malformed(said("This file belongs to another campaign."), "campaign")
    return [
        replace(draft_from(campaign, one, one.id), salt=one.salt, commitment=one.commitment, played=one.played)
        for one in file.drafts
    ]


def take_in(store: Store, campaign: Campaign, file: PrivateFile) -> dict[str, int]:
    """Gives the counts of `Loaded`."""
    filed = checked_drafts(campaign, file)
    counts = {"drafts": 0, "notes": 0, "passed_over": 0}

    def change(drafts: Drafts) -> None:
        new = [one for one in filed if one.id not in drafts.by_id]
        for one in filed:
            # Encounters name drafts by id, so these cannot be given new ones.
            if (here := drafts.by_id.get(one.id)) and here.made_by:
                raise NotNow(said("The draft {name} is in the way. Delete it, and try again.", name=here.name))
        drafts.by_id = dict(
            sorted((drafts.by_id | {one.id: one for one in new}).items(), key=lambda one: int(one[0][1:]))
        )
        drafts.made = max([drafts.made, *(int(one.id[1:]) for one in new)])
        counts["drafts"] = len(new)

    kept = DraftStore(store, campaign.id)
    here = kept.read().by_id
    # A file that is loaded where it was made finds its own drafts.
    filed[:] = [one for one in filed if one.id not in here or here[one.id].name != one.name]
    kept.change(change)
    notes = Notes(store, campaign)
    for one in file.notes:
        known = one.character in campaign.state.characters
        present = notes.read(one.character, one.note).text if known else None
        if present == "":
            notes.write(one.character, one.note, one.text, 0)
        if present != one.text:
            counts["notes" if present == "" else "passed_over"] += 1
    return counts
