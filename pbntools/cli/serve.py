"""The command `pbntools serve`."""

from pbntools.cli.options import subcommand
from pbntools.cli.sources import Sources, source_options


@subcommand("serve", short_help="Explore auctions, your own deal and odds in your browser.")
@source_options(required=False, strict=False)
def command(sources: Sources, port: int | None = None, no_browser: bool = False) -> None:
    """Open the explorer in your browser: auctions, your own deal, odds and lessons.

    It runs on this computer alone, until you press Ctrl-C. More files can be dropped on its page.

    \b
    Examples:
      pbntools serve
      pbntools serve deals.zip --port 8000 --no-browser
    """
    from pbntools.web.server import serve

    serve(sources.reading() if sources else None, port=port, opens_browser=not no_browser)
