import csv
import io

import pytest

from tests.support.http import Site


@pytest.mark.parametrize(
    ("label", "cell"),
    [("9 mm", "9 mm"), ("Œuf dur", "Œuf dur"), ("=Big", "'=Big"), ("Salt, pepper", "own"), ("knife", "own")],
)
def test_own_gear_is_exported_by_its_label_if_an_import_would_read_that_back(tmp_path, label, cell):
    with Site(tmp_path) as site:
        moderator = site.campaign("d20")
        moderator.post("library/weapons", {"name": "own", "label": label, "damage": "1d6"})
        moderator.post("library/items", {"name": "egg", "label": "Œuf dur", "life": 1})
        moderator.post("characters", {"name": "Ana", "weapons": [{"name": "own", "ammo": 3}], "items": {"egg": 2}})
        (row,) = csv.DictReader(io.StringIO(moderator.download("characters.csv").decode("utf-8-sig")))
    assert (row["weapons"], row["items"]) == (f"{cell} (3)", "Œuf dur (2)")
