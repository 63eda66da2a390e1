"""Looks straight into a site's store of projections, with no catching up."""

from projections.engine.documents import NOTHING, Selection
from projections.engine.positions import parse


def documents_of(site):
    return site.runtime.projections.engines[0].documents


def reached(site, campaign):
    positions = parse(documents_of(site).read(campaign, NOTHING).position)
    return min((one.size for one in positions.values()), default=0)


def shelves_of(stored):
    state, store = stored.game.state, documents_of(stored.site)
    shelves = ["sheets/", "timers/", "fights/", "fights/undone", "luck/", "flags/", "flags/fights", "flags/characters"]
    shelves += [f"histories/{who}" for who in state.characters]
    shelves += [f"disputes/{number + 1}" for number in range(state.disputes_opened)]
    return {shelf: store.read(stored.id, Selection(shelf)) for shelf in shelves}
