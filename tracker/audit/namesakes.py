"""Tells apart members, or characters, whose names look alike, for everything that shows one to a reader."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from tracker.rules.state import CampaignState

# Cyrillic and Greek letters that are drawn like Latin ones, in one case or both, and the digits and bars that are.
_TWINS = str.maketrans(
    "\u0430\u0432\u0435\u043a\u043c\u043d\u043e\u0440\u0441\u0442\u0443\u0445\u0456\u0458\u0455"
    "\u03b1\u03b2\u03b5\u03b6\u03b7\u03b9\u03ba\u03bc\u03bd\u03bf\u03c1\u03c4\u03c5\u03c7" + "01l|",
    "abekmhopctyxijs" + "abezhikmnoptyx" + "oiii",
)
# Blank to the eye, though Unicode files them as letters, symbols or marks.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Otherwise a member could be named like another's label.
_NUMBERS = re.compile(r"(#\d+|\(c\d+\))+$")


def member_number(member: str) -> str:
    return f"#{member.removeprefix('m')}"


def member_label(campaign: CampaignState, member: str) -> str:
    """Their name, with their number if another member's name looks the same: "Ben #4"."""
    name = campaign.members[member].name
    look = _look(name)
    shared = any(_look(other.name) == look for other in campaign.members.values() if other.id != member)
    return f"{name} {member_number(member)}" if shared else name


def character_label(who: str, name: str, names: Iterable[str]) -> str:
    """Their name, with their id if it looks like another of `names`, which includes it: "Dia (c4)"."""
    look = _look(name)
    return _marked(who, name) if sum(_look(other) == look for other in names) > 1 else name


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """The labels of all these members, or of all these characters, by id."""
    looks = Counter(map(_look, names.values()))
    return {id: _marked(id, name) if looks[_look(name)] > 1 else name for id, name in names.items()}


def _marked(id: str, name: str) -> str:
    return f"{name} {member_number(id)}" if id.startswith("m") else f"{name} ({id})"


@lru_cache(maxsize=4096)
def _look(name: str) -> str:
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    seen = "".join(sign for sign in _BLANK.sub("", plain) if unicodedata.category(sign)[0] not in "CZ")
    return _NUMBERS.sub("", seen).translate(_TWINS)
