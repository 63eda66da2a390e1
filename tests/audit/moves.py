"""A campaign in memory that moves to another key, and its files with their lineage."""

import itertools
import json

from tests.support.game import KEYRING
from tracker.application.inputs import ServerInputs
from tracker.fairness.canonical import canonical
from tracker.fairness.lineage import Ancestor, Lineage, Loss
from tracker.keys import check_beacon


def move(game, *, consent=True, to=None, **forged):
    """Returns the events of the continuation. `forged` replaces its arguments."""
    nonce, count, old = to or f"moved-{len(game.state.moves)}", itertools.count(), (game.signer, game.inputs)
    signer = KEYRING.signer(nonce)
    if consent:
        game.give("close_campaign", successor=signer.campaign)
    last = game.checkpoint()
    signed = {"key": game.signer.public_key.hex(), "root": last.root.hex(), "signature": last.signature.hex()}
    game.signer = signer
    game.inputs = ServerInputs(
        KEYRING, game.book, nonce, game.events_of, check_beacon, lambda: f"{nonce}-{next(count)}", old[1].root
    )
    args = {"version": game.book.version, "size": last.size, "moderator": "m1", **signed, **forged}
    try:
        return game.give("continue_campaign", by="host", **args)
    except Exception:
        game.signer, game.inputs = old
        raise


def lineage_of(game, moves=None, restores=None):
    moves = [Ancestor.read(vars(one)) for one in game.state.moves] if moves is None else moves
    restores = [Loss(one.n, one.lost) for one in game.state.restores] if restores is None else restores
    return Lineage.signed(game.signer.campaign, moves, restores, game.signer.sign)


def file_of(game, fight=None, *, moves=None, restores=None, **options):
    header, rest = game.file(fight, **options).split(b"\n", 1)
    lineage = lineage_of(game, moves, restores)
    return canonical(json.loads(header) | ({"lineage": lineage.dump()} if lineage else {})) + b"\n" + rest
