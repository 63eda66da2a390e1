"""Reads a draft from a request, or from a moderator's private file."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from api.http.request_schemas import schema_for, validated
from api.http.responses import ApiError
from api.routes.thing_names import with_known_names
from tracker.application.campaign import Campaign
from tracker.application.drafts import Draft, renamed
from tracker.language.phrases import fields, said, say
from tracker.rules.campaign.characters import AddCharacter
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.unveiling import Unveil
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NeedsUpgrade, NoSuch
from tracker.rules.shapes import fields_of
from tracker.rules.values import Matches, Name, Number

_ID = "p[1-9][0-9]{0,8}"
DraftId = Annotated[str, Matches(_ID, said("a draft's id, such as p1"))]


@dataclass(frozen=True, kw_only=True)
class DraftBody:
    name: Name
    fight: dict[str, Any] | None = None
    npc: dict[str, Any] | None = None
    kind: dict[str, Any] | None = None
    any_party: bool = False

    def validate(self) -> None:
        if [self.fight, self.npc, self.kind].count(None) != 2:
            raise Malformed(say("Give exactly one of: {fields}.", fields=fields("fight", "npc", "kind")), "fight")


@dataclass(frozen=True, kw_only=True)
class DraftChange(DraftBody):
    revision: Number | None = None


def draft_from(campaign: Campaign, body: DraftBody, draft: str = "") -> Draft:
    """Checks each field as the command that will take it would."""
    book = campaign.book
    if Unveil.command not in book.commands:
        raise NeedsUpgrade(2)
    if body.fight is not None:
        named = (one for value in body.fight.values() if type(value) is list for one in value if type(one) is str)
        ids = {one: "c1" for one in named if re.fullmatch(_ID, one)}
        _checked(campaign, "fight", book.commands[StartFight.command], renamed(body.fight, ids))
        return Draft(id=draft, name=body.name, fight=body.fight, any_party=body.any_party)
    if body.npc is not None:
        sheet = _checked(campaign, "npc", book.commands[AddCharacter.command], {**body.npc, "name": body.name})
        return Draft(id=draft, name=body.name, npc=with_known_names(book, campaign.state, sheet))
    unveil: type = book.commands[Unveil.command]
    named_as = getattr(unveil, "enemy_field", "")
    kinds = next((one.shape.item for one in fields_of(unveil) if one.name == named_as), None)
    if kinds is None:
        raise NoSuch(said("The {name} rules have no kinds of enemy.", name=campaign.state.rules), "kind")
    return Draft(id=draft, name=body.name, kind=_checked(campaign, "kind", kinds.cls, body.kind or {}))


def _checked(campaign: Campaign, field: str, cls: type, given: Json) -> Json:
    try:
        return validated(schema_for(cls, campaign.book.codec), given)
    except ApiError as error:
        error.fields = {f"{field}.{path}": causes for path, causes in (error.fields or {}).items()}
        raise
