"""`reckon continue`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from api.cli.jobs import data_option, plain_errors
from api.http.request_schemas import parse_json
from api.http.responses import ApiError
from api.routes.private_file import checked_drafts, private_file_from, take_in
from tracker.application.campaign import Campaign
from tracker.application.continuing import continue_from, successor_of
from tracker.application.service import Service
from tracker.config import load_config
from tracker.fairness.logfile import LogFile, Unreadable
from tracker.rules.refusal import Refusal
from tracker.rules.roster import in_order
from tracker.rules.state import CampaignState
from tracker.store import Unavailable


@click.command("continue")
@click.argument("file", type=click.File("rb"))
@data_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the new `id` and the moderator's `token`.")
@click.option("--member", metavar="ID", help="Which moderator gets the token, such as m1.")
@click.option("--name-successor", is_flag=True, help="Only print the link that the old server needs to close it.")
@click.option("--private", type=click.File("rb"), metavar="FILE", help="The moderator's file of drafts and notes.")
@plain_errors()
def continue_campaign(
    file: BinaryIO, data: Path, as_json: bool, member: str | None, name_successor: bool, private: BinaryIO | None = None
) -> None:
    """Continue a campaign on this server from FILE, its export. It is safe while serving.

    FILE is audited first, and all of it is written or nothing. If the old server still runs, use --name-successor,
    close the campaign there, and export it again. Otherwise it is shown for good as without the old host's consent.
    """
    with closing(Service(load_config(data))) as service:
        site = service.config.public_url or "http://127.0.0.1:8000"
        if name_successor:
            try:
                successor = successor_of(service.keyring, LogFile(file).header.campaign)
            except Unreadable as why:
                raise click.ClickException(str(why)) from None
            link = f"{site}/c/{successor}"
            return click.echo(json.dumps({"id": successor, "link": link}) if as_json else link)
        with _blaming_private():
            filed = private_file_from(parse_json(private.read())) if private else None

        def check(campaign: Campaign) -> None:
            if filed:
                with _blaming_private():
                    checked_drafts(campaign, filed)

        done = continue_from(service, file, member, check=check)
        token, campaign = service.token_issued(done), service.campaigns.get(done.campaign.id)
        loaded, failure = None, None
        try:
            loaded = take_in(service.store, campaign, filed) if filed else None
        except (Refusal, Unavailable) as why:
            # The campaign is here by now, so its link must still be printed.
            failure = why
    move, link = campaign.state.moves[-1], f"{site}/c/{campaign.id}#token={token}"
    abandoned = sorted(done.campaign.state.fights)
    if as_json:
        facts = {"consent": move.consent, "withheld": move.withheld, "abandoned": abandoned}
        private_facts = {"private": loaded} if loaded else {}
        click.echo(json.dumps({"id": campaign.id, "token": token, "link": link, **facts, **private_facts}))
    else:
        click.echo(f"{campaign.state.name} goes on here as {campaign.id}.\nThe moderator's link:\n  {link}")
        click.echo("\n".join(_news(campaign.state, abandoned)))
        if loaded:
            click.echo(
                "Drafts added: {drafts}. Notes added: {notes}. Notes passed over: {passed_over}.".format(**loaded)
            )
    if failure:
        raise click.ClickException(f"The campaign is here, but load its drafts and notes again on its page. {failure}")
    return None


@contextmanager
def _blaming_private() -> Iterator[None]:
    try:
        yield
    except (ApiError, Refusal) as why:
        raise click.BadParameter(str(why), param_hint="--private") from None


def _news(state: CampaignState, abandoned: list[int]) -> Iterator[str]:
    move = state.moves[-1]
    if not move.consent:
        yield "The old server did not name this successor, so it is shown for good as without the old host's consent."
    if state.version_at(move.size) != state.version:
        yield f"The campaign was upgraded to version {state.version} of the rules."
    if abandoned:
        yield f"These fights were open, and are abandoned: {', '.join(map(str, abandoned))}."
    if move.withheld:
        names = ", ".join(state.characters[who].name for who in move.withheld)
        yield f"The export withholds secret checks or rulings of: {names}. Ask their players, and rule on infections."
    if awaited := [state.members[one].name for one in in_order(state.members) if state.members[one].awaited]:
        yield f"These members need a new link, or sign for it with their key: {', '.join(awaited)}."
