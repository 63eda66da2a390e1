"""`reckon luck`."""

import json
from collections.abc import Iterator

import click

from api.cli.checked_file import checked_events, file_argument, json_option
from api.cli.output import lang_option, write
from projections.models.luck import Ledger
from projections.models.luck_report import luck_report
from tracker.language.phrases import Catalogue, Value, decimal, say, then
from tracker.rules.codec import Json


@click.command()
@file_argument
@click.option("--fight", type=click.IntRange(1), help="Only this fight of an export.")
@json_option
@lang_option
def luck(file: str, fight: int | None, as_json: bool, lang: Catalogue) -> None:
    """Compare each character's dice with what fair dice give, from a proof or an export.

    It does not check the file's signature: `verify` does.
    """
    with checked_events(file, fight) as (book, number, records):
        report = luck_report(Ledger(book, one_fight=number is not None).read(records))
    if as_json:
        click.echo(json.dumps(lang.within(report)))
        return
    write(f"{lang.words(line)}\n" for line in _lines(report))


def _lines(report: Json) -> Iterator[Value]:
    figures = {
        "rolls": say("Succeeded in {actual:,} of {count:,} rolls; expected {expected}"),
        "targeted": say("Picked in {actual:,} of {count:,} draws; expected {expected}"),
    }
    for one in report["characters"]:
        yield f"{one['name']} ({one['id']})"
        for name, line in figures.items():
            yield then(
                " ",
                line.given(
                    actual=one[name]["actual"], count=one[name]["count"], expected=decimal(one[name]["expected"])
                ),
            )
        yield from (then(" ", one["verdict"]), "")
    yield from (report["summary"], "", report["method"])
