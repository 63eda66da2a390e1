import pytest

from tracker.rules import registry
from tracker.rules.refusal import Malformed


def test_a_new_campaign_gets_the_newest_version_of_its_own_game(monkeypatch):
    monkeypatch.setitem(registry.GAMES, ("horde", 99), registry.GAMES["horde", 1])
    assert registry.rulebook("horde") is registry.rulebook("horde", 99) is not registry.rulebook("horde", 1)
    assert registry.rulebook("d20").version == registry.versions("d20")[-1] < 99


@pytest.mark.parametrize(("name", "version", "field"), [("chess", None, "rules"), ("horde", 99, "version")])
def test_rules_that_do_not_exist_are_refused(name, version, field):
    with pytest.raises(Malformed) as refusal:
        registry.rulebook(name, version)
    assert refusal.value.field == field
