"""A campaign in memory: the real rules and the real dealer, with no store and no HTTP."""

import itertools
import json
from collections import namedtuple
from dataclasses import replace
from functools import cached_property

from projections.models.views import show_fight, show_infections, show_sheet
from tracker.application.inputs import ServerInputs
from tracker.application.visibility import Viewer
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.logfile import checkpoint_line, header_line
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.keys import Keyring, check_beacon
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.statements import is_signable
from tracker.rules.commands import Action
from tracker.rules.fold import Fold
from tracker.rules.registry import rulebook, turned
from tracker.rules.roster import in_order
from tracker.rules.statement import Statement

KEYRING = Keyring("a secret for tests")

_Leaf = namedtuple("_Leaf", "record book line hash")


class Game:
    """`Game("horde", dice="table", settings={...})`. The same `seed` gives the same dice."""

    def __init__(self, rules="horde", *, version=None, seed=0, beacon_check=check_beacon, **campaign):
        self.book = rulebook(rules, version)
        self.state = self.book.blank()
        self.records = []
        self.now = 1_800_000_000
        self._fights = {}
        self.keys = {}
        """By member, the `PlayerKey` that signs whatever they can sign."""
        nonces = (f"{seed}-{count}" for count in itertools.count())
        self.signer = KEYRING.signer(f"campaign-{seed}")
        self.inputs = ServerInputs(
            KEYRING,
            self.book,
            f"campaign-{seed}",
            self.events_of,
            beacon_check,
            lambda: next(nonces),
            lambda size: self._tree(size)[1],
        )
        self.give("create_campaign", by="host", **{"name": "Test", "rules": rules, **campaign})

    def give(self, command, /, *, by="m1", fight=None, faces=None, **args):
        """Returns the events after the command's own. An action goes to the latest fight unless told."""
        book = self.book
        if issubclass(book.commands[command], Action):
            fight = self.state.fights_started if fight is None else fight
            book = turned(book, self.state.version_of(fight))
        elif fight is not None:
            args, fight = {**args, "fight": fight}, None
        faces = None if faces is None else tuple(faces)
        order = Order(
            command=book.codec.load(book.commands[command], args), by=by, at=self.now, fight=fight, faces=faces
        )
        if by in self.keys and is_signable(type(order.command)):
            order = replace(order, signed=self._statement(order, args))
        result = book.execute(self.state, order, self.inputs)
        self.state = result.campaign
        self.records += result.records
        if result.fight:
            self._fights[result.fight.number] = result.fight
        return [record.event for record in result.records[1:]]

    def _statement(self, order, args):
        sent = {name: value for name, value in args.items() if name != "verdict"}
        sent = json.loads(json.dumps(sent | ({"faces": order.faces} if order.faces else {})))
        size, root = self._tree(None)
        seal = self.keys[order.by].seal(order.command.command, order.fight, sent, size, root.hex())
        return Statement(**seal, sent=sent)

    def upgrade(self):
        self.book = self.inputs.book = rulebook(self.state.rules)
        return self.give("upgrade", version=self.book.version)

    def add(self, name, **sheet):
        return self.give("add_character", name=name, **sheet)[0].who

    def events_of(self, number):
        return [record for record in self.records if record.fight == number]

    def fight(self, number=None):
        return self._fights[number or self.state.fights_started]

    def shown(self, number=None):
        """The fight as the API shows it."""
        return show_fight(self.book, self.fight(number))

    def viewer(self, member="m1"):
        return Viewer(self.state, self.state.members.get(member))

    def sheet(self, who, member="m1"):
        return show_sheet(self.book, self.state, who, secrets=self.viewer(member).knows_secrets_of(who))

    def sheets(self, member="m1"):
        return [self.sheet(who, member) for who in in_order(self.state.characters)]

    def infections(self, member="m1"):
        return show_infections(self.state, self.viewer(member))

    def folded(self):
        """The state again, from the events' bytes alone."""
        fold = Fold(self.book.blank(), settle=self.book.settle)
        for record in self.records:
            fold.take(self.book.record(json.loads(self.book.line(record))))
        fold.end_command()
        return fold.campaign

    def checkpoint(self, size=None):
        return Checkpoint.signed(self.signer.campaign, *self._tree(size), self.signer.sign)

    def file(self, fight=None, *, member="m1", through=None):
        """An export, or a fight's proof, as `member` would download it (None: a stranger)."""
        first, last = (self.fight(fight).first, self.fight(fight).settled) if fight else (1, self.state.size)
        last, key, viewer = through or last, self.signer.public_key, self.viewer(member)
        lines = [
            header_line(self.signer.campaign, key, first, self._frontier(first - 1), fight),
            *(viewer.line((one.n, one.event.kind, self._leaf(one).line)) for one in self.records[first - 1 : last]),
            checkpoint_line(self.checkpoint(last).note(key)),
        ]
        return b"\n".join(lines) + b"\n"

    def _tree(self, size):
        frontier = self._frontier(self.state.size if size is None else size)
        return frontier.size, frontier.root()

    def _frontier(self, size):
        frontier = Frontier()
        frontier.extend([self._leaf(record).hash for record in self.records[:size]])
        return frontier

    @cached_property
    def _leaves(self):
        return {}

    def _leaf(self, record):
        """Worked out once, unless a cheat has put another record in that place or the rules were upgraded."""
        leaf = self._leaves.get(record.n)
        if not leaf or leaf.record is not record or leaf.book is not self.book:
            line = self.book.line(record)
            leaf = self._leaves[record.n] = _Leaf(record, self.book, line, leaf_hash(line))
        return leaf
