"""The games that can be played. An old version stays listed for as long as a fight was played under it."""

from functools import cache
from importlib import import_module

from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.rulebook import Rulebook

# Each module has a `RULES`. They are imported when first needed, so that `verify` loads one game only.
GAMES: dict[tuple[str, int], str] = {
    ("horde", 1): "tracker.rules.horde",
    ("d20", 1): "tracker.rules.d20",
}


class NewerRules(NotNow):
    code = "newer_rules"


def games() -> list[str]:
    return list(dict.fromkeys(name for name, _ in GAMES))


def rulebook(name: str, version: int | None = None) -> Rulebook:
    """With no version, the newest."""
    if name not in games():
        raise Malformed(f"Must be one of: {', '.join(games())}.", "rules")
    if version is None:
        version = max(known for game, known in GAMES if game == name)
    if (name, version) not in GAMES:
        raise Malformed(f"Version {version} of the {name} rules is not in this release.", "version")
    return _rulebook(GAMES[name, version])


def rulebook_of(campaign: str, name: str, version: int) -> Rulebook:
    """For a stored campaign, which a later release may have created."""
    if (name, version) not in GAMES:
        raise NewerRules(
            f"Campaign {campaign} is played under version {version} of the {name} rules, which this release does not "
            "have. It was left untouched; open it with the release that created it, or a later one."
        )
    return _rulebook(GAMES[name, version])


@cache
def _rulebook(module: str) -> Rulebook:
    return Rulebook(import_module(module).RULES)
