"""A cell that lists things by any name, such as `rope, 2 tins, torch (3)`, and the way back."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from api.spreadsheets import cells
from api.spreadsheets.faults import Unfit
from api.spreadsheets.vocabulary import alike
from tracker.rules.codec import Json

# Not the comma of `1,5 l`, nor one within brackets.
_BETWEEN = re.compile(r"(?:[;|\r\n]|(?<![0-9]),|,(?![0-9]))(?![^()]{0,200}\))")
_MEASURE = r"(?:[mck]?[mlg]|ft|feet|foot|meters?|metres?|mètres?|liters?|litres?)\b"
_COUNT_FIRST = re.compile(rf"([0-9]{{1,9}})(?:\s*[x×]\s+|\s*×|\s+(?!{_MEASURE}))(\S.*)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(.*?\S)\s*(?:\(\s*[x×]?([0-9]{1,9})\s*[x×]?\s*\)|(?:[:=×*]|\sx)\s*([0-9]{1,9}))")


class Listing(NamedTuple):
    """A cell of gear."""

    text: str
    arms: bool = False
    """Its column is for weapons, where `rifle (5)` is one rifle."""
    number: int | None = None
    """If it holds one number, perhaps with a word after it."""


def listing(title: str, text: str, *, arms: bool) -> Listing:
    """A bare number counts what the header names."""
    if cells.says_nothing(text):
        return Listing("")
    if not text.startswith("{") and not any(letter.isalpha() for letter in text) and text[-1].isdigit():
        number = cells.as_number(text)
        return Listing(f"{title} ({number})" if number else "", number=number)
    counted = re.fullmatch(r"([0-9]{1,9}) ?[^\W\d]+\.?", text)
    return Listing(text, arms, int(counted[1]) if counted else None)


def parts_of(text: str) -> list[str]:
    parts = (" ".join(cells.as_text(part).split()) for part in _BETWEEN.split(cells.as_list(text)))
    return [part[:300] for part in parts if part and not cells.says_nothing(part)]


def thing_of(part: str, *, arms: bool) -> tuple[str, int]:
    """A number is a count only where it cannot be part of the name, as it is in `AK 47` or `10 m rope`."""
    if (found := _COUNT_LAST.fullmatch(part)) and not (arms and found[2]):
        return found[1], int(found[2] or found[3])
    if found := _COUNT_FIRST.fullmatch(part):
        return found[2], int(found[1])
    return part, 1


def as_json(text: str) -> dict[str, int] | None:
    with suppress(ValueError, RecursionError):
        found = json.loads(text) if text.startswith("{") else None
        if found is not None and all(type(count) is int for count in found.values()):
            return dict(found)
    return None


def read_things(cell: Listing) -> dict[str, int]:
    if (exact := as_json(cell.text)) is not None:
        return exact
    counts: Counter[str] = Counter()
    for name, count in (thing_of(part, arms=cell.arms) for part in parts_of(cell.text)):
        counts[name] += count
    return dict(counts)


def put_items(values: Json, found: Sequence[Mapping[str, int]], *, whole: bool, held: Json) -> None:
    """Only a `whole` list of items takes away what it does not name. A thing keeps the spelling that it has."""
    spelt, counts = {alike(name): name for name in held.get("items", ())}, Counter[str]()
    for name, count in (pair for some in found for pair in some.items()):
        counts[name if name in held.get("items", ()) else spelt.setdefault(alike(name), name)] += count
    if whole or counts:
        values["items"] = {**({} if whole else held.get("items", {})), **counts}


def written(things: Mapping[str, int], listed: str, read: Callable[[Listing], object]) -> str:
    """The list, unless a name in it would be read back as something else. Then it is JSON."""
    with suppress(Unfit):
        if read(Listing(listed)) == things:
            return listed
    return json.dumps(things, ensure_ascii=False, sort_keys=True)
