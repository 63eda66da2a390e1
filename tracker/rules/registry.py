"""The games that can be played, and which version of the rules a campaign or a command is under."""

from functools import cache
from importlib import import_module

from tracker.language.phrases import say
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.characters import AddCharacter
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.moving import ContinueCampaign
from tracker.rules.campaign.upgrading import Upgrade
from tracker.rules.campaign.versions import COMMANDS, commands_of, events_of
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState

# Each module has a `RULES`. They are imported when first needed, so that `verify` loads one game only.
# A game needs a line only for a version in which its own rules change.
GAMES: dict[tuple[str, int], str] = {
    ("horde", 1): "tracker.rules.horde",
    ("horde", 2): "tracker.rules.horde.v2",
    ("d20", 1): "tracker.rules.d20",
    ("d20", 2): "tracker.rules.d20.v2",
}


class NewerRules(NotNow):
    code = "newer_rules"


def games() -> list[str]:
    return list(dict.fromkeys(name for name, _ in GAMES))


def versions(name: str) -> list[int]:
    """The game's own, and the later ones of the rules that all games share. None if there is no such game."""
    own = {version for game, version in GAMES if game == name}
    later = (shared for shared in COMMANDS if own and shared > min(own) and shared not in own)
    return sorted(own | {shared for shared in later if _fits(_module(name, shared), shared)})


def rulebook(name: str, version: int | None = None) -> Rulebook:
    """With no version, the newest. That one can read the stored events of every earlier version."""
    known = versions(name)
    if not known:
        raise Malformed(say("Must be one of: {choices}.", choices=", ".join(games())), "rules")
    if version is None:
        version = known[-1]
    if version not in known:
        raise Malformed(
            say("Version {version} of the {name} rules is not in this release.", version=version, name=name), "version"
        )
    return _rulebook(_module(name, version), version)


def rulebook_of(campaign: str, name: str, version: int) -> Rulebook:
    """For a stored campaign, which a later release may have created or upgraded."""
    if version not in versions(name):
        raise NewerRules(
            say(
                "Campaign {campaign} is played under version {version} of the {name} rules, "
                "which this release does not have. "
                "It was left untouched; open it with the release that wrote it, or a later one.",
                campaign=campaign,
                version=version,
                name=name,
            )
        )
    return rulebook(name, version)


def version_with(name: str, command: str) -> int:
    """The first version of the game that has this command."""
    return next(version for version in versions(name) if command in rulebook(name, version).commands)


def rulebook_for(book: Rulebook, campaign: CampaignState, order: Order) -> Rulebook:
    """The version that carries out this order. `book` is any version of the campaign's game."""
    if isinstance(order.command, Upgrade | ContinueCampaign):
        return turned(book, order.command.version)
    return turned(book, campaign.version_of(order.fight))


def turned(book: Rulebook, version: int) -> Rulebook:
    """Another version of the same game."""
    return book if version == book.version else rulebook(book.rules.name, version)


def _module(name: str, version: int) -> str:
    return GAMES[max(key for key in GAMES if key[0] == name and key[1] <= version)]


@cache
def _fits(module: str, version: int) -> bool:
    """False if the shared rules have taken, after the game was written, a name of its events, commands or fields."""
    rules = import_module(module).RULES
    known = {one.command for one in commands_of(rules.version)}
    added = {one.command: one for one in commands_of(version) if one.command not in known}
    if any(one.command in added and not issubclass(one, added[one.command]) for one in rules.commands):
        return False
    if any(_has_a_later_field(one, rules.version, version) for one in rules.commands):
        return False
    return {one.kind for one in rules.events}.isdisjoint(one.kind for one in events_of(version))


def _has_a_later_field(command: type, written_for: int, version: int) -> bool:
    """Whether a game's command has a field of its own with a name that the shared command gained after it."""
    shared = (base for base in (AddCharacter, StartFight) if issubclass(command, base))
    later = {one.name for base in shared for one in fields_of(base) if written_for < one.shape.since <= version}
    return any(one.name in later and one.shape.since <= written_for for one in fields_of(command))


@cache
def _rulebook(module: str, version: int) -> Rulebook:
    return Rulebook(import_module(module).RULES, version)
