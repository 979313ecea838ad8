"""`pbntools fairness`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

from pbntools.cli.narrowed import narrowed
from pbntools.cli.options import filter_options
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


@click.command("fairness")
@source_options()
@click.option("--repeats", is_flag=True, help="List the repeated deals instead.")
@filter_options()
@output_options()
def command(sources: Sources, repeats: bool, filters: Filters, output: Output) -> None:
    """Do these deals look random?

    Tests points, shapes, splits and single cards against the exact odds, and looks for deals that
    are repeated across events. --player follows one person from seat to seat.

    \b
    Examples:
      pbntools fairness deals.zip -o fairness.html
      pbntools fairness deals.zip --player "Ann Lee"
    """
    from pbntools.analysis.fair_dealing.fairness import examine
    from pbntools.report.views.fairness import view

    with sources.open(output=output.path) as records:
        examination = examine(records, filters)
    if repeats:
        output.emit(examination.repeats, tally=sources.tally)
    else:
        page = narrowed(partial(view, examination=examination), filters)
        turned = (
            f"Tested once only: {examination.turned:,} of the distinct deals, which are others of "
            "them with the table turned."
        )
        notes = [turned] if examination.turned else []
        output.emit(examination.tests, view=page, tally=sources.tally, notes=notes)
