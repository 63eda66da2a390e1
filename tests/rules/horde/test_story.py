"""H19."""

from tests.rules.horde.table import ANA, BEN, Table, every, malformed, not_now, only, someone


def two_of_five_killed():
    table = Table(someone(attack=8, armour=100)).meet(5)
    table.advance()
    return table


def tell(table, who="c1", **claims):
    told = only("narrated", table.give("narrate", who=who, text="Swings the axe.", **claims))
    assert told.text == "Swings the axe."
    return told.hits, told.kills, told.result


def test_no_more_kills_are_released_than_the_rounds_have_computed():
    table = two_of_five_killed()
    table.give("release", kill=1)
    with not_now("kill"):
        table.give("release", kill=2)
    table.give("release", kill=1)
    table.advance()
    table.give("release", kill=2)
    assert table.shown()["story"]["party"]["may_kill"] == 4


def test_no_more_enemies_are_released_than_there_are_but_those_attacked_can_be_released_to_die():
    table = two_of_five_killed()
    with not_now("attack"):
        table.give("release", attack=6)
    with malformed("attack"):
        table.give("release")
    table.give("release", attack=5)
    table.give("release", kill=2)
    assert tell(table, kills=2) == (0, 2, None)
    assert tell(table, hits=5) == (3, 0, "miss")


def test_what_is_claimed_too_early_is_a_miss_and_the_text_is_kept():
    table = two_of_five_killed()
    assert tell(table, hits=1) == (0, 0, "miss")
    table.give("release", attack=1)
    assert tell(table, hits=1) == (1, 0, None)
    assert tell(table, kills=1) == (0, 0, "miss")
    table.give("release", kill=1)
    assert tell(table, kills=1) == (0, 1, None)
    assert tell(table, kills=1) == (0, 0, "miss")


def test_against_humans_it_is_blocked_and_each_side_has_its_own_story():
    table = Table(ANA, BEN).duel()
    table.give("release", attack=1, to="opponents")
    assert tell(table, "c1", hits=1) == (0, 0, "blocked")
    assert tell(table, "c2", hits=1) == (1, 0, None)


def test_the_story_goes_on_while_dice_are_awaited_and_after_the_end():
    table = Table(ANA).meet(2)
    table.advance()
    assert table.shown()["status"] == "won"
    table.give("release", kill=2)
    assert tell(table, kills=2) == (0, 2, None)
    table.meet(20).advance()
    assert tell(table) == (0, 0, None)
    assert table.waiting == ("faces", "c1")


def test_someone_withdrawn_may_tell_their_part_but_a_bystander_has_none():
    table = Table(ANA, BEN, someone()).meet(5, ["c1", "c2"])
    table.give("withdraw", who="c2", reason="Runs for the van.")
    assert tell(table, "c2") == tell(table, None) == (0, 0, None)
    with not_now("who"):
        tell(table, "c3")


def test_narration_changes_no_die_and_no_number():
    silent, told = (Table({**ANA, "rescue": "auto"}, someone(), dice="sealed").meet(6) for _ in range(2))
    told.give("release", attack=3)
    tell(told, hits=2, kills=1)
    events = silent.advance()
    assert every("die_rolled", events)
    assert told.advance() == events
