"""The projection of disputes. The challenge, each comment and the decision is one document."""

from collections.abc import Sequence

from projections.engine.projection import Projection
from tracker.rules.campaign.campaign_events import CommandGiven, DisputeDecided, DisputeDiscussed, DisputeOpened
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.state import Fight


class Disputes(Projection):
    name, version = "disputes", 1
    handles = (CommandGiven, DisputeOpened, DisputeDiscussed, DisputeDecided)

    def take(self, record: Record, fight: Fight | None) -> None:
        if isinstance(record.event, CommandGiven):
            self._given = record.event
            return
        remark, given = dict(self.book.codec.dump(record.event)), self._given
        dispute = remark.pop("dispute")
        speaker = {"n": record.n, "by": given.by, "name": self.campaign.members[given.by].name, "at": given.at}
        self.put(record.n, {**remark, **speaker}, str(dispute))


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
