"""What a game's own classes can rely on: their JSON in each version, their mistakes, and the fold."""

from dataclasses import dataclass, field, make_dataclass
from types import SimpleNamespace
from typing import Annotated, Any

import pytest

from tests.audit.tables import begun, fought
from tests.rules.campaign.refusals import told
from tracker.rules import registry
from tracker.rules.campaign.fights import Beacon, End, TimeOut
from tracker.rules.campaign.flags.given import conduct_in
from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.campaign.roll_events import RollWithheld
from tracker.rules.codec import Codec
from tracker.rules.events import Conduct, Record
from tracker.rules.fold import Fold
from tracker.rules.refusal import Malformed
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import fields_of
from tracker.rules.state import Mark
from tracker.rules.things import ByThing
from tracker.rules.values import Between, Internal, Length, Matches, Since, Some


@dataclass(frozen=True, kw_only=True)
class Crate:
    name: str
    note: str | None = None
    extra: Any = None
    lost: Annotated[bool, Internal] = False
    weight: Annotated[int, Between(0, 9), Since(2)] = 0


@dataclass(frozen=True, kw_only=True)
class Store:
    loads: Annotated[dict[str, tuple[int, ...]], ByThing, Since(2)] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Shelf:
    tags: Annotated[Any, Since(2)] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Haul:
    from_: str | None = None
    to: Annotated[tuple[str, ...], Length(2, 3)] | None = None
    crate: Annotated[dict[str, Any], Some(Crate)] = field(default_factory=dict)


@pytest.mark.parametrize(("version", "later"), [(1, {}), (2, {"weight": 0})])
def test_a_reply_has_the_defaults_of_its_version_and_the_log_has_no_later_default(version, later):
    codec = Codec({}, version)
    assert codec.dump(Crate(name="Tins")) == {"name": "Tins", "lost": False}
    assert codec.show(Crate(name="Tins")) == {"name": "Tins", "lost": False, **later}
    assert codec.show(Crate(name="Tins", note="Dented", extra=0)).items() >= {"note": "Dented", "extra": 0}.items()


def test_a_field_that_python_has_no_name_for_is_written_as_it_is_read():
    codec, given = Codec({}, 2), {"from": "c1", "crate": {"note": "Dented"}}
    assert codec.dump(codec.load(Haul, given)) == given


@pytest.mark.parametrize(
    ("cls", "given", "refusal"),
    [
        (Crate, {}, "malformed name"),
        (Haul, {"from": 7}, "malformed from"),
        (Haul, {"crate": {"weight": 10}}, "malformed crate.weight"),
        (Haul, {"crate": {"lost": True}}, "malformed crate.lost"),
        (Haul, {"\ud800" + "x" * 99: 1}, "malformed ?" + "x" * 59),
    ],
    ids=["required", "optional", "some fields", "internal", "a long key"],
)
def test_a_wrong_field_is_named(cls, given, refusal):
    assert told(lambda: Codec({}, 2).load(cls, given)) == refusal


def test_a_short_list_is_told_how_much_it_must_hold():
    with pytest.raises(Malformed, match="at least 2"):
        Codec({}).load(Haul, {"to": ["c1"]})


def test_things_are_escaped_in_the_log_alone():
    codec, store = Codec({}, 2), Store(loads={"Œuf": (1, 2)})
    logged = {"loads": {"\\u{152}uf": (1, 2)}}
    assert (codec.dump(store), codec.show(store)) == (logged, {"loads": {"Œuf": (1, 2)}})
    assert codec.revive(Store, {"loads": {"\\u{152}uf": [1, 2]}}) == codec.load(Store, logged) == store


@pytest.mark.parametrize("way", ["load", "revive"])
def test_a_default_that_can_change_is_never_shared(way):
    read = getattr(Codec({}, 2), way)
    assert read(Shelf, {}).tags is not read(Shelf, {}).tags
    assert Codec({}, 2).load(Haul, {}) == Haul()


def test_a_class_that_finishes_itself_does_so_when_it_is_loaded():
    def double(self):
        self.count *= 2

    assert (
        Codec({})
        .load(make_dataclass("Pair", [("count", int)], namespace={"__post_init__": double}), {"count": 2})
        .count
        == 4
    )


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ((int | None, 1), "must default to None"),
        ((Annotated[int, Since(2)],), "needs a default"),
        ((float, 0.5), "cannot be written to the log"),
    ],
    ids=["optional", "later", "float"],
)
def test_a_field_that_the_log_could_not_give_back_is_a_mistake(declared, words):
    with pytest.raises(TypeError, match=words):
        fields_of(make_dataclass("Wrong", [("count", *declared)]))


def test_a_game_has_the_shared_versions_from_its_own_first_on(monkeypatch):
    games = [("old", 1), ("old", 8), ("new", 2)]
    monkeypatch.setattr(registry, "GAMES", dict.fromkeys(games, "tracker.rules.horde"))
    assert [registry.versions(name) for name in ("old", "new", "none")] == [[1, 2, 8], [2], []]


def test_a_command_is_known_by_the_version_that_brought_it():
    assert [registry.version_with("horde", command) for command in ("roll", "transfer")] == [1, 2]


def test_nobody_can_post_a_timeout_or_a_beacon():
    def path(action):
        return type("Own", (action,), {}).path

    assert [path(action) for action in (End, TimeOut, Beacon)] == ["fights/{fight}/end", None, None]


def test_a_stored_gap_comes_back_as_what_was_withheld():
    book = registry.rulebook("horde")
    gaps = [book.record({"n": 9, "kind": "withheld", "data": {"who": who, "bite": False}}).event for who in ("c1", "")]
    assert gaps == [Withheld(who="c1", bite=False), RollWithheld()]


def test_the_conduct_of_a_command_is_that_of_all_its_events():
    told = [Conduct(helped=("c1",)), Conduct(helped=("c2",), partial=True)]
    records = [Record(1, 1, SimpleNamespace(kind="chose", conduct=lambda one=one: one)) for one in told]
    book = SimpleNamespace(telling_conduct=frozenset({"chose"}))
    assert conduct_in(book, records, {"chose"}) == Conduct(helped=("c1", "c2"), partial=True)


def test_a_fold_that_skips_the_working_reaches_the_same_state():
    game = begun()
    game.give("advance")
    game.give("roll", dice="d6")
    fold = Fold(game.book.blank(), settle=game.book.settle)
    for record in game.records:
        fold.skip_to(record.n) if record.event.kind in game.book.inert else fold.take(record)
        assert fold.campaign.size == record.n == (fold.fight or fold.campaign).size
    fold.end_command()
    assert fold.campaign == game.state


def test_a_fold_follows_the_closed_fight_that_an_event_belongs_to():
    game = fought(rounds=0)
    closed, size = game.book.codec.clone(game.fight()), game.state.size
    game.give("roll", dice="d6")
    game.give("name_fight", name="The first")
    fold = Fold(game.book.blank(), {1: closed}.get)
    fights = [fold.take(record) for record in game.records]
    assert (fights[size], fights[-1]) == (None, game.fight())


def test_only_things_are_unescaped_and_only_from_version_2_on():
    key = Annotated[str, Matches("[a-z{}0-9\\\\]+", "small letters")]
    bag = make_dataclass("Bag", [("things", Annotated[dict[key, int], ByThing]), ("others", dict[str, int])])
    escaped = {"\\u{152}uf": 1}
    loaded = [Codec({}, version).load(bag, {"things": escaped, "others": escaped}) for version in (1, 2)]
    assert loaded == [bag(escaped, escaped), bag({"Œuf": 1}, escaped)]


def test_a_rulebook_knows_which_events_change_nothing():
    inert = Rulebook(registry.rulebook("horde").rules, 2).inert
    assert ("die_rolled" in inert, "bitten" in inert) == (True, False)


@pytest.mark.parametrize(("bite", "secret"), [(True, [False, True]), (False, [False])])
def test_a_withheld_ruling_may_have_undone_a_secret_and_a_withheld_check_cannot(bite, secret):
    campaign = begun().state
    campaign.update("c1", marks=tuple(Mark(n=n, bite=True, deadline=60, secret=n == 2) for n in (1, 2)))
    Withheld(who="c1", bite=bite).apply(campaign, None, 3)
    assert [mark.secret for mark in campaign.characters["c1"].marks] == secret
