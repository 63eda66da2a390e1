"""The `--state` option: where a command that runs on a player's computer keeps its files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from platformdirs import user_data_path

F = TypeVar("F", bound=Callable[..., Any])


def state_option(usual_name: str, about: str) -> Callable[[F], F]:
    def or_usual(context: click.Context, option: click.Parameter, given: Path | None) -> Path:
        return given or user_data_path("dead-reckoning", appauthor=False) / usual_name

    return click.option(
        "--state",
        type=click.Path(file_okay=False, path_type=Path),
        callback=or_usual,
        metavar="DIR",
        help=f"{about}  [default: in your user's data folder]",
    )
