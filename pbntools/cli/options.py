"""Options that several commands share, so that one idea has one name everywhere."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pbntools.cli.sources import Command
    from pbntools.tally import Tally

_FILTERS = {
    "where": click.option(
        "--where", metavar="CONDITION", help='Only deals that fit, such as "hcp(opener) >= 15".'
    ),
    "vulnerable": click.option(
        "--vulnerable",
        type=click.Choice(["none", "we", "they", "both"], case_sensitive=False),
        help="Only this vulnerability. 'We' are the pattern's side, or else North-South.",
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


def filter_options(*names: str) -> Callable[[Command], Command]:
    """Give a command `filters: Filters`, holding those that were set: all five, or those named."""
    offered = names or tuple(_FILTERS)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_filters(**options: Any) -> Any:
            given = {name: options.pop(name) for name in offered}
            return command(filters={k: v for k, v in given.items() if v is not None}, **options)

        decorated: Command = with_filters
        for name in reversed(offered):
            decorated = _FILTERS[name](decorated)
        return decorated

    return decorate


def filters_in_words(filters: Mapping[str, object], *, has_pattern: bool = False) -> str:
    """What the filters let through, to follow "Only" in a title. Empty if none is set."""
    we, they = ("our side", "their side") if has_pattern else ("North-South", "East-West")
    who = {"none": "nobody", "we": f"just {we}", "they": f"just {they}", "both": "both sides"}
    phrases = {
        "where": "where {}",
        "vulnerable": f"with {who.get(str(filters.get('vulnerable')))} vulnerable",
        "position": "opened in seat {}",
        "year": "played in {}",
        "player": "at the table of {}",
    }
    return ", ".join(phrases[name].format(value) for name, value in filters.items())


def filtered_out(tally: Tally, passed: int) -> list[str]:
    """A note of how many records the filters stopped, if any."""
    stopped = tally.records.total() - passed
    return [f"Left out by the filters: {stopped:,}."] if stopped else []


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


def seed_option() -> Callable[[Command], Command]:
    """`--seed`, as `seed: int | None`."""
    return click.option(
        "--seed",
        type=click.IntRange(min=0),
        metavar="S",
        help="A whole number that makes the random draws repeatable.",
    )


def seat_option(help: str) -> Callable[[Command], Command]:
    """`--seat`, as `seat: str | None`: an initial or a name, which the library checks."""
    return click.option("--seat", metavar="N|E|S|W", help=help)
