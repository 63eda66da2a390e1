"""`reckon odds`."""

import json
from collections.abc import Iterator

import click

from api.cli.checked_file import checked_events, file_argument, json_option
from api.cli.output import lang_option, write
from tracker.forecast.odds import MAX_RUNS, RUNS, forecast
from tracker.forecast.situations import moments
from tracker.language.phrases import Catalogue, Phrase, Value, decimal, joined, say, then
from tracker.rules.codec import Json

_OUTCOMES = {
    "won": say("won {n:,}"),
    "lost": say("lost {n:,}"),
    "escaped": say("escaped {n:,}"),
    "undecided": say("undecided {n:,}"),
}
_FATES = {"down": say("down"), "bitten": say("bitten"), "dead": say("dead")}


@click.command()
@file_argument
@click.option("--fight", type=click.IntRange(1), help="Which fight, if FILE is an export.")
@click.option("--runs", type=click.IntRange(1, MAX_RUNS), default=RUNS, show_default=True, help="Runs of each moment.")
@json_option
@lang_option
def odds(file: str, fight: int | None, runs: int, as_json: bool, lang: Catalogue) -> None:
    """Work out a fight's odds at its set-up and at each reinforcement, from its proof alone.

    The result is the same every time, and on every machine. It does not check the file's signature: `verify` does.
    """
    with checked_events(file, fight) as (book, number, found):
        if number is None:
            raise click.UsageError("This is a whole campaign's export. Say which fight with --fight.")
        records = list(found)
    now = book.refold(records)
    items = (
        {**moment.as_json(), "undone": now.is_undone(moment.n), **forecast(moment.situation, runs).as_json()}
        for moment in moments(book, records)
    )
    if as_json:
        click.echo(json.dumps({"items": lang.within(list(items)), "next": None}))
        return
    for item in items:
        write(f"{lang.words(line)}\n" for line in _lines(number, item))
    write([lang.words(say("Tactics: {tactics}", tactics=book.rules.tactics)), "\n"])


def _lines(fight: int, item: Json) -> Iterator[Value]:
    if item["moment"] == "set_up":
        heading = say("Fight {fight}, at its set-up ({event})")
    else:
        heading = say("Fight {fight}, after the reinforcement in round {round} ({event})", round=item["round"])
    event = say("event {n}, since rewound") if item["undone"] else say("event {n}")
    yield heading.given(fight=fight, event=event.given(n=item["n"]))
    outcomes = joined(", ", (one.given(n=item[name]) for name, one in _OUTCOMES.items() if item[name] or name == "won"))
    yield then(" ", say("The party wins {share}: {outcomes}", share=_percent(item["win"]), outcomes=outcomes))
    width = max(len(one["name"]) for one in item["characters"])
    for one in item["characters"]:
        fates = (then(word, _percent(one[fate])) for fate, word in _FATES.items())
        yield joined("  ", (f"  {one['name']:<{width}}", *fates))
    yield from (then(" ", item["note"]), "")


def _percent(share: Json) -> Phrase:
    middle, low, high = (decimal(100 * share[name]) for name in ("share", "low", "high"))
    return say("{share}% ({low} to {high})", share=middle, low=low, high=high)
