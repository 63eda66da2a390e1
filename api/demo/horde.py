"""A horde campaign: a failed rescue, a bite, a death, a dispute, a running timer, and a fight that waits for you."""

from typing import cast

from api.demo.group import Group
from projections.models.views import show_fight, show_infections
from tracker.application.dispute_audit import with_verdict
from tracker.application.service import Done, Service
from tracker.application.visibility import Viewer
from tracker.rules.campaign.disputes import OpenDispute
from tracker.rules.codec import Json
from tracker.rules.horde.sheet import HordeSheet

_FIELDS = ("name", "speed", "attack", "defence", "max_stamina")
_SURVIVORS = [
    ("Ana", 6, 7, 5, 16),
    ("Ben", 4, 6, 6, 24),
    ("Cem", 5, 4, 6, 20),
    ("Dia", 7, 8, 4, 12),
    ("Jörg", 4, 5, 5, 28),
    ("Zoé", 8, 5, 4, 14),
]
_LOOTERS = [("Looter with a crowbar", 5, 6, 4, 8), ("Looter with a chain", 4, 5, 3, 8)]


def play_horde(service: Service) -> Group:
    group = Group(service, name="The Last Ferry", rules="horde", date="2031-10-30T17:00")
    for sheet in _SURVIVORS:
        group.seat(dict(zip(_FIELDS, sheet, strict=True)))
    _until_someone_is_bitten(group)
    _the_first_loss(group)
    _the_looters(group)
    _until_someone_is_bitten(group)
    group.give("advance_clock", hours=3, minutes=20)
    group.give("roll", dice="2d6+1", reason="Tins of food in the harbour office.")
    while not _wave(group, stop_at_a_rescue=True):
        continue
    return group


def _infections(group: Group) -> list[Json]:
    return show_infections(group.campaign.state, Viewer(group.campaign.state))


def _until_someone_is_bitten(group: Group) -> None:
    while not _infections(group):
        _wave(group)


def _wave(group: Group, *, stop_at_a_rescue: bool = False) -> bool:
    """Plays a fight that the party can just about handle. True if it is left waiting for a rescue."""
    party = [who for who in group.able() if not group.campaign.state.sheet(who).npc]
    sheets = [cast(HordeSheet, group.campaign.state.sheet(who)) for who in party]
    # As many as the first strike kills, and enough left over for a chance or two.
    count = (sum(sheet.attack + sheet.guard for sheet in sheets) + 9) // 4
    done = group.give("start_fight", party=party, zombies=[{"count": count}])
    while done.fight and (waiting := show_fight(group.campaign.book, done.fight)["waiting"]):
        if waiting["for"] == "advance":
            done = group.give("advance")
        elif stop_at_a_rescue:
            return True
        else:
            done = _answer(group, waiting["who"], len(party))
    return False


def _answer(group: Group, asked: list[str], party: int) -> Done:
    """One friend steps in, and if they fail the others lose their nerve. After a bite, the steadiest always tries."""
    by_guard = sorted(asked, key=lambda who: cast(HordeSheet, group.campaign.state.sheet(who)).guard)
    if _infections(group):
        return group.give("rescue", who=by_guard[-1])
    return group.give("rescue" if len(asked) == party - 1 else "decline", who=by_guard[0])


def _the_first_loss(group: Group) -> None:
    """A bite runs its course, and the player has the fight checked."""
    lost = _infections(group)[0]
    text = "That was a long run of bad dice. Can we have it checked?"
    dispute = OpenDispute(fight=lost["fight"], event=lost["event"], text=text)
    group.take(with_verdict(group.service, group.campaign, dispute), by=group.player_of(lost["character"]))
    group.give("decide_dispute", dispute=1, upheld=False, text="Every die checks out, and you can verify it yourself.")
    for other in _infections(group)[1:]:
        group.give("ruling", character=other["character"], cure=True, reason="The clinic's last doses of serum.")
    group.give("advance_clock", minutes=lost["minutes_left"])
    group.give("rest", hours=8)


def _the_looters(group: Group) -> None:
    party = group.able()[:3]
    for sheet in _LOOTERS:
        group.seat({**dict(zip(_FIELDS, sheet, strict=True)), "npc": True})
    looters = group.able()[-len(_LOOTERS) :]
    group.give("start_fight", party=party, opponents=looters)
    group.play_out()
    for who in looters:
        if group.campaign.state.status(who) != "dead":
            group.give("ruling", character=who, fate="retired", reason="Sent off down the coast road.")
    group.give("rest", hours=8)
