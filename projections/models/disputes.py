"""The projection of disputes. The challenge, each comment and the decision is one document."""

import json
from collections.abc import Iterable, Iterator

from projections.engine.projection import Projection
from tracker.rules.campaign.campaign_events import CommandGiven, DisputeDecided, DisputeDiscussed, DisputeOpened
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.state import Fight

MOST_BYTES = 2 * 2**20
"""Of the comments in one reply."""
MOST_COMMENTS = 10_000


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


def is_comment(remark: Json) -> bool:
    return "upheld" not in remark and "verdict" not in remark


def first_comments(remarks: Iterable[Json], most: int, after: int) -> tuple[list[Json], int | None]:
    """As many as `most` and `MOST_BYTES` allow, and the cursor of the rest. `after` is the cursor of the first."""
    comments: list[Json] = []
    size = 0
    for comment in filter(is_comment, remarks):
        if len(comments) == most or size >= MOST_BYTES:
            return comments, comments[-1]["n"] if comments else after
        comments.append(comment)
        size += len(json.dumps(comment))
    return comments, None


def show_dispute(number: int, remarks: Iterator[Json], last: Json, most: int) -> Json:
    challenge = next(remarks)
    comments, following = first_comments(remarks, most, challenge["n"])
    decision = last if "upheld" in last else None
    return {
        "number": number,
        "status": "decided" if decision else "open",
        "event": None,
        **challenge,
        "comments": comments,
        "comments_next": following,
        "decision": decision,
    }
