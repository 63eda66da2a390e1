"""Turns a text file's bytes into text, and says when the encoding is a guess.

Libraries that guess encodings need prose: given a few names, they read `Inès` as `Inčs`. So this goes by alphabets.
"""

import codecs
import re

from api.spreadsheets.faults import Unfit, quoted
from tracker.language.phrases import Phrase, say

_SAMPLE = 64 * 1024

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel writes as "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)" in western Europe.
_WESTERN = ("Windows-1252", "MacRoman", "CP850")
_WESTERN_ALPHABETS = ("äöüßé", "àâçéèêëîïôùûüÿœæ", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòù", "åæøäöé", "šžäöõü")
_GERMAN = "äöüß"
_ELSEWHERE = {
    "Windows-1250": ("ąćęłńóśźż", "áäčďéěíĺľňóôřšťúůýž", "áéíóöőúüű", "čćđšž", "ăâîşţ", _GERMAN),
    "Windows-1254": ("çğıİöşüâ", _GERMAN),
    "Windows-1251": ("абвгдеёжзийклмнопрстуфхцчшщъыьэюяієїґ",),
}
_USUAL_LETTER = re.compile("[äöüßàâçéèêëîïôùûœáíóúñÄÖÜÉ]")
# These bytes of Windows-1252 are common letters in the other two, so they count only where they would stand.
_IN_ITS_PLACE = re.compile(
    r"(?<=[ODdLlNn])’|’s\b|(?<!\w)[„“«–—…]|[“”»–—…](?!\w)|\xa0(?![a-z])|\b[ŒŠŽ](?=[a-z])|(?<=[aeiou])[šž]|[šž](?=[aeio])"
)
_ODD_CAPITAL = re.compile("[a-z][ÄÖÜÉ]")
_WORD = re.compile(r"[^\0-@\[-`{-\x7f\xa0‘’„“”«»–—…•×€°†]+")
_GERMAN_OR_FRENCH = re.compile(r"(?:[a-zäöüßçéëîïôûœ]|[èêâ](?=[b-df-hj-np-tv-z])|[àù]$)+", re.IGNORECASE)
_CYRILLIC = re.compile("[а-я]")


def decoded(data: bytes) -> tuple[str, list[Phrase]]:
    """The text, and a warning if another encoding would give other names."""
    text, warnings = _decoded(data)
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unfit(say("This is neither a CSV nor an .xlsx file: line {line} holds a NUL byte.", line=line))
    return text, warnings


def _decoded(data: bytes) -> tuple[str, list[Phrase]]:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:200]
    if encoding is None and head.count(0) * 3 > len(head):
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8"), []
    except UnicodeDecodeError:
        if encoding:
            raise Unfit(say("This is neither a CSV nor an .xlsx file, or it is cut short.")) from None
    # Lines that were added with another program may be UTF-8 among the others.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    texts = [_as_utf8(line) for line in lines]
    others = b"".join(line for line, text in zip(lines, texts, strict=True) if text is None)[:_SAMPLE]
    legacy = _guess(others)
    whole = "".join(text or line.decode(legacy, "replace") for line, text in zip(lines, texts, strict=True))
    doubtful = [word for word in _accented(others, legacy) if not _GERMAN_OR_FRENCH.fullmatch(word)]
    warning = say("The file was read as {encoding}. If {word} is misspelt, save it as CSV UTF-8.")
    return whole, [warning.given(encoding=legacy, word=quoted(word)) for word in doubtful[:1]]


def _as_utf8(line: bytes) -> str | None:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _guess(data: bytes) -> str:
    """A western encoding, unless another leaves fewer words that no one language could spell."""
    western = max(_WESTERN, key=lambda name: _plausibility(data.decode(name, "replace")))
    other = min(_ELSEWHERE, key=lambda name: _misfits(_accented(data, name), _ELSEWHERE[name]))
    there, _ = _misfits(_accented(data, other), _ELSEWHERE[other])
    here, _ = _misfits(_accented(data, western), _WESTERN_ALPHABETS)
    return other if there < here else western


def _plausibility(text: str) -> int:
    return len(_USUAL_LETTER.findall(text)) + len(_IN_ITS_PLACE.findall(text)) - len(_ODD_CAPITAL.findall(text))


def _accented(data: bytes, encoding: str) -> list[str]:
    return [word for word in dict.fromkeys(_WORD.findall(data.decode(encoding, "replace"))) if not word.isascii()]


def _misfits(words: list[str], alphabets: tuple[str, ...]) -> tuple[int, int]:
    """How many words fit none of the alphabets, and how many miss the best one."""
    missed = [{word for word in words if not _fits(word, alphabet)} for alphabet in alphabets]
    return len(set.intersection(*missed)), min(map(len, missed))


def _fits(word: str, alphabet: str) -> bool:
    special = [letter for letter in word if not letter.isascii()]
    if not set(special) <= set(alphabet + alphabet.upper()):
        return False
    if _CYRILLIC.match(alphabet):
        return len(special) == len(word) > 1
    return len(special) < len(word) or len(word) < 3
