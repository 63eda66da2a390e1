import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tracker.config import ConfigError, load_config


def test_secrets_are_made_once_and_kept_for_the_owner(tmp_path):
    data = tmp_path / "new" / "data"
    with ThreadPoolExecutor(8) as pool:
        [config] = set(pool.map(lambda _: load_config(data, {}), range(8)))
    assert len({config.secret, config.host_token}) == 2
    assert config.secret not in repr(config)
    assert config.host_token not in repr(config)
    assert sorted(path.name for path in data.iterdir()) == ["host-token", "secret"]
    if os.name == "posix":
        assert [path.stat().st_mode & 0o077 for path in (data, *data.iterdir())] == [0, 0, 0]


def test_secrets_that_are_set_are_not_written_down(tmp_path):
    config = load_config(tmp_path, {"RECKON_SECRET": "s", "RECKON_HOST_TOKEN": "t", "RECKON_REDIS_URL": " "})
    assert (config.secret, config.host_token, config.redis_url, list(tmp_path.iterdir())) == ("s", "t", None, [])


def test_a_secret_saved_by_notepad_is_the_same_secret(tmp_path):
    (tmp_path / "secret").write_bytes(b"\xef\xbb\xbfabc\r\n")
    assert load_config(tmp_path, {}).secret == "abc"


def test_a_lost_secret_is_not_replaced_by_a_new_one(tmp_path):
    (tmp_path / "reckon.sqlite3").touch()
    with pytest.raises(ConfigError, match="not their master secret"):
        load_config(tmp_path, {})
    assert not (tmp_path / "secret").exists()


def test_postgresql_needs_a_shared_secret(tmp_path):
    with pytest.raises(ConfigError, match="RECKON_SECRET"):
        load_config(tmp_path, {"RECKON_DATABASE_URL": "postgresql://127.0.0.1/reckon"})


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("RECKON_DATABASE_URL", "mysql://root:hunter2@127.0.0.1/reckon"),
        ("RECKON_REDIS_URL", "127.0.0.1:6379"),
        ("RECKON_PUBLIC_URL", "https://["),
        ("RECKON_THREADS", "many"),
        ("RECKON_THREADS", "0"),
        ("RECKON_HOST_TOKEN", "Schlüssel"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(tmp_path, variable, value):
    with pytest.raises(ConfigError, match=variable) as refusal:
        load_config(tmp_path, {variable: value})
    assert "hunter2" not in str(refusal.value)
