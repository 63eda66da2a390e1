"""Writes all the rows of a command with one SQLite statement, through a temporary view.

Python lets other threads run during each statement, and then waits to get the interpreter back. With one statement
a command waits once, and holds the write lock only while SQLite works.
"""

from collections.abc import Sequence

from tracker.store import formats
from tracker.store.log import span_keys
from tracker.store.records import Batch, Row

VIEW = "appended"
_ACTIONS = {
    "first": "INSERT INTO reckon_campaigns VALUES (NEW.id, NEW.a, NEW.b, NEW.c, 0)",
    "later": """
        SELECT RAISE(ABORT, 'The campaign has moved on.')
        WHERE NOT EXISTS (SELECT 1 FROM reckon_campaigns WHERE id = NEW.id AND size = NEW.d);
        UPDATE reckon_campaigns SET name = NEW.a, size = NEW.b, due = NEW.c WHERE id = NEW.id""",
    "event": "INSERT INTO reckon_events VALUES (NEW.id, NEW.a, NEW.b, NEW.c)",
    "node": "INSERT INTO reckon_nodes VALUES (NEW.id, NEW.a, NEW.b, NEW.c)",
    "span": "INSERT INTO reckon_spans VALUES (NEW.id, NEW.a, NEW.b, NEW.c)",
    "key": "INSERT INTO reckon_keys VALUES (NEW.a, NEW.b, NEW.c, NEW.d, NEW.id, NEW.e, NEW.f)",
    "format": formats.RAISE,
}
SCRIPT = f"CREATE TEMP VIEW {VIEW} (what, id, a, b, c, d, e, f) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0;" + "".join(
    f"CREATE TEMP TRIGGER append_{what} INSTEAD OF INSERT ON {VIEW} WHEN NEW.what = '{what}' BEGIN {action}; END;"
    for what, action in _ACTIONS.items()
)
"""For the writing connection. It leaves nothing in the database's file."""


def view_rows(campaign: str, rows: Sequence[Row], batch: Batch) -> list[Sequence[object]]:
    """Columns that an action does not read hold 0."""
    first, last = rows[0][0], rows[-1][0]
    made: list[Sequence[object]] = [
        ("first" if first == 1 else "later", campaign, batch.name, last, batch.due, first - 1, 0, 0),
        *[("event", campaign, n, kind, line, 0, 0, 0) for n, kind, line in rows],
        *[("node", campaign, height, position, node, 0, 0, 0) for height, position, node in batch.nodes],
    ]
    if batch.fight is not None:
        made += [("span", campaign, key, first, last, 0, 0, 0) for key in span_keys(batch.fight)]
    if batch.key:
        made.append(("key", campaign, *batch.key, first, last))
    if formats.need_raising(rows):
        made.append(("format", campaign, 0, 0, 0, 0, 0, 0))
    return made
