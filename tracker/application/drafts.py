"""A moderator's private drafts: how they are stored, and the commands that would play them."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import NamedTuple, cast

from tracker.application.campaign import Campaign
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.campaign.unveiling import Unveil
from tracker.rules.codec import Json
from tracker.rules.commands import Command
from tracker.rules.refusal import NoSuch, NotNow
from tracker.rules.seals import StandingSeal
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Member
from tracker.store import Store
from tracker.store.private import PrivateDocuments, written

MAX_DRAFTS = 200
MAX_CHARACTERS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Draft:
    """It has one of `fight`, `npc` and `kind`, each as a request would give it."""

    id: str
    name: str
    fight: Json | None = None
    npc: Json | None = None
    kind: Json | None = None
    any_party: bool = False
    revision: int = 1
    made_by: str | None = None
    """A hash of the idempotency key that made it."""
    salt: str | None = None
    commitment: str | None = None
    salted_at: int = 0
    played: int | None = None
    """The last fight that it started."""

    def seal_in(self, campaign: CampaignState) -> StandingSeal | None:
        """The log alone says whether it is sealed, so that a failure between two writes misleads nobody."""
        return next((one for one in campaign.seals if one.commitment == self.commitment), None)


@dataclass
class Drafts:
    made: int = 0
    """No id is used twice."""
    by_id: dict[str, Draft] = field(default_factory=dict)

    def get(self, draft: str) -> Draft:
        if draft not in self.by_id:
            raise NoSuch(said("There is no draft {id}.", id=draft[:20]))
        return self.by_id[draft]

    def put(self, draft: Draft) -> None:
        self.by_id[draft.id] = draft

    def npcs_in(self, set_up: Json) -> list[Draft]:
        named = (one for value in set_up.values() if isinstance(value, list) for one in value if isinstance(one, str))
        return [self.by_id[one] for one in dict.fromkeys(named) if one in self.by_id and self.by_id[one].npc]


class DraftStore:
    """All of a campaign's drafts are one document, so that a change to several is whole."""

    def __init__(self, store: Store, campaign: str) -> None:
        self._documents = PrivateDocuments(store, campaign)

    def read(self) -> Drafts:
        return _revived(self._documents.read("drafts"))

    def change(self, change: Callable[[Drafts], object]) -> Drafts:
        """`change` works in place, and may be called more than once."""

        def rewrite(stored: Json) -> Json:
            drafts = _revived(stored)
            before = len(drafts.by_id)
            change(drafts)
            document = asdict(drafts)
            if len(drafts.by_id) > max(before, MAX_DRAFTS) or (_bulk(document) > max(_bulk(stored), MAX_CHARACTERS)):
                raise NotNow(
                    said(
                        "A campaign holds {most} drafts, of {size:,} characters in all. Delete one first.",
                        most=MAX_DRAFTS,
                        size=MAX_CHARACTERS,
                    )
                )
            return document

        return _revived(self._documents.change("drafts", rewrite))


def _bulk(document: Json) -> int:
    """Without the bookkeeping, so that a full store never stops a draft from being sealed or played."""
    drafts = document.get("by_id", {}).values()
    return sum(len(written(one["fight"] or one["npc"] or one["kind"])) for one in drafts)


def _revived(stored: Json) -> Drafts:
    return Drafts(stored.get("made", 0), {key: Draft(**one) for key, one in stored.get("by_id", {}).items()})


def renamed(set_up: Json, ids: dict[str, str]) -> Json:
    """With characters' ids in place of drafts' ids."""
    return {
        name: [ids.get(one, one) if isinstance(one, str) else one for one in value] if type(value) is list else value
        for name, value in set_up.items()
    }


class Staging(NamedTuple):
    """A set-up, and what must be unveiled before it."""

    used: list[Draft]
    unveil: Command | None
    state: CampaignState
    """The campaign as it would be after `unveil`. Nothing was recorded."""
    set_up: Json


def unveiling(campaign: Campaign, used: Iterable[Draft], group: str | None = None) -> Command:
    book, used = campaign.book, list(used)
    characters = [{**one.npc, "name": one.name, "npc": True, "group": group} for one in used if one.npc]
    kinds = [one.kind for one in used if one.kind]
    unveil = book.commands[Unveil.command]
    assert issubclass(unveil, Unveil)
    return book.codec.load(unveil, {"characters": characters, **({unveil.enemy_field: kinds} if kinds else {})})


def after_unveiling(campaign: Campaign, unveil: Command) -> CampaignState:
    moderator = Member(id="m1", name="m1", role="moderator", digest="")
    scratch = changed(campaign.state, members={"m1": moderator}, closed=None)
    after = campaign.book.execute(scratch, Order(command=unveil, by="m1", at=0), cast(Inputs, None)).campaign
    return changed(after, members=campaign.state.members, closed=campaign.state.closed)


def staged(campaign: Campaign, drafts: Drafts, set_up: Json) -> Staging:
    """`set_up` need not have been checked."""
    state, npcs = campaign.state, drafts.npcs_in(set_up)
    groups = set_up.get(campaign.book.rules.foe_groups or "")
    wanted = [one.get("kind") for one in groups if isinstance(one, dict)] if isinstance(groups, list) else []
    used = [*npcs, *(one for one in drafts.by_id.values() if one.kind and one.kind["name"] in wanted)]
    if not used:
        return Staging([], None, state, set_up)
    party = set_up.get("party")
    known = (one for one in party if isinstance(one, str) and one in state.characters) if type(party) is list else ()
    unveil = unveiling(campaign, used, next(map(state.group_of, known), None))
    ids = {one.id: f"c{n}" for n, one in enumerate(npcs, len(state.characters) + 1)}
    return Staging(used, unveil, after_unveiling(campaign, unveil), renamed(set_up, ids))


def start_of(campaign: Campaign, set_up: Json) -> StartFight:  # type: ignore[type-arg]
    start = campaign.book.codec.load(campaign.book.commands[StartFight.command], set_up)
    assert isinstance(start, StartFight)
    return start
