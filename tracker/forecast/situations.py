"""Where a forecast starts: at a set-up that is only proposed, or at the moments of a real fight that were chosen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast

from tracker.forecast.rehearsal import Situation
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.dice_events import DiceAwaited, DieRolled, SecretDieRolled, ThrowOpened
from tracker.rules.campaign.fights import Reinforce, StartFight
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.codec import Json
from tracker.rules.commands import Command
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.roster import Roster
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Character, Member

_MOMENTS = {StartFight.command: "set_up", Reinforce.command: "reinforce"}
_DICE = (ThrowOpened, DieRolled, SecretDieRolled, DiceAwaited)


class _Scratch:
    """The one input that a scratch campaign has."""

    def campaign_id(self) -> str:
        return "0" * 32


def proposed(book: Rulebook, campaign: CampaignState, start: Command) -> Situation:
    """Starts the fight in a scratch campaign, and so refuses what the real one would.

    But a character who is in another fight may take part, with their sheet as it stands.
    """
    assert isinstance(start, StartFight)
    named = {who for roster in start.rosters().values() for who in roster if who in campaign.characters}
    characters: Roster[Character] = Roster()
    for who in named:
        one = campaign.characters[who]
        characters[who] = changed(
            one, sheet=campaign.sheet(who), fight=None, marks=(), bitten_on_record=one.openly_bitten
        )
    scratch = changed(
        book.blank(),
        dice="table",
        settings=changed(campaign.settings, secret_bites=False),
        library=campaign.library,
        members={"m1": Member(id="m1", name="m1", role="moderator", digest="")},
        characters=characters,
    )
    # With real dice and no faces, the fight stops at its first die and asks for no other input.
    started = book.execute_in_place(scratch, Order(command=start, by="m1", at=0), cast(Inputs, _Scratch()))
    assert started.fight
    return changed(Situation.of(book, campaign.library, started.fight), secret_bites=campaign.settings.secret_bites)


@dataclass(frozen=True, kw_only=True)
class Moment:
    """A set-up or a reinforcement, after the newcomers have taken their places and before the next die."""

    n: int
    given: CommandGiven
    situation: Situation

    def as_json(self) -> Json:
        return {
            "n": self.n,
            "moment": _MOMENTS[self.given.command],
            "round": self.situation.board.round,
            "reason": self.given.args.get("reason"),
        }


def moments(book: Rulebook, records: Iterable[Record], after: int = 0) -> Iterator[Moment]:
    """From one fight's own events. It passes over the secret ones, so every reader gets the same."""
    fold = Fold(book.blank(), one_fight=True)
    chosen: tuple[int, CommandGiven] | None = None

    def moment(n: int, given: CommandGiven) -> Moment:
        assert fold.fight
        return Moment(n=n, given=given, situation=Situation.of(book, fold.campaign.library, fold.fight))

    for record in records:
        n, _, event = record
        if chosen and isinstance(event, (CommandGiven, *_DICE)):
            yield moment(*chosen)
            chosen = None
        if isinstance(event, CommandGiven) and event.command in _MOMENTS and n > after:
            chosen = n, event
        if not event.secret:
            fold.take(record)
    if chosen:
        yield moment(*chosen)
