"""Finds the JSON Patch (RFC 6902) that turns one JSON value into another."""

from collections.abc import Iterator, Sequence
from typing import Any

from tracker.rules.codec import Json

_STEPS_AN_OBJECT, _STEPS_A_VALUE = 3, 0.25
"""With more steps than this for each of its entries, a list is shorter when it is sent whole."""


def replace(path: str, value: object) -> Json:
    return {"op": "replace", "path": path, "value": value}


def add(path: str, value: object) -> Json:
    return {"op": "add", "path": path, "value": value}


def remove(path: str) -> Json:
    return {"op": "remove", "path": path}


def patch(old: Any, new: Any, path: str = "") -> Iterator[Json]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (remove(_within(path, name)) for name in old if name not in new)
        for name, value in new.items():
            if name not in old:
                yield add(_within(path, name), value)
            elif old[name] != value:
                yield from patch(old[name], value, _within(path, name))
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple):
        yield from _of_lists(old, new, path)
    else:
        yield replace(path, new)


def _within(path: str, name: object) -> str:
    return f"{path}/{str(name).replace('~', '~0').replace('/', '~1')}"


def _of_lists(old: Sequence[Any], new: Sequence[Any], path: str) -> list[Json]:
    first, old_end, new_end = 0, len(old), len(new)
    while first < min(old_end, new_end) and old[first] == new[first]:
        first += 1
    while first < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    # Entries mostly leave at the front, as those who have moved do, and come at the back.
    gone = max(old_end - new_end, 0)
    kept = old_end - gone
    steps = [remove(f"{path}/{first}")] * gone
    for at in range(first, kept):
        steps += patch(old[at + gone], new[at], f"{path}/{at}")
    steps += (add(f"{path}/{at}", new[at]) for at in range(kept, new_end))
    whole = len(steps) > len(new) * (_STEPS_AN_OBJECT if new and isinstance(new[0], dict) else _STEPS_A_VALUE) + 1
    return [replace(path, new)] if whole else steps
