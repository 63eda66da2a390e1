"""The worked example's party under version 1. The moderator, Ana's, Ben's and Dia's players have a device each."""

from api.notices.push.sender import QUIET
from tests.support.party import DIA_FAILS, SET_UP, seated

WHY = {"reason": "For the story."}


class Table:
    def __init__(self, site, service, **campaign):
        self.site, self.service = site, service
        self.moderator = seated(site.campaign(**{"dice": "table", **campaign}))
        self.ana, self.ben, self.dia = (self.moderator.invite(f"Of {who}", who) for who in ("c1", "c2", "c4"))
        self.devices = {name: self.subscribe(getattr(self, name)) for name in ("moderator", "ana", "ben", "dia")}
        assert self.told() == dict.fromkeys(self.devices, "From now on, your notices come to this device.")

    def subscribe(self, caller, **more):
        device = self.service.subscribe()
        path = f"members/{caller.get()['you']['id']}/devices"
        device.server_key = caller.post(path, {**device.json, **more})["push_key"]
        return device

    def dia_in_trouble(self):
        self.moderator.post("fights", SET_UP)
        self.moderator.post("fights/1/advance", {"faces": DIA_FAILS})

    def notices(self, after=QUIET):
        """The one that each has got, so many seconds later."""
        self.site.now += after
        self.site.runtime.push.deliver(self.moderator.id)
        got = {name: device.read() for name, device in self.devices.items()}
        assert all(len(notices) <= 1 for notices in got.values()), got
        return {name: notices[0] for name, notices in got.items() if notices}

    def told(self, after=QUIET):
        return {name: notice["body"] for name, notice in self.notices(after).items()}
