"""The languages, and their gettext catalogues. These are read as they are written, so none can go stale."""

import gettext
import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

from tracker.language.phrases import Catalogue

Language = Literal["en", "de", "fr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
Domain = Literal["python", "pages"]
"""Where a sentence is written: in Python, or in the scripts of the pages and the HTML verifier."""

_PO_LINE = re.compile(r'(?:(msgid|msgid_plural|msgstr(?:\[\d+\])?) +)?(".*")')


@cache
def catalogue(language: str, domain: Domain = "python") -> Catalogue:
    if language not in LANGUAGES:
        raise ValueError(f"The language must be one of: {', '.join(LANGUAGES)}.")
    if language == "en":
        return Catalogue({}, lambda n: int(n != 1))
    text = (files("tracker.language") / "locales" / language / f"{domain}.po").read_text(encoding="utf-8-sig")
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
