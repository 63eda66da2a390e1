"""`reckon campaigns`: the host's list, and taking a campaign offline or purging it. All are safe while serving."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from api import hosting
from api.cli.jobs import data_option, plain_errors
from api.runtime import Runtime
from tracker.application.service import Service
from tracker.config import load_config


@click.group()
def campaigns() -> None:
    """List campaigns, take one offline, or purge it."""


@campaigns.command("list")
@data_option
def list_campaigns(data: Path) -> None:
    """Each campaign's id, state, number of events and name."""
    with _opened(data) as runtime:
        for each in runtime.service.store.every_campaign():
            click.echo(f"{each.id}  {'offline' if each.offline else 'online':7} {each.size:9}  {each.name}")


@campaigns.command()
@click.argument("campaign")
@data_option
def offline(campaign: str, data: Path) -> None:
    """Hide a campaign from everyone. Nothing is deleted."""
    with _opened(data) as runtime:
        click.echo(f"{hosting.set_offline(runtime, campaign, True).name} is offline.")


@campaigns.command()
@click.argument("campaign")
@data_option
def online(campaign: str, data: Path) -> None:
    """Bring an offline campaign back."""
    with _opened(data) as runtime:
        click.echo(f"{hosting.set_offline(runtime, campaign, False).name} is online.")


@campaigns.command()
@click.argument("campaign")
@data_option
@click.option("--yes", is_flag=True, help="Don't ask first.")
def purge(campaign: str, data: Path, yes: bool) -> None:
    """Erase a campaign for good."""
    with _opened(data) as runtime:
        doomed = hosting.find(runtime, campaign)
        if not yes:
            click.confirm(f"Erase {doomed.name} and its {doomed.size:,} events for good?", abort=True)
        hosting.set_offline(runtime, campaign, True)
        hosting.purge(runtime, campaign)
        click.echo(f"{doomed.name} is purged. Backups, and the exports that players hold, still have it.")


@contextmanager
def _opened(data: Path) -> Iterator[Runtime]:
    with plain_errors(), closing(Runtime(Service(load_config(data, create=False)))) as runtime:
        yield runtime
