"""`pbntools bid`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import say
from pbntools.cli.model_options import model_options
from pbntools.cli.options import filter_options, seed_option
from pbntools.cli.records_output import records_output_option
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters

# A thread for each share of the deals keeps the cores busier than threads within each matrix
# product would.
_THREADS = min(os.cpu_count() or 1, 4)


@click.command("bid")
@source_options()
@seed_option()
@model_options()
@filter_options()
@records_output_option()
def command(
    sources: Sources, seed: int | None, filters: Filters, output: Path, **options: Any
) -> None:
    """Give auctions to deals that have none.

    The bidding model bids all four hands, and its auctions are marked as a model's. A record that
    has an auction keeps it. An unknown dealer or vulnerability follows the board number. Filters
    apply after the bidding.

    \b
    Examples:
      pbntools bid hands.pbn --seed 1 -o auctions.pbn
      deal -l 200000 | pbntools bid - -o bid.parquet
    """
    from pbntools.bidding.bid import BidCounts, with_auctions
    from pbntools.bidding.bidder import Bidder
    from pbntools.dealing.dealer import seed_or_new
    from pbntools.formats.writing import write
    from pbntools.report.wording import counted

    bidder = Bidder.checked(**options)
    seed, counts = seed_or_new(seed), BidCounts()
    with sources.open(output=output) as records:
        write(with_auctions(records, bidder, seed, filters, counts), output)
    say(f"The model bid {counted(counts.bid, 'deal')}, from seed {seed}. Wrote {output}.")
    for number, what in (
        (counts.had_no_setting, "Given a dealer or vulnerability, by board number"),
        (counts.had_auction, "Not bid, having an auction already"),
        (counts.had_no_deal, "Not bid, having no whole deal"),
    ):
        if number:
            say(f"{what}: {counted(number, 'record')}.")
