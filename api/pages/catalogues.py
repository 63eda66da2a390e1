"""A language's catalogue, as the pages and the HTML verifier read it."""

import json
from functools import cache

from babel import Locale

from tracker.language.catalogue import LANGUAGES, catalogue
from tracker.rules.codec import Json

__all__ = ["LANGUAGES", "catalogue_json", "for_scripts"]


def for_scripts(language: str) -> Json:
    """From each English sentence to its translation, or to its plural forms.

    The empty key has every language's own name, and the plural form of each number below 200.
    """
    words = catalogue(language, "pages")
    names = {one: str(Locale(one).display_name).capitalize() for one in LANGUAGES}
    about = {"languages": names, "forms": [words.form_of(n) for n in range(200)]}
    return {"": about} | {english: told if told[1:] else told[0] for english, told in words.forms.items()}


@cache
def catalogue_json(language: str) -> bytes:
    return json.dumps(for_scripts(language)).encode()
