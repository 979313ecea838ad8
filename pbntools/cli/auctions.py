"""`pbntools auctions`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

from pbntools.cli.options import auction_option, filter_options, filtered_out, filters_in_words
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters

_TREE_DEPTH = {"silent": 8, "open": 16}


@click.command(short_help="The most frequent auctions, or the calls that come next.")
@auction_option(
    'Only auctions that fit. End it in ... for our next calls, as in "1NT-...", or in (...) for '
    "anyone's."
)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="Only the N commonest. Otherwise a table shows 25 auctions and a data file has them all.",
)
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many calls to look ahead: 1, or many for the tree of an HTML page.",
)
@filter_options()
@output_options()
@source_options()
def command(
    sources: Sources,
    output: Output,
    filters: Filters,
    auction: str | None,
    top: int | None,
    depth: int | None,
) -> None:
    """The most frequent auctions, or the calls that come next.

    Given a pattern that ends in ..., it shows each next call, what the caller held, where the
    auctions ended and how often the contract made. In HTML that is a tree to open and close.

    \b
    Examples:
      pbntools auctions deals.zip
      pbntools auctions deals.zip -a "1NT-..." -o tree.html
    """
    from pbntools.analysis.by_auction.auctions import survey
    from pbntools.query.patterns import parse
    from pbntools.report.views.auctions import view

    if depth is None and auction and output.format == "html":
        depth = _TREE_DEPTH.get(parse(auction).ending)
    with sources.open(output=output.path) as records:
        result, notes, passed = survey(
            records, auction=auction, top=top, depth=depth or 1, filters=filters
        )
    output.emit(
        result,
        view=partial(view, most=top, narrowed=filters_in_words(filters, has_pattern=bool(auction))),
        tally=sources.tally,
        notes=[*filtered_out(sources.tally, passed), *notes],
    )
