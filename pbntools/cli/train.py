"""`pbntools train`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.messages import say
from pbntools.cli.model_options import model_option
from pbntools.cli.options import filter_options, keep_suspect_option, seed_option
from pbntools.cli.output import Output, format_option
from pbntools.cli.sources import Sources, source_options


@click.command("train")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="MODEL",
    required=True,
    help="The file for the new model, such as club.npz.",
)
@model_option
@click.option(
    "--from-scratch",
    is_flag=True,
    help="Start from nothing. This needs tens of thousands of auctions.",
)
@click.option(
    "--epochs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Passes over the records. The default suits the way of starting.",
)
@seed_option
@filter_options()
@keep_suspect_option
@format_option("Print the test results as this instead of a table.")
@source_options()
def command(
    sources: Sources, output: Path, seed: int | None, format: str | None, **options: Any
) -> None:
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

    result = train(sources.records(output), output=output, seed=seed or 0, **options)
    say(f"Wrote {output}.")
    Output(format, None, fragment=False).emit(result)
