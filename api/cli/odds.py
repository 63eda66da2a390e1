"""`reckon odds`."""

import json
from collections.abc import Iterator

import click

from api.cli.checked_file import file_argument, json_option, lawful_events
from tracker.forecast.odds import MAX_RUNS, RUNS, forecast
from tracker.forecast.situations import moments
from tracker.rules.codec import Json


@click.command()
@file_argument
@click.option("--fight", type=click.IntRange(1), help="Which fight, if FILE is an export.")
@click.option("--runs", type=click.IntRange(1, MAX_RUNS), default=RUNS, show_default=True, help="Runs of each moment.")
@json_option
def odds(file: str, fight: int | None, runs: int, as_json: bool) -> None:
    """Work out a fight's odds at its set-up and at each reinforcement, from its proof alone.

    The result is the same every time, and on every machine. It does not check the file's signature: `verify` does.
    """
    with lawful_events(file, fight) as (book, number, found):
        if number is None:
            raise click.UsageError("This is a whole campaign's export. Say which fight with --fight.")
        records = list(found)
    now = book.refold(records)
    items = (
        {**moment.as_json(), "undone": now.is_undone(moment.n), **forecast(moment.situation, runs).as_json()}
        for moment in moments(book, records)
    )
    if as_json:
        click.echo(json.dumps({"items": list(items), "next": None}))
        return
    for item in items:
        click.echo("\n".join(_lines(number, item)))
    click.echo(f"Tactics: {book.rules.tactics}")


def _lines(fight: int, item: Json) -> Iterator[str]:
    when = "at its set-up" if item["moment"] == "set_up" else f"after the reinforcement in round {item['round']}"
    yield f"Fight {fight}, {when} (event {item['n']}{', since rewound' if item['undone'] else ''})"
    others = ", ".join(f"{outcome} {item[outcome]:,}" for outcome in ("lost", "escaped", "undecided") if item[outcome])
    yield f"  The party wins {_percent(item['win'])}: won {item['won']:,}{others and ', '}{others}"
    width = max(len(one["name"]) for one in item["characters"])
    for one in item["characters"]:
        fates = "  ".join(f"{fate} {_percent(one[fate]):<22}" for fate in ("down", "bitten", "dead"))
        yield f"  {one['name']:<{width}}  {fates}".rstrip()
    yield f"  {item['note']}\n"


def _percent(share: Json) -> str:
    return f"{share['share']:.1%} ({100 * share['low']:.1f} to {100 * share['high']:.1f})"
