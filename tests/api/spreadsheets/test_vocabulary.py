import pytest
from babel.messages.pofile import read_po

from api.spreadsheets.games import d20, horde
from api.spreadsheets.vocabulary import key_of, spellings
from api.translations import LOCALES


@pytest.mark.parametrize("language", ["de", "fr"])
@pytest.mark.parametrize("domain", ["pages", "python"])
def test_a_word_that_a_moderator_reads_on_a_page_or_in_a_post_is_understood_in_a_spreadsheet(domain, language):
    with (LOCALES / language / f"{domain}.po").open("rb") as file:
        shown = [message for message in read_po(file) if message.id and not message.pluralizable]
    tables = [table for game in (horde, d20) for table in (game.DIALECT.fields, game.DIALECT.values)]
    known = [spellings(name, table) for table in tables for name in table]
    pairs = [(message.string, keys) for message in shown for keys in known if key_of(message.id) in keys]
    assert len(pairs) > 20
    assert [word for word, keys in pairs if key_of(word) not in keys] == []
