"""`pbntools train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbntools.cli.messages import progress, say
from pbntools.cli.model_options import model_option
from pbntools.cli.options import filter_options, seed_option
from pbntools.cli.output import Output
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


@click.command("train")
@source_options()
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
@seed_option()
@filter_options()
@click.option(
    "--format",
    type=click.Choice(["csv", "json", "markdown", "html"], case_sensitive=False),
    help="Print the test results as this instead of a table.",
)
def command(
    sources: Sources,
    output: Path,
    model: Path | None,
    from_scratch: bool,
    epochs: int | None,
    seed: int | None,
    filters: Filters,
    format: str | None,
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
    from pbntools.bidding.train import fit, prepare

    with sources.open(output=output) as records:
        course = prepare(records, output, model, from_scratch, epochs, seed or 0, filters)
    with progress("Training") as advance:
        result = fit(course, advance)
    say(f"Wrote {output}.")
    Output(format, None, fragment=False).emit(result, tally=sources.tally)
