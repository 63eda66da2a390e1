"""`reckon serve`."""

import os
from pathlib import Path

import click

from api import serving
from api.cli.jobs import data_option, plain_errors
from tracker.config import HOST_TOKEN_FILE, load_config, read_settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@data_option
@plain_errors()
def serve(host: str, port: int, data: Path) -> None:
    """Run the service.

    It keeps its campaigns in SQLite, or in the PostgreSQL that RECKON_DATABASE_URL names. Ctrl-C stops it.
    """

    def greet(address: str) -> None:
        token = "RECKON_HOST_TOKEN" if "host_token" in read_settings(os.environ) else data / HOST_TOKEN_FILE
        click.echo(f"Dead Reckoning is at {address}\nThe host's token, which creates campaigns, is in {token}")

    serving.serve(load_config(data), host, port, greet)
