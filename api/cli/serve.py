"""`reckon serve`."""

import os
import re
from pathlib import Path

import click

from api import serving
from api.cli.jobs import data_option, plain_errors
from api.cli.welcome import greet_host
from api.reach import home_network_addresses
from tracker.config import HOST_TOKEN_FILE, load_config, read_settings
from tracker.store.encryption import insist_on_cipher


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--wifi", is_flag=True, help="Let in players on the same Wi-Fi or network, without HTTPS.")
@click.option("--tunnel", metavar="URL", help="The https:// address of a tunnel that leads to this port.")
@click.option("--no-browser", is_flag=True, help="On the first start, only print the host's link.")
@data_option
@plain_errors()
def serve(host: str, port: int, wifi: bool, tunnel: str | None, no_browser: bool, data: Path) -> None:
    """Run the service.

    It keeps its campaigns in SQLite, or in the PostgreSQL that RECKON_DATABASE_URL names. Ctrl-C stops it.
    """
    if wifi and tunnel:
        raise click.UsageError("Give either --wifi or --tunnel. A tunnel works on the same Wi-Fi too.")
    shared = _on_wifi(host, port) if wifi else _through_tunnel(tunnel) if tunnel else {}
    config = load_config(data, {**os.environ, **shared})
    if config.backup_passphrase:
        insist_on_cipher()

    def greet(address: str) -> None:
        token = "RECKON_HOST_TOKEN" if "host_token" in read_settings(os.environ) else data / HOST_TOKEN_FILE
        address = address.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        click.echo(f"Dead Reckoning is at {address}\nThe host's token, which creates campaigns, is in {token}")
        if shared:
            click.echo(f"Players reach it at {config.public_url}")
        greet_host(config, address if shared else config.public_url or address, browser=not no_browser)

    serving.serve(config, "0.0.0.0" if wifi else host, port, greet)


def _on_wifi(host: str, port: int) -> dict[str, str]:
    if not port:
        raise click.UsageError("--wifi needs a --port other than 0, so that links keep working.")
    found = home_network_addresses() if host in ("127.0.0.1", "0.0.0.0") else [host]
    if not found:
        raise click.ClickException("This computer is on no home network. Join the Wi-Fi, and start again.")
    if found[1:]:
        click.echo(f"If players cannot reach {found[0]}, add --host with one of: {', '.join(found[1:])}")
    return {"RECKON_PUBLIC_URL": f"http://{found[0]}:{port}"}


def _through_tunnel(url: str) -> dict[str, str]:
    named = re.fullmatch(r"(?:https://)?([\w-]+(?:\.[\w-]+)*(?::\d+)?)/?", url.strip().lower())
    if not named:
        raise click.BadParameter("Give only https:// and the tunnel's name, with no path.", param_hint="--tunnel")
    proxy = os.environ.get("RECKON_TRUSTED_PROXY") or "127.0.0.1"
    return {"RECKON_PUBLIC_URL": f"https://{named[1]}", "RECKON_TRUSTED_PROXY": proxy}
