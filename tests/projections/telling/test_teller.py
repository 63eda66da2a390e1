import io
from functools import cache

import pytest

from projections.telling.games import narration_of
from projections.telling.replay import replay
from projections.telling.teller import Teller
from tests.support.game import Game
from tests.support.party import dia_in_trouble
from tests.support.years import Years
from tracker.audit.walk import Fault
from tracker.language.catalogue import LANGUAGES
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import evolve
from tracker.rules.horde.rules import HordeRules
from tracker.rules.registry import games, rulebook
from tracker.rules.rulebook import Rulebook

PLAYED = [(rules, dice, seed) for rules in games() for seed, dice in enumerate(("table", "sealed", "cut", "beacon"))]


@cache
def years(rules, dice, seed):
    *_, game = Years(rules, dice, seed).play(250)
    return game


def told(game, lang="en", fight=None, **file):
    return list(replay(io.BytesIO(game.file(fight, **file)), lang))


def lines(steps):
    return [(step.text, step.sum, step.source) for step in steps if not step.bookkeeping]


def ana_is_bitten():
    game = dia_in_trouble()
    game.give("rescue", who="c3", faces=[9])
    game.give("rescue", who="c1", faces=[5])
    game.give("decline", who="c2")
    return game


def shambler_fight(**ana):
    game = Game("d20", dice="table")
    game.add("Ana", endurance=5, weapons=[{"name": "axe"}], **ana)
    game.give("start_fight", party=["c1"], enemies=[{"kind": "shambler"}])
    return game


@pytest.mark.parametrize("rules", games())
def test_every_event_and_command_has_a_sentence(rules):
    book, narration = rulebook(rules), narration_of(rules)
    assert set(book.events.values()) - {CommandGiven} <= set(narration.sentences)
    assert set(book.commands) == set(narration.commands)


def test_the_worked_example_reads_like_its_table():
    assert lines(told(ana_is_bitten(), fight=1))[2:] == [
        ("Round 1", None, ""),
        ("The party goes first.", "speed 22 > 15 zombies", "H1, from the text"),
        (
            "The party kills 7 zombies. 8 are left.",
            "strike 25, not above the horde's stamina of 60; 25 ÷ 4 = 6.25, rounded up",
            "H3, from the text",
        ),
        (
            "The zombies get 2 chances.",
            "attack 32 − guard 23 = pressure 9; 9 ÷ 4 = 2.25, rounded down",
            "H4, from the text",
        ),
        ("Chance 1 of 2: a zombie goes for Cem.", "target: d4 = 3", "H10, from the text"),
        ("Cem fends it off.", "d10 = 7, below guard 8; defence 8 → 7", "H11, from the text"),
        ("Chance 2 of 2: a zombie goes for Dia.", "target: d4 = 4", "H10, from the text"),
        ("Dia fails to fend it off.", "d10 = 4, not below guard 4; defence 4 → 3", "H11, from the text"),
        ("Ana, Ben and Cem can each try to rescue Dia.", None, "H12, from the text"),
        ("Cem steps in for Dia.", None, "H12, from the text"),
        (
            "The rescue fails: Dia is safe, but now Cem is the target.",
            "d10 = 9, not below guard 7; defence 7 → 6",
            "H12, house rule",
        ),
        ("Ana and Ben can each try to rescue Cem.", None, "H12, from the text"),
        ("Ana steps in for Cem.", None, "H12, from the text"),
        (
            "The rescue fails: Cem is safe, but now Ana is the target.",
            "d10 = 5, not below guard 5; defence 5 → 4",
            "H12, house rule",
        ),
        ("Ben can try to rescue Ana.", None, "H12, from the text"),
        ("Ben does not step in.", None, "H12, from the text"),
        ("Ana is hit, and loses 4 stamina.", "stamina 16 − 4 = 12", "H13, from the text"),
        ("Ana is bitten, and has at most 30 hours to live.", "6 + 2 × stamina 12 = 30", "H15, house rule"),
    ]


def test_the_german_game_is_told_in_its_own_words():
    said = [step.text for step in told(ana_is_bitten(), "de", fight=1)]
    assert "Es gibt 2 Zombie-Chancen." in said
    assert "Ana wird getroffen und verliert 4 Durchhaltevermögen." in said


def test_a_narrow_flight_is_told_in_french_with_its_parting_attack():
    game = shambler_fight()
    game.give("flee", who="c1", faces=[8, 3, 4, 13])
    assert [line[:2] for line in lines(told(game, "fr", fight=1))[5:]] == [
        ("Ana tente la fuite.", None),
        (
            "Ana réussit sa fuite, mais s’expose d’abord à une attaque.",
            "d20 = 8 contre endurance 5\xa0; 1 à 5 au-dessus",
        ),
        ("Ana perd 2 points d’endurance.", "endurance 5 → 3"),
        ("Rôdeur porte une dernière attaque à Ana à coups de dents.", None),
        ("Rôdeur touche.", "d20 = 3 contre combat 10"),
        ("Ana rate son esquive.", "d20 = 4 contre endurance 3"),
        ("Rôdeur inflige 13 points de dégâts.", "1d20\xa0: 13"),
        ("Ana perd 13 points de vie.", "vie 100 → 87"),
        ("Ana a pris la fuite.", None),
        ("Plus personne dans l’équipe n’est au combat. L’équipe s’est échappée.", None),
    ]


def test_an_axe_at_the_legs_shows_every_modifier():
    game = shambler_fight()
    game.give("attack", who="c1", target="e1", weapon="axe", aim="legs", faces=[7, 2])
    sums = {step.kind: step.sum for step in told(game, fight=1)}
    assert sums["hit_rolled"] == "d20 = 7 against 7 (combat 12 − 2 weapon − 3 legs)"
    assert sums["damage_rolled"] == "1d20+12: 2 + 12 = 14"


def test_dice_that_were_typed_days_apart_meet_in_one_step():
    game = Game(dice="table")
    for name in ("Ana", "Ben", "Ana", "Dia"):
        game.add(name, speed=len(game.state.characters), attack=8, defence=3, max_stamina=20)
    game.give("start_fight", party=["c1", "c2"], opponents=["c3", "c4"])
    game.give("advance", faces=[1])
    game.give("faces", faces=[2])
    step = next(step for step in told(game, fight=1) if step.kind == "chance_opened")
    assert [(die.sides, die.face, die.throw) for die in step.dice] == [(2, 1, None), (2, 2, None)]
    assert step.text == "Chance 1 of 2: Ana (c3) attacks Ben."


def test_a_rewind_undoes_a_bite_but_not_the_orders_given_since():
    game = dia_in_trouble()
    before = game.state.size
    game.give("give_orders", character="c2", rescue="never")
    game.give("pass")
    game.give("rewind", to=before, reason="Too soon.")
    steps = {step.kind: step for step in told(game, fight=1)}
    assert (steps["bitten"].undone, steps["orders_given"].undone, steps["fight_rewound"].undone) == (True, False, False)
    assert [(one.name, one.value) for one in steps["fight_rewound"].changes] == [("Dia", 12)]


@pytest.mark.parametrize(("rules", "dice", "seed"), PLAYED)
def test_whatever_is_played_can_be_told_in_every_language(rules, dice, seed):
    game = years(rules, dice, seed)
    for lang in LANGUAGES:
        steps = told(game, lang, member=None)
        assert [step.n for step in steps] == list(range(1, game.state.size + 1))
        for step in steps:
            assert step.text and not {*"{}\n"} & {*step.text}, step
            assert "None" not in f"{step.text} {step.sum or ''}", step
            assert step.mark or step.clause in (None, "H16", "D20"), step
            if step.fight and step.kind not in ("orders_given", "character_renamed", "wait_limited"):
                assert step.undone == game.fight(step.fight).is_undone(step.n), step


@pytest.mark.parametrize(("rules", "dice", "seed"), PLAYED)
def test_the_changes_add_up_to_the_fight_as_it_stands(rules, dice, seed):
    game, standing, zombies = years(rules, dice, seed), {}, {}
    for step in filter(lambda step: step.fight, told(game)):
        standing.setdefault(step.fight, {}).update({one.id: (one.status, one.value) for one in step.changes})
        zombies[step.fight] = step.zombies
    for number, charted in standing.items():
        shown = game.shown(number)
        present = {who: one for who, one in charted.items() if one[0] != "gone"}
        assert present == {one["id"]: (one["status"], one["pool"]["value"]) for one in shown["combatants"]}
        assert zombies[number] == shown.get("zombies")


@pytest.mark.parametrize("rules", games())
def test_every_die_is_shown_with_a_step_that_is_told(rules):
    steps = told(years(rules, "sealed", 1))
    fallen = [die for step in steps if step.kind == "die_rolled" for die in step.dice]
    shown = [die for step in steps if not step.bookkeeping and step.kind != "bite_checked" for die in step.dice]
    assert fallen and shown == fallen


def test_a_game_with_no_sentences_is_told_plainly():
    class Unheard(HordeRules):
        name = "unheard_of"

    game = ana_is_bitten()
    book = Rulebook(Unheard(), game.book.version)
    teller, state = Teller(book, "de", lambda *_: False), book.blank()
    steps = [teller.tell(record, state, evolve(state, record)) for record in game.records]
    last = {step.command or step.kind: step for step in steps}
    assert last["stamina_changed"].text == "Ana: stamina changed."
    assert (last["stamina_changed"].sum, last["stamina_changed"].clause) == ("before 16, after 12, cause: hit", "H13")
    assert last["decline"].text == "Die Spielleitung gibt den Befehl „decline“. (who: c2)"
    assert last["bitten"].text.startswith("Ana wird gebissen")
    assert [die.face for die in last["rescue_attempted"].dice] == [5]


def test_the_telling_stops_before_an_event_that_the_rules_do_not_give():
    forged, said = ana_is_bitten().file(1).replace(b'"hours":30', b'"hours":3'), []
    with pytest.raises(Fault):
        said.extend(step.kind for step in replay(io.BytesIO(forged)))
    assert "rescue_attempted" in said and "bitten" not in said


def after(game, command, **args):
    """What one command is told as."""
    size = game.state.size
    game.give(command, **args)
    return " ".join(step.text for step in told(game) if step.n > size and not step.bookkeeping)


def test_rare_moments_of_the_horde_game():
    game = dia_in_trouble()
    assert after(game, "deadline", seconds=90) == "Players now have 1 minute and 30 seconds for each decision."
    assert after(game, "ruling", character="c4", fate="dead", reason="A beam.") == (
        "The moderator makes a ruling on Dia. Dia dies, by the moderator's ruling. "
        "The attack comes to nothing: Dia has died."
    )
    game.give("end", reason="Enough.")
    assert "Dia is back among the living" in after(game, "ruling", character="c4", fate="alive", reason="Not Dia.")
    assert after(game, "ruling", character="c4", fate="retired", reason="Gone.").endswith("Dia leaves the story.")
    game.give("ruling", character="c1", set={"armour": 1, "max_armour": 3}, reason="Dented.")
    assert after(game, "repair", character="c1") == "Ana has their armour mended."


def test_a_round_that_is_too_long_for_one_command_pauses_and_goes_on(monkeypatch):
    monkeypatch.setattr("tracker.rules.campaign.fight_play.MAX_EVENTS_A_COMMAND", 4)
    game = Game(dice="table")
    game.add("Ana", speed=1, attack=0, defence=8, max_stamina=20)
    game.give("start_fight", party=["c1"], zombies=[{"count": 4}])
    assert after(game, "advance").endswith("The round pauses, with 2 chances to come.")
    assert after(game, "advance").startswith("Round 1 goes on.")


def test_rare_moments_of_a_d20_fight():
    game = shambler_fight(unarmed=True, reaction="counter", life=9)
    crippling = after(game, "attack", who="c1", target="e1", weapon="axe", aim="legs", faces=[7, 2])
    assert "Shambler is crippled for the rest of the fight." in crippling
    assert "The blow does not land: Shambler is reeling." in after(game, "advance", faces=[5, 2, 1])
    ruled = after(game, "enemy_ruling", enemy="e1", set={"label": "Old Tom"}, reason="It is him.")
    assert ruled.endswith("The sheet changes for Old Tom.")
    game = shambler_fight(reaction="take", max_life=9)
    assert after(game, "flee", who="c1", faces=[8, 3, 9, 2]).endswith(
        "Ana goes down. Ana escapes a bite. Nobody in the party is left standing. The party has lost."
    )


def test_d20_between_fights():
    game = Game("d20")
    game.add("Ana", life=50, items={"bandage": 1})
    assert after(game, "effort", character="c1", cost=1, reason="A wall.").endswith("Ana loses 1 point of endurance.")
    assert after(game, "use_item", character="c1", item="bandage") == "Ana uses a bandage. Ana regains 15 life points."
    assert "Ana rests for 1 hour. Ana regains 1 point of endurance." in after(game, "rest", hours=1)
    assert "Ana sleeps through the night." in after(game, "rest", night=True)
