"""Matches a typed name to a thing that the campaign has, whatever its case or language. The rules cannot."""

from collections.abc import Iterator

from projections.telling.games import narration_of
from projections.telling.gear import thing
from projections.telling.narration import Scene
from tracker.language.catalogue import LANGUAGES, catalogue
from tracker.rules.carrying import Carrier
from tracker.rules.codec import Json
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

_NAMING = ("item", "ration")


def with_known_names(book: Rulebook, campaign: CampaignState, fields: Json) -> Json:
    """A command's fields, with each thing spelt as the campaign spells it."""
    if book.version == 1 or fields.keys().isdisjoint((*_NAMING, "shares")):
        return fields
    held = _held(campaign)
    by_spelling = {_key(name): name for name in held} | dict(_entries(book, campaign))

    def known(part: Json) -> Json:
        typed = {field: part[field] for field in _NAMING if part.get(field) and part[field] not in held}
        return part | {field: by_spelling.setdefault(_key(name), name) for field, name in typed.items()}

    return known(fields) | ({"shares": list(map(known, fields["shares"]))} if "shares" in fields else {})


def _key(name: str) -> str:
    return name.replace("_", " ").casefold()


def _held(campaign: CampaignState) -> list[str]:
    holders: list[object] = [campaign.sheet(one.id) for one in campaign.characters.in_play()]
    holders += [group.stash for group in campaign.all_groups()]
    return sorted({name for holder in holders if isinstance(holder, Carrier) for name in holder.holding()})


def _entries(book: Rulebook, campaign: CampaignState) -> Iterator[tuple[str, str]]:
    """What each language calls the things that the rules know."""
    scene = Scene(book, narration_of(campaign.rules), campaign)
    for name in book.rules.things(campaign.library):
        yield from ((_key(catalogue(language).words(thing(name, scene))), name) for language in LANGUAGES)
