"""`python -m benchmarks.cheats.witnessed`: what a host with up to six puppets gains against one honest witness."""

import click

from benchmarks.cheats.scenes import GAMES
from benchmarks.cheats.witnessed.trials import HEADER, results


@click.command()
@click.option("--fights", type=click.IntRange(1), default=200, show_default=True, help="For each strategy and game.")
@click.option("--game", "games", type=click.Choice(GAMES), multiple=True, default=GAMES, help="Repeatable.")
@click.option("--seed", default=0, show_default=True)
@click.option("--only", default="", metavar="WORDS", help="Run the strategies with these words in their name.")
def main(fights: int, games: tuple[str, ...], seed: int, only: str) -> None:
    """Fails if Dia fares otherwise than under honest play in a fight that is `blind`, with no flag of hers."""
    click.echo(f"In brackets: under honest play, with the same dice.\n\n{HEADER}")
    faults: list[str] = []
    for game in games:
        for result in results(game, fights, seed, only):
            click.echo(result.row())
            faults += result.faults()
    if faults:
        raise click.ClickException("\n".join(faults))
    click.echo("\nNo fault.")


if __name__ == "__main__":
    main()
