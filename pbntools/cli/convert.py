"""`pbntools convert`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbntools.cli.messages import say
from pbntools.cli.options import auction_option, filter_options
from pbntools.cli.records_output import records_output_option
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


@click.command("convert")
@auction_option("Only the records with this auction.")
@filter_options()
@records_output_option()
@source_options()
def command(sources: Sources, auction: str | None, filters: Filters, output: Path) -> None:
    """Write the records, or some of them, in another format.

    Nothing is lost: tags, notes, comments and play are kept, in unsound records too.

    \b
    Examples:
      pbntools convert deals.zip -o deals.parquet
      pbntools convert deals.zip -a 1H-2H-4H --where "hcp(opener) <= 16" -o light.pbn
    """
    from pbntools.formats.writing import write
    from pbntools.query.extract import Extract
    from pbntools.report.wording import counted

    extract = Extract(auction, filters)
    with sources.open(output=output) as records:
        write(extract.of(records), output)
    if advice := extract.why_empty():
        say(advice)
    if extract.not_in_splits:
        say(
            f"Of the {extract.selected:,} records, splits would not count "
            f"{extract.not_in_splits:,}: they lack a deal or a contract, or the opponents declare."
        )
    say(f"Wrote {counted(extract.selected, 'record')} to {output}.")
