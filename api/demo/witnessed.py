"""A campaign with witnessed dice: one fight, in which a real witness shares in every throw."""

from flask import Flask

from api.demo.group import Group
from api.runtime import runtime_of
from api.witness.home import Home
from api.witness.in_process import InProcess
from api.witness.seat import Seat

WITNESS = "m4"
_SURVIVORS = [
    {"name": "Noor", "speed": 6, "attack": 7, "defence": 5, "max_stamina": 16},
    {"name": "Piet", "speed": 4, "attack": 6, "defence": 6, "max_stamina": 24},
]


def play_witnessed(app: Flask, home: Home) -> Group:
    service = runtime_of(app).service
    group = Group(service, name="The Watchtower", rules="horde", dice="witnessed", date="2031-11-05T05:00")
    for sheet in _SURVIVORS:
        group.seat(sheet)
    group.give("add_member", name="The demo's witness", role="witness")
    seat = Seat(home, InProcess("the demo", group.campaign.id, group.tokens[WITNESS], app=lambda: app), lambda _: None)

    def let_it_answer() -> None:
        while seat.look():
            group.campaign = service.campaigns.get(group.campaign.id)

    let_it_answer()
    group.give("start_fight", party=group.able(), zombies=[{"count": 9}])
    group.play_out(between=let_it_answer)
    return group
