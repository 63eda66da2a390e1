"""A real witness with its real memory, on loopback, which looks only when a test says so."""

from random import Random

from api.witness.home import Home
from api.witness.remote import Remote
from api.witness.seat import Seat
from tests.support.skirmish import SET_UPS, SHEETS, push_on


def invited(site, rules="horde", **campaign):
    """The moderator of a witnessed campaign with a party, and a witness's link."""
    moderator = site.campaign(rules, version="latest", dice="witnessed", **campaign)
    for sheet in SHEETS[rules]:
        moderator.post("characters", sheet)
    return moderator, f"{site.url}/c/{moderator.id}#token={moderator.invite('Wanda', role='witness').token}"


class Table:
    def __init__(self, site, folder, rules="horde", **campaign):
        self.site, self.folder, self.set_up, self.said = site, folder, SET_UPS[rules], []
        self.moderator, self.link = invited(site, rules, **campaign)
        self.home = Home(folder, Random(0).randbytes)
        self.seat = Seat(self.home, Remote.at(self.link), self.said.append)
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.home.close()

    def restart(self, *accepted):
        """With nothing but what is on the disk."""
        self.home.close()
        self.home = Home(self.folder)
        (remote,) = self.home.links()
        self.seat = Seat(self.home, remote, self.said.append, accepted)

    def settle(self):
        while self.seat.look():
            pass

    def start(self, **set_up):
        self.moderator.post("fights", self.set_up | set_up)
        self.settle()

    def ask(self, fight=1):
        while self.moderator.get(f"fights/{fight}")["waiting"]["for"] != "witness":
            push_on(self.moderator, fight)

    def throw(self, fight=1):
        self.ask(fight)
        self.settle()

    def finish(self, fight=1):
        self.moderator.post(f"fights/{fight}/end", {"reason": "Dawn."})
        self.settle()

    def verdict(self, fight=1):
        return verdict(self.moderator, self.home.key.hex(), fight)


def verdict(moderator, key, fight=1):
    """The standing, once it is clear that nobody is accused and that the witness has signed the end."""
    audit = moderator.get(f"fights/{fight}/audit", trust=key)
    assert (audit["problems"], audit["checks"]["history"]) == ([], "proved")
    assert audit["fights"][0]["witnesses"][0]["cosigned_end"]
    return audit["standing"]
