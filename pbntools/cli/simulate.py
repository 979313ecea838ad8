"""`pbntools simulate`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbntools.cli.messages import progress, say
from pbntools.cli.model_options import model_options
from pbntools.cli.options import auction_option, filter_options, seed_option
from pbntools.cli.records_output import records_output_option

if TYPE_CHECKING:
    import polars as pl

    from pbntools.query.filters import Filters

predeal_option = click.option(
    "--predeal",
    metavar="CARDS",
    multiple=True,
    help='Cards placed first: "south SAQ542, HKJ87" or "south AQ542.KJ87.32.AK". Repeatable.',
)


@click.command("simulate")
@click.option("-n", type=click.IntRange(min=1), required=True, metavar="N", help="How many deals.")
@auction_option("Deals that the bidding model bids like this, with their auctions.")
@filter_options("where", "vulnerable", "position")
@predeal_option
@seed_option()
@model_options()
@records_output_option()
def command(
    n: int, auction: str | None, filters: Filters, seed: int | None, output: Path, **options: Any
) -> None:
    """Deals that fit an auction or a condition.

    Without -a, every deal that fits is equally likely, and the boards have the usual dealers and
    vulnerabilities. With -a, South is the first of our side to bid, in first seat with nobody
    vulnerable unless you say otherwise.

    \b
    Examples:
      pbntools simulate -n 32 --where "hcp(north) + hcp(south) >= 33" -o slams.pbn
      pbntools simulate -n 1000 --predeal "south AQ542.KJ87.32.AK" --seed 1 -o hands.pbn
      pbntools simulate -n 10000 -a 1H-2H-4H -o hearts.zip
    """
    from pbntools.dealing.dealer import seed_or_new
    from pbntools.dealing.simulate import simulated
    from pbntools.formats.writing import write
    from pbntools.records import Stream
    from pbntools.report.wording import counted

    seed = seed_or_new(seed)
    records = simulated(n, auction=auction, seed=seed, **{**options, **filters})

    def with_progress(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        made = 0
        with progress("Dealing") as advance:
            for block in records.produce(columns):
                yield block
                advance(made := made + block.height, n)

    write(Stream(with_progress), output)
    say(f"Wrote {counted(n, 'deal')} to {output}, from seed {seed}.")
    if auction is not None:
        from pbntools.dealing.auction_deals import setting

        table = setting(
            auction, vulnerable=filters.get("vulnerable"), position=filters.get("position")
        )
        say(f"The bidding model's {auction}: {table}.")
