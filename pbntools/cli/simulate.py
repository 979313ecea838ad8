"""`pbntools simulate`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.messages import say
from pbntools.cli.model_options import model_options
from pbntools.cli.options import auction_option, deals_option, filter_options, seed_option
from pbntools.cli.position_options import position_options
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options
from pbntools.core.words import counted

predeal_option = click.option(
    "--predeal",
    metavar="CARDS",
    multiple=True,
    help='Cards placed first: "south SAQ542, HKJ87" or "south AQ542.KJ87.32.AK". Repeatable.',
)


@click.command("simulate")
@deals_option("How many deals.", required=True)
@auction_option("Deals that the bidding model bids like this, with their auctions.")
@filter_options("where", "vulnerable", "position")
@predeal_option
@click.option(
    "--riffles",
    type=int,
    metavar="N",
    help="Shuffle as people do: gather the tricks, riffle N times, cut and deal.",
)
@position_options
@seed_option
@model_options()
@records_output_option
@source_options(required=False)
def command(sources: Sources, output: Path, seed: int | None, **options: Any) -> None:
    """Deals that fit an auction, a position or a condition.

    Without -a, every deal that fits is equally likely, and the boards have the usual dealers and
    vulnerabilities. With -a, South is the first of our side to bid, in first seat with nobody
    vulnerable unless you say otherwise. A position is given as for 'locate'.

    \b
    Examples:
      pbntools simulate -n 32 --where "hcp(north) + hcp(south) >= 33" -o slams.pbn
      pbntools simulate -n 1000 --predeal "south AQ542.KJ87.32.AK" --seed 1 -o hands.pbn
      pbntools simulate -n 10000 --riffles 3 -o kitchen.pbn
      pbntools simulate -n 10000 -a 1H-2H-4H -o hearts.zip
      pbntools simulate -n 50 --hand "west AJT32.JT832.32.2" --dealer S --calls 1NT -o lesson.pbn
    """
    from pbntools.commands.simulate import simulate
    from pbntools.core.seeds import seed_or_new

    seed = seed_or_new(seed)
    records = sources.records(output) if sources else None
    written = write_records(simulate(records=records, seed=seed, **options), output)
    say(f"Wrote {counted(written, 'deal')} to {output}, from seed {seed}.")
