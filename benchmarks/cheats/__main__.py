"""`python -m benchmarks.cheats`: each strategy's bites beside those of honest play, with what the verdict says."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.cheats.report import HEADER, row
from benchmarks.cheats.strategy import every_strategy
from benchmarks.cheats.trials import bench_in


@click.command()
@click.option("--fights", type=click.IntRange(1), default=15, show_default=True, help="For each strategy and game.")
@click.option("--seed", default=0, show_default=True)
@click.option("--only", default="", metavar="WORDS", help="Run the strategies with these words in their name.")
@click.option("--version", type=click.IntRange(1, 2), default=1, show_default=True, help="Of the rules, at the start.")
def main(fights: int, seed: int, only: str, version: int) -> None:
    """Fails if a strategy outside the stated limits changes a fight and leaves the top of its verdict clean."""
    chosen = [one for one in every_strategy() if only.lower() in one.name.lower()]
    if not chosen:
        raise click.BadParameter("No strategy has these words in its name.", param_hint="--only")
    click.echo(f"Fights in which Dia was bitten. In brackets: under honest play, with the same dice.\n\n{HEADER}")
    results = []
    with TemporaryDirectory() as scratch, bench_in(Path(scratch), fights, seed) as bench:
        for strategy in chosen:
            by_game = [bench.run(strategy, game, version) for game in strategy.games]
            click.echo(row(by_game))
            results += by_game
        honest = list(bench.honest_results())
    if faults := [fault for result in (*results, *honest) for fault in result.faults()]:
        raise click.ClickException("\n".join(faults))
    counts = [sum(len(result.trials) for result in some) for some in (results, honest)]
    click.echo(f"\n{counts[0]:,} fights of cheats and {counts[1]:,} honest ones, with no fault.")


if __name__ == "__main__":
    main()
