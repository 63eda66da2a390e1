"""`reckon check`."""

from contextlib import closing
from pathlib import Path

import click

from api.cli.backup import passphrase_for
from api.cli.jobs import counted, data_option, plain_errors, progress_bar
from tracker.application.damage_check import MOST_FINDINGS, DamageCheck, Health
from tracker.application.service import Service
from tracker.config import load_config
from tracker.store import Misfiled
from tracker.store.repair import copies_in

_FROM_A_COPY = """\
To mend the events, run `reckon check --repair FILE`, where FILE is a backup, or a moderator's export, from before
the damage. No play is lost by that."""
_FROM_THE_STORE = "The events themselves look sound. `reckon check --repair` puts the rest right."
_NO_COPY = """\
Try another backup or export. If none has these events, restore a backup, or take the campaign offline."""


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--repair", is_flag=True, help="Mend what is damaged, taking events from FILE.")
@plain_errors()
def check(file: Path | None, data: Path, repair: bool) -> None:
    """Check every stored event against the hashes that were written with it. Safe while serving.

    FILE is a backup, an export or a proof. It exits with 1 if anything is left damaged.
    """
    if file and not repair:
        raise click.UsageError("FILE is read only with --repair. To check a proof or an export, use `reckon verify`.")
    with closing(Service(load_config(data, create=False))) as service:
        checker = DamageCheck(service.store, service.campaigns)
        listed, unwell = list(checker.every_campaign()), {}
        done, total = 0, sum(one.size for one in listed)
        with progress_bar("Checking") as progress:
            for one in listed:
                if not (health := checker.examine(one.id)).is_sound:
                    unwell[one.id] = health
                progress(done := done + one.size, total)
        if repair:
            copies = copies_in(file, unwell, passphrase_for(file)) if file and unwell else {}
            for campaign in list(unwell):
                unwell[campaign] = checker.repair(campaign, copies.get(campaign, {}))
                if unwell[campaign].is_sound:
                    click.echo(f"Campaign {campaign} is repaired.")
                    del unwell[campaign]
    for campaign, health in unwell.items():
        _tell(campaign, health)
    checked = f"Checked {counted(len(listed), total)}"
    if not unwell:
        return click.echo(f"{checked}: nothing is damaged.")
    needs_copy = any(not isinstance(one, Misfiled) for health in unwell.values() for one in health.damage)
    advice = _NO_COPY if file else _FROM_A_COPY if needs_copy or repair else _FROM_THE_STORE
    raise click.ClickException(f"{checked}: {len(unwell):,} damaged.\n{advice}")


def _tell(campaign: str, health: Health) -> None:
    for damage in health.damage:
        click.echo(damage.finding)
    if len(health.damage) == MOST_FINDINGS:
        click.echo(f"Campaign {campaign} may have more damage than that.")
    if health.spoilt:
        click.echo(f"Campaign {campaign} has damage in its {' and its '.join(health.spoilt)}.")
