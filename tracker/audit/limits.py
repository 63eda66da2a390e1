"""What an audit cannot show, in sentences. Each is said whenever it applies, however well the audit went."""

from collections.abc import Iterator, Sequence

from tracker.audit.ledger import Ledger
from tracker.fairness.logfile import Header
from tracker.rules.state import DiceMode

_UNSIGNED = (
    "Players do not sign their commands, so the server's owner, or a moderator who issues a player's token to "
    "themselves, can act in a player's name. The player can notice that, but cannot prove it to others."
)
_MODES: dict[DiceMode, str] = {
    "sealed": (
        "Sealed dice cannot be changed, skipped or rolled again once a fight has begun. But whoever runs the server "
        "knows them in advance, and can try a fight again from a backup before anyone has a receipt."
    ),
    "cut": (
        "Cut dice take bytes from a member after each command. Whoever runs the server can be that member, under "
        "another name or in a player's name, and can try the bytes out first."
    ),
    "beacon": (
        "Beacon dice take a public random number, chosen by the server's clock. Whoever runs the server can set that "
        "clock back, or try a fight again from a backup, and so know the throws in advance."
    ),
    "table": (
        "Table dice were typed in. The rules were checked against the faces as typed, but nothing shows that anyone "
        "rolled them, so the dice are unproved."
    ),
}
_LISTED = 10


def of_the_file(header: Header, last: int, ledger: Ledger, pending: int, *, finished: bool) -> Iterator[str]:
    """`finished` is false if the audit stopped early, and so cannot tell how the file ends."""
    yield _UNSIGNED
    if header.fight:
        yield (
            "A fight's proof takes the settings, the sheets of those who join and the members' roles as recorded, "
            "and only hashes what belongs to other fights. The campaign's export checks those too."
        )
        yield f"This proof ends at event {last}, and cannot show that no rewind came later."
        if finished and ledger.open_fights:
            yield f"Fight {header.fight} is still open where this file ends, so it shows no outcome."
    else:
        yield f"This export ends at event {last}, and cannot show what came later, a rewind included."
    if pending:
        yield (
            f"{pending} withheld {'event is' if pending == 1 else 'events are'} pending. What is withheld is fixed by "
            "its hash and cannot be changed, but it is checked only in a file fetched after it is revealed."
        )
    if ledger.choices:
        yield "No audit can judge whether a choice was fair, such as the size of a horde or a ruling. It lists them."


def of_the_dice(ledger: Ledger, *, beacon_checked: bool) -> Iterator[str]:
    modes = list(ledger.modes or [ledger.usual_mode])
    yield from (_MODES[mode] for mode in modes)
    if ledger.free_rolls:
        yield "Free rolls are sealed in every dice mode, so the server's owner can know them in advance."
    if not beacon_checked and any(throw.round for throw in ledger.throws):
        yield "This verifier cannot check the beacon's signatures, so the dice are unproved. `reckon verify` can."
    if dropped := [choice.n for choice in ledger.choices if choice.over_waiting_throw]:
        yield (
            f"A rewind or an early end fell over a waiting throw, at {_events(dropped)}. The server's owner may "
            "have known that throw's faces by then."
        )
    if ledger.early_rounds:
        yield (
            f"The beacon round fixed at {_events(ledger.early_rounds)} was no newer than one already in the log, so "
            "the server's clock was wrong or set back, and its owner could foresee that throw."
        )


def of_the_history(witnessed: int, last_audited: int) -> Iterator[str]:
    if not witnessed:
        yield (
            "No receipt vouches for this file, so nothing shows that it is the past that you were shown at the time. "
            "The server's owner could have written another that is lawful in every step."
        )
    elif witnessed < last_audited:
        yield (
            f"Your receipts fix the past up to event {witnessed} and no further. Events {witnessed + 1} to "
            f"{last_audited} need a later receipt."
        )


def _events(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - _LISTED} more" if len(numbers) > _LISTED else ""
    return f"event{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LISTED]))}{more}"
