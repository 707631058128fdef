"""Runs the named benchmarks, or all: `make bench ARGS="solve cost"`."""

from importlib import import_module

import click

NAMES = (
    "solve",
    "limits",
    "cost",
    "visit",
    "memory",
    "load",
    "lessons",
    "rooms",
    "audit",
    "strength",
    "gomoku",
    "ultimate",
    "estimates",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--rival", help="For gomoku: the command of a program that speaks Gomocup.")
@click.option("--info", multiple=True, help='A setting for the rival, such as "max_node 10000".')
@click.option(
    "--openings",
    type=click.Path(exists=True, dir_okay=False),
    help="For gomoku: a JSON list of openings, each a list of cells.",
)
@click.option(
    "--variant", type=click.Choice(["gomoku", "exact_five"]), default="gomoku", help="For gomoku."
)
@click.option("--simulations", type=click.IntRange(2), help="For ultimate: play MCTS with so many.")
@click.option("--positions", type=click.IntRange(1), help="For our moves, in place of 500 ms.")
@click.option("--games", type=click.IntRange(2), default=48, help="How many make a match.")
def main(names: tuple[str, ...], **_read_by_the_benchmarks: object) -> None:
    for name in names or NAMES:
        benchmark = import_module(f"benchmarks.{name}")
        click.secho(f"\n{name}: {benchmark.__doc__}", bold=True)
        benchmark.main()


main()
