"""Codes that stand for the host's token, once and for a short time. The database keeps only their digests."""

import secrets

from tracker.keys import token_digest
from tracker.store import Store
from tracker.store.database import meta

LIFETIME = 3_600
_PREFIX = "welcome "


def issue_code(store: Store, now: float) -> str:
    code = secrets.token_urlsafe(24).replace("-", "a").replace("_", "b")  # A terminal must take it for one word.
    with store.database.transaction() as transaction:
        codes = transaction.query("SELECT name, value FROM reckon_meta WHERE name LIKE ?", (f"{_PREFIX}%",))
        for name in (name for name, until in codes if int(until) < now):
            transaction.execute("DELETE FROM reckon_meta WHERE name = ?", (name,))
        transaction.insert("reckon_meta", [(_PREFIX + token_digest(code), str(int(now) + LIFETIME))])
    return code


def use_code(store: Store, code: str, now: float) -> bool:
    name = _PREFIX + token_digest(code)
    until = meta(store.database, name)
    if until is None or int(until) < now:
        return False
    return store.database.execute("DELETE FROM reckon_meta WHERE name = ?", (name,)) == 1
