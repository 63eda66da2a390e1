"""`reckon verify`. It imports neither the web framework nor the store, so that it starts at once."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NoReturn

import click

from api.cli.output import lang_option, write
from api.cli.state_folder import state_option
from api.witness.losses import Losses, how_to_accept
from tracker.audit import Examination, Unreadable, Verdict, examine
from tracker.audit.panels import trusted_keys
from tracker.audit.report import report
from tracker.fairness.receipts import pasted_text
from tracker.keys import check_ed25519, installed_beacon_check
from tracker.language.phrases import Catalogue, said

MAX_THREAD = 32 * 2**20
# Below these sizes, starting other processes costs more than it saves.
_BIG, _BIG_GZIPPED = 8 * 2**20, 2**20

accept_loss_option = click.option(
    "--accept-loss",
    "lost",
    multiple=True,
    metavar="RECEIPT",
    help="Accept, once and on this device, the loss of the history that this receipt is of, as after a restore.",
)


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="RECEIPT",
    help="A receipt, pasted text that holds some, or a saved thread's file (- for standard input). Repeatable.",
)
@click.option(
    "--trust",
    multiple=True,
    metavar="KEY",
    help="The public key, in hex, of a witness whom you trust. Get it from them, never from the campaign. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the audit as JSON.")
@click.option("--cores", type=click.IntRange(1, 61), help="Processes for a big export.  [default: one for each core]")
@lang_option
@accept_loss_option
@state_option("watch", "Where accepted losses are kept, as for `watch`.")
def verify(
    file: str,
    receipts: tuple[str, ...],
    trust: tuple[str, ...],
    as_json: bool,
    cores: int | None,
    lost: tuple[str, ...],
    state: Path,
    lang: Catalogue,
) -> None:
    """Audit a fight's proof or a campaign's export, offline.

    Exits with 0 if no check failed, 1 if one did, and 2 if FILE is not a readable proof or export.
    """
    if [file, *receipts, *lost].count("-") > 1:
        raise click.UsageError("Standard input can be read only once.")
    try:
        trusted = trusted_keys(trust)
    except ValueError:
        raise click.BadParameter("A witness's key is 64 hex digits.", param_hint="--trust") from None
    try:
        named = list(map(text_of, lost))
        found = _examine(file, [*map(text_of, receipts), *named], cores)
        losses = Losses(state, found.header.campaign, named)
        verdict = found.verdict(check_ed25519, lost=losses.accepted, trust=trusted)
        if losses.accept(_lost(found, verdict)):
            verdict = found.verdict(check_ed25519, lost=losses.accepted, trust=trusted)
    except Unreadable as why:
        _give_up(lang.words(str(why)), as_json)
    except OSError as why:
        file, cause = click.format_filename(why.filename or file), str(why.strerror)
        _give_up(lang.words(said("Cannot read {file}: {cause}.", file=file, cause=cause)), as_json)
    pieces = [json.dumps(lang.within(verdict.as_json()))] if as_json and lang.forms else verdict.json_pieces()
    write(chain(pieces, "\n") if as_json else (f"{line}\n" for line in report(verdict, lang)))
    if not as_json and (unaccepted := _lost(found, verdict)):
        click.echo(how_to_accept(unaccepted[-1]), err=True)
    sys.exit(0 if verdict.ok else 1)


def _lost(found: Examination, verdict: Verdict) -> list[str]:
    """The receipts that the file contradicts, or that its campaign had not reached."""
    unreached = found.log_check.consistency.unreached if verdict.checks["log"] == "proved" else ()
    return [
        one.receipt
        for one in verdict.receipts
        if one.status == "disagrees" or (one.status == "outside" and one.size in unreached)
    ]


def _examine(file: str, receipts: list[str], cores: int | None) -> Examination:
    with _progress() as progress:
        path = Path(file)
        if file != "-" and path.is_file() and (cores or _is_big(path)):
            from tracker.audit.parallel import examine_in_parallel

            return examine_in_parallel(
                lambda: path.open("rb"),
                receipts,
                cores=cores or _cores(),
                check_beacon=installed_beacon_check(),
                progress=progress,
                check_signature=check_ed25519,
            )
        with click.open_file(file, "rb") as stream:
            return examine(
                stream,
                receipts,
                check_beacon=installed_beacon_check(),
                progress=progress,
                check_signature=check_ed25519,
            )


def _is_big(path: Path) -> bool:
    with path.open("rb") as stream:
        return path.stat().st_size > (_BIG_GZIPPED if stream.read(2) == b"\x1f\x8b" else _BIG)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    # One process reads for all of them, and cannot feed more than this.
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, 8)


def text_of(receipt: str) -> str:
    """What was given as `--receipt`: the text itself, or the name of a file that holds it."""
    is_file = receipt == "-"
    with suppress(OSError, ValueError):  # A pasted thread is too long, or too odd, to be a file's name.
        is_file = is_file or (Path(receipt).exists() and not Path(receipt).is_dir())
    if not is_file:
        return receipt
    with click.open_file(receipt, "rb") as stream:
        saved = stream.read(MAX_THREAD + 1)
    if len(saved) > MAX_THREAD:
        raise Unreadable(
            said("A saved thread can be {most} MB at most. Save it as text, or in parts.", most=MAX_THREAD // 2**20)
        )
    return pasted_text(saved)


@contextmanager
def _progress() -> Iterator[Callable[[int], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc="Auditing", unit=" events", unit_scale=True, delay=0.5, leave=False) as bar:
        yield lambda read: bar.update(read - bar.n)


def _give_up(message: str, as_json: bool) -> NoReturn:
    if as_json:
        click.echo(json.dumps({"error": {"code": "unreadable", "message": message}}))
    click.echo(message, err=True)
    sys.exit(2)
