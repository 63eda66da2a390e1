"""Cuts text into the terms that the index holds. A term is letters and digits, so no query can be read as syntax."""

import re
import unicodedata
from functools import lru_cache

SHORTEST_BEGINNING = 4
LONGEST = 30
"""Letters of a word that count."""

# Chinese, Japanese and emoji are written without spaces, so each of their signs is a word.
_SIGNS = "\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f300-\U0001faff"
_WORD = re.compile(rf"[{_SIGNS}]|[^\W_{_SIGNS}]+")
_UNSPLIT = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i"})


def words_of(text: str) -> set[str]:
    """Without case or accents."""
    if not text.isascii():
        split = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = "".join(one for one in split if unicodedata.category(one) not in ("Mn", "Cf")).translate(_UNSPLIT)
    return {word[:LONGEST] for word in _WORD.findall(text.lower())}


def asked_for(text: str) -> set[str]:
    return {f"w{word}" for word in words_of(text)}


def found_by(text: str) -> set[str]:
    """The beginnings are stored too: a database's own prefix search reads every match before it gives one."""
    return {term for word in words_of(text) for term in _beginnings(word)}


def tag(name: str, value: str) -> str:
    """For a filter. `name` is `character`, `group` or `kind`."""
    return name[0] + value.replace("_", "")


@lru_cache(4096)
def _beginnings(word: str) -> tuple[str, ...]:
    lengths = range(SHORTEST_BEGINNING, len(word)) if word.isalpha() else ()
    return (f"w{word}", *(f"w{word[:length]}" for length in lengths))
