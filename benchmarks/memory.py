"""The peak resident memory of real `reckon` processes. It reads /proc, so it needs Linux."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import urlopen

from benchmarks.figures import Figure
from benchmarks.installation import Installation
from benchmarks.playing import fighting
from benchmarks.traffic import Client, drive
from tests.support.servers import RECKON, Reckon

LIMIT_MB = 150


def peak_mb(process: int) -> float:
    """Of the largest among a process and its children."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{process}/status").read_text(encoding="utf-8")
        own = int(status.split("VmHWM:")[1].split()[0]) / 1024
        tasks = Path(f"/proc/{process}/task").glob("*/children")
        return max([own, *(peak_mb(int(child)) for task in tasks for child in task.read_bytes().split())])
    return 0


def server_mb(server: Reckon) -> float:
    return max(map(peak_mb, server.process_ids()))


def within_limit(work: str, megabytes: float, limit: int = LIMIT_MB) -> Figure:
    if not megabytes:
        return Figure(f"Peak memory, {work}", "not measured: no /proc")
    return Figure(f"Peak memory, {work}", f"{megabytes:.0f} MB", f"{limit} MB", megabytes / limit, at_most=1)


def _run(environ: dict[str, str] | None, *arguments: str) -> float:
    peak = 0.0
    with subprocess.Popen([RECKON, *arguments], env=environ, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_mb(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"reckon {arguments[0]} failed.")
    return peak


def peaks(old: Installation) -> Iterator[Figure]:
    with old.server() as server, ExitStack() as stack:
        drive([stack.enter_context(Client.of(server, old.campaign, fighting(old.rules)))], 1)
        reader = stack.enter_context(Client.of(server, old.campaign))
        for path in ("characters", "infections", "fights?order=newest", "fights/1/audit", "characters/c1/history"):
            reader.ask(path)
        yield within_limit(f"{old.name}: serve", server_mb(server))
        with urlopen(f"{server.url}/api/v1/campaigns/{old.campaign[0]}/export", timeout=60) as reply:
            while reply.read(1 << 16):
                continue
        yield within_limit(f"{old.name}: serve, after an export", server_mb(server))
    yield within_limit(f"{old.name}: rebuild", _run(server.environ, "rebuild", "--data", str(old.data)))


def verifying(rules: str, export: Path) -> Figure:
    return within_limit(f"{rules}: verify", _run(None, "verify", str(export)))
