"""The command `pbntools suit`."""

from typing import Any

import click

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options
from pbntools.core.errors import UsageError


@subcommand("suit")
@click.argument("north", metavar="NORTH|SUIT")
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

    if suit_named(north) is not None and sources and "seat" not in options:
        raise UsageError("Give two holdings with no suit, or a suit, a record and its --seat.")
    if suit_named(north) is not None:
        output.emit(suit_play(north, sources.records(output.path), **options))
    elif sources.names[1:]:
        raise UsageError("Give two holdings, each without spaces or in quotes: suit AQ10x xxx.")
    else:
        output.emit(suit_play(north, *sources.names, **options))
