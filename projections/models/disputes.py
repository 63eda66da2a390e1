"""A dispute: the challenge with its verdict, the discussion, and the decision. Each remark is a document."""

from collections.abc import Sequence

from projections.engine.documents import Document
from tracker.rules.campaign.campaign_events import CommandGiven, DisputeDecided, DisputeDiscussed, DisputeOpened
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

KINDS = frozenset((DisputeOpened.kind, DisputeDiscussed.kind, DisputeDecided.kind))


def shelf_of(dispute: int) -> str:
    return f"dispute/{dispute}"


def document(book: Rulebook, campaign: CampaignState, given: CommandGiven, record: Record) -> Document:
    remark = dict(book.codec.dump(record.event))
    speaker = {"n": record.n, "by": given.by, "name": campaign.members[given.by].name, "at": given.at}
    return Document.of(shelf_of(remark.pop("dispute")), record.n, {**remark, **speaker})


def show_dispute(number: int, remarks: Sequence[Json]) -> Json:
    challenge, *comments = remarks
    decision = comments.pop() if "upheld" in remarks[-1] else None
    return {
        "number": number,
        "status": "decided" if decision else "open",
        "event": None,
        **challenge,
        "comments": comments,
        "decision": decision,
    }
