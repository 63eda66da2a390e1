"""A language's catalogue, as the pages and the HTML verifier read it."""

import json
from functools import cache

from tracker.language.catalogue import LANGUAGES, catalogue

__all__ = ["LANGUAGES", "catalogue_json"]


@cache
def catalogue_json(language: str) -> bytes:
    """From each English sentence to its translation, or to its plural forms."""
    forms = catalogue(language, "pages").forms
    return json.dumps({english: told if told[1:] else told[0] for english, told in forms.items()}).encode()
