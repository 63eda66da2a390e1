"""For "the dice hate me": each character's luck, over the campaign or in one fight."""

from marshmallow import fields

from api.http.apart import Apart
from api.http.call import Call
from api.http.reply_fields import Reply, flag, one, several, text, whole
from api.http.routing import Routes
from api.routes.slices import Slice
from projections.models.luck import Ledger
from projections.models.luck_report import luck_report
from tracker.rules.codec import Json

routes = Routes("luck")


class LuckFigure(Reply):
    count = whole("Rolls made, or times that a die could have picked them.")
    expected = fields.Float(required=True)
    actual = whole("Successes, or times picked.")
    p = fields.Float(required=True, metadata={"description": "How often fair dice stray at least this far."})
    p_adjusted = fields.Float(
        required=True, metadata={"description": "The same, allowing for all the figures looked at."}
    )


class CharacterLuck(Reply):
    id = text()
    name = text()
    rolls = one(LuckFigure)
    targeted = one(LuckFigure)
    unusual = flag()
    verdict = text()


class Luck(Reply):
    characters = several(CharacterLuck, "Those for whom a die has fallen.")
    looked_at = whole("The number of figures.")
    summary = text()
    method = text()
    next = whole("With a `limit`: the `after` for more `characters`.", allow_none=True, required=False)


def _report(call: Call, ledger: Ledger) -> Json:
    asked, report = call.query(Slice), luck_report(ledger)
    shown = asked.of(report["characters"])
    return report | {"characters": shown["items"]} | ({} if asked.limit is None else {"next": shown["next"]})


@routes.get("luck", query=Slice, gives=Luck, costly=True, apart=Apart(for_all=True))
def get_luck(call: Call) -> Json:
    """Each character's luck over the whole campaign. It is the same for every reader."""
    return _report(call, call.runtime.projections.luck(call.campaign))


@routes.get("fights/{fight}/luck", query=Slice, gives=Luck, costly=True, apart=Apart(if_long=True, for_all=True))
def get_fight_luck(call: Call, fight: int) -> Json:
    """Each character's luck in one fight."""
    campaign = call.campaign
    call.insist_on_fight(fight)
    return _report(call, Ledger(campaign.book, one_fight=True).read(call.service.campaigns.events_of(campaign, fight)))
