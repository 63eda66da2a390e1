"""The `reckon` command. Each subcommand is imported only when it is run, so that `verify` starts at once."""

import io
import os
import sys
from importlib import import_module

import click

COMMANDS = {
    "backup": "api.cli.backup:backup",
    "bot": "api.cli.bot:bot",
    "campaigns": "api.cli.campaigns:campaigns",
    "check": "api.cli.check:check",
    "continue": "api.cli.continuing:continue_campaign",
    "restore": "api.cli.backup:restore",
    "serve": "api.cli.serve:serve",
    "demo": "api.cli.demo:demo",
    "doctor": "api.cli.doctor:doctor",
    "rebuild": "api.cli.rebuild:rebuild",
    "restore-access": "api.cli.access:restore_access",
    "luck": "api.cli.luck:luck",
    "odds": "api.cli.odds:odds",
    "replay": "api.cli.replay:replay",
    "verifier": "api.cli.verifier:verifier",
    "verify": "api.cli.verify:verify",
    "watch": "api.cli.watch:watch",
    "welcome": "api.cli.welcome:welcome",
    "witness": "api.cli.witness:witness",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command


@click.group(cls=_Commands, name="reckon", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dead-reckoning", prog_name="reckon")
def reckon() -> None:
    """Dead Reckoning: run zombie-survival campaigns, and check that their fights kept the rules."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal's encoding lacks must not end the program.
        if isinstance(stream, io.TextIOWrapper):
            # ASCII that nobody asked for only means that no locale is set, as in a container or a cron job.
            unset = stream.encoding == "ascii" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if unset else None, errors="backslashreplace")
    reckon()
