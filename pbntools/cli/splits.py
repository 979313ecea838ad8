"""`pbntools splits`."""

from typing import Any

import click

from pbntools.cli.model_options import model_options
from pbntools.cli.options import (
    auction_option,
    filter_options,
    keep_suspect_option,
    relative_to_option,
    seat_option,
    seed_option,
)
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@click.command(
    "splits", short_help="How the defenders' cards split after an auction, against theory."
)
@auction_option(
    'An auction such as 1H-2H-4H, 1M-2M-4M or "1NT-...", or one of the words uncontested, '
    "contested, all and random. Repeat it for more.",
    multiple=True,
)
@click.option(
    "--missing",
    type=click.IntRange(1, 13),
    metavar="N",
    multiple=True,
    help="How many cards of a suit the defenders hold: 6 unless given. Repeat it for more.",
)
@click.option(
    "--by",
    type=click.Choice(
        ["source", "file", "event", "year", "vulnerable", "position"], case_sensitive=False
    ),
    multiple=True,
    help="Compare groups. Repeat it to cross them.",
)
@relative_to_option
@seat_option("Whose left it is under random: South's unless given.")
@filter_options()
@keep_suspect_option
@click.option(
    "--simulate",
    type=click.IntRange(min=1),
    metavar="N",
    help="Add N of the bidding model's deals for each auction. Then no source is needed.",
)
@model_options(several=True)
@seed_option
@output_options
@source_options(required=False)
def command(sources: Sources, output: Output, **options: Any) -> None:
    """How the defenders' cards split after an auction, against theory.

    SOURCE is a file, folder, glob or zip, or - for standard input. In a pattern our calls are
    joined by hyphens and the opponents' stand in brackets: 1H-(X)-2H-4H. With no pattern, it
    shows the random control, uncontested and contested auctions, and the commonest ones.

    \b
    Examples:
      pbntools splits deals.zip -a 1H-2H-4H -a 1NT-3NT -o report.html
      pbntools splits deals.zip -a uncontested --missing 5 --by vulnerable
      pbntools splits -a 1H-2H-4H --simulate 100000 --aggression 0 --aggression 1
    """
    from pbntools.commands.splits import splits

    output.emit(splits(sources.records(output.path) if sources else None, **options))
