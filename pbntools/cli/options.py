"""Options that several commands share, so that one idea has one name everywhere."""

from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]

_FILTERS = {
    "where": click.option(
        "--where", metavar="CONDITION", help='Only deals that fit, such as "hcp(opener) >= 15".'
    ),
    "vulnerable": click.option(
        "--vulnerable",
        type=click.Choice(["none", "we", "they", "both", "NS", "EW", "all"], case_sensitive=False),
        help="The vulnerability. 'We' are the side of the pattern or of the first hand, or else "
        "North-South.",
    ),
    "position": click.option(
        "--position",
        type=click.IntRange(1, 4),
        metavar="1-4",
        help="Only auctions opened in this seat, the dealer's being 1.",
    ),
    "year": click.option("--year", metavar="YEAR", help="Only this year, or a span: 2010-2015."),
    "player": click.option(
        "--player", metavar="NAME", help="Only tables where a name has these words, in any order."
    ),
}

relative_to_option = click.option(
    "--relative-to",
    type=click.Choice(["bidder", "declarer"], case_sensitive=False),
    default="bidder",
    help="Whose left LHO is on: our first bidder's (the default) or declarer's.",
)
keep_suspect_option = click.option(
    "--keep-suspect",
    is_flag=True,
    help="Also count placeholder deals, and auctions that may be in the wrong seats.",
)


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator. `--help` lists them in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def filter_options(*names: str) -> Callable[[Command], Command]:
    """All five filters, or those named."""
    return together(*(_FILTERS[name] for name in names or _FILTERS))


def auction_option(help: str, *, multiple: bool = False) -> Callable[[Command], Command]:
    """`-a`, as `auction: str | None`, or as `auctions: tuple[str, ...]` if it may be repeated."""
    return click.option(
        "-a",
        "--auction",
        "auctions" if multiple else "auction",
        metavar="PATTERN",
        multiple=multiple,
        help=help,
    )


seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="S",
    help="A whole number that makes the random draws repeatable.",
)


cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Solve on the workers of this Dask scheduler."
)


def deals_option(help: str, *, required: bool = False) -> Callable[[Command], Command]:
    """`-n`."""
    return click.option("-n", type=click.IntRange(min=1), metavar="N", required=required, help=help)


def seat_option(help: str) -> Callable[[Command], Command]:
    """`--seat`, as `seat: str | None`: an initial or a name, which the library checks."""
    return click.option("--seat", metavar="N|E|S|W", help=help)
