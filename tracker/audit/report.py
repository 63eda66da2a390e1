"""A verdict in words that a player understands."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from tracker.audit.verdict import CHECKS, Answer, Check, Choice, OutsideThrow, Verdict

_ANSWERS: dict[Check, dict[Answer, str]] = {
    "log": {
        "proved": "The file is whole, and signed by this campaign.",
        "failed": "The file is not whole, or not signed by this campaign.",
    },
    "rules": {
        "proved": "Every outcome follows from the sheets, the commands and the faces.",
        "failed": "An event is not what the rules give.",
        "unproved": "Not settled, because of the failure below.",
    },
    "dice": {
        "proved": "Every face comes from dice that were committed beforehand.",
        "failed": "A die is not the one that was committed.",
        "unproved": "The faces could not all be checked; the reason is below.",
    },
    "history": {
        "proved": "This is the past that your receipt was signed for, up to the last event audited.",
        "failed": "The campaign has had two histories: it signed one for your receipt, and shows another.",
        "unproved": "No receipt of yours reaches the last event audited.",
    },
}
# Names and reasons are users' text, and must not drive a terminal or pass for a line of the verdict.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_MOVES = ("move_for_player", "delegated_move")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def report(verdict: Verdict) -> Iterator[str]:
    """Lines without their endings."""
    return (_UNPRINTABLE.sub(" ", line) for line in _lines(verdict))


def headline(verdict: Verdict) -> str:
    checks = verdict.checks
    if checks["log"] == "failed":
        return "FAILED: this file is damaged or was altered after it was signed."
    if "failed" in (checks["rules"], checks["dice"]):
        n = next(problem.n for problem in verdict.problems if problem.check != "history")
        return f"FAILED: the campaign signed a log that is wrong at event {n}."
    if checks["history"] == "failed":
        return "FAILED: the campaign has had two histories."
    unproved = " and ".join(check for check in CHECKS if checks[check] == "unproved")
    said = f"No check failed, but {unproved} could not be proved" if unproved else "All four checks are proved"
    if verdict.pending:
        said += f"; {verdict.pending} withheld {'event is' if verdict.pending == 1 else 'events are'} still pending"
    return said + "."


def explanation(verdict: Verdict, check: Check) -> str:
    """What one of the four answers means."""
    answer = verdict.checks[check]
    if (check, answer) == ("history", "unproved"):
        readings = verdict.receipts
        if any(one.status == "outside" and (one.size or 0) > verdict.last for one in readings):
            return "A receipt of yours is newer than this file. The file to fetch is named below."
        if verdict.witnessed:
            return f"Your receipts fix the past up to event {verdict.witnessed}, and no further."
        if readings and all(one.status == "unusable" for one in readings):
            return "Nothing that you gave is a usable receipt; the reason is below."
    aside = " Withheld events are not checked yet." if verdict.pending and check in ("rules", "dice") else ""
    return _ANSWERS[check][answer] + (aside if answer == "proved" else "")


def _lines(verdict: Verdict) -> Iterator[str]:
    subject = f"Fight {verdict.fight} of campaign" if verdict.fight else "Campaign"
    yield f"{subject} {verdict.campaign}, events {verdict.first} to {verdict.last}"
    yield headline(verdict)
    yield ""
    yield from (f"  {check:<8} {verdict.checks[check]:<9} {explanation(verdict, check)}" for check in CHECKS)
    if verdict.problems:
        yield from ("", "What is wrong")
    for problem in verdict.problems:
        yield f"  - {problem.message}"
        if problem.recorded:
            yield f"      recorded:   {problem.recorded}"
        if problem.expected:
            yield f"      rules give: {problem.expected}"
    # A moderator who posts for everyone makes hundreds of moves, which must not bury the one ruling.
    for title, moves in (("What was chosen, not rolled", False), ("Moves made for a player", True)):
        if chosen := [choice for choice in verdict.discretion if (choice.kind in _MOVES) == moves]:
            yield from ("", title)
            yield from map(_choice, chosen)
    if verdict.throws:
        yield from ("", "What entered each throw")
        yield from map(_throw, verdict.throws)
    yield from ("", "What this audit cannot show")
    yield from (f"  - {limit}" for limit in verdict.limits)
    if verdict.receipt:
        yield from ("", "The receipt for this file, to keep:", verdict.receipt)
    yield from ("", headline(verdict))


def _choice(choice: Choice) -> str:
    by = f"{choice.name} ({choice.by})" if choice.name else choice.by
    aside = "" if choice.kind in _MOVES or choice.what.startswith(choice.kind) else f"{choice.kind.replace('_', ' ')}, "
    said = f"  - Event {choice.n}, {_time(choice.time)}, by {by}: {aside}{choice.what}."
    if choice.over_waiting_throw:
        said += " It fell over a waiting throw."
    return f'{said} Reason: "{choice.reason}"' if choice.reason else said


def _throw(throw: OutsideThrow) -> str:
    which = f"  - Event {throw.n}, throw {throw.throw} of fight {throw.fight}"
    if throw.round_time is None:
        return f"{which}: cut by {throw.cut_by} with {throw.cut}"
    fixed = f"fixed by event {throw.asked_n}, logged {_time(throw.asked_at)}"
    return f"{which}: beacon round {throw.round}, due {_time(throw.round_time)}; {fixed}"


def _time(seconds: int) -> str:
    return f"{_EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S} UTC"
