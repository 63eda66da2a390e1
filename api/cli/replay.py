"""`reckon replay`. Like `verify`, it imports neither the web framework nor the store."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, NoReturn, cast

import click

from api.cli.output import write
from projections.telling import replay as telling
from projections.telling.campaign import answers
from projections.telling.names import for_people
from projections.telling.phrases import say
from projections.telling.steps import Step
from tracker.audit import Unreadable, Verdict, audit
from tracker.audit.fault import UnknownRules
from tracker.audit.walk import Fault
from tracker.keys import check_ed25519, installed_beacon_check
from tracker.language.catalogue import LANGUAGES
from tracker.language.phrases import Catalogue, one_line

_INDENT = " " * 8
# For a terminal whose encoding lacks the signs of a sum.
_PLAINER = {"−": "-", "–": "-", "→": "->", "×": "x", "÷": "/", "≤": "<=", "…": "...", "’": "'", "\xa0": " "}
_PLAINER |= dict.fromkeys("“”„«»", '"')


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option("--fight", type=click.IntRange(1), metavar="N", help="Tell only this fight of an export.")
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True, help="The language.")
@click.option("--all", "everything", is_flag=True, help="Tell the bookkeeping too: every command, throw and die.")
def replay(file: str, fight: int | None, lang: str, everything: bool) -> None:
    """Tell a fight's proof or a campaign's export step by step, with every sum, and then audit it.

    Exits with 0 if no check failed, 1 if one did, and 2 if FILE is not a readable proof or export, or lacks that fight.
    """
    words = for_people(lang)
    try:
        with ExitStack() as stack:
            stream = _seekable(file, stack)
            told = _tell(stream, lang, fight, everything)
            stream.seek(0)
            verdict = audit(stream, check_signature=check_ed25519, check_beacon=installed_beacon_check())
    except Unreadable as why:
        _give_up(words.words(str(why)))
    except OSError as why:
        _give_up(
            words.words(say("Cannot read {file}: {cause}.", file=click.format_filename(file), cause=str(why.strerror)))
        )
    if verdict.ok and not told:
        _give_up(words.words(say("There is no fight {fight} in this file.", fight=str(fight))))
    _write(_verdict(verdict, words))
    sys.exit(0 if verdict.ok else 1)


def _seekable(file: str, stack: ExitStack) -> BinaryIO:
    stream = sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))  # noqa: SIM115
    if file != "-" and stream.seekable():
        return stream
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return cast(BinaryIO, copy)


def _tell(stream: BinaryIO, lang: str, fight: int | None, everything: bool) -> bool:
    """Whether there was anything to tell."""
    words, told, telling_of = for_people(lang), False, None
    try:
        for step in telling.replay(stream, lang, fight, charted=False):
            if everything or not step.bookkeeping:
                if step.fight != telling_of and told and step.command != "start_fight" and step.kind != "fight_started":
                    where = say("Fight {n}", n=step.fight) if step.fight else say("Outside the fights")
                    _write(iter(("", _INDENT + words.words(where))))
                told, telling_of = True, step.fight
                _write(_lines(step, words))
    except Fault as fault:
        _write(iter(("", words.words(say("The telling stops here: event {n} is wrong.", n=fault.problem.n)))))
    except UnknownRules:
        pass  # The audit says so, unless it finds the file altered.
    return told


def _lines(step: Step, words: Catalogue) -> Iterator[str]:
    if step.tone == "heading":
        yield ""
    undone = f"({words.words(say('undone'))}) " if step.undone else ""
    yield f"{step.n:>6}  {undone}{step.text}" + (f"  [{step.source}]" if step.source and not step.sum else "")
    if step.sum:
        yield f"{_INDENT}  {step.sum}" + (f"  [{step.source}]" if step.source else "")
    if step.quote:
        yield from (f"{_INDENT}  > {line}" for line in step.quote.split("\n"))


def _verdict(verdict: Verdict, words: Catalogue) -> Iterator[str]:
    checks = answers({str(check): answer for check, answer in verdict.checks.items()})
    yield ""
    if verdict.ok:
        yield words.words(say("No check of the audit failed: {checks}.", checks=checks))
        if verdict.modes != ["table"]:
            yield words.words(say("Whoever runs the server could still have chosen the dice."))
        if "table" in verdict.modes:
            yield words.words(say("Nothing is known of the faces that were typed in."))
        if flagged := dict.fromkeys(flag.name for flag in verdict.flags):
            yield one_line(words.words(say("Choices are flagged for: {names}.", names=", ".join(flagged))))
    else:
        yield words.words(say("This file FAILS the audit, so do not rely on the story above: {checks}.", checks=checks))
        yield from (f"  - {words.words(problem.message)}" for problem in verdict.problems)
        if verdict.checks["log"] == "failed":
            yield words.words(say("The file is altered or incomplete. That accuses nobody."))
    yield words.words(say("To check your receipts, and to see what the audit cannot show, run: reckon verify"))


def _write(lines: Iterator[str]) -> None:
    encoding, text = sys.stdout.encoding or "utf-8", "".join(f"{line}\n" for line in lines)
    if not encoding.lower().startswith("utf"):
        text = "".join(sign if sign.encode(encoding, "ignore") else _PLAINER.get(sign, sign) for sign in text)
    write([text])


def _give_up(message: str) -> NoReturn:
    click.echo(one_line(message), err=True)
    sys.exit(2)
