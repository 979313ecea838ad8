"""`pbntools results` and `pbntools show`."""

from typing import Any

import click

from pbntools.cli.options import (
    auction_option,
    deals_option,
    filter_options,
    keep_suspect_option,
    relative_to_option,
)
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@click.command("results", short_help="What happened at the table: contracts, tricks and scores.")
@auction_option("Only records with this auction. Repeat it for more.", multiple=True)
@click.option(
    "--by",
    metavar="KEY",
    multiple=True,
    help="contract, level, strain, declarer, lead, lead-suit, lead-kind, player, pair, source, "
    'file, event, year, vulnerable, position, or a number such as "hcp(declarer)". Repeatable.',
)
@click.option(
    "--mean", metavar="EXPRESSION", multiple=True, help="Average this number too. Repeatable."
)
@filter_options()
@keep_suspect_option
@output_options
@source_options()
def results(sources: Sources, output: Output, **options: Any) -> None:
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


@click.command("show")
@auction_option("Only records with this auction.")
@click.option("--board", metavar="B", help="Only this board, or these: 1-8.")
@filter_options()
@click.option(
    "--by", metavar="KEY", multiple=True, help="With --group: a key of results or splits."
)
@click.option("--group", metavar="LABEL", multiple=True, help="Only this row of that key.")
@click.option(
    "--we-declare", is_flag=True, help="Only whole deals on which the pattern's side declares."
)
@click.option(
    "--split",
    metavar="L-R",
    help="Only those in this column of splits: 4-2 is LHO's four, and 6 is any split of six.",
)
@click.option("--suit", metavar="LABEL", help="With --split: this row. By default, the side suits.")
@relative_to_option
@click.option("--played", is_flag=True, help="Only records with a result.")
@deals_option("The most records to show. By default, 500.")
@keep_suspect_option
@output_options
@source_options()
def show(sources: Sources, output: Output, **options: Any) -> None:
    """Deals as diagrams, with auction, lead and result.

    Printed from a browser, the HTML page is a hand record.

    \b
    Examples:
      pbntools show match.lin --board 7
      pbntools show deals.zip -a 1H-2H-4H --split 5-1 --suit S
      pbntools show deals.zip --where "level == 7 and not made" -n 12 -o disasters.html
    """
    from pbntools.commands.show import show

    output.emit(show(sources.records(output.path), **options))
