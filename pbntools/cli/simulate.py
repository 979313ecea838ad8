"""`pbntools simulate`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.messages import say
from pbntools.cli.model_options import model_options
from pbntools.cli.options import auction_option, filter_options, seed_option
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.words import counted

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
@seed_option
@model_options()
@records_output_option
def command(output: Path, seed: int | None, **options: Any) -> None:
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
    from pbntools.dealing.simulate import simulate
    from pbntools.seeds import seed_or_new

    seed = seed_or_new(seed)
    written = write_records(simulate(seed=seed, **options), output)
    say(f"Wrote {counted(written, 'deal')} to {output}, from seed {seed}.")
