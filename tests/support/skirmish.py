"""One small fight of either game over HTTP, for tests of dice, deadlines, secrets and witnesses."""

import io

from tests.support import party
from tests.support.http import Site
from tests.support.relay import check_our_beacon
from tracker.audit import audit
from tracker.keys import check_ed25519

GAMES = ("horde", "d20")
SHEETS = {
    "horde": party.PARTY,
    "d20": [{"name": name, "weapons": [{"name": "axe"}], "combat": 12} for name in ("Ana", "Ben", "Cem", "Dia")],
}
SET_UPS = {
    "horde": {**party.SET_UP, "zombies": [{"count": 18}]},
    "d20": {"party": party.SET_UP["party"], "enemies": [{"kind": "shambler", "count": 4}], "first": "party"},
}


class SeededSite(Site):
    """Has the same ids, tokens and dice as any other with its seed, and believes the local relay's key."""

    def __init__(self, data, *, seed=0, **config):
        super().__init__(data, seed=seed, beacon_check=check_our_beacon, **config)


def skirmish(site, rules="horde", **campaign):
    """The moderator and Ana's player, in fight 1."""
    moderator = site.campaign(rules, **campaign)
    for sheet in SHEETS[rules]:
        moderator.post("characters", sheet)
    player = moderator.invite("Paula", "c1")
    moderator.post("fights", SET_UPS[rules])
    return moderator, player


def push_on(moderator, fight=1):
    """Moves the fight on with nobody doing anything."""
    waiting = moderator.get(f"fights/{fight}")["waiting"]["for"]
    return moderator.post(f"fights/{fight}/{'pass' if waiting in ('rescue', 'reaction') else 'advance'}")


def until(moderator, *waits, fight=1):
    """The fight, once it waits for one of these."""
    shown = moderator.get(f"fights/{fight}")
    while shown["waiting"]["for"] not in waits:
        shown = push_on(moderator, fight)
    return shown


def logged(caller, kind, **data):
    """The data of the events of that kind that the caller sees."""
    events = caller.items("events")
    return [one["data"] for one in events if one.get("kind") == kind and data.items() <= one["data"].items()]


def audited(caller, path="export"):
    """Offline, on the file that the caller downloads."""
    file = io.BytesIO(caller.download(path))
    return audit(file, check_signature=check_ed25519, check_beacon=check_our_beacon)
