"""What an audit cannot show, in sentences. Each is said whenever it applies, however well the audit went."""

from collections.abc import Iterator, Sequence

from tracker.audit import seal_wording
from tracker.audit.ledger import Ledger
from tracker.fairness.logfile import Header
from tracker.language.phrases import Value, count, in_english, joined, said, say, then
from tracker.rules.state import DiceMode

_UNSIGNED = said(
    "A move that is not marked as its player's could have been made by the server's owner, or by a moderator who "
    "kept the player's link. A marked move is the player's only if its words are those that they posted themselves."
)
_MODES: dict[DiceMode, str] = {
    "sealed": (
        said(
            "Sealed dice cannot be changed, skipped or rolled again once a fight has begun. But whoever runs "
            "the server knows them in advance, and can try a fight again from a backup before anyone has a "
            "receipt."
        )
    ),
    "witnessed": said(
        "Witnessed dice are only as good as one witness of the fight. Whoever runs the server can add any number "
        "under any name, so get a witness's words from outside the campaign. A witness that works with them, or has "
        "lost its memory, proves nothing."
    ),
    "cut": (
        said(
            "Cut dice take bytes from a member after each command. Whoever runs the server can be that "
            "member, under another name or in a player's name, and can try the bytes out first."
        )
    ),
    "beacon": (
        said(
            "Beacon dice take a public random number, chosen by the server's clock. Whoever runs the server "
            "can set that clock back, or try a fight again from a backup, and so know the throws in advance."
        )
    ),
    "table": (
        said(
            "Table dice were typed in. The rules were checked against the faces as typed, but nothing shows "
            "that anyone rolled them, so the dice are unproved."
        )
    ),
}
_LISTED = 10


def of_the_file(header: Header, last: int, ledger: Ledger, pending: int, *, finished: bool) -> Iterator[str]:
    """`finished` is false if the audit stopped early, and so cannot tell how the file ends."""
    yield _UNSIGNED
    if header.fight:
        yield (
            said(
                "A fight's proof takes the settings, the sheets of those who join and the members' roles as "
                "recorded, and does not replay other fights. The campaign's export checks those too."
            )
        )
        yield said("This proof ends at event {last}, and cannot show that no rewind came later.", last=last)
        if finished and ledger.open_fights:
            yield said("Fight {fight} is still open where this file ends, so it shows no outcome.", fight=header.fight)
    else:
        yield said("This export ends at event {last}, and cannot show what came later, a rewind included.", last=last)
    if pending:
        fixed = say(
            "What is withheld is fixed and cannot be changed, but it is checked only in a file fetched "
            "after it is revealed."
        )
        withheld = count("{n} withheld event is pending.", "{n} withheld events are pending.", pending)
        yield in_english(then(withheld, fixed))
    if ledger.prepared:
        yield seal_wording.LIMIT
    if ledger.choices:
        yield said(
            "No audit can judge whether a choice was fair, such as the size of a horde or a ruling. It lists them."
        )


def of_the_dice(ledger: Ledger, *, beacon_checked: bool) -> Iterator[str]:
    modes = list(ledger.modes or [ledger.usual_mode])
    yield from (_MODES[mode] for mode in modes)
    if ledger.free_rolls:
        yield said("Free rolls are sealed in every dice mode, so the server's owner can know them in advance.")
    if ledger.secret_rolls:
        yield said("The server's owner could have chosen the faces of a secret roll.")
    if not beacon_checked and any(throw.round for throw in ledger.throws):
        yield said("This verifier cannot check the beacon's numbers, so the dice are unproved. `reckon verify` can.")
    if dropped := [choice.n for choice in ledger.choices if choice.over_waiting_throw]:
        yield (
            said(
                "A rewind or an early end fell over a waiting throw, at {events}. The server's owner may have "
                "known that throw's faces by then.",
                events=_events(dropped),
            )
        )
    if ledger.early_rounds:
        yield (
            said(
                "The beacon round fixed at {events} was no newer than one already in the log, so the server's "
                "clock was wrong or set back, and its owner could foresee that throw.",
                events=_events(ledger.early_rounds),
            )
        )


def of_the_history(witnessed: int, last_audited: int) -> Iterator[str]:
    if not witnessed:
        yield (
            said(
                "No receipt vouches for this file, so nothing shows that it is the past that you were shown at "
                "the time. The server's owner could have written another that is lawful in every step."
            )
        )
    elif witnessed < last_audited:
        yield (
            said(
                "Your receipts fix the past up to event {witnessed} and no further. Events {first} to {last} need "
                "a later receipt.",
                witnessed=witnessed,
                first=witnessed + 1,
                last=last_audited,
            )
        )


def _events(numbers: Sequence[int]) -> Value:
    more = say("and {n} more", n=len(numbers) - _LISTED) if len(numbers) > _LISTED else None
    which = then(joined(", ", numbers[:_LISTED]), more)
    return count("event {which}", "events {which}", len(numbers), which=which)
