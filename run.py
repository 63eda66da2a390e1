#!/usr/bin/env python3
"""Set up and run Dead Reckoning from a checkout. Needs only Python 3.11 or later.

python3 run.py demo [options]        play the sample campaign and serve it
python3 run.py test [pytest args]    run the tests, on real PostgreSQL, Redis and browsers
python3 run.py lint                  ruff, mypy, import-linter, and Biome for the JavaScript
python3 run.py check                 lint, and then all the tests
python3 run.py reckon [command]      any other command of the program
python3 run.py compose [NAME]        write the .env for Docker Compose; with a domain's NAME, for HTTPS

Python packages go in .venv, and Biome in .tools. Programs that the tests need and the machine lacks
come from apt or Homebrew, or from conda-forge into .tools.
"""

from __future__ import annotations

import hashlib
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
MEMORY = Path("/dev/shm")
BIOME = "2.6.11"


class Need(NamedTuple):
    """A program, and the package that holds it in each package manager that has one. apt may be given several."""

    program: str
    apt: str | None
    conda: str | None
    brew: str | None


NPM = Need("npm", "npm", "nodejs", "node")
NEEDS = [
    Need("initdb", "postgresql", "postgresql", "postgresql@17"),
    Need("redis-server", "redis-server", "redis-server", "redis"),
    Need("chromium", "chromium chromium-headless-shell", None, "google-chrome"),
    Need("docker-compose", "docker-compose", "docker-compose", "docker-compose"),
    Need("caddy", "caddy", "caddy", "caddy"),
    NPM,
]
if sys.platform == "linux":  # For tests/engines. WebKitGTK runs nowhere else.
    NEEDS += [
        Need("firefox-esr", "firefox-esr", "firefox", None),
        Need("geckodriver", None, "geckodriver", "geckodriver"),
        Need("WebKitWebDriver", "webkit2gtk-driver", None, None),
        Need("Xvfb", "xvfb", None, None),
    ]
OTHER_NAMES = {
    "chromium": ["chromium-browser", "google-chrome", "chrome", "Google Chrome", "Chromium"],
    "firefox-esr": ["firefox"],
}
PLACES_OFF_PATH = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "usr/lib*/docker/cli-plugins",
    "Applications/*Chrom*.app/Contents/MacOS",
    "Program Files/PostgreSQL/*/bin",
    "Program Files/Google/Chrome/Application",
]


def find_program(name: str) -> str | None:
    """Look on PATH, where packages put programs that aren't on it, and in .tools."""
    places = [place for pattern in PLACES_OFF_PATH for place in sorted(Path(ROOT.anchor).glob(pattern), reverse=True)]
    places += sorted(TOOLS.glob("*/bin")) + sorted(TOOLS.glob("*/Library/bin"))
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), *map(str, places)])
    return next(filter(None, (shutil.which(each, path=path) for each in [name, *OTHER_NAMES.get(name, [])])), None)


def succeeds(*command: str | Path) -> bool:
    print("+", *command, file=sys.stderr, flush=True)
    return subprocess.call(command, cwd=ROOT) == 0


def install_packages(*, dev: bool) -> None:
    """Make .venv, unless it was already made from this pyproject.toml."""
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed"
    installed = stamp.read_text(encoding="ascii") if stamp.exists() and PYTHON.exists() else ""
    if installed == f"{recipe} dev" or (installed == recipe and not dev):
        return
    if not installed and not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Could not make .venv. On Debian and Ubuntu, install the package python3-venv first.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds(*pip, "--editable", ".[dev]" if dev else "."):
        sys.exit("Could not install the Python packages; pip's message is above.")
    stamp.write_text(f"{recipe} dev" if dev else recipe, encoding="ascii")


def from_apt(needs: list[Need]) -> None:
    packages = [package for need in needs if need.apt for package in need.apt.split()]
    if not packages or not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    succeeds(*apt, "update")
    install = [*apt, "install", "--yes", "--no-install-recommends"]
    if not succeeds(*install, *packages):  # One name that this system lacks stops them all.
        for package in packages:
            succeeds(*install, package)


def from_conda(needs: list[Need]) -> None:
    conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    for need in needs:
        if conda and need.conda:
            channel = ["--override-channels", "--channel", "conda-forge"]
            succeeds(conda, "create", "--yes", "--quiet", "--prefix", TOOLS / need.conda, *channel, need.conda)


def from_brew(needs: list[Need]) -> None:
    packages = [need.brew for need in needs if need.brew]
    if packages and shutil.which("brew"):
        succeeds("brew", "install", *packages)


def install_programs(needs: list[Need]) -> None:
    def missing() -> list[Need]:
        return [need for need in needs if not find_program(need.program)]

    # Root takes the system's packages, which PostgreSQL's unprivileged user can read. Others first try without sudo.
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for source in (from_apt, from_conda) if as_root else (from_conda, from_brew, from_apt):
        source(missing())
    if lacking := missing():
        names = ", ".join(need.program for need in lacking)
        instead = " (or micromamba, which fetches it)" if all(need.conda for need in lacking) else ""
        sys.exit(f"This needs {names}. Install that{instead}, and run this again.")
    # npm looks for node on the path, and both may be in .tools.
    os.environ["PATH"] += os.pathsep + str(Path(find_program("npm") or "").parent)


def lint_python() -> bool:
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
    results = [succeeds(SCRIPTS / tool, *options) for tool, *options in checks]
    return all(results)


def lint_javascript() -> bool:
    install_programs([NPM])
    home = TOOLS / f"biome-{BIOME}"
    biome = home / "node_modules" / ".bin" / ("biome.cmd" if os.name == "nt" else "biome")
    npm = [find_program("npm") or "npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"]
    if not biome.exists() and not succeeds(*npm, "--prefix", home, f"@biomejs/biome@{BIOME}"):
        sys.exit("Could not install Biome; npm's message is above.")
    # The verifier's scripts are joined into one page and share their names, so names are checked in a joined copy.
    parts = [path for path in sorted(ROOT.glob("api/verifier/page/*.js"), reverse=True) if path.name != "worker.js"]
    TOOLS.mkdir(exist_ok=True)
    (TOOLS / "verifier.js").write_bytes(b"".join(path.read_bytes() for path in parts))
    return succeeds(biome, "lint", "--error-on-warnings")


def write_compose_settings(domain: str | None = None) -> None:
    if domain is not None and not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", domain.lower()):
        sys.exit("Give only the name of the domain, such as reckon.example.org.")
    names = ["RECKON_SECRET", "RECKON_HOST_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]
    lines = [f"{name}={secrets.token_hex(32)}" for name in names]
    https = ["COMPOSE_PATH_SEPARATOR=:", "COMPOSE_FILE=docker-compose.yml:docker-compose.https.yml"]
    https = [f"RECKON_DOMAIN={domain.lower()}", *https] if domain else []
    try:
        (ROOT / ".env").touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        advice = "".join(f"\n{line}" for line in ["For HTTPS, add these lines to it:", *https]) if https else ""
        sys.exit(f"There is a .env already. It holds the master secret, so it was left as it is.{advice}")
    (ROOT / ".env").write_text("".join(f"{line}\n" for line in lines + https), encoding="ascii", newline="\n")
    print("Wrote .env, which holds the master secret. Now run: docker compose up --detach")


def hand_over(*command: str | Path) -> int:
    """Become the command, so that Ctrl-C and a service manager's signals reach it."""
    if os.name != "nt":
        os.execv(command[0], [str(part) for part in command])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(command)


def run_tests(arguments: list[str]) -> int:
    # One worker more than there are cores, since tests often wait for a server. A file's fixtures are made once.
    workers = min((os.cpu_count() or 1) + 1, 4)
    spread = [f"--numprocesses={workers}", "--dist=loadfile", "--no-loadscope-reorder"]
    # Many container images set this, and each process that a test starts would compile the whole program again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # No test can tell whether a write has reached a disk, and waiting for one is much of what many tests do.
    if os.name != "nt" and MEMORY.is_dir():
        room = os.statvfs(MEMORY)
        if room.f_bavail * room.f_frsize > 4 << 30 and not room.f_flag & getattr(os, "ST_NOEXEC", 0):
            os.environ.setdefault("TMPDIR", str(MEMORY))
    os.chdir(ROOT)
    return hand_over(PYTHON, "-m", "pytest", *(arguments or spread))


def check() -> int:
    """The system's programs are installed while the Python packages are, and while the Python code is linted."""
    with ThreadPoolExecutor() as beside:
        programs = beside.submit(install_programs, NEEDS)
        install_packages(dev=True)
        clean = lint_python()
        programs.result()
    return run_tests([]) if all([clean, lint_javascript()]) else 1


def main(arguments: list[str]) -> int:
    task, rest = (arguments[0], arguments[1:]) if arguments else ("", [])
    if task in ("demo", "reckon"):
        install_packages(dev=False)
        return hand_over(SCRIPTS / "reckon", *(arguments if task == "demo" else rest))
    if task == "compose" and len(rest) < 2:
        write_compose_settings(*rest)
        return 0
    if task == "test":
        install_packages(dev=True)
        install_programs(NEEDS)
        return run_tests(rest)
    if task == "lint":
        install_packages(dev=True)
        return 0 if all([lint_python(), lint_javascript()]) else 1
    if task == "check":
        return check()
    print(__doc__)
    return 0 if task in ("-h", "--help") else 2


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Dead Reckoning needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
