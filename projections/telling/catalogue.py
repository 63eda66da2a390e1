"""Puts phrases into one language. The gettext catalogues are read as they are written, so none can go stale."""

import gettext
import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

from projections.telling.phrases import Phrase, Series, Value

Language = Literal["en", "de", "fr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

# What could drive a terminal, start a line of its own, or turn the rest of a sentence around.
_UNRULY = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_PO_LINE = re.compile(r'(?:(msgid|msgid_plural|msgstr(?:\[\d+\])?) +)?(".*")')


def one_line(text: str) -> str:
    return text if text.isprintable() else _REORDERING.sub("", _UNRULY.sub(" ", text))


def paragraphs(text: str) -> str:
    """Typed text with its lines kept, and LF between them."""
    return "\n".join(one_line(line).rstrip() for line in text.strip().splitlines())


class Catalogue:
    def __init__(self, forms: Mapping[str, list[str]], form_of: Callable[[int], int]) -> None:
        self.forms, self._form_of = forms, form_of

    def words(self, value: Value) -> str:
        if isinstance(value, Phrase):
            return self._template(value).format_map({name: self.words(one) for name, one in value.values.items()})
        if isinstance(value, Series):
            parts = [self.words(part) for part in value.parts]
            if len(parts) < 2:
                return "".join(parts)
            return self.words(value.between).join(parts[:-1]) + self.words(value.before_last) + parts[-1]
        return one_line(value) if isinstance(value, str) else str(value).replace("-", "−")

    def _template(self, phrase: Phrase) -> str:
        forms = self.forms.get(phrase.english)
        if phrase.plural is None:
            return forms[0] if forms else phrase.english
        n = phrase.values["n"]
        assert isinstance(n, int)
        if forms:
            return forms[self._form_of(abs(n))]
        return phrase.english if abs(n) == 1 else phrase.plural


@cache
def catalogue(language: str) -> Catalogue:
    if language not in LANGUAGES:
        raise ValueError(f"The language must be one of: {', '.join(LANGUAGES)}.")
    if language == "en":
        return Catalogue({}, int)
    text = (files("projections.telling") / "locales" / f"{language}.po").read_text(encoding="utf-8-sig")
    forms = {english: translated for english, translated in _entries(text) if all(translated)}
    rule = forms.pop("")[0].split("plural=")[1].split(";")[0]
    return Catalogue(forms, vars(gettext)["c2py"](rule))


def _entries(po: str) -> Iterator[tuple[str, list[str]]]:
    """The standard library reads compiled catalogues only, and Babel is not there in a browser."""
    entry: dict[str, str] = {}
    keyword = ""
    for line in (*po.splitlines(), 'msgid ""'):
        if found := _PO_LINE.fullmatch(line.strip()):
            if found[1] == "msgid" and entry:
                yield entry["msgid"], [text for name, text in entry.items() if name.startswith("msgstr")]
                entry = {}
            keyword = found[1] or keyword
            entry[keyword] = entry.get(keyword, "") + json.loads(found[2])
