"""A verdict in words that a player understands."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from tracker.audit.seal_wording import AS_RECORDED
from tracker.audit.verdict import CHECKS, Answer, Check, Choice, Delegation, FightVerdict, Flag, OutsideThrow, Verdict
from tracker.audit.witness_wording import cosigned, witness_caveats, witness_lines
from tracker.audit.wording import change_shown, changes_told, choice_sentence, counted, delegation, flag_lines, name_of
from tracker.language.catalogue import catalogue
from tracker.language.phrases import (
    Catalogue,
    Phrase,
    Term,
    Value,
    count,
    in_english,
    joined,
    listed,
    said,
    say,
    then,
)

_ANSWERS: dict[Check, dict[Answer, Phrase]] = {
    "log": {
        "proved": say("The file is whole, and comes from this campaign."),
        "failed": say("The file is not whole, or does not come from this campaign."),
    },
    "rules": {
        "proved": say("Every outcome follows from the sheets, the commands and the faces."),
        "failed": say("An event is not what the rules give."),
        "unproved": say("Not settled, because of the failure below."),
    },
    "dice": {
        "proved": say("Every face comes from dice that were fixed beforehand."),
        "failed": say("A die is not the one that was fixed beforehand."),
        "unproved": say("The faces could not all be checked; the reason is below."),
    },
    "history": {
        "proved": say("This is the past that your receipt was given for, up to the last event audited."),
        "failed": say("The campaign has had two histories: it vouched for one in your receipt, and shows another."),
        "unproved": say("No receipt of yours reaches the last event audited."),
    },
}
_ACCUSED = say("Whoever runs the server must answer for it.")
_MOVES = ("move_for_player", "delegated_move")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def report(verdict: Verdict, language: Catalogue | None = None) -> Iterator[str]:
    """Lines without their endings."""
    language = language or catalogue("en")
    return map(language.words, _lines(verdict, language))


def worded(verdict: Verdict) -> dict[str, Any]:
    """The verdict's JSON, with every sentence that a page shows of it."""
    told = verdict.as_json()
    _word_flags(told, verdict.flags, verdict.delegates, verdict)
    for shown, fight in zip(told["fights"], verdict.fights, strict=True):
        _word_flags(shown, fight.flags, fight.delegates, verdict)
    for shown, choice in zip(told["discretion"], verdict.discretion, strict=True):
        shown["changed"] = [in_english(change_shown(change, verdict)) for change in choice.changes]
    return told | {
        "headline": list(map(in_english, _standing(verdict))),
        "caveats": list(caveats(verdict)),
        "explained": {check: explanation(verdict, check) for check in CHECKS},
    }


def _word_flags(told: dict[str, Any], flags: Sequence[Flag], delegates: Sequence[Delegation], verdict: Verdict) -> None:
    for shown, flag in zip(told["flags"], flags, strict=True):
        shown["counted"] = in_english(counted(flag))
        shown["changed"] = [in_english(change_shown(change, verdict, flag.character)) for change in flag.changes]
    for shown, one in zip(told["delegates"], delegates, strict=True):
        shown["sentence"] = in_english(delegation(one, verdict))


def headline(verdict: Verdict) -> str:
    return in_english(then(*_standing(verdict)))


def _standing(verdict: Verdict) -> list[Phrase]:
    n = next((problem.n for problem in verdict.problems if problem.check != "history"), None)
    is_open = any(fight.open for fight in verdict.fights)
    return standing(verdict.checks, verdict.modes, n, is_open=is_open, blind=verdict.standing == "blind")


def standing(
    checks: Mapping[Check, Answer],
    modes: Sequence[str],
    n: int | None = None,
    *,
    is_open: bool = False,
    blind: bool = False,
) -> list[Phrase]:
    """Which check failed, at event `n`, and whom that accuses; or what is still open when none did."""
    if checks["log"] == "failed":
        return [say("FAILED: this file is altered or incomplete."), say("That accuses nobody.")]
    if "failed" in (checks["rules"], checks["dice"]):
        if n is None:
            return [say("FAILED: the server vouched for a log that is wrong."), _ACCUSED]
        return [say("FAILED: the server vouched for a log that is wrong at event {n}.", n=n), _ACCUSED]
    if checks["history"] == "failed":
        return [say("FAILED: the campaign has had two histories."), _ACCUSED]
    told = [say("The rules have been kept so far.") if is_open else say("The rules were kept.")]
    if blind:
        return [*told, say("Nobody could foresee a throw or try it again, if the witness whom you trust is honest.")]
    if list(modes) != ["table"]:
        told.append(say("Whoever runs the server could still have chosen the dice."))
    if "table" in modes:
        return [*told, say("Nothing is known of the faces that were typed in.")]
    return [*told, say("If a stranger runs it, this is a good answer.")]


def caveats(verdict: Verdict) -> Iterator[str]:
    """What belongs at the top, after the flags: who signed, and what this file could not show."""
    if verdict.checks["log"] == "failed":
        return
    yield from map(in_english, witness_caveats(verdict))
    yield from map(in_english, _signers(verdict))
    if prepared := verdict.prepared.get(verdict.fight or 0):
        yield in_english(then(prepared.sentence, AS_RECORDED))
    if not verdict.sees_earlier:
        yield said("A lone proof cannot see flags from before its fight. The campaign's export can.")
    if verdict.unplaced_moves:
        yield said("The moderator moved for characters, and this file does not show whether they have players.")
    if verdict.unrevealed_rolls:
        hidden = count(
            "{n} secret roll has not been revealed.",
            "{n} secret rolls have not been revealed.",
            verdict.unrevealed_rolls,
        )
        yield in_english(then(hidden, say("Whoever rolls in secret can roll again, and reveal only the best.")))
    if verdict.pending:
        yield in_english(
            count("{n} withheld event is still pending.", "{n} withheld events are still pending.", verdict.pending)
        )
    if (
        verdict.ok
        and verdict.checks["dice"] == "unproved"
        and "beacon" in verdict.modes
        and "table" not in verdict.modes
    ):
        yield said("This verifier cannot check the beacon's numbers.")
    if verdict.checks["history"] == "unproved":
        yield explanation(verdict, "history")


def _signers(verdict: Verdict) -> Iterator[Phrase]:
    for who, member, _, words, *_ in verdict.signers:
        if words:
            yield say(
                "{who}: the words of {member} are “{words}”.",
                who=name_of(who, verdict),
                member=name_of(member, verdict),
                words=words,
            )
    if unsigned := dict.fromkeys(one.character for one in verdict.signers if one.unsigned):
        names = listed(name_of(who, verdict) for who in unsigned)
        yield say(
            "Some moves of {names} are not marked as their player's. Whoever runs the server could have made those.",
            names=names,
        )


def explanation(verdict: Verdict, check: Check) -> str:
    """What one of the four answers means."""
    answer = verdict.checks[check]
    by_a_witness = verdict.witnessed and verdict.witnessed == cosigned(verdict)
    if (check, answer) == ("history", "proved") and by_a_witness:
        return said("This is the past that a witness whom you trust has confirmed, up to the last event audited.")
    if (check, answer) == ("history", "unproved"):
        readings = verdict.receipts
        if any(one.status == "outside" and (one.size or 0) > verdict.last for one in readings):
            return said("A receipt of yours is newer than this file. The file to fetch is named below.")
        if any(one.status == "outside" for one in readings):
            return said("A receipt of yours could not be checked against this file. What to do is said below.")
        if by_a_witness:
            return said(
                "A witness whom you trust has confirmed the past up to event {n}, and no further.", n=verdict.witnessed
            )
        if verdict.witnessed:
            return said(
                "Your receipts fix the past up to event {witnessed}, and no further.", witnessed=verdict.witnessed
            )
        if readings and all(one.status == "unusable" for one in readings):
            return said("Nothing that you gave is a usable receipt; the reason is below.")
    partly = verdict.pending and check in ("rules", "dice") and answer == "proved"
    return in_english(then(_ANSWERS[check][answer], say("Withheld events are not checked yet.") if partly else None))


def _lines(verdict: Verdict, language: Catalogue) -> Iterator[Value]:
    yield headline(verdict)
    if lost := [one.size or 0 for one in verdict.receipts if one.status == "lost"]:
        yield say("Another history, which reached event {n}, was lost. You have accepted that.", n=max(lost))
    if verdict.flags:
        yield say("Flags, which are choices that the rules allow:")
    elif verdict.checks["log"] != "failed":
        yield say("No flags.")
    yield from map(_item, flag_lines(verdict.flags, verdict.delegates, verdict))
    yield from caveats(verdict)
    subject = say("Fight {fight} of campaign", fight=verdict.fight) if verdict.fight else say("Campaign")
    events = say("{campaign}, events {first} to {last}", campaign=verdict.campaign, first=verdict.first)
    yield from ("", then(subject, events.given(last=verdict.last)))
    for check in CHECKS:
        name, answer = (language.words(Term("word", word)) for word in (check, verdict.checks[check]))
        yield then(f"  {name:<8} {answer:<9}", explanation(verdict, check))
    if verdict.problems:
        yield from ("", say("What is wrong"))
    for problem in verdict.problems:
        yield _item(problem.message)
        if problem.recorded:
            yield _under(say("recorded:   {event}", event=problem.recorded))
        if problem.expected:
            yield _under(say("rules give: {event}", event=problem.expected))
    if witnesses := list(witness_lines(verdict)):
        yield from ("", say("Witnesses"), *map(_item, witnesses))
    if not verdict.fight and verdict.fights:
        yield from ("", say("Each fight"))
        yield from (line for fight in verdict.fights for line in _fight(fight, verdict))
    if changed := [flag for flag in verdict.flags if flag.changes]:
        yield from ("", say("The latest of each flag"))
        yield from (_item(_latest(flag, verdict)) for flag in changed)
    # A moderator who posts for everyone makes hundreds of moves, which must not bury the one ruling.
    for title, moves in ((say("What was chosen, not rolled"), False), (say("Moves made for a player"), True)):
        if chosen := [choice for choice in verdict.discretion if (choice.kind in _MOVES) == moves]:
            yield from ("", title)
            yield from (_item(_choice(choice, verdict)) for choice in chosen)
    if verdict.throws:
        yield from ("", say("What entered each throw"))
        yield from (_item(_throw(throw, verdict)) for throw in verdict.throws)
    yield from ("", say("What this audit cannot show"))
    yield from map(_item, verdict.limits)
    if verdict.receipt:
        yield from ("", say("The receipt for this file, to keep:"), verdict.receipt)
    yield from ("", then(headline(verdict), say("See the flags at the top.") if verdict.flags else None))


def _item(line: Value) -> Value:
    return then("  -", line)


def _under(line: Value) -> Value:
    return then("     ", line)


def _fight(fight: FightVerdict, verdict: Verdict) -> Iterator[Value]:
    how = say("failed") if fight.standing == "failed" else say("lawful so far") if fight.open else say("lawful")
    if fight.standing == "blind":
        how = say("blind so far") if fight.open else say("blind")
    line = say("Fight {fight}, {dice} dice: {standing}", fight=fight.fight, dice=Term("word", fight.dice), standing=how)
    yield _item(joined("", (line, "." if fight.flags else say(", with no flags."))))
    yield from map(_under, flag_lines(fight.flags, fight.delegates, verdict))


def _latest(flag: Flag, verdict: Verdict) -> Phrase:
    changes = changes_told(flag.changes, verdict)
    return say("{who}, event {n}, {time}: {changes}.", who=flag.name, n=flag.n, time=_time(flag.time), changes=changes)


def _choice(choice: Choice, verdict: Verdict) -> Value:
    return then(
        say("Event {n}, {time}: {what}", n=choice.n, time=_time(choice.time), what=choice_sentence(choice, verdict)),
        say("It fell over a waiting throw.") if choice.over_waiting_throw else None,
        say('Reason: "{reason}"', reason=choice.reason) if choice.reason else None,
    )


def _throw(throw: OutsideThrow, verdict: Verdict) -> Phrase:
    if throw.round_time is None:
        what = say("cut by {who} with {cut}", who=name_of(throw.cut_by or "", verdict), cut=str(throw.cut))
    else:
        what = say("beacon round {round}, due {due}; fixed by event {n}, logged {time}", round=str(throw.round))
        what = what.given(due=_time(throw.round_time), n=throw.asked_n, time=_time(throw.asked_at))
    return say(
        "Event {n}, throw {throw} of fight {fight}: {what}", n=throw.n, throw=throw.throw, fight=throw.fight, what=what
    )


def _time(seconds: int) -> str:
    return f"{_EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S} UTC"
