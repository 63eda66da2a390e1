"""A campaign's private documents. They stand beside the log, so they are in backups and go in a purge."""

import json
from collections.abc import Callable
from typing import Any

from tracker.store.event_store import Store

Document = dict[str, Any]
_PREFIX = "private "


class PrivateDocuments:
    """One that was never written is empty."""

    def __init__(self, store: Store, campaign: str) -> None:
        self._store, self._campaign = store, campaign

    def read(self, name: str) -> Document:
        return _parsed(self._store.note(self._campaign, _PREFIX + name))

    def change(self, name: str, change: Callable[[Document], Document]) -> Document:
        """If another writer gets there first, `change` is called again with what they wrote."""

        def rewritten(old: str | None) -> str | None:
            new = change(_parsed(old))
            return old if new == _parsed(old) else written(new)

        return _parsed(self._store.change_note(self._campaign, _PREFIX + name, rewritten))

    def starting_with(self, start: str) -> dict[str, Document]:
        """By the rest of their names. The search goes through every campaign's notes."""
        found = self._store.database.query(
            "SELECT name, value FROM reckon_notes WHERE campaign = ? AND name LIKE ?",
            (self._campaign, f"{_PREFIX}{start}%"),
        )
        return {name.removeprefix(_PREFIX + start): _parsed(value) for name, value in found}


def written(document: Document) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def _parsed(text: str | None) -> Document:
    return json.loads(text) if text else {}
