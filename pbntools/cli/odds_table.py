"""`pbntools odds table`."""

from typing import Any

import click

from pbntools.cli.options import filter_options, seat_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@click.command("table")
@click.argument(
    "table",
    type=click.Choice(["hcp", "side-hcp", "length", "pattern", "fit"], case_sensitive=False),
)
@source_options(required=False)
@seat_option("Look only at this seat's hands, or its side's.")
@filter_options()
@output_options
def command(table: str, sources: Sources, output: Output, **options: Any) -> None:
    """An exact distribution, beside the observed one.

    The tables are a hand's HCP, a side's HCP, a hand's length in a suit, its pattern, and a side's
    best fit. Each distinct deal in the sources counts once: all four hands, or North-South.
    --player follows one person from seat to seat.

    \b
    Examples:
      pbntools odds table fit
      pbntools odds table hcp deals.zip --seat S -o points.html
    """
    from pbntools.analysis.odds.distribution import distribution

    output.emit(distribution(table, sources.records(output.path) if sources else None, **options))
