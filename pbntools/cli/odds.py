"""`pbntools odds`, and its five commands."""

from typing import Any

import click

from pbntools.cli.group import Commands
from pbntools.cli.options import WholeNumber, subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("odds split")
@click.argument("missing", metavar="[N]", type=WholeNumber(), required=False)
@click.argument("second", metavar="[N2]", type=WholeNumber(), required=False)
@output_options
def _split(output: Output, **position: Any) -> None:
    """Exact odds of how N missing cards split.

    With N2, the odds for two suits at once.

    \b
    Examples:
      pbntools odds split 5 --explain
      pbntools odds split 5 --vacant 7 11
      pbntools odds split --cards Qxxx --seen 2 1
      pbntools odds split 5 6
    """
    from pbntools.commands.odds.split import split_odds

    output.emit(split_odds(**position))


@subcommand("odds table")
@click.argument(
    "table",
    type=click.Choice(["hcp", "side-hcp", "length", "pattern", "fit"], case_sensitive=False),
)
@output_options
@source_options(required=False)
def _table(table: str, sources: Sources, output: Output, **options: Any) -> None:
    """An exact distribution, beside the observed one.

    The tables are a hand's HCP, a side's HCP, a hand's length in a suit, its pattern, and a side's
    best fit. Each distinct deal in the sources counts once: all four hands, or North-South.
    --player follows one person from seat to seat.

    \b
    Examples:
      pbntools odds table fit
      pbntools odds table hcp deals.zip --seat S -o points.html
    """
    from pbntools.commands.odds.table import distribution

    output.emit(distribution(table, sources.records(output.path), **options))


@subcommand("odds event")
@click.argument("event", metavar="CONDITION")
@output_options
@source_options(required=False)
def _event(event: str, sources: Sources, output: Output, **options: Any) -> None:
    """The chance of anything.

    It is exact where the deals can be counted, and otherwise simulated, with an interval. Given
    sources, it is how often the event happened in them. The output says which. It also takes a
    position, as 'locate' does.

    \b
    Examples:
      pbntools odds event "hcp(south) >= 15 and shape(south, any 4333 + any 4432 + any 5332)"
      pbntools odds event "spades(north) >= 3" --given "spades(south) == 5"
      pbntools odds event "hascard(lho, QS)" deals.zip -a 1S-2S-4S
      pbntools odds event "spades(west) == 3" match.lin --board 7 --seat S --after 1
    """
    from pbntools.commands.odds.event import chance

    output.emit(chance(event, sources.records(output.path), **options))


@subcommand("odds openings")
@output_options
@source_options(required=False)
def _openings(sources: Sources, output: Output, **options: Any) -> None:
    """Who can open: the exact chances of nine events.

    With sources, what happened in them; --player follows one person from seat to seat. The HTML
    page also shows estimates settling as random deals are dealt, and --seed changes those deals.

    \b
    Examples:
      pbntools odds openings --threshold 12 --count hcp
      pbntools odds openings deals.zip --player "Ann Lee" -o openings.html
    """
    from pbntools.commands.odds.openings import openings

    output.emit(openings(sources.records(output.path), **options))


@subcommand("odds luck")
@click.argument("k", type=WholeNumber())
@click.argument("n", type=WholeNumber())
@output_options
def _luck(output: Output, **options: Any) -> None:
    """Is K times out of N unusual?

    \b
    Examples:
      pbntools odds luck 4 15
      pbntools odds luck 3 12 --chance 1/2
    """
    from pbntools.commands.odds.luck import luck

    output.emit(luck(**options))


@click.group("odds", cls=Commands, commands=[_split, _table, _event, _openings, _luck])
def command() -> None:
    """Exact odds, and the chance of anything.

    \b
    Example:
      pbntools odds split 5
    """
