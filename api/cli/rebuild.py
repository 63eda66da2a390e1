"""`reckon rebuild`."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from api.cli.jobs import counted, data_option, plain_errors, progress_bar
from projections.reading import Projections
from tracker.application.service import Service
from tracker.config import load_config
from tracker.rules.refusal import NoSuch
from tracker.rules.registry import NewerRules
from tracker.store import Damaged


@click.command()
@data_option
@click.option("--all", "everything", is_flag=True, help="The snapshots and indexes too. It takes twice as long.")
@plain_errors()
def rebuild(data: Path, everything: bool) -> None:
    """Drop the projections, and make them again from the events. Safe while serving."""
    campaigns = events = 0
    damage = []
    with closing(Service(load_config(data, create=False))) as service, closing(Projections(service)) as projections:
        done, total = 0, sum(listed.size for listed in service.store.every_campaign())
        with progress_bar("Rebuilding") as progress:
            for listed in service.store.every_campaign():
                try:
                    show = partial(_show, progress, done, total)
                    events += _rebuild(service, projections, listed.id, show, everything)
                    campaigns += 1
                except NoSuch:
                    pass  # It was purged meanwhile.
                except (Damaged, NewerRules) as error:
                    damage.append(str(error))
                done += listed.size
    click.echo(f"Rebuilt {counted(campaigns, events)}.")
    if damage:
        raise click.ClickException("\n".join(damage))


def _show(progress: Callable[[int, int], None], before: int, total: int, done: int) -> None:
    progress(min(before + done, total), total)


def _rebuild(
    service: Service, projections: Projections, campaign: str, progress: Callable[[int], None], everything: bool
) -> int:
    """With `everything` there are two passes over the events, and each counts as half of the work."""
    if everything:
        service.campaigns.rebuild(campaign, lambda size: progress(size // 2))
    else:
        service.store.verify(campaign)  # Before its projections are dropped.
    latest = service.campaigns.get(campaign, even_offline=True)
    projections.rebuild(latest, lambda size: progress((latest.size + size) // 2 if everything else size))
    return latest.size
