"""`reckon verifier`."""

from hashlib import sha256
from pathlib import Path

import click

from api.verifier import pyodide
from api.verifier.build import build
from api.verifier.offer import DOWNLOAD
from api.verifier.stock import FILE
from tracker.whole_file import whole_file


@click.command()
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help=f"Where to write it.  [default: {DOWNLOAD}]"
)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=f"Write it into a server's data directory instead, to be offered at /{FILE}.",
)
@click.option("--registry", metavar="URL", help="The npm registry to fetch Pyodide from.  [default: the one npm uses]")
@click.option(
    "--package",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help=f"A copy of {pyodide.NAME}, to build with no network.",
)
def verifier(output: Path | None, data: Path | None, registry: str | None, package: Path | None) -> None:
    """Build the verifier that players open in a browser: one HTML file, which needs no install and no network."""
    if output and data:
        raise click.UsageError("Give --output or --data, not both.")
    path = data / FILE if data else output or Path(DOWNLOAD)
    try:
        page = build(pyodide.obtain(package=package, registry=registry))
        with whole_file(path) as file:
            file.write(page)
    except pyodide.NoPyodide as why:
        raise click.ClickException(str(why)) from None
    except OSError as why:
        raise click.ClickException(f"Cannot write {click.format_filename(path)}: {why.strerror}.") from None
    click.echo(f"Wrote {click.format_filename(path)} ({len(page) / 1e6:.1f} MB). Open it in a browser.")
    click.echo(f"SHA-256, the same for every copy of this release: {sha256(page).hexdigest()}")
