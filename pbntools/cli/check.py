"""`pbntools check`."""

import click

from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@click.command("check")
@output_options()
@source_options(strict=False)
def command(sources: Sources, output: Output) -> int:
    """List every problem, with file and line.

    It also checks the played cards, which other commands skip. The exit status is 1 if any
    problem is an error.

    \b
    Example:
      pbntools check deals.zip
    """
    from pbntools.analysis.check import problems

    with sources.open(output=output.path, checking=True) as records:
        found = problems(records, sources.tally)
    output.emit(found, tally=sources.tally)
    return int(sources.tally.has_errors)
