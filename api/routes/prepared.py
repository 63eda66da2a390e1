"""A moderator's private drafts: encounters, NPCs and kinds of enemy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from api.http.call import Call
from api.http.command_results import ANSWERS, answer, logged
from api.http.reply_fields import Reply, anything, flag, one, page_of, text, whole, with_receipt
from api.http.reply_schemas import Event
from api.http.request_schemas import schema_for
from api.http.responses import page
from api.http.routing import Count, Paging, Routes
from api.routes.draft_bodies import DraftBody, DraftChange, DraftId, draft_from
from api.routes.forecast import WITH_DRAFTS, Forecast, Runs
from tracker.application.campaign import Campaign
from tracker.application.drafts import Draft, Drafts, staged, start_of
from tracker.application.preparing import Preparation
from tracker.forecast.odds import forecast
from tracker.forecast.situations import proposed
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NotNow, NotYours
from tracker.rules.values import MAX_FIGHTERS, Faces, Length, Matches

routes = Routes("prepared")


class DraftSeal(Reply):
    n = whole("The event that logged it. Withdraw it with `POST /seals/withdraw`.")
    intact = flag("False if an NPC or the library has changed since, so that it can no longer be opened.")


class Prepared(Reply):
    id = text()
    name = text()
    fight = anything("A set-up. It names a drafted NPC by its draft's id, and a drafted kind by name.", allow_none=True)
    npc = anything("As for `POST /characters`.", allow_none=True)
    kind = anything("As for `POST /library/enemies`.", allow_none=True)
    any_party = flag("A seal leaves the party out, so that it can be chosen at the start.")
    revision = whole("Send it back with a change.")
    seal = one(DraftSeal, allow_none=True)
    played = whole("The last fight that it started.", allow_none=True)


class Sealed(Prepared):
    receipt = text()
    logged = one(Event)


class Deleted(Reply):
    id = text()


@dataclass(frozen=True, kw_only=True)
class Nothing:
    expect: Count | None = None


@dataclass(frozen=True, kw_only=True)
class StartPrepared(Nothing):
    prepared: DraftId
    party: (
        Annotated[
            tuple[Annotated[str, Matches("[cp][1-9][0-9]{0,8}", said("a character's id, such as c1"))], ...],
            Length(1, MAX_FIGHTERS),
        ]
        | None
    ) = None
    faces: Faces | None = None


@routes.get("prepared", who="moderator", query=Paging, gives=page_of(Prepared))
def list_drafts(call: Call) -> Json:
    """The drafts, oldest first. They are in no event and no export."""
    asked, drafts = call.query(Paging), _preparation(call).store.read()
    later = [draft for draft in drafts.by_id.values() if int(draft.id[1:]) > asked.after]
    shown = [_shown(call, call.campaign, drafts, draft) for draft in later[: asked.size]]
    return page(shown, int(shown[-1]["id"][1:]) if len(later) > asked.size else None)


@routes.post("prepared", who="moderator", bodies=[schema_for(DraftBody)], gives=with_receipt(Prepared), status=201)
def add_draft(call: Call) -> Json:
    """Draft an encounter (`fight`, a set-up), an `npc` or a `kind` of enemy. Only moderators see it."""
    draft = draft_from(call.campaign, call.body(DraftBody))
    return _written(call, draft, lambda: _preparation(call).add(draft, call.once()))


@routes.get("prepared/{prepared}", who="moderator", gives=Prepared)
def get_draft(call: Call, prepared: str) -> Json:
    """One draft."""
    drafts = _preparation(call).store.read()
    return _shown(call, call.campaign, drafts, drafts.get(prepared))


@routes.post("prepared/{prepared}", who="moderator", bodies=[schema_for(DraftChange)], gives=with_receipt(Prepared))
def change_draft(call: Call, prepared: str) -> Json:
    """Replace a draft. It is a 409 while it is under a seal, or if it has changed since `revision`."""
    body = call.body(DraftChange)
    draft = draft_from(call.campaign, body, prepared)
    return _written(call, draft, lambda: _preparation(call).edit(draft, body.revision))


@routes.add("DELETE", "prepared/{prepared}", who="moderator", gives=with_receipt(Deleted))
def delete_draft(call: Call, prepared: str) -> Json:
    """Delete a draft that is not sealed, and that no encounter uses."""

    def write() -> Json:
        _preparation(call).delete(prepared)
        return {"id": prepared, "receipt": call.campaign.receipt}

    return call.service.do_once(call.campaign, call.by, call.once({"delete": True}), write)


@routes.get("prepared/{prepared}/odds", who="moderator", query=Runs, gives=Forecast, costly=True, apart=WITH_DRAFTS)
def get_draft_odds(call: Call, prepared: str) -> Json:
    """The odds of a drafted encounter, with the sheets as they stand."""
    campaign, drafts = call.campaign, _preparation(call).store.read()
    if not (set_up := drafts.get(prepared).fight):
        raise NotNow(said("Only an encounter has odds."))
    staging = staged(campaign, drafts, set_up)
    situation = proposed(campaign.book, staging.state, start_of(campaign, staging.set_up))
    return forecast(situation, call.query(Runs).runs).as_json()


@routes.post("prepared/{prepared}/seal", who="moderator", bodies=[schema_for(Nothing)], gives=Sealed)
def seal_draft(call: Call, prepared: str) -> Json:
    """Log a salted commitment to an encounter. When it is played, the audit says that it was prepared by now."""
    if not call.viewer.moderates:  # One who has stepped down may repeat a write, but this reply shows today's draft.
        raise NotYours(said("Only a moderator can do that."))
    preparation = _preparation(call)
    done = preparation.seal(prepared, call.body(Nothing).expect, call.once())
    drafts = preparation.store.read()
    shown = _shown(call, done.campaign, drafts, drafts.get(prepared))
    return {**shown, "receipt": done.campaign.receipt, "logged": logged(done)}


@routes.post(
    "prepared/{prepared}/unveil", who="moderator", bodies=[schema_for(Nothing)], gives=ANSWERS["campaign"].schema
)
def unveil_draft(call: Call, prepared: str) -> Json:
    """Bring a drafted NPC or kind of enemy into the campaign, for everyone to see."""
    return answer(call, _preparation(call).unveil(prepared, call.body(Nothing).expect, call.once()), "campaign")


def start_prepared(call: Call) -> Json:
    """What `POST /fights` does when it is given `prepared`."""
    asked = call.body(StartPrepared)
    party = list(asked.party) if asked.party else None
    return answer(call, _preparation(call).play(asked.prepared, party, asked.faces, asked.expect, call.once()), "fight")


def _preparation(call: Call) -> Preparation:
    return Preparation(call.service, call.campaign, call.by)


def _written(call: Call, draft: Draft, save: Callable[[], Draft]) -> Json:
    def write() -> Json:
        # A kept reply outlives the draft, so it must not hold what the draft says.
        saved = save()
        return {"id": saved.id, "revision": saved.revision, "played": saved.played, "receipt": call.campaign.receipt}

    kept = call.service.do_once(call.campaign, call.by, call.once(), write)
    return {**_shown(call, call.campaign, Drafts(), draft), **kept}


def _shown(call: Call, campaign: Campaign, drafts: Drafts, draft: Draft) -> Json:
    seal = draft.seal_in(campaign.state)
    names = ("id", "name", "fight", "npc", "kind", "any_party", "revision", "played")
    intact = seal and Preparation(call.service, campaign, call.by).is_intact(drafts, draft)
    return {**{name: getattr(draft, name) for name in names}, "seal": seal and {"n": seal.n, "intact": intact}}
