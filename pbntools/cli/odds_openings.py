"""`pbntools odds openings`."""

from typing import Any

import click

from pbntools.cli.options import filter_options, seat_option, seed_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@click.command("openings")
@source_options(required=False)
@click.option(
    "--threshold", type=int, default=13, show_default=True, help="The points that open a hand."
)
@click.option(
    "--count",
    type=click.Choice(["shortness", "length", "hcp"], case_sensitive=False),
    default="shortness",
    show_default=True,
    help="Add points for short suits (3, 2, 1), for long ones (1 a card past four), or none.",
)
@seat_option("The seat that is 'I' in the sources. By default, South.")
@filter_options()
@seed_option
@output_options
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Who can open: the exact chances of nine events.

    With sources, what happened in them; --player follows one person from seat to seat. The HTML
    page also shows estimates settling as random deals are dealt, and --seed changes those deals.

    \b
    Examples:
      pbntools odds openings --threshold 12 --count hcp
      pbntools odds openings deals.zip --player "Ann Lee" -o openings.html
    """
    from pbntools.analysis.odds.openings import openings

    output.emit(openings(sources.records(output.path) if sources else None, **options))
