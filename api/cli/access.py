"""`reckon restore-access`."""

from contextlib import closing
from pathlib import Path

import click

from api.cli.jobs import data_option, plain_errors
from tracker.application.service import Service
from tracker.config import as_typed, load_config
from tracker.rules.campaign.members import RestoreAccess
from tracker.rules.roster import in_order


@click.command("restore-access")
@click.argument("campaign")
@click.option("--reason", required=True, help="Why. It goes into the campaign's log, where every player sees it.")
@click.option("--member", metavar="ID", help="Which moderator, such as m1. By default, the first.")
@data_option
@plain_errors()
def restore_access(campaign: str, reason: str, member: str | None, data: Path) -> None:
    """Give a moderator who has lost their token a new one. It is safe while serving."""
    with closing(Service(load_config(data, create=False))) as service:
        found = service.campaigns.get(campaign)
        members = found.state.members
        member = member or next(one for one in in_order(members) if members[one].role == "moderator")
        command = found.book.codec.load(RestoreAccess, {"member": member, "reason": as_typed(reason)})
        token = service.token_issued(service.give(found, command, "host"))
        click.echo(f"The new token of {members[member].name} ({member}) in {found.state.name}:\n  {token}")
        click.echo(f"Their link:\n  {service.config.public_url or 'http://127.0.0.1:8000'}/c/{found.id}#token={token}")
