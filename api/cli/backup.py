"""`reckon backup` and `reckon restore`."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path

import click

from api.cli.jobs import counted, data_option, plain_errors, progress_bar
from tracker.application import installation
from tracker.application.backups.folder import take
from tracker.application.service import Service
from tracker.config import SECRET_FILE, load_config, read_settings
from tracker.store.backup import Contents
from tracker.store.encryption import is_encrypted

TWO_HISTORIES = """\
If play went on after that, those campaigns now have two histories. Receipts from after the backup will fail
their audits, and a fight that was open will bring back dice that its players have already seen. Tell the
players. Before play goes on, each moderator should declare the restore, under Settings or with POST /restores,
with the highest lost receipt that anyone holds. In a campaign of version 1, end the open fights and upgrade first."""


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@data_option
@plain_errors()
def backup(file: Path | None, data: Path) -> None:
    """Write every campaign and the secrets to FILE. Safe while serving.

    Without FILE, it goes with those that the server takes by itself. RECKON_BACKUP_PASSPHRASE encrypts it.
    Otherwise keep it private: whoever has it can sign for every campaign and foresee sealed dice.
    A damaged campaign is named and left out, and the command then exits with 1.
    """
    config = load_config(data, create=False)
    try:
        with progress_bar("Backing up") as progress:
            if file:
                contents = installation.back_up(config, file, progress)
            else:
                file, contents = take(config, time.time(), progress)
    except installation.Incomplete as incomplete:
        _tell_of(incomplete.contents, incomplete.path)
        if file and incomplete.path != file:
            click.echo(f"{file} was kept, since it may hold a good copy of what is damaged.")
        raise
    _tell_of(contents, file)


def _tell_of(contents: Contents, file: Path) -> None:
    advice = "It holds the master secret, so keep it private."
    if is_encrypted(file):
        advice = "It is encrypted, and nothing opens it without the passphrase."
    click.echo(f"Backed up {counted(contents.campaigns, contents.events)} to {file}. {advice}")


def passphrase_for(file: Path) -> str:
    """The one that is set. If there is none and the file needs one, a person at a terminal is asked."""
    given: str = read_settings(os.environ).get("backup_passphrase", "")
    if not given and sys.stdin.isatty() and is_encrypted(file):
        given = click.prompt("The backup's passphrase", hide_input=True).strip()
    return given


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--force", is_flag=True, help="Replace all campaigns that the installation already has.")
@plain_errors()
def restore(file: Path, data: Path, force: bool) -> None:
    """Restore a backup, all or nothing. Stop the servers first.

    It goes into DIR, or into the PostgreSQL that RECKON_DATABASE_URL names, wherever it was taken.
    """
    environ = {**os.environ, "RECKON_BACKUP_PASSPHRASE": passphrase_for(file)}
    with progress_bar("Restoring") as progress:
        contents = installation.restore(file, data, environ, progress, replace=force)
    taken = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(contents.taken))
    click.echo(f"Restored {counted(contents.campaigns, contents.events)}, as of {taken} UTC.\n{TWO_HISTORIES}")
    settings = read_settings(os.environ)
    if "database_url" in settings and "secret" not in settings:
        click.echo(f"Give every server the secret in {data / SECRET_FILE} as RECKON_SECRET.")
    # Without snapshots, a long campaign's first request would have to read all of it.
    config = load_config(data, {**os.environ, "RECKON_SECRET": contents.secret}, create=False)
    with closing(Service(config)) as service, progress_bar("Taking snapshots") as progress:
        done = 0
        for campaign in service.store.every_campaign():
            service.campaigns.rebuild(campaign.id)
            done += campaign.size
            progress(done, contents.events)
