"""`pbntools odds`, and its five commands."""

from typing import Any

import click

from pbntools.cli.group import Commands
from pbntools.cli.model_options import model_options
from pbntools.cli.options import (
    auction_option,
    deals_option,
    filter_options,
    keep_suspect_option,
    seat_option,
    seed_option,
)
from pbntools.cli.output import Output, output_options
from pbntools.cli.position_options import position_options
from pbntools.cli.simulate import predeal_option
from pbntools.cli.sources import Sources, source_options


@click.group("odds", cls=Commands)
def command() -> None:
    """Exact odds, and the chance of anything.

    \b
    Example:
      pbntools odds split 5
    """


@command.command("split")
@click.argument("missing", metavar="[N]", type=int, required=False)
@click.argument("second", metavar="[N2]", type=int, required=False)
@click.option(
    "--vacant",
    type=(int, int),
    default=(13, 13),
    metavar="L R",
    help="LHO's and RHO's vacant places: 13 less the cards known in other suits.",
)
@click.option(
    "--seen",
    type=(int, int),
    default=(0, 0),
    metavar="L R",
    help="Small cards of this suit that LHO and RHO have played. They still count in N.",
)
@click.option("--cards", metavar="Qxxx", help="Name the missing cards, with x for a small one.")
@click.option("--explain", is_flag=True, help="Show the working.")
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


@command.command("table")
@click.argument(
    "table",
    type=click.Choice(["hcp", "side-hcp", "length", "pattern", "fit"], case_sensitive=False),
)
@seat_option("Look only at this seat's hands, or its side's.")
@filter_options()
@keep_suspect_option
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

    output.emit(distribution(table, sources.records(output.path) if sources else None, **options))


@command.command("event")
@click.argument("event", metavar="CONDITION")
@click.option("--given", metavar="CONDITION", help="What is already known about the deal.")
@predeal_option
@position_options
@deals_option(
    "How many deals to simulate, if the answer cannot be exact. The default is a million, or "
    "10,000 with calls or play."
)
@seed_option
@model_options()
@auction_option("Only records with this auction, such as 1NT-3NT.")
@filter_options()
@keep_suspect_option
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

    output.emit(chance(event, sources.records(output.path) if sources else None, **options))


@command.command("openings")
@click.option(
    "--threshold", type=int, default=13, show_default=True, help="The points that open a hand."
)
@click.option(
    "--count",
    type=click.Choice(["shortness", "length", "hcp"], case_sensitive=False),
    default="shortness",
    show_default=True,
    help="Add points for short suits (3, 2, 1), for long ones (1 a card past four), or none.",
)
@seat_option("The seat that is 'I' in the sources. By default, South.")
@filter_options()
@keep_suspect_option
@seed_option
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

    output.emit(openings(sources.records(output.path) if sources else None, **options))


@command.command("luck")
@click.argument("k", type=int)
@click.argument("n", type=int)
@click.option(
    "--chance",
    metavar="P",
    help="The chance each time: 0.7, 70% or 7/10. By default, that a side holds an opening hand.",
)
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
