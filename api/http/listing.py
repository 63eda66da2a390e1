"""Pages through a numbered list, oldest first or newest first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from api.http.routing import Paging


@dataclass(frozen=True, kw_only=True)
class Ordered(Paging):
    order: Literal["oldest", "newest"] = "oldest"


@dataclass(frozen=True, kw_only=True)
class Listed(Ordered):
    status: Literal["open"] | None = None

    def chosen(self, count: int, still_open: Iterable[int], most: int) -> tuple[Sequence[int], int | None]:
        """This page's numbers and the next page's cursor, at a cost that doesn't grow with `count`."""
        if self.order == "oldest":
            every = range(self.after + 1, count + 1)
        else:
            every = range(min(self.after - 1, count) if self.after else count, 0, -1)
        numbers = sorted((one for one in still_open if one in every), key=every.index) if self.status else every
        size = min(self.size, most)
        return numbers[:size], numbers[size - 1] if len(numbers) > size else None
