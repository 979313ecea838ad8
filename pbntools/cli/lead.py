"""The command `pbntools lead`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("lead")
@output_options
@source_options(required=False)
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Every opening lead, ranked.

    The model deals the other hands to fit the calls, and each lead is solved double dummy. Ctrl-C
    gives the answer so far.

    \b
    Examples:
      pbntools lead --hand "west AJT32.JT832.32.2" --dealer S --calls "1NT P 3NT AP"
      pbntools lead match.lin --board 7 -n 500 -o lead.html
    """
    from pbntools.commands.lead import lead

    output.emit(lead(sources.records(output.path, options.get("save_deals")), **options))
