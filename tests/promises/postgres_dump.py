"""A release's installation as its own code stores it in PostgreSQL, projections too."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.servers import Postgres, program

FILE = "postgresql.sql"


def record(release, checkout):
    """`checkout` holds the code of that release."""
    secret = release.recorded("installation")["secrets"]["secret"]
    with Postgres() as server, server.database() as url, TemporaryDirectory() as data:
        environ = {**os.environ, "RECKON_DATABASE_URL": url, "RECKON_SECRET": secret, "PYTHONPATH": str(checkout)}
        for command in (["restore", release.backup.resolve()], ["rebuild", "--all"]):
            reckon = [sys.executable, "-c", "from api.cli import reckon; reckon()"]
            subprocess.run([*reckon, *command, "--data", data], env=environ, cwd=checkout, check=True)
        dump = subprocess.check_output([_client("pg_dump"), "--no-owner", "--no-privileges", url])
    # Older versions of psql and PostgreSQL refuse these lines.
    release.keep(FILE, re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout ).*\n", b"", dump))


def load(release, url):
    dump = gzip.decompress((release.folder / f"{FILE}.gz").read_bytes())
    psql = [_client("psql"), "--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-"]
    subprocess.run([*psql, url], input=dump, stdout=subprocess.DEVNULL, check=True)


def _client(name):
    """The one that belongs to the tests' server."""
    return Path(program("initdb")).resolve().with_name(name)
