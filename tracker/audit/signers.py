"""Counts, for each character, the moves that each key has signed, and those that only a token vouches for."""

from collections import Counter, defaultdict

from tracker.audit.rerun import Step
from tracker.audit.verdict import Signer
from tracker.fairness.public_keys import fingerprint
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fight_events import FightersJoined, FightStarted

_NO_MOVES = ("reveal", "faces")


class Signers:
    def __init__(self) -> None:
        self._moves: defaultdict[tuple[str, str, str | None], Counter[bool]] = defaultdict(Counter)

    def note(self, step: Step) -> None:
        given = step.records[0].event
        if isinstance(given, CommandGiven) and given.discretion in ("set_up", "reinforce"):
            self._note_joinings(step)
        # A moderator with no key is not a player whose name could be misused. Their moves for others are flags.
        if not isinstance(given, CommandGiven) or not (given.role == "player" or given.key):
            return
        aside = getattr(step.book.logged[given.command], "aside", False)
        if given.actor and given.actor in step.campaign.characters and not aside and given.command not in _NO_MOVES:
            self._moves[given.actor, given.by, given.key][given.signed is not None] += 1

    def _note_joinings(self, step: Step) -> None:
        """A player who is never asked in a fight has still signed their standing orders."""
        for _, _, event in step.records:
            for fighter in event.sheets if isinstance(event, FightStarted | FightersJoined) else ():
                if (brought := fighter.slate) and brought.player and brought.key:
                    self._moves.setdefault((fighter.id, brought.player, brought.key), Counter())

    def listed(self) -> list[Signer]:
        signers = (
            Signer(who, member, key, fingerprint(bytes.fromhex(key)) if key else None, moves[True], moves[False])
            for (who, member, key), moves in self._moves.items()
        )
        return sorted(signers, key=lambda one: (len(one.character), one.character))
