"""The tamper matrix: every field of every kind of event is changed, and events are dropped, repeated, moved, withheld.

A forgery that passes must be one of the limits that docs/protocol.md states, and must fail against an honest receipt.
The tests run a sample. For the whole of it, over this many seeds of each rule set and dice mode:

    python -m tests.audit.matrix 4
"""

import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from tests.audit.excuses import excuse
from tests.audit.forger import Forger
from tests.audit.stories import MODES, PLAYERS, Story, audited
from tracker.audit import Unreadable

REMOVED = object()


class Forgery(NamedTuple):
    how: str
    index: int
    path: tuple
    make: Callable[[], bytes]


def _other_values(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, str):
        if re.fullmatch("[cem][0-9]+", value):
            return [value[0] + str(int(value[1:]) % 3 + 1)]
        return [value[:-1] + ("1" if value.endswith("0") else "0")]
    if isinstance(value, list):
        return [value[:-1], value + value[-1:], value[::-1]] if value else [["c1"]]
    return [{**value, "extra": 1}]


def _places(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _places(inner, (*path, name))


def _with(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _with(value[path[0]], path[1:], new)
    if copy[path[0]] is REMOVED:
        del copy[path[0]]
    return copy


def field_of(path):
    """`data.sheets.*.id` for `data.sheets.2.id`."""
    return ".".join("*" if isinstance(part, int) or re.fullmatch("[ce][0-9]+", part) else part for part in path)


def sort_of(event):
    return event["data"]["command"] if event["kind"] == "command_given" else event["kind"]


def forgeries(forger, fight, depth):
    """Each forgery is tried at the first `depth` places where it can be, among the events that the file audits."""
    tried = Counter()

    def is_new(*what):
        tried[what] += 1
        return tried[what] <= depth

    ours = [index for index, event in enumerate(forger.events) if fight in (None, event.get("fight"))]
    for index in ours:
        event = forger.events[index]
        sort = sort_of(event)
        for path, value in _places(event):
            if path and is_new(sort, field_of(path)):
                for other in [one for one in _other_values(value) if one != value] + [REMOVED]:
                    how = "field removed" if other is REMOVED else "field changed"
                    yield Forgery(how, index, path, partial(forger.replaced, index, _with(event, path, other)))
        if is_new(sort):
            for how in ("dropped", "repeated", "withheld", "moved")[: 4 - (index == len(forger.events) - 1)]:
                yield Forgery(f"event {how}", index, (), partial(getattr(forger, how), index))
    commands = [index for index, event in enumerate(forger.events) if event["kind"] == "command_given"]
    for start, stop in pairwise([*commands, len(forger.events)]):
        if start in ours and is_new("whole", sort_of(forger.events[start])):
            for how in ("dropped", "repeated"):
                yield Forgery(f"command {how}", start, (), partial(getattr(forger, how), start, stop))


def judge(forger, fight, forgery, receipt):
    """The check that catches a forgery, or the stated limit that it falls under. Anything else is a hole."""
    forged = forgery.make()
    if forged == forger.honest:
        return "no change"
    try:
        verdict = audited(forged)
    except Unreadable:
        return "caught: refused as unreadable"
    if not verdict.ok:
        assert verdict.problems and all(problem.message for problem in verdict.problems)
        return "caught: " + next(check for check, answer in verdict.checks.items() if answer == "failed")
    event = forger.events[forgery.index]
    limit = excuse(forger, fight, forgery, verdict)
    if limit is None:
        return f"HOLE: {'proof' if fight else 'export'}, {forgery.how}, {sort_of(event)} {field_of(forgery.path)}"
    if forged.startswith(forger.honest[: forger.honest.rindex(b'{"checkpoint"')]):
        return f"limit: {limit}"  # The last command was given once more, which changes nothing that the receipt covers.
    history = audited(forged, receipt).checks["history"]
    # Withholding changes no hash, and a shorter file may be an older one. Every other change contradicts the receipt.
    harmless = forgery.how == "event withheld" or verdict.last < forger.first + len(forger.events) - 1
    return f"limit: {limit}" if history == "failed" or harmless else f"HOLE: history is {history}"


def run(rules, mode, seed, *, commands=120, depth=1, every=1):
    """Counts what became of each forgery of one story's export, and of the proof of its fullest fight."""
    game, counts = Story(rules, mode, seed).play(commands), Counter()
    sorts = {(record.fight, record.event.kind) for record in game.records if record.fight}
    fullest = Counter(fight for fight, _ in sorted(sorts)).most_common(1)[0][0]
    for fight in (None, fullest):
        forger = Forger(game, fight)
        receipt = game.checkpoint(forger.events[-1]["n"]).receipt()
        assert audited(forger.honest, receipt).checks["history"] == "proved"
        assert audited(forger.signed(forger.events)).ok
        for forgery in list(forgeries(forger, fight, depth))[seed % every :: every]:
            counts[judge(forger, fight, forgery, receipt)] += 1
    del counts["no change"]
    return counts


if __name__ == "__main__":
    total = Counter()
    for seed, rules, mode in product(range(int(sys.argv[1])), PLAYERS, (*MODES, "witnessed", "signed")):
        total += (counts := run(rules, mode, seed))
        print(f"{rules} {mode}, seed {seed}: {counts.total():,} forgeries", file=sys.stderr)
    for outcome, count in sorted(total.items()):
        print(f"{count:8,}  {outcome}")
    print(f"{total.total():8,}  in all")
    sys.exit(any(outcome.startswith("HOLE") for outcome in total))
