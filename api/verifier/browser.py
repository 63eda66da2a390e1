"""What the page's worker calls in Pyodide. Text and JSON cross over, and no logic of the audit is here."""

import io
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from projections.telling.names import for_people
from tracker.audit import Unreadable, examine
from tracker.audit.fault import UnknownRules
from tracker.audit.report import worded
from tracker.audit.walk import Fault
from tracker.fairness.receipts import pasted_text
from tracker.language.phrases import Capitalised, Term, in_english

STEPS_AT_ONCE = 500
# Their own sentence says only that there was one, so the first few that follow are added.
_SPELLED_OUT = frozenset({"set_up", "reinforce", "place", "settings", "library", "deadline"})
_MOST_SENTENCES = 5
_latest: dict[str, Any] = {}

Slicer = Callable[[int, int], Any]
"""Gives the bytes of the player's file from one offset to another, as a JavaScript array."""


class Dropped(io.RawIOBase):
    """The player's file as a stream, so that a large one is never in memory."""

    def __init__(self, slicer: Slicer) -> None:
        self._slicer, self._offset = slicer, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._offset = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._offset}[whence]
        return self._offset

    def readinto(self, buffer: Any, /) -> int:
        piece = self._slicer(self._offset, self._offset + len(buffer)).to_bytes()
        buffer[: len(piece)] = piece
        self._offset += len(piece)
        return len(piece)


async def verify(
    slicer: Slicer,
    pasted: str,
    threads: list[Any],
    check: Callable[[str, str, str], Awaitable[bool]],
    trusted: str = "{}",
) -> None:
    """`check` is WebCrypto's Ed25519, on hex. A browser has no BLS, so the audit is given no check for the beacon.

    `trusted` is JSON: for each campaign's id, the keys of the witnesses whom the reader trusts.
    """
    try:
        found = examine(Dropped(slicer), [pasted, *(pasted_text(saved.to_bytes()) for saved in threads)])
        bad = {claim for claim in found.each_signature() if not await check(*(part.hex() for part in claim))}
        trust = json.loads(trusted).get(found.header.campaign, ())
        verdict = found.verdict(lambda key, signature, message: (key, signature, message) not in bad, trust=trust)
    except Unreadable as why:
        _latest["answer"] = {"unreadable": str(why)}
        return
    audit = worded(verdict)
    for choice in audit["discretion"]:
        choice["kind_name"] = in_english(Capitalised(Term("word", choice["kind"])))
    _latest["answer"] = {"audit": audit}


def answer(lang: str) -> str:
    """What `verify` found last. Another language needs no second audit."""
    return json.dumps(for_people(lang).within(_latest["answer"]))


def choices(slicer: Slicer, lang: str) -> str:
    """The sentences for each choice, by its event, as far as the rules give the file."""
    from projections.telling.replay import replay

    told: dict[int, list[str]] = {}
    spelling: list[str] | None = None
    with suppress(Fault, UnknownRules):
        for step in replay(io.BufferedReader(Dropped(slicer)), lang, charted=False):
            if step.command:
                if step.choice:
                    told[step.n] = [step.text]
                spelling = told[step.n] if step.choice in _SPELLED_OUT else None
            elif spelling and len(spelling) < _MOST_SENTENCES and not step.bookkeeping and step.tone != "heading":
                spelling.append(f"{step.text} ({step.sum})" if step.sum else step.text)
    return json.dumps({n: " ".join(sentences) for n, sentences in told.items()})


def story(slicer: Slicer, lang: str, fight: int) -> Iterator[str]:
    """A fight's steps, some at a time. It stops before the first command that the rules would not give."""
    from projections.telling.replay import replay  # Only now, so that the verdict comes sooner.

    every = replay(io.BufferedReader(Dropped(slicer)), lang, fight, charted=False)
    steps = (step.as_json() for step in every if not step.bookkeeping)
    told: list[dict[str, Any]] = []
    try:
        while True:
            told.extend(islice(steps, STEPS_AT_ONCE))
            if len(told) < STEPS_AT_ONCE:
                break
            yield json.dumps({"steps": told, "more": True})
            told = []
    except Fault as fault:
        yield json.dumps({"steps": told, "stopped": fault.problem.n})
    except UnknownRules:
        yield json.dumps({"steps": told})
    else:
        yield json.dumps({"steps": told})
