"""Pages through a list that is made whole from the campaign's state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from api.http.responses import page
from api.http.routing import Count, PageSize
from tracker.rules.codec import Json


@dataclass(frozen=True, kw_only=True)
class Slice:
    """The cursor is a place in the list. With no `limit`, all the rest comes."""

    after: Count = 0
    limit: PageSize | None = None

    def of(self, items: Sequence[Any]) -> Json:
        end = len(items) if self.limit is None else self.after + self.limit
        return page(items[self.after : end], end if end < len(items) else None)
