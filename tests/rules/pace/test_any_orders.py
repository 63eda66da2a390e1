"""What holds for any orders, moves given ahead and settings, among rewinds, rulings, deadlines and secret bites."""

import io
import json

import pytest

from projections.telling.orders import read_back
from projections.telling.replay import replay
from tests.audit.stories import audited
from tests.support.game import Game
from tests.support.party import PARTY
from tests.support.signing import PlayerKey
from tests.support.witness import Witness, settle
from tests.support.years import Years, any_signature
from tracker.audit import audit
from tracker.fairness.dice import face as real
from tracker.forecast.odds import forecast
from tracker.forecast.situations import proposed
from tracker.keys import check_ed25519
from tracker.rules.campaign.running import MAX_IN_A_ROW
from tracker.rules.play import MAX_EVENTS_A_COMMAND

GAMES = ("horde", "d20")
DICE = ("sealed", "sealed", "table", "cut", "sealed", "beacon")
EVERYONE = ["c1", "c2", "c3", "c4"]
HOUSE = {
    "horde": {
        "rescue_by": ("die", "die", "moderator"),
        "bite_hours_by": ("formula", "moderator"),
        "stamina_counts": (False, True),
    },
    "d20": {"bite_below": (50, 100), "stun_turns": (1, 3), "approach_step": (1, 2)},
}
NEW = {
    "horde": {"rescue_left_to_orders", "ran_on", "run_stopped", "run_held"},
    "d20": {"move_planned", "plan_settled", "orders_called", "order_followed", "ran_on", "run_stopped", "run_held"},
}


class Paced(Years):
    def __init__(self, rules, dice, seed):
        super().__init__(rules, dice, seed)
        house = {name: self.random.choice(values) for name, values in HOUSE[rules].items()}
        self.game.give("configure", settings={"runs_by_itself": seed != 4, "wait_seconds": 400, **house})
        for who in list(self.game.state.characters):
            self.game.give("give_orders", character=who, **self.orders(who))

    def orders(self, who):
        choice, everyone = self.random.choice, sorted(self.game.state.characters)
        if self.game.state.rules == "horde":
            return {
                "rescue": choice(("ask", "ask_first", "ask_first", "auto", "never")),
                "rescue_whom": self.random.sample(everyone, choice((0, 0, 4))),
                "rescue_per_round": choice((0, 1, 2)),
                "rescue_bitten": choice(("same", "never", "always")),
            }
        if_away = {
            "action": choice(("attack", "attack", "protect", "nothing")),
            "target": choice(("nearest", "weakest", "strongest")),
            "weapon": choice((None, self.weapon(who))),
            "heal_under": choice((0, 50)),
            "heal_with": choice((None, "medkit", "smoke", "Thé")),
            "flee_under": choice((0, 0, 20)),
            "at_once": choice((False, False, True)),
        }
        return {"if_away": if_away}

    def weapon(self, who):
        return self.random.choice(["fists", *(one.name for one in self.game.state.sheet(who).weapons)])

    def intent(self, who):
        choice = self.random.choice
        item = choice([*sorted(self.game.state.sheet(who).items), "bandage"])
        attack = {"action": "attack", "weapon": self.weapon(who), "target": choice((None, "e1", "e2"))}
        others = {"action": choice(("approach", "protect", "flee"))}, {"action": "flee", "hide": True}
        return choice(
            (attack, attack, attack, {"action": "use", "item": item, "target": choice((None, "c1"))}, *others)
        )

    def next_command(self):
        game, luck = self.game, self.random.random()
        who = self.random.choice(sorted(game.state.characters))
        fight = game.state.characters[who].fight
        if luck < 0.05:
            return "give_orders", {"character": who, **self.orders(who)}
        if luck < 0.07:
            return "ruling", {"character": who, "set": self.orders(who), "reason": "As asked."}
        if fight and luck < 0.12:
            return "hold", {"fight": fight}
        if fight and luck < 0.3 and game.state.rules == "d20":
            moves = {"move": self.intent(who), "fallback": self.random.choice((None, self.intent(who)))}
            return "plan", {"fight": fight, "who": who, **moves}
        return super().next_command()


@pytest.mark.parametrize("rules", GAMES)
def test_every_command_ends_within_the_limits_and_every_play_verifies(rules):
    kinds = set()
    for seed, dice in enumerate(DICE):
        size = 0
        for game in Paced(rules, dice, seed).play(110):
            made, size = [record.event.kind for record in game.records[size:]], game.state.size
            assert len(made) < MAX_EVENTS_A_COMMAND
            assert made.count("ran_on") <= MAX_IN_A_ROW
            kinds.update(made)
        assert game.folded() == game.state
        assert game.book.revive_state(json.loads(json.dumps(game.book.dump_state(game.state)))) == game.state
        for fight in (None, *range(1, game.state.fights_started + 1)):
            file = io.BytesIO(game.file(fight, member=None))
            verdict = audit(file, check_signature=check_ed25519, check_beacon=any_signature)
            assert (verdict.checks["rules"], verdict.problems) == ("proved", []), (seed, fight)
        assert all(step.text for step in replay(io.BytesIO(game.file()), ("de", "fr")[seed % 2]))
        assert all(read_back(game.book, game.state, who)["text"] for who in game.state.characters)
    assert NEW[rules] <= kinds


def ordered_party(rules, **campaign):
    game = Game(rules, **campaign)
    for who, sheet in zip(EVERYONE, PARTY, strict=True):
        game.add(**(sheet if rules == "horde" else {"name": sheet["name"], "life": 45, "reaction": "take"}))
        game.give("add_member", name=sheet["name"], characters=[who])
    return game


def give_orders(game):
    """Nobody is waited for. In horde, a known bite would turn each of them from a rescuer into a bystander."""
    horde = {"rescue": "auto", "rescue_bitten": "never"}
    orders = horde if game.state.rules == "horde" else {"if_away": {"action": "attack", "at_once": True}}
    for member, who in enumerate(EVERYONE, 2):
        game.give("give_orders", by=f"m{member}", character=who, **orders)


def set_up(rules):
    foes = {"zombies": [{"count": 19}]} if rules == "horde" else {"enemies": [{"kind": "shambler", "count": 8}]}
    return {"party": EVERYONE, **foes}


@pytest.mark.parametrize("rules", GAMES)
def test_the_public_events_are_the_same_whether_every_secret_check_bites_or_none(rules, monkeypatch):
    def played(face):
        monkeypatch.setattr("tracker.fairness.dice.secret_key", lambda key, pepper: b"secret")
        monkeypatch.setattr(
            "tracker.fairness.dice.face", lambda key, *die: face if key == b"secret" else real(key, *die)
        )
        game = ordered_party(rules, settings={"runs_by_itself": True, "secret_bites": True, "bite_die": 2})
        give_orders(game)
        game.give("start_fight", **set_up(rules))
        shown = []
        while game.state.fights:
            shown.append((game.shown(), game.sheets(None)))
            game.give("advance")
        return [record for record in game.records if not record.event.secret], shown, game.infections()

    (*bitten, infections), (*spared, none) = played(1), played(2)
    assert (bool(infections), none) == (True, [])
    assert bitten == spared
    assert {event.cause for _, _, event in bitten[0] if event.kind == "run_stopped"} >= {"bite_check"}


@pytest.mark.parametrize("rules", GAMES)
def test_signed_orders_and_witnessed_dice_give_a_blind_verdict_with_no_flag(rules):
    game = ordered_party(rules, dice="witnessed", settings={"runs_by_itself": True, "bite_die": 4})
    witness = Witness(game)
    for member in ("m2", "m3", "m4", "m5"):
        key = PlayerKey(game.signer.campaign, member)
        game.give("change_key", by=member, member=member, **key.enrolment())
        game.keys[member] = key
    game.give("ruling", character="c1", infection_hours=90, reason="An old bite.")
    game.give("acknowledge", by="m2", character="c1", through=game.state.size)
    give_orders(game)
    game.give("start_fight", **set_up(rules), **({"first": "enemies"} if rules == "d20" else {}))
    settle(witness)
    if rules == "d20":
        game.give("plan", by="m2", who="c1", move={"action": "protect"})
    while game.state.fights:
        game.give("advance")
        settle(witness)
    assert "ran_on" in {record.event.kind for record in game.records}
    verdict = audited(game.file(1, member=None), trust=[witness.key]).as_json()
    assert (verdict["standing"], verdict["flags"]) == ("blind", [])


def test_a_forecast_follows_the_orders_and_knows_of_an_open_bite():
    def odds(game):
        start = game.book.codec.load(game.book.commands["start_fight"], set_up(game.state.rules))
        return forecast(proposed(game.book, game.state, start), 40).as_json()

    d20 = ordered_party("d20", settings={"runs_by_itself": True})
    assert odds(d20)["escaped"] == 0
    for who in EVERYONE:
        d20.give("give_orders", character=who, if_away={"flee_under": 99, "at_once": True})
    d20.give("ruling", character="c1", set={"life": 90}, reason="Rested.")
    assert odds(d20)["won"] == 0

    def horde(rescue, bitten, once_bitten="same"):
        game = ordered_party("horde", settings={"bite_die": 0})
        for who in EVERYONE:
            game.give("give_orders", character=who, rescue=rescue, rescue_bitten=once_bitten)
            game.give("ruling" if bitten else "secret_ruling", character=who, infection_hours=9, reason="A nip.")
        return odds(game)

    assert (
        horde("never", True, "always")
        == horde("auto", False)
        != horde("never", False)
        == horde("never", False, "always")
    )
