"""The phrases for a fight's witnesses, and for why a witnessed fight is not `blind`."""

from collections.abc import Iterator

from tracker.audit.verdict import FightWitness, NotBlind, Verdict
from tracker.audit.wording import name_of
from tracker.language.phrases import Phrase, Value, say, then

_NOT_BLIND: dict[NotBlind, Phrase] = {
    "throw_abandoned": say(
        "A throw was given up after the witnesses were asked, so no witness vouches for that fight."
    ),
    "no_trusted_witness": say("A fight has no witness whom you trust. Ask whoever runs one for its eight words."),
    "witness_dropped": say("A fight went on without the witness whom you trust."),
    "no_anchor": say("The witness whom you trust has not answered in a fight."),
}
_END_UNSIGNED = say(
    "No witness whom you trust has confirmed a fight's end, so what follows its last throw may have been replaced."
)
_STILL_OPEN = say(
    "A witnessed fight is still open. Whoever runs the server can see a throw first, and then never go on with it."
)


def cosigned(verdict: Verdict) -> int:
    """The last event that a trusted witness has signed."""
    return max((one.cosigned for fight in verdict.fights for one in fight.witnesses if one.trusted), default=0)


def witness_caveats(verdict: Verdict) -> Iterator[Phrase]:
    reasons = {fight.not_blind for fight in verdict.fights}
    yield from (phrase for reason, phrase in _NOT_BLIND.items() if reason in reasons)
    over = (fight for fight in verdict.fights if fight.standing == "blind" and not fight.open)
    if any(not any(one.trusted and one.cosigned_end for one in fight.witnesses) for fight in over):
        yield _END_UNSIGNED
    if any(fight.standing == "blind" and fight.open for fight in verdict.fights):
        yield _STILL_OPEN


def witness_lines(verdict: Verdict) -> Iterator[Value]:
    """One for each key in the file."""
    for one in {one.key: one for fight in verdict.fights for one in fight.witnesses}.values():
        yield _witness(one, verdict)


def _witness(one: FightWitness, verdict: Verdict) -> Value:
    line = say("{name}: “{words}”, key {key}.", name=name_of(one.member, verdict), words=one.fingerprint, key=one.key)
    return then(line, say("You trust this key.") if one.trusted else None)
