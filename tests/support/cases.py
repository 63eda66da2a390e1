"""Plays the fights of tests/cases, in memory or over HTTP, and compares each step with what it must give."""

import json
from pathlib import Path

import pytest

from tests.support.game import Game
from tracker.rules.refusal import Malformed, NotNow

_COMMANDS = {"fights": "start_fight", "clock/advance": "advance_clock", "characters": "add_character"}


def cases(rules):
    found = json.loads((Path(__file__).parent.parent / "cases" / f"{rules}.json").read_text(encoding="utf-8"))
    return [pytest.param(case, id=case["name"]) for case in found]


class InMemory(Game):
    """Answers the few paths that the cases use, as `tests.support.http.Caller` does."""

    def post(self, path, body):
        if path in _COMMANDS:
            self.give(_COMMANDS[path], **body)
            return self.shown() if path == "fights" else None
        _, number, action = path.split("/")
        self.give(action, fight=int(number), **body)
        return self.shown(int(number))

    def refuses(self, path, body):
        with pytest.raises((Malformed, NotNow)):
            self.post(path, body)

    def items(self, path):
        return self.sheets() if path == "characters" else self.infections()


def play_case(case, table=None):
    """Returns the table, for a test to audit."""
    table = table or InMemory(case["rules"], dice="table", settings=case["settings"])
    for sheet in case["characters"]:
        table.post("characters", sheet)
    combatants = {}
    for number, step in enumerate(case["steps"], 1):
        where = f"step {number}: {step.get('post') or step['get']} {step.get('body', '')}"
        if "get" in step:
            _same_items(_by_id(step["items"]), _by_id(table.items(step["get"])), where)
        elif step.get("refused"):
            table.refuses(step["post"], step["body"])
        else:
            got = table.post(step["post"], step["body"])
            if "fight" in step:
                # A step lists only the combatants that changed; null is one who has left.
                combatants = {**({} if step["post"] == "fights" else combatants), **step["fight"]["combatants"]}
                _holds({**step["fight"], "combatants": {}}, {**got, "combatants": {}}, where)
                _same_items({k: v for k, v in combatants.items() if v}, _by_id(got["combatants"]), where)
    return table


def _by_id(items):
    return {item.get("character") or item["id"]: item for item in items}


def _same_items(wanted, got, where):
    assert sorted(got) == sorted(wanted), where
    _holds(wanted, got, where)


def _holds(wanted, got, where):
    if isinstance(wanted, dict) and isinstance(got, dict):
        for key, value in wanted.items():
            _holds(value, got.get(key, "(missing)"), f"{where}.{key}")
    else:
        assert got == wanted, f"{where} is {got!r}, not {wanted!r}"
