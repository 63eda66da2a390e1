"""What the host's commands say in a directory whose database is gone."""

import pytest

from tests.support.http import Site
from tracker.config import SQLITE_FILE


@pytest.mark.parametrize("name", ["doctor --offline", "backup", "check", "welcome"])
def test_a_lost_database_is_not_taken_for_a_mistyped_directory(name, command, tmp_path):
    with Site(tmp_path):
        pass
    (tmp_path / SQLITE_FILE).unlink()
    before = set(tmp_path.iterdir())
    refused = command(*name.split(), "--data", tmp_path)
    assert refused.exit_code == 1 and "is missing or empty. Put it back, or restore a backup" in refused.output
    assert set(tmp_path.iterdir()) == before
