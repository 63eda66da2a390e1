"""What holds for any legal play, with rulings, reinforcements and withdrawals at every kind of wait."""

import json
from dataclasses import replace
from io import BytesIO

import pytest

from tests.rules.horde.table import every
from tests.support.game import Game
from tests.support.horde_player import HordePlayer
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.rules.campaign.batch import Order
from tracker.rules.refusal import NotNow

SEEDS = range(20)
DICE = ("sealed", "table")


class Restarting(Game):
    """Goes through a snapshot after every command, and notes what it was given."""

    def __init__(self, *args, **campaign):
        self.given = []
        super().__init__(*args, **campaign)

    def give(self, command, /, **args):
        events = super().give(command, **args)
        self.given.append((command, args))
        revived = self.book.revive_state(json.loads(json.dumps(self.book.dump_state(self.state), sort_keys=True)))
        assert revived == self.state
        self.state = revived
        return events


class Trying(Game):
    """Before each command, tries every move that anyone could make."""

    def give(self, command, /, **args):
        if self.state.fights and (fight := self.shown())["waiting"]["for"] != "faces":
            tried = [("advance", None), ("pass", None)]
            tried += [(name, who) for name in ("rescue", "decline") for who in self.state.characters]
            listed = {(move["action"], move["who"]) for move in fight["moves"] if not move["refused"]}
            assert {move for move in tried if self._accepts(*move)} == listed
            assert set(fight["waiting"]["who"]) == {who for name, who in listed if name == "decline"}
        return super().give(command, **args)

    def _accepts(self, name, who):
        action = self.book.codec.load(self.book.commands[name], {"who": who} if who else {})
        try:
            self.book.execute(self.state, Order(command=action, by="m1", at=0, fight=self.fight().number), self.inputs)
        except NotNow:
            return False
        return True


def outcomes(game):
    bookkeeping = ("command_given", "dice_awaited", "faces_typed")
    return [record.event for record in game.records if record.event.kind not in bookkeeping]


@pytest.mark.parametrize("dice", DICE)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_events_fold_to_the_live_state_and_the_audit_agrees(seed, dice):
    game = HordePlayer(seed).campaign(dice=dice, game_class=Restarting)
    assert game.folded() == game.state
    for fight in (None, 1, 2, 3):
        verdict = audit(BytesIO(game.file(fight)), check_signature=check_ed25519)
        assert verdict.checks["rules"] == "proved", verdict.problems


@pytest.mark.parametrize("seed", SEEDS)
def test_the_listed_moves_are_exactly_those_accepted(seed):
    assert HordePlayer(seed).campaign(game_class=Trying).state.fights_started == 3


@pytest.mark.parametrize("seed", SEEDS)
def test_faces_typed_one_at_a_time_give_what_all_at_once_give(seed):
    slowly = HordePlayer(seed).campaign(dice="table", game_class=Restarting)
    commands = []
    for name, args in slowly.given[1:]:
        if name == "faces":
            commands[-1][1].setdefault("faces", []).extend(args["faces"])
        else:
            commands.append((name, dict(args)))
    at_once = Game("horde", seed=seed, dice="table", settings=slowly.given[0][1]["settings"])
    for name, args in commands:
        at_once.give(name, **args)
    assert list(map(without_slates, outcomes(at_once))) == list(map(without_slates, outcomes(slowly)))


def without_slates(event):
    """A slate cites events by number, and faces typed one at a time take more of them."""
    if event.kind not in ("fight_started", "fighters_joined"):
        return event
    return replace(event, sheets=tuple(replace(fighter, slate=None) for fighter in event.sheets))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_label_is_used_twice_and_no_chance_is_lost_or_doubled(seed):
    game = HordePlayer(seed, meddling=0.4).campaign()
    for number in (1, 2, 3):
        events = [record.event for record in game.events_of(number)]
        labels = [die.label for die in every("die_rolled", events)]
        assert len(labels) == len(set(labels))
        due = []
        for event in events:
            if event.kind in ("pressure_counted", "margin_counted", "standoff_broken", "round_ended"):
                assert not due
                due = list(range(1, getattr(event, "chances", event.kind == "standoff_broken") + 1))
            elif event.kind == "chance_opened":
                assert event.number == due.pop(0)


@pytest.mark.parametrize("seed", SEEDS)
def test_stamina_can_be_followed_by_its_changes_alone(seed):
    game = HordePlayer(seed).campaign()
    stamina = {added.who: added.sheet.stamina for added in every("character_added", outcomes(game))}
    for change in every("stamina_changed", outcomes(game)):
        assert change.before == stamina[change.who]
        stamina[change.who] = change.after
    assert stamina == {sheet["id"]: sheet["stamina"] for sheet in game.sheets()}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fight_rewound_to_its_start_and_played_alike_ends_alike(seed):
    player = HordePlayer(seed, meddling=0)
    game = player.campaign(fights=0, game_class=Restarting)
    game.give("start_fight", **player.set_up(game.sheets()))
    size, before = game.shown()["size"], len(game.given)
    player.play_fight(game)
    played, sheets = game.given[before:], game.sheets()
    game.give("rewind", to=size, reason="Once more.")
    assert not any(every("throw_opened", game.give(name, **args)) for name, args in played)
    # Only the rewind's flag tells the two apart.
    assert [{**sheet, "flags": None} for sheet in game.sheets()] == [{**sheet, "flags": None} for sheet in sheets]
    assert audit(BytesIO(game.file(1)), check_signature=check_ed25519).checks["dice"] == "proved"
