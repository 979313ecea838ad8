"""The command `pbntools results`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("results", short_help="What happened at the table: contracts, tricks and scores.")
@output_options
@source_options()
def command(sources: Sources, output: Output, **options: Any) -> None:
    """What happened at the table: contracts, tricks and scores.

    IMPs and matchpoints are against the other tables of the same board. Where the records are
    solved, double dummy stands beside real play.

    \b
    Examples:
      pbntools results deals.zip --where "contract(3NT)" --by "hcp(declarer) + hcp(dummy)"
      pbntools results deals.zip -a 1NT-3NT --by lead-kind
      pbntools results club.pbn --by pair -o pairs.html
    """
    from pbntools.commands.results import results

    output.emit(results(sources.records(output.path), **options))
