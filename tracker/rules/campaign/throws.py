"""Where a fight's faces come from: typed at a table, remembered from before a rewind, or out of a throw."""

from typing import NamedTuple

from tracker.fairness import dice
from tracker.language.phrases import Term, say
from tracker.rules.campaign.batch import Batch
from tracker.rules.campaign.dice_events import ThrowOpened
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.state import Chain, Fight, die_key


class OpenThrow(NamedTuple):
    number: int
    key: bytes


class NoFaceYet(Exception):
    """Leaves the step that asked. It runs again when the face has come."""

    def __init__(self, label: str, sides: int, purpose: str, who: str | None) -> None:
        self.label, self.sides, self.purpose, self.who = label, sides, purpose, who


def open_throw(batch: Batch, chain: Chain, outside: bytes = b"") -> OpenThrow:
    number = chain.throws + 1
    link = batch.inputs.link(batch.next, chain)
    batch.emit(ThrowOpened(throw=number, link=link.hex(), outside=outside.hex()))
    return OpenThrow(number, dice.throw_key(bytes.fromhex(chain.anchor), number, link, outside))


class CommandDice:
    """The dice of one command in one fight. It opens one throw at most."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.throw: OpenThrow | None = None

    def typed(self, sides: int, purpose: str) -> int | None:
        faces = self._batch.faces
        if faces and faces[-1] > sides:
            index = len(self._batch.order.faces or ()) - len(faces)
            why = say("{face} is not a face of a d{sides}, the {purpose} die.", face=faces[-1], sides=sides)
            raise Malformed(why.given(purpose=Term("word", purpose)), f"faces.{index}")
        return faces.pop() if faces else None

    def throw_for(self, fight: Fight, label: str, sides: int) -> OpenThrow | None:
        """None where a fresh die has to wait for a cut, the beacon or the witnesses."""
        if fight.known and (known := fight.known.get(die_key(label, sides))):
            return OpenThrow(known.number, bytes.fromhex(known.key))
        if self.throw is None:
            assert fight.chain
            if fight.chain.throws >= dice.THROWS:
                raise NotNow(
                    say("This fight has used all of its {throws:,} throws, and can only be ended.", throws=dice.THROWS)
                )
            if fight.dice == "sealed" or (fight.panel and not fight.panel.serving):
                self.throw = open_throw(self._batch, fight.chain)
        return self.throw
