"""Gathers notices and sends them. It follows the log by itself, so a command never waits for a push service.

Every step is a compare-and-set on the campaign's outbox, so of several servers only one takes it.
"""

import logging
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlsplit

from api.notices.calls import Calls
from api.notices.contacts import Contact, Contacts, Device
from api.notices.dispatcher import Dispatcher
from api.notices.push import client, news, outbox
from api.notices.push.client import Outcome
from api.notices.push.outbox import Notice, Outbox
from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.certificates import ADVICE
from tracker.rules.campaign.campaign_events import CommandGiven

TICK = 1.0
QUIET = 10
"""Seconds without a command, after which what has happened becomes one notice."""
OVERDUE = 60
"""Seconds after which it does anyway."""
LEASE = 120
MOST_TRIES = 8
STEPS_A_TURN = 50

log = logging.getLogger(__name__)


class Pusher:
    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store
        self._dispatcher = Dispatcher("push services", lambda: outbox.due(self._store, service.now()), self.deliver)

    def start(self) -> None:
        self._dispatcher.start(TICK)

    def stop(self) -> None:
        self._dispatcher.stop()

    def change_contact(self, campaign: Campaign, member: str, how: Callable[[Contact], Contact]) -> None:
        """The campaign is followed from its first contact on, if only to erase that when its member is removed."""
        outbox.swap(self._store, campaign.id, None, self._first_outbox(campaign))
        Contacts(self._store, campaign.id).change(member, how)

    def add_device(self, campaign: Campaign, member: str, device: Device) -> None:
        """A new one gets a first notice, which shows that the whole way works."""
        contacts = Contacts(self._store, campaign.id)
        known = contacts.of(campaign.state, member).device(device.id)
        self.change_contact(campaign, member, lambda contact: contact.with_device(device))
        if not known:
            hello = Notice(member=member, device=device.id, greeting=True)
            # Or each device that has made room would leave its greeting behind, and the outbox would have no bound.
            theirs = [one.id for one in contacts.of(campaign.state, member).devices]
            outbox.change(self._store, campaign.id, lambda old: old.only_to(member, theirs).with_notice(hello))

    def deliver(self, campaign: str) -> None:
        for _ in range(STEPS_A_TURN):
            # The outbox is read first, so that it is never ahead of the campaign.
            kept, now = outbox.load(self._store, campaign), self._service.now()
            if kept is None or self._dispatcher.stopping.is_set():
                return
            latest = self._service.campaigns.get(campaign)
            if kept.has_to_look(latest.size, now):
                Contacts(self._store, campaign).sweep(lambda: self._service.campaigns.get(campaign).state)
                outbox.swap(self._store, campaign, kept, self._gathered(latest, kept, now))
            elif notice := kept.next_notice(now):
                taken = replace(notice, under_way=True, tries=notice.tries + 1, not_before=now + LEASE)
                if outbox.swap(self._store, campaign, kept, kept.exchanged(notice, taken)):
                    self._send(latest, taken)
            else:
                return

    def _first_outbox(self, campaign: Campaign) -> Outbox:
        calls = Calls({})
        calls.look(campaign, self._service.now())  # What is open now, the page has just shown.
        return Outbox(read=campaign.size, calls=calls.kept(), remind_at=calls.next_reminder(campaign.state))

    def _gathered(self, campaign: Campaign, kept: Outbox, now: float) -> Outbox:
        read, state = news.read(self._service, campaign, kept.read), campaign.state
        times = [record.event.at for record in read if isinstance(record.event, CommandGiven)]
        if times and now < (until := min(times[-1] + QUIET, times[0] + OVERDUE)):
            return replace(kept, gathering_until=until)
        calls = Calls(kept.calls)
        calls.follow(state, read)
        new = calls.look(campaign, now)
        kept = replace(kept, read=campaign.size, calls=calls.kept(), remind_at=calls.next_reminder(state))
        for member, contact in Contacts(self._store, campaign.id).every(state).items():
            theirs = tuple(call for call in new if call.member == member and call.kind in contact.notices)
            events = tuple(news.events_for(state, member, contact.notices, read))
            for device in contact.devices if theirs or events else ():
                kept = kept.with_notice(Notice(member=member, device=device.id, calls=theirs, events=events))
        return kept

    def _send(self, campaign: Campaign, notice: Notice) -> None:
        contacts, later = Contacts(self._store, campaign.id), None
        device = contacts.of(campaign.state, notice.member).device(notice.device)
        if device and notice.tries <= MOST_TRIES and (message := self._message(campaign, notice, device)):
            allowed = client.is_allowed(device.endpoint, self._service.config.push_hosts)
            outcome = client.send(self._service.keyring, device, message) if allowed else Outcome("not_allowed")
            contacts.change(notice.member, lambda contact: _after(contact, device.id, outcome))
            if outcome.code not in (None, "gone", device.failure):
                advice = ADVICE if outcome.code == "certificate" else ""
                log.warning("A notice to %s failed: %s. %s", urlsplit(device.endpoint).netloc, outcome.code, advice)
            if outcome.again:
                pause = outcome.pause or 15 * 2**notice.tries
                later = replace(notice, under_way=False, not_before=self._service.now() + pause)
        outbox.change(self._store, campaign.id, lambda old: old.exchanged(notice, later))

    def _message(self, campaign: Campaign, notice: Notice, device: Device) -> bytes | None:
        if notice.greeting:
            return news.greeting(self._service, campaign, device.lang)
        return news.message(self._service, campaign, notice.member, device.lang, notice.calls, notice.events)


def _after(contact: Contact, device: str, outcome: Outcome) -> Contact:
    if outcome.code == "gone":
        return contact.without_device(device)
    devices = (replace(one, failure=outcome.code) if one.id == device else one for one in contact.devices)
    return replace(contact, devices=tuple(devices))
