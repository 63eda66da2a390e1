"""A proof knows only what its fight recorded, and must still accept all that was lawful."""

import pytest

from tests.audit.stories import audited
from tests.audit.tables import begun
from tracker.audit.archive import Archive


def proved(game):
    verdict = audited(game.file(1, member=None))
    assert (verdict.problems, verdict.checks["rules"]) == ([], "proved")
    return verdict


@pytest.mark.parametrize(("by", "choices"), [("m2", []), ("m3", ["delegated_move"]), ("m1", ["move_for_player"])])
def test_a_move_by_the_player_a_delegate_or_the_moderator(by, choices):
    game = begun()
    game.give("delegate", character="c1", to="m3", by="m2")
    game.give("give_orders", character="c1", rescue="ask", by=by)
    assert [choice.kind for choice in proved(game).discretion[1:]] == choices


def test_someone_who_comes_back_with_a_sheet_that_changed_outside():
    game = begun()
    game.give("withdraw", who="c1", reason="Runs.")
    game.give("ruling", character="c1", set={"attack": 9}, reason="Finds an axe.")
    game.give("reinforce", party=["c1"], reason="Back with the axe.")
    proved(game)


def test_a_secret_ruling_after_a_reveal_is_a_secret_again():
    game = begun()
    game.give("reveal", character="c1")
    game.give("secret_ruling", character="c1", infection_hours=5, reason="A scratch.")
    assert proved(game).pending == 1


def test_someone_whom_a_rewind_brings_back_with_orders_that_they_gave_outside():
    game = begun()
    start = game.state.size
    game.give("withdraw", who="c1", reason="Runs.")
    game.give("give_orders", character="c1", rescue="auto", by="m2")
    game.give("rewind", to=start, reason="A slip.")
    proved(game)


def test_an_archive_that_is_tidied_forgets_only_what_no_rewind_can_reach():
    game, archive = begun(), Archive()
    lines = list(map(game.book.line, game.events_of(1)))
    archive.keep(game.fight(), lines)
    archive.tidy({1})
    assert list(map(game.book.line, archive.past(game.book, 1))) == lines
    archive.tidy(set())
    with pytest.raises(KeyError):
        list(archive.past(game.book, 1))
