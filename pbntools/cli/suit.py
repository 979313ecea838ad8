"""`pbntools suit`."""

from typing import Any

import click

from pbntools.cli.model_options import model_options
from pbntools.cli.options import deals_option, filter_options, seed_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.position_options import position_options
from pbntools.cli.sources import Sources, source_options
from pbntools.core.errors import UsageError


@click.command("suit")
@click.argument("north", metavar="NORTH|SUIT")
@click.option(
    "--vacant",
    type=(int, int),
    metavar="L R",
    help="West's and East's vacant places: 13 less the cards known in other suits.",
)
@position_options
@filter_options("where", "vulnerable")
@deals_option("How many deals to weigh. By default, enough for narrow intervals.")
@seed_option
@model_options()
@output_options
@source_options(required=False, metavar="[SOUTH|SOURCE...]")
def command(north: str, sources: Sources, output: Output, **options: Any) -> None:
    """How to play one suit: the best lines and their chances.

    Give North's holding and South's, with x for a small card and - for a void. Or give S, H, D or C
    and a position, to play the suit by the odds that its calls and cards give.

    \b
    Examples:
      pbntools suit AKJT 432
      pbntools suit AQJ xxx --vacant 3 5
      pbntools suit S --hand "south AJ965.K4.A83.Q72" --hand "north KT72.A53.KJ4.J83" --dealer E --calls "2H 2S P 4S AP" --play H9
    """  # noqa: E501
    from pbntools.analysis.suit_play.holdings import suit_named
    from pbntools.commands.suit import suit_play

    if suit_named(north) is not None and sources and not options["seat"]:
        raise UsageError("Give two holdings with no suit, or a suit, a record and its --seat.")
    if suit_named(north) is not None:
        output.emit(suit_play(north, sources.records(output.path) if sources else None, **options))
    elif sources.names[1:]:
        raise UsageError("Give two holdings, each without spaces or in quotes: suit AQ10x xxx.")
    else:
        output.emit(suit_play(north, *sources.names, **options))
