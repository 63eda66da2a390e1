"""What a row changes on a character who is in the campaign already."""

from collections.abc import Callable

from api.spreadsheets.faults import Unfit, quoted
from api.spreadsheets.roster import HOURS_WANTED
from tracker.language.phrases import Phrase, say
from tracker.rules.campaign.importing import Update
from tracker.rules.codec import Json
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState, Character


def update_of(
    book: Rulebook, campaign: CampaignState, character: Character, values: Json, note: Callable[[Phrase], None]
) -> Json:
    """The fields of an `Update`, but for the character. Empty if nothing differs."""
    update = _sheet_update(book, campaign, character.id, values)
    infection = _infection_update(campaign, character, values.get("bitten"), values.get("infection_hours"), note)
    book.codec.load(Update, {"character": character.id, **infection})  # Refuses hours that are out of range.
    return update | infection


def hours_left(campaign: CampaignState, character: Character, *, secrets: bool) -> int | None:
    """Rounded up. None if they are not bitten."""
    mark = character.infection(secrets=secrets)
    return None if mark is None or mark.deadline is None else -((campaign.clock_of(character.id) - mark.deadline) // 60)


def _sheet_update(book: Rulebook, campaign: CampaignState, who: str, values: Json) -> Json:
    before = campaign.sheet(who)
    names = [one.name for one in fields_of(type(before)) if not one.shape.internal]
    given = book.codec.load(Update, {"character": who, "set": {one: values[one] for one in names if one in values}})
    after = book.checked(before.amended(given.set), campaign)
    differing = {name: getattr(after, name) for name in names if getattr(after, name) != getattr(before, name)}
    return {"set": differing} if differing else {}


def _infection_update(
    campaign: CampaignState,
    character: Character,
    bitten: bool | None,
    hours: int | None,
    note: Callable[[Phrase], None],
) -> Json:
    """A secret bite is neither published nor cured: a download may show it, or leave it out."""
    mark = character.infection(secrets=True)
    if (bitten is False and hours) or (bitten and not hours and not mark):
        raise Unfit(HOURS_WANTED, "bitten")
    if not hours:
        return {"cure": True} if bitten is False and character.infection(secrets=False) else {}
    if hours == hours_left(campaign, character, secrets=True):
        return {}
    if mark and mark.secret:
        secret = say("The bite of {name} is secret, so its hours stay as they are. Use a secret ruling.")
        note(secret.given(name=quoted(character.name)))
        return {}
    return {"infection_hours": hours}
