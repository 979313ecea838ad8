"""`pbntools odds luck`."""

from typing import Any

import click

from pbntools.cli.output import Output, output_options


@click.command("luck")
@click.argument("k", type=int)
@click.argument("n", type=int)
@click.option(
    "--chance",
    metavar="P",
    help="The chance each time: 0.7, 70% or 7/10. By default, that a side holds an opening hand.",
)
@output_options
def command(output: Output, **options: Any) -> None:
    """Is K times out of N unusual?

    \b
    Examples:
      pbntools odds luck 4 15
      pbntools odds luck 3 12 --chance 1/2
    """
    from pbntools.analysis.odds.luck import luck

    output.emit(luck(**options))
