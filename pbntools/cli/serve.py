"""`pbntools serve`."""

import click

from pbntools.cli.sources import Sources, source_options


@click.command("serve", short_help="All of it in your browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="By default 8052, or any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@source_options(required=False, strict=False)
def command(sources: Sources, port: int | None, no_browser: bool) -> None:
    """Open the explorer in your browser: auctions, your own deal, odds and lessons.

    It runs on this computer alone, until you press Ctrl-C. More files can be dropped on its page.

    \b
    Examples:
      pbntools serve
      pbntools serve deals.zip --port 8000 --no-browser
    """
    from pbntools.web.server import serve

    serve(sources.reading(None) if sources else None, port=port, opens_browser=not no_browser)
