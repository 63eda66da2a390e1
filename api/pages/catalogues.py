"""The pages' sentences in each language. English is the source; the others are gettext catalogues.

After changing a sentence, `python -m api.pages.catalogues` brings the .po files into line with the modules.
"""

import json
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

LANGUAGES = ("de", "fr")

_HERE = Path(__file__).parent


def read_catalogue(language: str) -> Catalog:
    with (_HERE / "locale" / f"{language}.po").open("rb") as file:
        return read_po(file, locale=language)


@cache
def catalogue_json(language: str) -> bytes:
    """From each English sentence to its translation, or to its singular and plural."""
    told = (one for one in read_catalogue(language) if one.id and not one.fuzzy)
    return json.dumps({one.id[0] if one.pluralizable else one.id: one.string for one in told}).encode()


def sentences() -> Catalog:
    """Every sentence that a module passes to `t` or `tn`."""
    found = Catalog()
    calls = extract_from_dir(
        _HERE / "static",
        [("**.js", "javascript")],
        {"**.js": {"jsx": False, "parse_template_string": True}},
        keywords={"t": None, "tn": (1, 2)},
    )
    for _, _, sentence, _, _ in calls:
        found.add(sentence)
    return found


def update_catalogues() -> None:
    wanted = sentences()
    for language in LANGUAGES:
        catalogue = read_catalogue(language)
        catalogue.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        with (_HERE / "locale" / f"{language}.po").open("wb") as file:
            write_po(file, catalogue, width=120, ignore_obsolete=True)


if __name__ == "__main__":
    update_catalogues()
