"""Starts from plain weights, then plays and fits in turn. Seeds and node counts are fixed."""

import json
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click

from api_server.engine.search.threats.evaluator import WEIGHTS_FILE
from training.fitting import first_weights, fit
from training.self_play import Example, examples_of_a_game

# The games of each round, and the nodes for each of their moves.
ROUNDS = [(400, 150), (600, 200), (800, 300), (1000, 400), (1500, 600), (1800, 900), (1800, 1300)]
ROUNDS_REMEMBERED = 3


@click.command()
@click.option("--output", type=click.Path(path_type=Path), default=WEIGHTS_FILE)
@click.option("--effort", default=1.0, help="Play this share of each round's games.")
def main(output: Path, effort: float) -> None:
    weights = first_weights()
    rounds: list[list[Example]] = []
    with Pool() as pool:
        for number, (games, nodes) in enumerate(ROUNDS):
            seeds = [number * 10**6 + game for game in range(round(games * effort))]
            played = pool.map(partial(examples_of_a_game, weights, nodes), seeds, chunksize=10)
            rounds.append([example for game in played for example in game])
            weights = fit([example for kept in rounds[-ROUNDS_REMEMBERED:] for example in kept])
            output.write_text(json.dumps(weights) + "\n")
            click.echo(f"Round {number + 1} of {len(ROUNDS)}: {len(rounds[-1]):,} positions")


if __name__ == "__main__":
    main()
