from openpyxl.utils import get_column_letter

from api.spreadsheets.grid import _letters


def test_a_column_is_named_as_a_spreadsheet_names_it():
    assert all(_letters(column) == get_column_letter(column) for column in range(1, 16_385))
