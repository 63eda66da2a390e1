"""One cell's text as a value, and back. What could mean two things is refused, never guessed."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from api.spreadsheets.faults import Unfit, quoted, thousands
from api.spreadsheets.vocabulary import NO, YES, Words, key_of, spellings
from tracker.language.phrases import say

# A spreadsheet runs what begins like this as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_AS_TEXT = re.compile(r'="([^"]*)"')
_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]+[!?])")
_NOTHING = frozenset(("-", "--", "–", "—", "n/a", "na", "none", "null", "keine", "aucun", "aucune", "\\n"))
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]{0,20})?(?:[eE][+-]?[0-9]{1,2})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MONTH = "(?:jan|f[eé][bv]|m[aä]r|mrz|a[pv]r|ma[iy]|ju[inl]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])[a-zéû]{0,6}[.]?"
_DATE = re.compile(
    rf"[0-9]{{1,4}}([-./])[0-9]{{1,2}}\1[0-9]{{2,4}}(?:[T ][0-9:.]+)?|[0-9]{{1,2}}[.][0-9]{{1,2}}[.]|[0-9]{{1,2}}月.*"
    rf"|[0-9]{{1,2}}[-./ ]{{1,2}}{_MONTH}(?:[-./ ][0-9]{{2,4}})?|{_MONTH}[-./ ][0-9]{{1,4}}",
    re.IGNORECASE,
)
_OF = re.compile(r"/| (?:out of|of|von|sur) ", re.IGNORECASE)
_UNIT = re.compile(r"(.*[0-9])\s*([^\W\d][^0-9]*)")
_YES, _NO = YES.keys(), NO.keys()
TICKS = "✓✔☑✅"
MAX_LIST = 5_000


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def plain(text: str) -> str:
    """Undoes `guarded`, and the `="007"` with which other programs keep text as text."""
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    return kept[1] if (kept := _AS_TEXT.fullmatch(text)) else text


def says_nothing(text: str) -> bool:
    return text.lower() in _NOTHING


def as_text(text: str) -> str:
    if _ERROR.fullmatch(text):
        raise Unfit(say("{text} is a formula's error.", text=quoted(text)))
    if "\ufffd" in text:
        raise Unfit(say("{text} has lost a letter. Mend it, and save the file as CSV UTF-8.", text=quoted(text)))
    return unicodedata.normalize("NFC", re.sub(r"[\r\n\t]+", " ", text).replace("\xa0", " "))


def as_list(text: str) -> str:
    """The same text, unless it is too long to be split into a list."""
    if len(text) > MAX_LIST:
        raise Unfit(say("Must be at most {most} characters long.", most=thousands(MAX_LIST)))
    return text


def as_number(text: str) -> int:
    bare = unicodedata.normalize("NFKC", text[:100]).lstrip("'").replace("−", "-").replace("–", "-")
    bare = re.sub(r"(?<=[0-9])[ '’](?=[0-9]{3}(?![0-9]))", "", bare)
    if text.startswith("="):
        raise Unfit(
            say(
                "{text} is a formula with no saved result. Open the file in a spreadsheet and save it.",
                text=quoted(text),
            )
        )
    if _DATE.fullmatch(bare):
        date = say("{text} is not a number but a date. Spreadsheets turn 12/16 into one, so write “12 of 16”.")
        raise Unfit(date.given(text=quoted(text)))
    if bare.endswith("%"):
        raise Unfit(
            say("{text} is a percentage. Write the points, in a cell formatted as a number.", text=quoted(text))
        )
    if _GROUPED.fullmatch(bare):
        raise Unfit(say("{text} could be read in two ways. Write it with no point or comma.", text=quoted(text)))
    if not _NUMBER.fullmatch(bare) or (number := Decimal(bare.replace(",", "."))) != int(number):
        raise Unfit(say("{text} is not a whole number.", text=quoted(text)))
    return int(number)


def number_and_unit(text: str) -> tuple[str, str]:
    found = _UNIT.fullmatch(text) if len(text) < 100 and "%" not in text else None
    return (found[1], found[2]) if found else (text, "")


def current_and_full(text: str) -> list[str]:
    """`12/16` is 12 left of 16, and so is `12 von 16`. Anything else is one part."""
    parts = _OF.split(text.replace("\xa0", " "), maxsplit=2)
    if len(parts) != 2 or text.startswith(("=", "#")) or _DATE.fullmatch(text[:100]):
        return [text]
    return [part.strip() for part in parts]


def is_unfilled(text: str) -> bool:
    """What a row that nobody has filled in can hold: an unticked box, a dash, or a formula's 0 or error."""
    return says_nothing(text) or text[0] == "☐" or bool(_ERROR.fullmatch(text)) or key_of(text) in {*_NO, "00", "000"}


def as_hours(text: str) -> int:
    return as_number(re.sub(r"(?<=[0-9]) ?(?:h|hrs|hours?|std\.?|stunden?|heures?)$", "", text, flags=re.IGNORECASE))


def as_flag(text: str) -> bool:
    key = key_of(re.sub("[.,]0+$", "", text[:100]))
    if key in _YES or text[0] in TICKS:
        return True
    if key in _NO or text[0] in "☐":
        return False
    raise Unfit(say("{text} is neither yes nor no.", text=quoted(text)))


def as_choice(text: str, choices: Sequence[str], known: Mapping[str, Words]) -> str:
    for choice in choices:
        if key_of(text) in spellings(choice, known):
            return choice
    raise Unfit(say("{text} is not one of: {choices}.", text=quoted(text), choices=", ".join(choices)))


def written(value: Any) -> str | int:
    """A sheet's field as a cell, in a form that is read back the same."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int):
        return value
    return "" if value is None else guarded(value)
