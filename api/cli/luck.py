"""`reckon luck`."""

import json

import click

from api.cli.checked_file import file_argument, json_option, lawful_events
from projections.models.luck import Ledger
from projections.models.luck_report import luck_report


@click.command()
@file_argument
@click.option("--fight", type=click.IntRange(1), help="Only this fight of an export.")
@json_option
def luck(file: str, fight: int | None, as_json: bool) -> None:
    """Compare each character's dice with what fair dice give, from a proof or an export.

    It does not check the file's signature: `verify` does.
    """
    with lawful_events(file, fight) as (book, number, records):
        report = luck_report(Ledger(book, one_fight=number is not None).read(records))
    if as_json:
        click.echo(json.dumps(report))
        return
    for one in report["characters"]:
        rolls, targeted = one["rolls"], one["targeted"]
        click.echo(f"{one['name']} ({one['id']})")
        click.echo(f"  Succeeded in {rolls['actual']:,} of {rolls['count']:,} rolls; expected {rolls['expected']:,.1f}")
        click.echo(
            f"  Picked in {targeted['actual']:,} of {targeted['count']:,} draws; expected {targeted['expected']:,.1f}"
        )
        click.echo(f"  {one['verdict']}\n")
    click.echo(f"{report['summary']}\n\n{report['method']}")
