"""Plays a stored campaign: at random, or in fights that are worth keeping as proofs."""

from tests.support.game import Game
from tests.support.relay import beacon_signature
from tests.support.skirmish import SET_UPS, SHEETS
from tests.support.witness import RemoteWitness, Witness, settle
from tests.support.years import PLAYERS, Years
from tracker.fairness.beacon import round_time
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.statements import is_signable
from tracker.rules.commands import Action

DICE = ("sealed", "table", "cut", "beacon", "witnessed")
COMMANDS_A_SPELL = 25


def is_blow(event):
    return event.kind in ("defence_rolled", "hit_rolled")


class StoredGame(Game):
    """A `Game` whose commands go through a server into its store."""

    def __init__(self, moderator):
        self.moderator, self._site, self._id = moderator, moderator.site, moderator.id
        self.book, self.records, self._fights, self.keys = self._campaign.book, [], {}, {}

    @property
    def _campaign(self):
        return self._site.service.campaigns.get(self._id)

    @property
    def state(self):
        return self._campaign.state

    @property
    def now(self):
        return self._site.now

    @now.setter
    def now(self, now):
        self._site.now = now

    def fight(self, number=None):
        return self._site.service.campaigns.fight(self._campaign, number or self.state.fights_started)

    def give(self, command, /, *, by="m1", fight=None, faces=None, **args):
        cls = self.book.commands[command]
        if issubclass(cls, Action):
            fight = fight or self.state.fights_started
        elif fight:
            args, fight = {**args, "fight": fight}, None
        given, faces = self.book.codec.load(cls, args), faces and tuple(faces)
        order = Order(command=given, by=by, at=self.now, fight=fight, faces=faces)
        signed = self._statement(order, args) if by in self.keys and is_signable(cls) else None
        done = self._site.service.give(self._campaign, given, by, fight=fight, faces=faces, signed=signed)
        self.records += done.records
        return [record.event for record in done.records[1:]]

    def _tree(self, _):
        return self._campaign.size, self._campaign.checkpoint.root


class GameWitness(RemoteWitness):
    """Answers through the game, so that the events of its throws are among the game's records."""

    send = Witness.send

    def __init__(self, game, name):
        self.game = game
        super().__init__(game.moderator, name)


class Saga(Years):
    """Plays on `game`, which has the members m1 to m3 and the characters c1 to c4."""

    def __init__(self, game, seed):
        self.game, self.rules, self.sizes = game, game.state.rules, {}
        self.player = PLAYERS[self.rules](seed, meddling=0.25)
        self.random, self.witnesses = self.player.random, []

    def _move(self, fight):
        if beacon_round := fight["waiting"].get("round"):
            self.game.now = max(self.game.now, round_time(beacon_round))
            return "beacon", {"by": "beacon", "round": beacon_round, "signature": beacon_signature(beacon_round)}
        return super()._move(fight)

    def use(self, dice, **settings):
        settings = {"secret_bites": False, "bite_die": 2, "wait_seconds": 0, **settings}
        if dice == "witnessed" and not self.witnesses:
            self.witnesses.append(GameWitness(self.game, "Wanda"))
        self.game.give("configure", dice=dice, settings=settings)

    def spell(self, dice):
        """Meddlesome play with one kind of dice, which leaves no fight open."""
        self.sizes.clear()
        secret = dice != "table" and self.random.random() < 0.5
        self.use(dice, secret_bites=secret, wait_seconds=self.random.choice((0, 300)))
        for _ in self.play(COMMANDS_A_SPELL):
            self.hear_witnesses()
        self.end_fights()

    def hear_witnesses(self):
        if self.game.state.dice == "witnessed":
            settle(*self.witnesses)

    def end_fights(self):
        for number in list(self.game.state.fights):
            self.game.give("end", fight=number, reason="Night falls.")
        self.hear_witnesses()

    def newcomers(self, sheets=None):
        return [self.game.give("add_character", **sheet)[0].who for sheet in sheets or SHEETS[self.rules]]

    def start(self, sheets=None, **set_up):
        party = self.newcomers(sheets)
        self.game.give("start_fight", **{**SET_UPS[self.rules], "party": party, **set_up})
        self.hear_witnesses()
        return self.game.state.fights_started

    def push_on(self, until):
        """Plays the latest fight with nobody doing anything, until it is over or such an event has been recorded."""
        seen = len(self.game.records)
        while (fight := self.game.shown())["waiting"] and not any(until(one.event) for one in self.game.records[seen:]):
            waiting = fight["waiting"]["for"]
            if waiting in ("advance", "action", "rescue", "reaction"):
                self.game.give("advance" if waiting in ("advance", "action") else "pass")
            elif waiting == "witness":
                settle(*self.witnesses)
            else:
                name, args = self._move(fight)
                self.game.give(name, **{"by": "m2" if name == "cut" else "m1", **args})

    def rewound_fight(self, dice):
        """Dice are thrown, taken back and met again."""
        self.use(dice)
        number, start = self.start(), self.game.state.size
        self.push_on(is_blow)
        self.game.give("rewind", to=start, reason="Ana's player was away. Grüße!")
        self.push_on(lambda event: event.kind in ("bitten", "bite_escaped"))
        self.end_fights()
        return number

    def secret_fight(self):
        """A fight with a bite check that a stranger may not see, and whose checks they are."""
        self.use("sealed", secret_bites=True)
        checks = []
        while not checks:
            seen, number = len(self.game.records), self.start()
            self.push_on(lambda event: event.kind == "bite_checked")
            self.end_fights()
            checks = [one.event for one in self.game.records[seen:] if one.event.kind == "bite_checked"]
        return number, sorted({check.who for check in checks})
