"""A character's standing orders, and their move given ahead, read back in their own words."""

from projections.telling.games import narration_of
from projections.telling.narration import Scene
from tracker.language.phrases import in_english
from tracker.rules.codec import Json
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState


def read_back(book: Rulebook, campaign: CampaignState, who: str) -> Json:
    """Each `text` is `English`, so a catalogue can still translate it."""
    narration, sheet = narration_of(campaign.rules), campaign.sheet(who)
    scene = Scene(book, narration, campaign, campaign.fights.get(campaign.characters[who].fight or 0))
    orders = {name: value for name, value in book.codec.show(sheet).items() if name in sheet.ORDERS}
    text = narration.orders(sheet, scene) if narration.orders else scene.fields(orders)
    ahead = narration.ahead(who, scene) if narration.ahead and scene.fight else None
    return {"character": who, "orders": orders, "text": in_english(text), "ahead": ahead}
