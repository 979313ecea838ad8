"""`pbntools odds openings`."""

from __future__ import annotations

from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.narrowed import narrowed
from pbntools.cli.options import filter_options, seat_option, seed_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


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
@seed_option()
@output_options()
def command(
    sources: Sources, filters: Filters, seed: int | None, output: Output, **rules: Any
) -> None:
    """Who can open: the exact chances of nine events.

    With sources, what happened in them; --player follows one person from seat to seat. The HTML
    page also shows estimates settling as random deals are dealt, and --seed changes those deals.

    \b
    Examples:
      pbntools odds openings --threshold 12 --count hcp
      pbntools odds openings deals.zip --player "Ann Lee" -o openings.html
    """
    from pbntools.analysis.odds.openings import openings
    from pbntools.report.views.openings import view

    with sources.open(output=output.path) if sources else nullcontext() as records:
        result = openings(records, **rules, **filters)
    output.emit(result, view=narrowed(partial(view, seed=seed), filters), tally=sources.tally)
