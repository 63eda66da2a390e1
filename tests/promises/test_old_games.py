"""A game that was written from the manual of release 1.0.0, which could not know the names that came later."""

import re
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tests.promises.test_upgraded import FIRST_COMMIT
from tests.support.http import Site
from tests.support.skirmish import audited
from tracker.rules.registry import GAMES


@cache
def old_example():
    command = ["git", "show", f"{FIRST_COMMIT}:docs/new-game.md"]
    page = subprocess.check_output(command, cwd=Path(__file__).parents[2], encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]


@pytest.mark.parametrize(
    ("action", "kind", "latest"), [("advance", "sun_moved", 2), ("loot", "sun_moved", 1), ("advance", "went_hungry", 1)]
)
def test_it_plays_on_and_is_upgraded_unless_version_2_has_taken_a_name(tmp_path, monkeypatch, action, kind, latest):
    code = old_example().replace('command = "advance"', f'command = "{action}"').replace("sun_moved", kind)
    (tmp_path / f"old_{action}_{kind}.py").write_text(code, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(GAMES, ("barricade", 1), f"old_{action}_{kind}")
    with Site(tmp_path / "data") as site:
        moderator = site.campaign("barricade")
        moderator.post("characters", {"name": "Ana", "nerve": 5})
        moderator.post("fights", {"party": ["c1"], "nights": 1})
        assert moderator.post(f"fights/1/{action}")["status"] == "won"
        site.restart()
        assert moderator.get()["latest_version"] == latest
        if latest == 1:
            moderator.refuses("upgrade", status=(404, 409))
        else:
            moderator.post("upgrade")
        moderator.post("fights", {"party": ["c1"], "nights": 1})
        assert moderator.post(f"fights/2/{action}")["version"] == latest
        assert audited(moderator).ok


@pytest.mark.parametrize(
    ("command", "field"), [("AddCharacter", "group"), ("StartFight", "name"), ("StartFight", "opening")]
)
def test_a_field_of_its_own_stays_its_own(tmp_path, monkeypatch, command, field):
    head = re.search(rf"class \w+\({command}.*\n", old_example())[0]
    code = old_example().replace(head, f'{head}    {field}: str = ""\n')
    (tmp_path / f"old_{field}.py").write_text(code, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(GAMES, ("barricade", 1), f"old_{field}")
    own = {command: {field: "Blue"}}
    with Site(tmp_path / "data") as site:
        moderator = site.campaign("barricade")
        moderator.post("characters", {"name": "Ana", "nerve": 5, **own.get("AddCharacter", {})})
        moderator.post("fights", {"party": ["c1"], "nights": 1, **own.get("StartFight", {})})
        assert moderator.post("fights/1/advance")["status"] == "won"
        assert moderator.get()["latest_version"] == 1
        export = moderator.download("export")
        assert f'"{field}":"Blue"'.encode() in export and b"fight_named" not in export
        assert audited(moderator).ok
