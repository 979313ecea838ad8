"""The command `pbntools check`."""

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("check")
@output_options
@source_options(strict=False)
def command(sources: Sources, output: Output) -> int:
    """List every problem, with file and line.

    It also checks the played cards, which other commands skip. The exit status is 1 if any
    problem is an error.

    \b
    Example:
      pbntools check deals.zip
    """
    from pbntools.commands.check import check

    reading = sources.reading(output.path)
    output.emit(check(reading))
    return int(reading.tally.has_errors)
