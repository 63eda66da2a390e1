import re
from functools import cache
from string import Formatter

import pytest

from api.translations import LOCALES, sentences, translations, written
from projections.telling.phrases import duration, quotient
from tracker.language.catalogue import LANGUAGES, catalogue
from tracker.language.phrases import count, listed, say

in_the_code = cache(sentences)
every_catalogue = pytest.mark.parametrize(
    ("language", "domain"), [(language, domain) for language in LANGUAGES[1:] for domain in ("python", "pages")]
)


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


@every_catalogue
def test_a_catalogue_is_what_the_extraction_writes(language, domain):
    known = translations(language, domain)
    assert known.keys() == in_the_code(domain), "run: python -m api.translations"
    text = (LOCALES / language / f"{domain}.po").read_text(encoding="utf-8")
    assert text.splitlines() == written(language, domain, set(known), known).splitlines(), (
        "run: python -m api.translations"
    )


@every_catalogue
def test_a_translation_has_every_form_and_the_same_placeholders(language, domain):
    for english, translated in translations(language, domain).items():
        assert all(translated), english
        assert all(placeholders(form) in map(placeholders, english) for form in translated), english
        assert placeholders(translated[-1]) == placeholders(english[-1]), english


@every_catalogue
def test_we_read_a_catalogue_as_babel_does(language, domain):
    babels = {english[0]: list(translated) for english, translated in translations(language, domain).items()}
    assert catalogue(language, domain).forms == babels


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["0 hours", "1 hour", "2 hours"]),
        ("de", ["0 Stunden", "1 Stunde", "2 Stunden"]),
        ("fr", ["0 heure", "1 heure", "2 heures"]),
    ],
)
def test_each_language_counts_in_its_own_way(language, expected):
    assert [catalogue(language).words(count("{n} hour", "{n} hours", n)) for n in range(3)] == expected


def test_lists_times_and_quotients_read_naturally():
    english, german = catalogue("en").words, catalogue("de").words
    assert german(listed(["Ana", "Ben", "Cem"])) == "Ana, Ben und Cem"
    assert english(duration(61)) == "1 hour and 1 minute"
    assert english(duration(0)) == "0 minutes"
    assert [english(quotient(*pair)) for pair in ((8, 4), (10, 4), (1999, 1000))] == [
        "8 ÷ 4 = 2",
        "10 ÷ 4 = 2.5",
        "1999 ÷ 1000 = 1.99…",
    ]
    assert german(quotient(25, 4)) == "25 ÷ 4 = 6,25"


def test_a_name_is_neither_a_template_nor_a_word_to_translate_nor_a_control():
    words = catalogue("de").words
    assert words(say("{who} dies.", who="{n} {who.__class__} %s")) == "{n} {who.__class__} %s stirbt."
    assert words(say("{who} dies.", who="stamina")) == "stamina stirbt."
    assert words(say("{who} dies.", who="A\u202eB\x1b[2J\u2028C")) == "AB [2J C stirbt."


ELIDES = re.compile(r"(?<![\w-])(?:de|que|jusque|lorsque|puisque|le|la|ne|se|je|me|te|ce)\s\{(\w+)", re.IGNORECASE)
NEVER_A_NAME = {"n", "most", "size", "high", "low", "cells", "actual", "guard", "left", "time", "due", "line"}


@pytest.mark.parametrize("domain", ["python", "pages"])
def test_french_never_has_to_elide_before_a_name(domain):
    """No rule tells "d’Yves" from "de Yann", so a sentence is worded to need neither."""
    forms = [form for told in catalogue("fr", domain).forms.values() for form in told]
    assert [form for form in forms if set(ELIDES.findall(form)) - NEVER_A_NAME] == []


@pytest.mark.parametrize(
    ("language", "english", "own", "taken"),
    [
        ("de", "party", "Trupp", "Gruppe"),
        ("fr", "party", "équipe", "groupe"),
        ("de", "rulings?", "Beschl", "Entscheidung"),
        ("fr", "rulings?", "arbitrage", "décision"),
    ],
)
def test_a_thing_does_not_borrow_the_word_of_another(language, english, own, taken):
    entries = [entry for domain in ("python", "pages") for entry in catalogue(language, domain).forms.items()]
    told = [form.lower() for source, forms in entries if re.search(rf"(?i)\b{english}\b", source) for form in forms]
    assert any(own.lower() in form for form in told)
    assert [form for form in told if taken.lower() in form] == []
