"""The odds of a fight: before it is started, and afterwards at the moments that the moderator chose."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Annotated

from marshmallow import Schema, fields

from api.http.apart import Apart
from api.http.call import Call
from api.http.reply_fields import Reply, flag, one, page_of, several, text, whole
from api.http.request_schemas import schema_for, validated
from api.http.responses import page
from api.http.routing import Paging, Routes
from tracker.application.drafts import DraftStore, Staging, staged
from tracker.forecast.odds import MAX_RUNS, RUNS, forecast
from tracker.forecast.rehearsal import Situation
from tracker.forecast.situations import moments, proposed
from tracker.forecast.sizing import Search, with_count
from tracker.rules.campaign.fights import StartFight
from tracker.rules.codec import Json
from tracker.rules.registry import games, rulebook
from tracker.rules.rulebook import Rulebook
from tracker.rules.values import Between

MOMENTS_A_PAGE = 3

routes = Routes("forecast")


@dataclass(frozen=True, kw_only=True)
class Runs:
    runs: Annotated[int, Between(1, MAX_RUNS)] = RUNS


@dataclass(frozen=True, kw_only=True)
class Wanted(Runs):
    chance: Annotated[int, Between(1, 99)] = 80


class Share(Reply):
    count = whole()
    share = fields.Float(required=True, metadata={"description": "From 0 to 1."})
    low = fields.Float(required=True, metadata={"description": "Of the 95% interval."})
    high = fields.Float(required=True)


class Prospects(Reply):
    id = text()
    name = text()
    down = one(Share, "Down or dead at some point.")
    bitten = one(Share, "Bitten in this fight, from here on.")
    dead = one(Share, "Dead by its end.")


class Forecast(Reply):
    runs = whole("Fewer than `asked_runs` if the bound on work was reached.")
    asked_runs = whole()
    won = whole()
    lost = whole()
    escaped = whole()
    undecided = whole()
    win = one(Share)
    rounds = fields.Float(required=True, metadata={"description": "The mean."})
    characters = several(Prospects)
    tactics = text("How the runs were played.")
    note = text()


class Tried(Reply):
    count = whole()
    runs = whole()
    won = whole()
    win = one(Share)


class Sizing(Reply):
    chance = whole("The share of wins that was wanted, in percent.")
    count = whole("The most that still gives it; 0 if even one is too many.")
    at_limit = flag("A fight can hold no more.")
    tried = several(Tried)
    forecast = one(Forecast, "Against `count`, or against one if that is 0.")


class Odds(Forecast):
    n = whole("The command.")
    moment = text("`set_up` or `reinforce`.")
    round = whole()
    reason = text(allow_none=True)
    undone = flag("A rewind has taken it back.")


def _schema(book: Rulebook, also: type) -> Schema:
    return schema_for(book.commands[StartFight.command], book.codec, title=book.rules.name, also=also)


def _bodies(also: type) -> list[Schema]:
    return [_schema(rulebook(game), also) for game in games()]


def _drafts(call: Call) -> object:
    return DraftStore(call.service.store, call.campaign.id).read() if call.viewer.moderates else None


WITH_DRAFTS = Apart(depends_on=_drafts)


def _staged(call: Call) -> Staging:
    """A moderator's set-up may use their drafts."""
    campaign = call.campaign
    if not call.viewer.moderates:
        return Staging([], None, campaign.state, call.json)
    return staged(campaign, DraftStore(call.service.store, campaign.id).read(), call.json)


@routes.post("forecast", who="reader", gives=Forecast, bodies=_bodies(Runs), costly=True, apart=WITH_DRAFTS)
def make_forecast(call: Call) -> Json:
    """The odds of a fight that has not been started. It records nothing."""
    book, staging = call.campaign.book, _staged(call)
    set_up = validated(_schema(book, Runs), staging.set_up)
    runs = set_up.pop("runs", RUNS)
    start = book.codec.load(book.commands[StartFight.command], set_up)
    return {**forecast(proposed(book, staging.state, start), runs).as_json(), "receipt": call.campaign.receipt}


@routes.post("forecast/size", who="reader", gives=Sizing, bodies=_bodies(Wanted), costly=True, apart=WITH_DRAFTS)
def size_a_fight(call: Call) -> Json:
    """The most enemies that the party beats `chance` percent of the time. It records nothing.

    It searches for the `count` of the first group of zombies or enemies, so that may be left out.
    """
    book, staging = call.campaign.book, _staged(call)
    set_up = validated(_schema(book, Wanted), with_count(book, staging.set_up, 1))
    chance, runs = set_up.pop("chance", Wanted.chance), set_up.pop("runs", RUNS)
    search = Search(book, staging.state, set_up, chance=chance, runs=runs)
    return {**search.answer(), "receipt": call.campaign.receipt}


@routes.get("fights/{fight}/odds", query=Paging, gives=page_of(Odds), costly=True, apart=Apart(for_all=True))
def get_odds(call: Call, fight: int) -> Json:
    """The odds at the fight's set-up and at each reinforcement, as `reckon odds` gives them from its proof."""
    paging, campaign, campaigns = call.query(Paging), call.campaign, call.service.campaigns
    now = campaigns.fight(campaign, fight)
    found = moments(campaign.book, campaigns.events_of(campaign, fight), paging.after)
    shown = list(islice(found, min(paging.size, MOMENTS_A_PAGE)))
    items = [{**one.as_json(), "undone": now.is_undone(one.n), **_odds(_Known.of(one.situation))} for one in shown]
    return page(items, shown[-1].n if next(found, None) else None)


@dataclass(frozen=True)
class _Known:
    """A situation that equals any other with the same content, and so the same odds."""

    content: str
    situation: Situation = field(compare=False)

    @classmethod
    def of(cls, situation: Situation) -> "_Known":
        book = situation.book
        state = [book.codec.dump(situation.board), book.codec.dump(situation.library), situation.bite_die]
        return cls(json.dumps([book.rules.name, book.version, situation.names, situation.outcome, state]), situation)


@lru_cache(maxsize=128)
def _odds(known: _Known) -> Json:
    """Everyone who opens a fight's page asks for the same ones."""
    return forecast(known.situation).as_json()
