"""H10 to H16."""

import pytest

from tests.rules.horde.table import Table, every, not_now, only, someone


def dice(events):
    return [(die.label, die.sides) for die in every("die_rolled", events)]


def test_dice_fall_as_attacker_target_defence_rescue_bite():
    table = Table(someone(), someone(rescue="auto"), bite_die=6)
    table.meet([{"count": 1, "attack": 1}, {"count": 2, "attack": 2}])
    assert dice(table.advance(3, 1, 9, 9, 2)) == [
        ("r1/zombies/1/attacker", 3),
        ("r1/zombies/1/target", 2),
        ("r1/zombies/1/defence/c1", 10),
        ("r1/zombies/1/rescue/c2", 10),
        ("r1/zombies/1/bite/c2", 6),
    ]


def test_a_choice_among_one_takes_no_die_nor_do_zombies_that_attack_alike():
    table = Table(someone(armour=4)).meet([{"count": 1, "stamina": 1}, {"count": 1}])
    assert dice(table.advance(1)) == [("r1/zombies/1/defence/c1", 10)]


@pytest.mark.parametrize(("face", "attack", "group"), [(1, 1, "Slow"), (2, 1, "Slow"), (3, 5, "Fast")])
def test_the_attacking_zombie_is_counted_through_the_groups(face, attack, group):
    table = Table(someone()).meet(
        [{"count": 2, "attack": 1, "name": "Slow"}, {"count": 1, "attack": 5, "name": "Fast"}]
    )
    assert only("chance_opened", table.advance(face, 10)).group == group
    assert table.sheet("c1")["stamina"] == 20 - attack


def test_targets_are_counted_in_roster_order():
    table = Table(someone(), someone(), someone()).meet_one_chance(party=["c3", "c1", "c2"])
    assert only("chance_opened", table.advance(1, 1)).target == "c3"


@pytest.mark.parametrize(("target_fallen", "faces", "target"), [(True, (1, 1), "c1"), (False, (1,), "c2")])
def test_zombies_go_for_the_fallen_only_if_the_settings_say_so(target_fallen, faces, target):
    table = Table(someone(stamina=0), someone(), target_fallen=target_fallen).meet_one_chance()
    assert only("chance_opened", table.advance(*faces)).target == target


def test_humans_neither_go_for_the_fallen_nor_bite():
    table = Table(someone(attack=2, stamina=0), someone(attack=3), someone(stamina=0, npc=True), someone(npc=True))
    chance = only("chance_opened", table.duel(2).advance(10))
    assert (chance.attacker, chance.target) == ("c2", "c4")
    assert (table.sheet("c4")["stamina"], table.infections()) == (17, [])


@pytest.mark.parametrize(
    ("guard", "face", "fended"), [(5, 4, True), (5, 5, False), (0, 1, True), (0, 2, False), (11, 10, True)]
)
def test_a_face_below_the_guard_fends_off_and_so_does_a_one(guard, face, fended):
    table = Table(someone(armour=guard)).meet_one_chance(guard + 4)
    assert only("defence_rolled", table.advance(face)).fended == fended
    assert (table.sheet("c1")["stamina"] == 20) == fended


def test_someone_who_is_down_has_only_their_armour():
    table = Table(someone(stamina=0, defence=9, armour=2), someone()).meet_one_chance()
    roll = only("defence_rolled", table.advance(1, 2))
    assert (roll.guard, roll.fended, roll.defence) == (2, False, 8)


@pytest.mark.parametrize("face", [1, 10])
@pytest.mark.parametrize(
    ("defence", "armour", "breaks", "after"),
    [(1, 2, True, (0, 2)), (0, 2, True, (0, 1)), (0, 2, False, (0, 2)), (0, 0, True, (0, 0))],
)
def test_every_roll_wears_defence_and_then_armour_that_breaks(defence, armour, breaks, after, face):
    table = Table(someone(defence=defence, armour=armour, armour_breaks=breaks)).meet_one_chance(7)
    table.advance(face)
    assert (table.sheet("c1")["defence"], table.sheet("c1")["armour"]) == after


@pytest.mark.parametrize(("stamina", "status"), [(5, "able"), (4, "down"), (-5, "down"), (-6, "dead")])
def test_stamina_goes_below_zero_and_death_comes_at_minus_the_maximum(stamina, status):
    table = Table(someone(max_stamina=10, stamina=stamina), someone()).meet_one_chance()
    events = table.advance(1, 10)
    assert (table.sheet("c1")["stamina"], table.sheet("c1")["status"]) == (stamina - 4, status)
    assert len(every("character_died", events)) == 1 - len(every("bitten", events)) == (status == "dead")


@pytest.mark.parametrize(
    ("bite_die", "faces", "bitten"), [(0, (), False), (1, (), True), (6, (1,), True), (6, (2,), False)]
)
def test_a_hit_bites_on_a_one_of_the_bite_die(bite_die, faces, bitten):
    table = Table(someone(), bite_die=bite_die).meet_one_chance()
    table.advance(10, *faces)
    assert (table.sheet("c1")["bitten"], table.waiting) == (bitten, ("advance",))


@pytest.mark.parametrize(("stamina", "hours"), [(20, 1 + 3 * 16), (4, 1), (1, 1)])
def test_the_stamina_left_sets_the_hours_left(stamina, hours):
    table = Table(someone(stamina=stamina), infection_base_hours=1, infection_hours_per_stamina=3).meet_one_chance()
    assert only("bitten", table.advance(10)).hours == hours


def test_a_further_bite_keeps_the_earlier_deadline_and_healing_does_not_move_it():
    table = Table(someone(), bite_die=2).meet_one_chance()
    table.advance(10, 1)
    table.advance(10, 1)
    assert table.infections()[0]["minutes_left"] == (6 + 2 * 12) * 60
    table.rule("c1", set={"stamina": 20})
    assert only("bitten", table.advance(10, 1)).hours == 6 + 2 * 16
    assert table.infections()[0]["minutes_left"] == (6 + 2 * 12) * 60


def test_the_last_hit_gets_its_bite_check_and_the_chances_left_are_dropped():
    table = Table(someone(stamina=4), bite_die=2).meet(5)
    table.advance(10)
    assert table.waiting == ("faces", "c1")
    events = table.give("faces", faces=[1])
    assert [event.kind for event in events][-3:] == ["bitten", "chance_closed", "fight_ended"]
    assert (table.shown()["status"], table.sheet("c1")["status"]) == ("lost", "down")
    with not_now():
        table.advance()


def test_a_fight_between_humans_shows_no_zombies():
    assert "zombies" not in Table(someone(), someone()).duel().shown()
