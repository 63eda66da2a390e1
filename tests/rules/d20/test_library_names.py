"""Which entry of a library a typed name means."""

from tracker.rules.d20.gear import Item
from tracker.rules.d20.library import Additions


def library(**labels):
    return Additions(items={name: Item(name=name, label=label) for name, label in labels.items()})


def test_a_name_comes_before_any_label_and_the_first_label_before_the_next():
    own = library(torch="Rope", rope="Long thing", pole="Long thing")
    assert [own.entry_called(typed).name for typed in (" ROPE", "long_thing")] == ["rope", "pole"]
    assert own.entry_called("ladder") is None


def test_each_library_answers_for_itself():
    assert [library(**{f"rope{n}": "Cord"}).entry_called("cord").name for n in range(20)] == [
        f"rope{n}" for n in range(20)
    ]
