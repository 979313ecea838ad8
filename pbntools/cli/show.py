"""The command `pbntools show`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("show")
@output_options
@source_options()
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Deals as diagrams, with auction, lead and result.

    Printed from a browser, the HTML page is a hand record.

    \b
    Examples:
      pbntools show match.lin --board 7
      pbntools show deals.zip -a 1H-2H-4H --split 5-1 --suit S
      pbntools show deals.zip --where "level == 7 and not made" -n 12 -o disasters.html
    """
    from pbntools.commands.show import show

    output.emit(show(sources.records(output.path), **options))
