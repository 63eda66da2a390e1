from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po

from projections.telling.catalogue import LANGUAGES, catalogue
from projections.telling.phrases import count, duration, listed, quotient, say

ROOT = Path(__file__).parents[3]
LOCALES = ROOT / "projections" / "telling" / "locales"
TRANSLATED = [language for language in LANGUAGES if language != "en"]


def in_the_code(methods=None):
    with (LOCALES / "babel.cfg").open(encoding="utf-8") as config:
        configured, options = parse_mapping_cfg(config)

    def is_source(directory):
        return Path(directory).relative_to(ROOT).parts[0] in ("api", "projections")

    found = extract_from_dir(ROOT, methods or configured, options, directory_filter=is_source)
    return {message for _, _, message, *_ in found}


def written(language):
    with (LOCALES / f"{language}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_sentence_is_translated_and_no_other(language):
    assert {message.id for message in written(language) if message.id} == in_the_code()


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_every_form_and_the_same_placeholders(language):
    po = written(language)
    for message in filter(lambda message: message.id, po):
        english, translated = forms(message.id), forms(message.string)
        assert all(translated) and not message.fuzzy, message.id
        assert len(translated) == (po.num_plurals if message.pluralizable else 1), message.id
        assert list(map(placeholders, translated)) == list(map(placeholders, english)), message.id


@pytest.mark.parametrize("language", TRANSLATED)
def test_we_read_a_catalogue_as_babel_does(language):
    babels = {forms(message.id)[0]: forms(message.string) for message in written(language) if message.id}
    assert catalogue(language).forms == babels


def test_no_module_with_sentences_is_left_out_of_the_extraction():
    speaking = [
        path.relative_to(ROOT).as_posix()
        for package in ("api", "projections")
        for path in (ROOT / package).rglob("*.py")
        if path.name == "phrases.py" or "telling.phrases import" in path.read_text(encoding="utf-8")
    ]
    assert in_the_code([(path, "projections.telling.extraction:phrases") for path in speaking]) == in_the_code()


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
