"""A verdict in words that a player understands."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from tracker.audit.verdict import CHECKS, Answer, Check, Choice, FightVerdict, Flag, OutsideThrow, Verdict
from tracker.audit.wording import changes_told, choice_sentence, flag_lines, name_of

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
_ACCUSED = "Whoever runs the server must answer for it."
_MOVES = ("move_for_player", "delegated_move")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def report(verdict: Verdict) -> Iterator[str]:
    """Lines without their endings."""
    return (_UNPRINTABLE.sub(" ", line) for line in _lines(verdict))


def headline(verdict: Verdict) -> str:
    """The standing: which check failed and whom that accuses, or what is still open when none did."""
    checks = verdict.checks
    if checks["log"] == "failed":
        return "FAILED: this file is altered or incomplete. That accuses nobody."
    if "failed" in (checks["rules"], checks["dice"]):
        n = next(problem.n for problem in verdict.problems if problem.check != "history")
        return f"FAILED: the campaign signed a log that is wrong at event {n}. {_ACCUSED}"
    if checks["history"] == "failed":
        return f"FAILED: the campaign has had two histories. {_ACCUSED}"
    is_open = any(fight.open for fight in verdict.fights)
    said = ["The rules have been kept so far." if is_open else "The rules were kept."]
    if verdict.modes != ["table"]:
        said.append("Whoever runs the server could still have chosen the dice.")
    if "table" in verdict.modes:
        said.append("Nothing is known of the faces that were typed in.")
    else:
        said.append("If a stranger runs it, this is a good answer.")
    return " ".join(said)


def caveats(verdict: Verdict) -> Iterator[str]:
    """What belongs at the top, after the flags: what this file could not show."""
    if verdict.checks["log"] == "failed":
        return
    if not verdict.sees_earlier:
        yield "A lone proof cannot see flags from before its fight. The campaign's export can."
    if verdict.unplaced_moves:
        yield "The moderator moved for characters, and this file does not show whether they have players."
    if verdict.pending:
        yield f"{verdict.pending} withheld {'event is' if verdict.pending == 1 else 'events are'} still pending."
    if (
        verdict.ok
        and verdict.checks["dice"] == "unproved"
        and "beacon" in verdict.modes
        and "table" not in verdict.modes
    ):
        yield "This verifier cannot check the beacon's signatures."
    if verdict.checks["history"] == "unproved":
        yield explanation(verdict, "history")


def explanation(verdict: Verdict, check: Check) -> str:
    """What one of the four answers means."""
    answer = verdict.checks[check]
    if (check, answer) == ("history", "unproved"):
        readings = verdict.receipts
        if any(one.status == "outside" and (one.size or 0) > verdict.last for one in readings):
            return "A receipt of yours is newer than this file. The file to fetch is named below."
        if any(one.status == "outside" for one in readings):
            return "A receipt of yours could not be checked against this file. What to do is said below."
        if verdict.witnessed:
            return f"Your receipts fix the past up to event {verdict.witnessed}, and no further."
        if readings and all(one.status == "unusable" for one in readings):
            return "Nothing that you gave is a usable receipt; the reason is below."
    aside = " Withheld events are not checked yet." if verdict.pending and check in ("rules", "dice") else ""
    return _ANSWERS[check][answer] + (aside if answer == "proved" else "")


def _lines(verdict: Verdict) -> Iterator[str]:
    yield headline(verdict)
    if lost := [one.size or 0 for one in verdict.receipts if one.status == "lost"]:
        yield f"Another history, which reached event {max(lost)}, was lost. You have accepted that."
    if verdict.flags:
        yield "Flags, which are choices that the rules allow:"
    elif verdict.checks["log"] != "failed":
        yield "No flags."
    yield from (f"  - {line}" for line in flag_lines(verdict.flags, verdict.delegates, verdict))
    yield from caveats(verdict)
    subject = f"Fight {verdict.fight} of campaign" if verdict.fight else "Campaign"
    yield from ("", f"{subject} {verdict.campaign}, events {verdict.first} to {verdict.last}")
    yield from (f"  {check:<8} {verdict.checks[check]:<9} {explanation(verdict, check)}" for check in CHECKS)
    if verdict.problems:
        yield from ("", "What is wrong")
    for problem in verdict.problems:
        yield f"  - {problem.message}"
        if problem.recorded:
            yield f"      recorded:   {problem.recorded}"
        if problem.expected:
            yield f"      rules give: {problem.expected}"
    if not verdict.fight and verdict.fights:
        yield from ("", "Each fight")
        yield from (line for fight in verdict.fights for line in _fight(fight, verdict))
    if changed := [flag for flag in verdict.flags if flag.changes]:
        yield from ("", "The latest of each flag")
        yield from (_latest(flag, verdict) for flag in changed)
    # A moderator who posts for everyone makes hundreds of moves, which must not bury the one ruling.
    for title, moves in (("What was chosen, not rolled", False), ("Moves made for a player", True)):
        if chosen := [choice for choice in verdict.discretion if (choice.kind in _MOVES) == moves]:
            yield from ("", title)
            yield from (_choice(choice, verdict) for choice in chosen)
    if verdict.throws:
        yield from ("", "What entered each throw")
        yield from (_throw(throw, verdict) for throw in verdict.throws)
    yield from ("", "What this audit cannot show")
    yield from (f"  - {limit}" for limit in verdict.limits)
    if verdict.receipt:
        yield from ("", "The receipt for this file, to keep:", verdict.receipt)
    yield from ("", headline(verdict) + (" See the flags at the top." if verdict.flags else ""))


def _fight(fight: FightVerdict, verdict: Verdict) -> Iterator[str]:
    standing = f"{fight.standing} so far" if fight.open and fight.standing != "failed" else fight.standing
    yield f"  - Fight {fight.fight}, {fight.dice} dice: {standing}{'.' if fight.flags else ', with no flags.'}"
    yield from (f"      {line}" for line in flag_lines(fight.flags, fight.delegates, verdict))


def _latest(flag: Flag, verdict: Verdict) -> str:
    return f"  - {flag.name}, event {flag.n}, {_time(flag.time)}: {changes_told(flag.changes, verdict)}."


def _choice(choice: Choice, verdict: Verdict) -> str:
    said = f"  - Event {choice.n}, {_time(choice.time)}: {choice_sentence(choice, verdict)}"
    if choice.over_waiting_throw:
        said += " It fell over a waiting throw."
    return f'{said} Reason: "{choice.reason}"' if choice.reason else said


def _throw(throw: OutsideThrow, verdict: Verdict) -> str:
    which = f"  - Event {throw.n}, throw {throw.throw} of fight {throw.fight}"
    if throw.round_time is None:
        return f"{which}: cut by {name_of(throw.cut_by or '', verdict)} with {throw.cut}"
    fixed = f"fixed by event {throw.asked_n}, logged {_time(throw.asked_at)}"
    return f"{which}: beacon round {throw.round}, due {_time(throw.round_time)}; {fixed}"


def _time(seconds: int) -> str:
    return f"{_EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S} UTC"
