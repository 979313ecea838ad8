"""The command `pbntools fairness`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("fairness")
@output_options
@source_options()
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Do these deals look random?

    Tests points, shapes, splits and single cards against the exact odds, and looks for deals that
    are repeated across events. --player follows one person from seat to seat.

    \b
    Examples:
      pbntools fairness deals.zip -o fairness.html
      pbntools fairness deals.zip --player "Ann Lee"
    """
    from pbntools.commands.fairness import fairness

    output.emit(fairness(sources.records(output.path), **options))
