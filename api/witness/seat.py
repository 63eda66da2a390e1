"""A witness's seat in one campaign: it audits what is new, stores it, and only then sends what it owes."""

import json
from collections.abc import Callable
from pathlib import Path

from api.witness.alarm import Alarm, alarm_from
from api.witness.follower import Follower, audited, checkpoint_of
from api.witness.home import Home
from api.witness.remote import Refused, Remote, plain
from tracker.audit.witness import Request, Turn

_RAISED = "raised"
"""The page with an alarm as it was told, so that a restart tells it again and saves no second copy."""


class Seat:
    def __init__(self, home: Home, remote: Remote, say: Callable[[str], None]) -> None:
        self.remote, self._home, self._say = remote, home, say
        self._follower: Follower | None = None
        self._key = b""
        self.was_stopped = home.store.get(remote.campaign, _RAISED) is not None
        """By an alarm in an earlier run."""
        self._was_known = remote in home.links()

    @property
    def is_new(self) -> bool:
        """Its link has never worked."""
        return not (self._was_known or self._follower)

    def say(self, sentence: str) -> None:
        self._say(f"Campaign {self.remote.campaign[:8]}: {sentence}")

    def look(self, heard: dict[int, bytes] | None = None) -> int:
        """Gives the number of commands that it sent. Raises `Alarm`, or `Trouble`."""
        if stopped := self._home.store.get(self.remote.campaign, _RAISED):
            message, evidence = json.loads(stopped)
            raise Alarm(message, evidence and Path(evidence))
        follower = self._follower = self._follower or self._sit_down()
        before, now = follower.size, self.remote.json("checkpoint")
        size = now.get("size")
        turn = follower.catch_up(str(now.get("checkpoint")), size if type(size) is int else 0, heard)
        if turn.alarm:
            raise self._alarm(turn)
        if turn.size > before:
            self.say(audited(before, turn.size))
        for request in turn.send:
            self.remote.post(request.path, request.body)
            self.say(_told(request, turn.size))
        return len(turn.send)

    def _alarm(self, turn: Turn) -> Alarm:
        assert turn.alarm
        raised = alarm_from(turn.alarm, self.remote, self._key, self._home.folder / self.remote.campaign)
        text = json.dumps([str(raised), raised.evidence and str(raised.evidence.absolute())])
        self._home.store.put(self.remote.campaign, {_RAISED: text})
        return raised

    def _sit_down(self) -> Follower:
        remote, home = self.remote, self._home
        self._key = checkpoint_of(remote)[0]
        campaign = remote.json("")
        match campaign.get("you"):
            case {"role": "witness", "id": str(member)} if member.isascii():
                home.remember(remote)
            case _:
                raise Refused("That is not a witness's link. Ask the moderator to invite you as a witness.")
        self.say(f'Witness {plain(member)} of "{plain(campaign.get("name"))}", at {remote.site}.')
        return Follower(
            remote, home.store, remote.campaign, home.identity(remote.campaign, self._key, member), home.signer
        )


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
