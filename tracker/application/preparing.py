"""Saving, sealing and playing a moderator's drafts."""

import hashlib
import secrets
from dataclasses import replace

from tracker.application.campaign import Campaign
from tracker.application.drafts import (
    Draft,
    Drafts,
    DraftStore,
    after_unveiling,
    renamed,
    staged,
    start_of,
    unveiling,
)
from tracker.application.dry_run import dry_run
from tracker.application.notes import insist_on_writable
from tracker.application.service import Done, Once, Service, Stale
from tracker.forecast.situations import proposed
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.sealing import SealDraft, commitment_to
from tracker.rules.campaign.sheet_events import CharacterAdded
from tracker.rules.codec import Json
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow, Refusal
from tracker.rules.seals import SealOpening
from tracker.store import Key


class Preparation:
    """One moderator's work on one campaign's drafts."""

    def __init__(self, service: Service, campaign: Campaign, by: str) -> None:
        self._service, self._campaign, self._by = service, campaign, by
        self.store = DraftStore(service.store, campaign.id)

    def add(self, draft: Draft, once: Once | None = None) -> Draft:
        insist_on_writable(self._campaign)
        made_by = _hashed(f"{self._by} {once.key}" if once else secrets.token_hex(16))

        def change(drafts: Drafts) -> None:
            if all(one.made_by != made_by for one in drafts.by_id.values()):
                drafts.made += 1
                self._save(drafts, replace(draft, id=f"p{drafts.made}", made_by=made_by))

        return next(one for one in self.store.change(change).by_id.values() if one.made_by == made_by)

    def edit(self, draft: Draft, revision: int | None) -> Draft:
        insist_on_writable(self._campaign)

        def change(drafts: Drafts) -> None:
            old = drafts.get(draft.id)
            if revision not in (None, old.revision):
                raise Stale(said("Somebody has changed this since you read it. Nothing was saved."), "revision")
            if _sort_of(old) != _sort_of(draft):
                raise Malformed(said("Is required."), _sort_of(old))
            self._insist_on_unsealed(drafts, old)
            if old.kind and draft.kind and old.kind["name"] != draft.kind["name"]:
                self._insist_on_unused(drafts, old)
            content = {name: getattr(draft, name) for name in ("name", "fight", "npc", "kind", "any_party")}
            self._save(drafts, replace(old, **content, revision=old.revision + 1))

        return self.store.change(change).get(draft.id)

    def delete(self, draft: str) -> None:
        insist_on_writable(self._campaign)

        def change(drafts: Drafts) -> None:
            self._insist_on_unsealed(drafts, drafts.get(draft))
            self._insist_on_unused(drafts, drafts.get(draft))
            del drafts.by_id[draft]

        self.store.change(change)

    def seal(self, draft: str, expect: int | None, once: Once | None) -> Done:
        campaign = self._campaign
        if done := self._recall(once):
            return done
        insist_on_writable(campaign)

        def change(drafts: Drafts) -> None:
            one = _encounter(drafts, draft)
            if one.seal_in(campaign.state):
                raise NotNow(said("It is sealed already."))
            self._rehearse(drafts, one)
            # Two who seal at once make one commitment. A salt that has been opened is from an earlier size.
            salt = one.salt if one.salt and one.salted_at >= campaign.size else secrets.token_hex(32)
            commitment = commitment_to(self._content(drafts, one), salt)
            drafts.put(replace(one, salt=salt, commitment=commitment, salted_at=campaign.size))

        # The salt is stored first: a seal in the log with no salt could never be opened.
        commitment = self.store.change(change).get(draft).commitment
        assert commitment
        return self._service.give(campaign, SealDraft(commitment=commitment), self._by, expect=expect, once=once)

    def is_intact(self, drafts: Drafts, draft: Draft) -> bool:
        """Whether a sealed encounter would still open its seal."""
        try:
            return commitment_to(self._content(drafts, draft), draft.salt or "") == draft.commitment
        except Refusal:
            return False

    def unveil(self, draft: str, expect: int | None, once: Once | None) -> Done:
        """Makes one drafted NPC or kind public."""
        if done := self._recall(once):
            return done
        insist_on_writable(self._campaign)
        one = self.store.read().get(draft)
        if one.fight:
            raise NotNow(said("An encounter is played by starting its fight."))
        return self._unveil([one], unveiling(self._campaign, [one]), expect or self._campaign.size, once)

    def play(
        self, draft: str, party: list[str] | None, faces: tuple[int, ...] | None, expect: int | None, once: Once | None
    ) -> Done:
        """Two commands if it uses drafted NPCs or kinds. The start is tried first, so that a refusal shows nothing."""
        campaign, service = self._campaign, self._service
        if done := self._recall(once):
            return done
        insist_on_writable(campaign)
        drafts = self.store.read()
        one = _encounter(drafts, draft)
        staging = staged(campaign, drafts, {**(one.fight or {}), **({"party": party} if party else {})})
        start = start_of(campaign, staging.set_up)
        if seal := one.seal_in(campaign.state):
            start = replace(start, opening=SealOpening(seal=seal.n, salt=one.salt or "", any_party=one.any_party))
        if staging.unveil:
            order = Order(command=start, by=self._by, at=int(service.now()), faces=faces)
            dry_run(service.campaigns, replace(campaign, state=staging.state), order)
            # The set-up names the ids that the NPCs get at this very size.
            if expect not in (None, campaign.size):
                raise Stale(said("Somebody has changed this since you read it. Nothing was saved."), "expect")
            campaign, expect = self._unveil(staging.used, staging.unveil, campaign.size, None).campaign, None
        done = service.give(campaign, start, self._by, faces=faces, expect=expect, once=once)

        def change(now: Drafts) -> None:
            if draft in now.by_id:
                now.put(replace(now.get(draft), played=done.records[0].fight))

        self.store.change(change)
        return done

    def _unveil(self, used: list[Draft], unveil: Command, expect: int, once: Once | None) -> Done:
        done = self._service.give(self._campaign, unveil, self._by, expect=expect, once=once)
        entered = (one.event.who for one in done.records if isinstance(one.event, CharacterAdded))
        ids = dict(zip((one.id for one in used if one.npc), entered, strict=True))

        def change(drafts: Drafts) -> None:
            for one in used:
                drafts.by_id.pop(one.id, None)
            for one in list(drafts.by_id.values()):
                if one.fight and (fight := renamed(one.fight, ids)) != one.fight:
                    drafts.put(replace(one, fight=fight, revision=one.revision + 1))

        self.store.change(change)
        return done

    def _recall(self, once: Once | None) -> Done | None:
        return self._service.recall(Key(self._campaign.id, self._by, *once)) if once else None

    def _save(self, drafts: Drafts, draft: Draft) -> None:
        drafts.put(draft)
        try:
            self._rehearse(drafts, draft)
        except Refusal as refusal:
            raise refusal.within(_sort_of(draft)) from None

    def _rehearse(self, drafts: Drafts, draft: Draft) -> None:
        campaign = self._campaign
        if draft.fight is not None:
            staging = staged(campaign, drafts, draft.fight)
            proposed(campaign.book, staging.state, start_of(campaign, staging.set_up))
        else:
            name = draft.kind and draft.kind["name"]
            if name and any(one.kind["name"] == name for one in drafts.by_id.values() if one.kind and one != draft):
                raise Malformed(said("Another draft has that name."), "name")
            after_unveiling(campaign, unveiling(campaign, [draft]))

    def _content(self, drafts: Drafts, draft: Draft) -> Json:
        staging = staged(self._campaign, drafts, draft.fight or {})
        start = start_of(self._campaign, staging.set_up)
        return start.encounter(self._campaign.book.codec, staging.state, any_party=draft.any_party)

    def _users_of(self, drafts: Drafts, draft: Draft) -> list[Draft]:
        groups = self._campaign.book.rules.foe_groups or ""
        name = draft.kind and draft.kind["name"]
        return [
            one
            for one in drafts.by_id.values()
            if one.fight
            and (
                draft in drafts.npcs_in(one.fight)
                or (name and any(name == each.get("kind") for each in one.fight.get(groups, ())))
            )
        ]

    def _insist_on_unsealed(self, drafts: Drafts, draft: Draft) -> None:
        for one in (draft, *self._users_of(drafts, draft)):
            if one.seal_in(self._campaign.state):
                raise NotNow(said("{name} is sealed. Withdraw the seal first.", name=one.name))

    def _insist_on_unused(self, drafts: Drafts, draft: Draft) -> None:
        for one in self._users_of(drafts, draft):
            raise NotNow(said("The encounter {name} uses it.", name=one.name))


def _encounter(drafts: Drafts, draft: str) -> Draft:
    one = drafts.get(draft)
    if not one.fight:
        raise NotNow(said("Only an encounter can be sealed or started. Its seal covers the drafts that it uses."))
    return one


def _sort_of(draft: Draft) -> str:
    return "fight" if draft.fight is not None else "npc" if draft.npc is not None else "kind"


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
