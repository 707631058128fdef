"""Runs the named benchmarks, or all: `make bench ARGS="solve cost"`."""

from importlib import import_module

import click

NAMES = ("solve", "limits", "cost", "memory", "load", "rooms", "audit", "strength")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    for name in names or NAMES:
        benchmark = import_module(f"benchmarks.{name}")
        click.secho(f"\n{name}: {benchmark.__doc__}", bold=True)
        benchmark.main()


main()
