"""What is known so far. It is stored after each step, so a run can be stopped, and two can run side by side."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

Topic = Literal["import", "survey", "mutant", "killers"]


class State:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._execute("CREATE TABLE IF NOT EXISTS known (topic, key, value, PRIMARY KEY (topic, key))")

    def put(self, topic: Topic, key: str, value: object) -> None:
        self._execute("INSERT OR REPLACE INTO known VALUES (?, ?, ?)", topic, key, json.dumps(value))

    def all(self, topic: Topic) -> dict[str, Any]:
        rows = self._execute("SELECT key, value FROM known WHERE topic = ?", topic)
        return {key: json.loads(value) for key, value in rows}

    def _execute(self, statement: str, *values: str) -> list[Any]:
        # No connection stays open, because none may cross a fork.
        with closing(sqlite3.connect(self._path, timeout=60)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            return connection.execute(statement, values).fetchall()
