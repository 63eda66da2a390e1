"""The format of a database and of its backups. It stays 1 for as long as release 1.0.0 can read every event."""

import json
from collections.abc import Iterable
from typing import Any

from tracker.store.records import Row

FORMATS = ("1", "2")
UPGRADED = "campaign_upgraded"
RAISE = "UPDATE reckon_meta SET value = '2' WHERE name = 'format' AND value = '1'"


def rules_named(rows: Iterable[Row]) -> list[dict[str, Any]]:
    """The data of the events that create or upgrade a campaign. Each has a `version`."""
    return [json.loads(line)["data"] for _, kind, line in rows if kind in ("campaign_created", UPGRADED)]


def need_raising(rows: Iterable[Row]) -> bool:
    return any(named["version"] != 1 for named in rules_named(rows))
