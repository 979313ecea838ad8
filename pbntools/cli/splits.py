"""The command `pbntools splits`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("splits", short_help="How the defenders' cards split after an auction, against theory.")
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

    output.emit(splits(sources.records(output.path), **options))
