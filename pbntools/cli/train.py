"""The command `pbntools train`."""

from pathlib import Path
from typing import Any

from pbntools.cli.messages import say
from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, format_option
from pbntools.cli.sources import Sources, source_options


@subcommand("train")
@format_option("Print the test results as this instead of a table.")
@source_options()
def command(sources: Sources, output: Path, format: str | None, **options: Any) -> None:
    """Fit the bidding model to your own records.

    It adapts the model that comes with pbntools, or the one given with --model. One deal in ten
    is held out, to show how well the result bids. The same records and seed (0 by default) give
    the same model.

    \b
    Example:
      pbntools train club.zip -o club.npz
      pbntools splits -a 1NT-3NT --simulate 10000 --model club.npz --system any
    """
    from pbntools.commands.train import train

    result = train(sources.records(output), output=output, **options)
    say(f"Wrote {output}.")
    Output(format, None, fragment=False).emit(result)
