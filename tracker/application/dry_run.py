"""Works out what a command would do, up to its first die, and records nothing."""

from functools import partial
from itertools import takewhile
from typing import NamedTuple

from tracker.application.campaign import Campaign
from tracker.application.inputs import ServerInputs
from tracker.application.repository import Repository
from tracker.keys import Keyring
from tracker.rules.campaign.batch import Order
from tracker.rules.events import Record
from tracker.rules.refusal import Refusal
from tracker.rules.registry import rulebook_for
from tracker.rules.state import Chain

_NO_SECRET = Keyring("a dry run")
_DICE = frozenset({"throw_opened", "dice_awaited", "die_rolled", "secret_die_rolled"})


class DryRun(NamedTuple):
    records: list[Record]
    rolls: bool
    """The command goes on with a die, and `records` end before it."""


class _BlindInputs(ServerInputs):
    """It is never given the server's secret, so nothing that it answers can depend on a die still to be thrown."""

    threw = False

    def link(self, n: int, chain: Chain) -> bytes:
        self.threw = True
        return bytes(32)


def dry_run(campaigns: Repository, campaign: Campaign, order: Order) -> DryRun:
    """Raises the `Refusal` that the command would meet before its first die."""
    book, state = campaign.book, campaign.state
    events_of = partial(campaigns.events_of, campaign)
    inputs = _BlindInputs(_NO_SECRET, book, state.nonce, events_of, lambda *_: False, lambda: "dry-run")
    try:
        made = rulebook_for(book, state, order).execute(state, order, inputs).records
    except Refusal:
        if inputs.threw:  # It may be due to a made-up face.
            return DryRun([], rolls=True)
        raise
    certain = list(takewhile(lambda record: record.event.kind not in _DICE, made))
    return DryRun(certain, rolls=len(certain) < len(made))
