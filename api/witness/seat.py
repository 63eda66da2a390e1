"""A witness's seat in one campaign: it audits what is new, stores it, and only then sends what it owes."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from api.witness.alarm import INNOCENT, Alarm, alarm_from
from api.witness.follower import Follower, Shorter, audited, kept_checkpoint, standing_of
from api.witness.home import Home
from api.witness.losses import how_to_accept
from api.witness.remote import Denied, Refused, Remote, Trouble, plain
from api.witness.succession import go_past_restore, insist_on_one_line
from tracker.audit.history import Pasted
from tracker.audit.witness import Request, Turn
from tracker.fairness.lineage import Lineage, claim_message

_RAISED = "raised"
"""The page with an alarm as it was told, so that a restart tells it again and saves no second copy."""
_ENROL = "witnesses"
_REPLACED = (
    "This seat's key has been replaced, and new fights do not take mine. "
    "If another witness was started with this link, stop that one. Then start this one again."
)


class Seat:
    def __init__(self, home: Home, remote: Remote, say: Callable[[str], object], accepted: Iterable[str] = ()) -> None:
        """`accepted` are texts with the receipts whose loss its runner agrees to."""
        self.remote, self._home, self._say = remote, home, say
        self._accepted = set(map(str, Pasted.read(accepted).receipts))
        self._follower: Follower | None = None
        self._key, self._lineage = b"", Lineage()
        kept = kept_checkpoint(home.store, remote.campaign)
        self._lost = kept if kept and kept.receipt() in self._accepted else None
        self.was_stopped = home.store.get(remote.campaign, _RAISED) is not None
        """By an alarm in an earlier run."""
        self._was_known = remote in home.links()
        self._enrolled = self._had_the_seat = False

    @property
    def is_new(self) -> bool:
        """Its link has never worked."""
        return not (self._was_known or self._follower)

    def say(self, sentence: str) -> None:
        self._say(f"Campaign {self.remote.campaign[:8]}: {sentence}")

    def look(self, heard: dict[int, bytes] | None = None) -> int:
        """Gives the number of commands that it sent. Raises `Alarm`, or `Trouble`."""
        if self._lost and not self._follower:
            self._follower = self._sit_down()
        if stopped := self._home.store.get(self.remote.campaign, _RAISED):
            message, evidence = json.loads(stopped)
            raise Alarm(message, evidence and Path(evidence))
        follower = self._follower = self._follower or self._sit_down()
        before, now = follower.size, self.remote.json("checkpoint")
        size = now.get("size")
        try:
            turn = follower.catch_up(str(now.get("checkpoint")), size if type(size) is int else 0, heard)
        except Shorter as why:
            kept = kept_checkpoint(self._home.store, self.remote.campaign)
            raise Trouble(f"{why} {INNOCENT} {how_to_accept(kept.receipt() if kept else '')}") from None
        if turn.alarm:
            raise self._alarm(turn)
        insist_on_one_line(self._home, self.remote, self._lineage, turn.size, self._accepted)
        if turn.size > before:
            self.say(audited(before, turn.size))
        return self._send(self._owed(turn), turn.size)

    def _owed(self, turn: Turn) -> Sequence[Request]:
        """It enrols once a run: two witnesses with one link would otherwise replace each other's key for ever."""
        others = [request for request in turn.send if request.path != _ENROL]
        has_the_seat = len(others) == len(turn.send)
        if self._enrolled and not has_the_seat and self._had_the_seat:
            self.say(_REPLACED)
        self._enrolled |= has_the_seat
        self._had_the_seat = has_the_seat
        return others if self._enrolled else turn.send

    def _send(self, requests: Sequence[Request], size: int) -> int:
        """A refusal in one fight holds up no other."""
        refusals: list[Denied] = []
        for request in requests:
            try:
                self.remote.post(request.path, request.body)
            except Denied as why:
                refusals.append(why)
                continue
            if request.path == _ENROL:
                self._enrolled = self._had_the_seat = True
            self.say(_told(request, size))
        if refusals:
            raise refusals[0]
        return len(requests)

    def _alarm(self, turn: Turn) -> Alarm:
        assert turn.alarm
        raised = alarm_from(turn.alarm, self.remote, self._key, self._home.folder / self.remote.campaign)
        text = json.dumps([str(raised), raised.evidence and str(raised.evidence.absolute())])
        self._home.store.put(self.remote.campaign, {_RAISED: text})
        return raised

    def _sit_down(self) -> Follower:
        home = self._home
        remote = self.remote = self.remote if self.remote.token else self._claimed()
        (self._key, _, self._lineage), campaign = standing_of(remote), remote.json("")
        match campaign.get("you"):
            case {"role": "witness", "id": str(member)} if member.isascii():
                home.remember(remote)
            case _:
                raise Refused("That is not a witness's link. Ask the moderator to invite you as a witness.")
        self.say(f'Witness {plain(member)} of "{plain(campaign.get("name"))}", at {remote.site}.')
        me = home.identity(remote.campaign, self._key, member, self._lineage)
        if self._lost and go_past_restore(home, remote, me, self._lost):
            self.was_stopped = False
            self.say(f"Going on past a declared restore, which lost a history of {self._lost.size:,} events.")
        elif self._lost:
            self.say(f"No loss was accepted: no new restore is declared that reaches event {self._lost.size:,}.")
        return Follower(remote, home.store, remote.campaign, me, home.signer)

    def _claimed(self) -> Remote:
        """After a move, a witness gets its token by signing for it."""
        home, remote = self._home, self.remote
        key = home.key.hex()
        claim = {"key": key, "signature": home.signer.sign(claim_message(remote.campaign, key)).hex()}
        try:
            token = str(remote.post("claims", claim).get("token"))
        except Denied:
            raise Refused("No seat waits for this key. Give the whole invitation, with its #token=…") from None
        home.remember(claimed := replace(remote, token=token))
        return claimed


def _told(request: Request, size: int) -> str:
    cosigned = f"cosigned the log at event {size:,}"
    match request.path.split("/"):
        case [_, fight, "anchor"]:
            return f"Committed to my dice for fight {fight}, and {cosigned}."
        case [_, fight, "link"]:
            return f"Gave my share of throw {request.body['throw']} in fight {fight}, and {cosigned}."
        case [_, fight, _]:
            return f"Saw fight {fight} end, and {cosigned}."
    return "Enrolled my key. Each witnessed fight that starts from now on needs me."
