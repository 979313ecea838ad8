"""`pbntools odds event`."""

from typing import Any

import click

from pbntools.cli.options import auction_option, filter_options, seed_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.simulate import predeal_option
from pbntools.cli.sources import Sources, source_options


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
@seed_option
@source_options(required=False)
@auction_option("Only records with this auction, such as 1NT-3NT.")
@filter_options()
@output_options
def command(event: str, sources: Sources, output: Output, **options: Any) -> None:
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

    output.emit(chance(event, sources.records(output.path) if sources else None, **options))
