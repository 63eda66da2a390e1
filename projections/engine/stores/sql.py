"""The SQL that the SQLite and PostgreSQL stores share."""

from projections.engine.documents import Found, Selection
from tracker.store.database import Reader

SCHEMA = (
    """CREATE {kind} TABLE IF NOT EXISTS reckon_positions (
        campaign TEXT PRIMARY KEY, installation TEXT NOT NULL, position TEXT NOT NULL
    )""",
    """CREATE {kind} TABLE IF NOT EXISTS reckon_documents (
        campaign TEXT REFERENCES reckon_positions ON DELETE CASCADE, shelf TEXT, key BIGINT, body {bytes} NOT NULL,
        PRIMARY KEY (campaign, shelf, key)
    ) {clustered}""",
)
START = "INSERT INTO reckon_positions VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
MOVE = "UPDATE reckon_positions SET position = ? WHERE campaign = ? AND position = ?"
REPLACING = "ON CONFLICT (campaign, shelf, key) DO UPDATE SET body = excluded.body"
FORGET = "DELETE FROM reckon_positions WHERE campaign = ?"
FORGET_BEFORE_RESTORE = "DELETE FROM reckon_positions WHERE installation <> ?"

_READ = """
SELECT position, body FROM reckon_positions LEFT JOIN (
    SELECT key, body FROM reckon_documents WHERE campaign = ? AND shelf = ? AND key BETWEEN ? AND ?
    ORDER BY key {order} LIMIT ?
) AS chosen ON TRUE WHERE campaign = ? ORDER BY key {order}
"""


def read(reader: Reader, campaign: str, selection: Selection) -> Found:
    """One statement, so that the position and the documents agree."""
    shelf, low, high, limit, backwards = selection
    statement = _READ.format(order="DESC" if backwards else "ASC")
    rows = reader.query(statement, (campaign, shelf, low, high, limit, campaign))
    return Found(rows[0][0] if rows else None, [body for _, body in rows if body is not None])


def moving(installation: str, campaign: str, old: str | None, new: str) -> tuple[str, tuple[str, ...]]:
    """The compare-and-set, which changes one row or none."""
    return (START, (campaign, installation, new)) if old is None else (MOVE, (new, campaign, old))
