"""`pbntools odds event`."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.options import auction_option, filter_options, filters_in_words, seed_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.simulate import predeal_option
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


@click.command("event")
@click.argument("event", metavar="CONDITION")
@click.option("--given", metavar="CONDITION", help="What is already known about the deal.")
@predeal_option
@click.option(
    "-n",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many deals to simulate, if the answer cannot be exact. The default is a million.",
)
@seed_option()
@source_options(required=False)
@auction_option("Only records with this auction, such as 1NT-3NT.")
@filter_options()
@output_options()
def command(event: str, sources: Sources, filters: Filters, output: Output, **options: Any) -> None:
    """The chance of anything.

    It is exact where the deals can be counted, and otherwise simulated, with an interval. Given
    sources, it is how often the event happened in them. The output says which.

    \b
    Examples:
      pbntools odds event "hcp(south) >= 15 and shape(south, any 4333 + any 4432 + any 5332)"
      pbntools odds event "spades(north) >= 3" --given "spades(south) == 5"
      pbntools odds event "hascard(lho, QS)" deals.zip -a 1S-2S-4S
    """
    from pbntools.analysis.odds.chance import chance
    from pbntools.report.views.chance import left_out, view

    with sources.open(output=output.path) if sources else nullcontext() as records:
        result = chance(event, records, **options, **filters)
    unsaid = {name: value for name, value in filters.items() if name != "where"}
    only = filters_in_words(unsaid, has_pattern=bool(options["auction"]))
    asked = result.select("cases", "unknown").sum().sum_horizontal().item()
    passed_over = sources.tally.records.total() - asked if sources else 0
    unfit = [f"Left out as not fitting the selection or what is given: {passed_over:,}."]
    output.emit(
        result,
        view=lambda frame: view(frame, subtitle=only and f"Only records {only}"),
        tally=sources.tally if sources else None,
        notes=(unfit if passed_over else []) + left_out(result),
    )
