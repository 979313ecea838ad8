"""The command `pbntools auctions`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

_TREE_DEPTH = {"silent": 8, "open": 16}


@subcommand("auctions", short_help="The most frequent auctions, or the calls that come next.")
@output_options
@source_options()
def command(sources: Sources, output: Output, depth: int | None = None, **options: Any) -> None:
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

    if depth is None and "auction" in options and output.format == "html":
        depth = _TREE_DEPTH.get(parse(options["auction"]).ending)
    output.emit(auctions(sources.records(output.path), depth=depth or 1, **options))
