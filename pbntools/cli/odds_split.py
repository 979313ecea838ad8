"""`pbntools odds split`."""

from typing import Any

import click

from pbntools.cli.output import Output, output_options


@click.command("split")
@click.argument("missing", metavar="[N]", type=int, required=False)
@click.argument("second", metavar="[N2]", type=int, required=False)
@click.option(
    "--vacant",
    type=(int, int),
    default=(13, 13),
    metavar="L R",
    help="LHO's and RHO's vacant places: 13 less the cards known in other suits.",
)
@click.option(
    "--seen",
    type=(int, int),
    default=(0, 0),
    metavar="L R",
    help="Small cards of this suit that LHO and RHO have played. They still count in N.",
)
@click.option("--cards", metavar="Qxxx", help="Name the missing cards, with x for a small one.")
@click.option("--explain", is_flag=True, help="Show the working.")
@output_options
def command(output: Output, **position: Any) -> None:
    """Exact odds of how N missing cards split.

    With N2, the odds for two suits at once.

    \b
    Examples:
      pbntools odds split 5 --explain
      pbntools odds split 5 --vacant 7 11
      pbntools odds split --cards Qxxx --seen 2 1
      pbntools odds split 5 6
    """
    from pbntools.analysis.odds.split_odds import split_odds

    output.emit(split_odds(**position))
