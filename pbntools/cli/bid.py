"""The command `pbntools bid`."""

from pathlib import Path
from typing import Any

from pbntools.cli.messages import say
from pbntools.cli.options import subcommand
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options


@subcommand("bid")
@records_output_option
@source_options()
def command(sources: Sources, output: Path, **options: Any) -> None:
    """Give auctions to deals that have none.

    The bidding model bids all four hands, and its auctions are marked as a model's. A record that
    has an auction keeps it. An unknown dealer or vulnerability follows the board number. Filters
    apply after the bidding.

    \b
    Examples:
      pbntools bid hands.pbn --seed 1 -o auctions.pbn
      deal -l 200000 | pbntools bid - -o bid.parquet
    """
    from pbntools.commands.bid import bid

    write_records(bid(sources.records(output), **options), output)
    say(f"Wrote {output}.")
