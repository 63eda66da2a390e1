"""The projection of sheets. Each document holds the public sheet, and the private one if that differs."""

from collections.abc import Callable
from functools import partial

from projections.engine.projection import Changes, Projection
from projections.models.views import show_sheet
from tracker.application.visibility import Viewer
from tracker.rules.codec import Json


class Sheets(Projection):
    name, version = "sheets", 2
    handles = ()  # It reads the state.

    def flush(self, changes: Changes) -> None:
        for who in changes.characters:
            self.put(key_of(who), public_and_private(who, partial(show_sheet, self.book, self.campaign)))


def key_of(who: str) -> int:
    return int(who[1:])


def public_and_private(who: str, show: Callable[..., Json | None]) -> Json:
    public, private = show(who, secrets=False), show(who, secrets=True)
    return {"who": who, "public": public, **({} if private == public else {"private": private})}


def as_seen_by(viewer: Viewer, both: Json) -> Json | None:
    seen: Json | None = both["private" if "private" in both and viewer.knows_secrets_of(both["who"]) else "public"]
    return seen
