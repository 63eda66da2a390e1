"""The first event that is wrong, with what was recorded and what the rules give."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from tracker.audit.batches import withheld_leaf
from tracker.audit.verdict import Check, Problem
from tracker.fairness.lines import Unreadable
from tracker.fairness.logfile import parse_line
from tracker.language.phrases import in_english, joined, said, say, then
from tracker.rules.campaign.sheet_events import CharacterDied

_LONGEST_LINE = 2_000
_LONGEST_VALUE = 120
_DIFFERENCES_SHOWN = 3
_ABSENT = object()

# What a commitment fixes. Any other difference is in which dice were called for or what was made of them.
_COMMITTED = {
    "die_rolled": {"face", "throw"},
    "bite_checked": {"face", "throw"},
    "secret_die_rolled": {"throw"},
    "throw_opened": {"throw", "outside"},
    "dice_remembered": {"throw", "key"},
}


class Fault(Exception):
    """Stops the run: whatever follows a wrong event rests on it.

    Anyone can replace a line by its hash, cut a file short or edit its header. A fault that rests on that is `log`'s.
    """

    def __init__(
        self, n: int, check: Check, message: str, recorded: bytes | None = None, expected: bytes | None = None
    ) -> None:
        super().__init__(message)
        self.problem = Problem(n, check, message, _text(recorded), _text(expected))


class UnknownRules(Unreadable):
    """Stops the run at a game or a version that this release does not have. It accuses nobody."""


def shortened(text: str, longest: int = _LONGEST_VALUE) -> str:
    text = text.encode(errors="replace").decode()
    return text if len(text) <= longest else text[: longest - 1] + "…"


def shown(value: object) -> str:
    """A value from a stranger's file, fit to be quoted in a sentence."""
    try:
        return said("nothing") if value is _ABSENT else shortened(json.dumps(value, ensure_ascii=False))
    except RecursionError:
        return said("something nested too deeply to show")


def out_of_place(n: int, recorded: bytes | None, kind: str, expected: bytes | None = None) -> Fault:
    """The rules call for an event of this kind, and the file has something else."""
    if recorded is None:
        why = said(
            "Event {n} is missing: the rules give {kind}, but the command's events stop short of it.",
            n=n,
            kind=shown(kind),
        )
    elif withheld_leaf(n, recorded):
        why = said("Event {n} is withheld, but the rules give {kind} here, which is not secret.", n=n, kind=shown(kind))
        return Fault(n, "log", why, recorded, expected)
    else:
        why = said(
            "Event {n} records {found}, but the rules give {kind}.", n=n, found=_kind(recorded), kind=shown(kind)
        )
    return Fault(n, "rules", why, recorded, expected)


def uncalled_for(n: int, recorded: bytes) -> Fault:
    if withheld_leaf(n, recorded):
        why = said(
            "Event {n} is withheld, but the rules give nothing secret here, and a command is never withheld.", n=n
        )
        return Fault(n, "log", why, recorded)
    why = said(
        "Event {n} records {found}, but the rules give no such event: no command called for it.",
        n=n,
        found=_kind(recorded),
    )
    return Fault(n, "rules", why, recorded)


def withheld_though_revealed(hidden: int, n: int, who: str) -> Fault:
    return Fault(
        hidden,
        "log",
        said("Event {hidden} is withheld, but event {n} revealed the secrets of {who}.", hidden=hidden, n=n, who=who),
    )


def laid_to_a_gap(problem: Problem, last: int, withheld: Mapping[str, int]) -> Problem:
    """The problem, as `log`'s if it rests on what the file leaves out. `withheld` has each character's first gap."""
    if problem.n > last:
        return problem._replace(check="log")
    # A death is the one public event that a secret decides, and it reveals that secret.
    event = parse_line((problem.recorded or "").encode()) or {}
    if event.get("kind") == CharacterDied.kind and isinstance(data := event.get("data"), dict):
        who = data.get("who")
        if isinstance(who, str) and who in withheld:
            return withheld_though_revealed(withheld[who], problem.n, who).problem
    return problem


def differing(n: int, recorded: bytes | None, expected: bytes) -> Fault:
    right, found = json.loads(expected), parse_line(recorded or b"") or {}
    kind = right["kind"]
    if found.get("kind") != kind:
        return out_of_place(n, recorded, kind, expected)
    differences = list(islice(_differences(found, right, ""), _DIFFERENCES_SHOWN))
    if not differences:
        return Fault(
            n,
            "rules",
            said("Event {n} ({kind}) is not written in its canonical bytes.", n=n, kind=kind),
            recorded,
            expected,
        )
    names = [path.removeprefix(".").removeprefix("data.") for path, _, _ in differences]
    was = joined(
        ", ", (then(shortened(name), "=", shown(one[1])) for name, one in zip(names, differences, strict=True))
    )
    due = joined(", ", (shown(one[2]) for one in differences))
    fixed = _COMMITTED.get(kind, set())
    # A typed face cites no throw, and is fixed by its command alone.
    if "throw" in right["data"] and fixed & {*names} and {*names} <= fixed | {"bitten"}:
        why = said(
            "Event {n} ({kind}) records {was}, but the dice that were fixed give {due}.",
            n=n,
            kind=kind,
            was=was,
            due=due,
        )
        return Fault(n, "dice", why, recorded, expected)
    wrong = say("Event {n} ({kind}) records {was}, but the rules give {due}.", n=n, kind=kind, was=was, due=due)
    hint = say("A command of this fight has been hidden or added.") if names == ["previous"] else None
    return Fault(n, "rules", in_english(then(wrong, hint)), recorded, expected)


def _differences(found: Any, right: Any, path: str) -> Iterator[tuple[str, object, object]]:
    if type(found) is type(right) is dict:
        for name in sorted(found.keys() | right.keys()):
            yield from _differences(found.get(name, _ABSENT), right.get(name, _ABSENT), f"{path}.{name}")
    elif type(found) is type(right) is list and len(found) == len(right):
        for index, pair in enumerate(zip(found, right, strict=True)):
            yield from _differences(*pair, f"{path}.{index}")
    elif type(found) is not type(right) or found != right:
        yield path, found, right


def _kind(line: bytes) -> str:
    kind = (parse_line(line) or {}).get("kind")
    return shown(kind) if isinstance(kind, str) else said("something that is not an event")


def _text(line: bytes | None) -> str | None:
    return None if line is None else shortened(line[: 4 * _LONGEST_LINE].decode(errors="replace"), _LONGEST_LINE)
