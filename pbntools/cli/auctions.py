"""`pbntools auctions`."""

from typing import Any

import click

from pbntools.cli.options import auction_option, filter_options, keep_suspect_option
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

_TREE_DEPTH = {"silent": 8, "open": 16}


@click.command("auctions", short_help="The most frequent auctions, or the calls that come next.")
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
@keep_suspect_option
@output_options
@source_options()
def command(sources: Sources, output: Output, depth: int | None, **options: Any) -> None:
    """The most frequent auctions, or the calls that come next.

    Given a pattern that ends in ..., it shows each next call, what the caller held, where the
    auctions ended and how often the contract made. In HTML that is a tree to open and close.

    \b
    Examples:
      pbntools auctions deals.zip
      pbntools auctions deals.zip -a "1NT-..." -o tree.html
    """
    from pbntools.commands.auctions import auctions
    from pbntools.query.patterns import parse

    if depth is None and options["auction"] and output.format == "html":
        depth = _TREE_DEPTH.get(parse(options["auction"]).ending)
    output.emit(auctions(sources.records(output.path), depth=depth or 1, **options))
