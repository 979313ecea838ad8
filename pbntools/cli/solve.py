"""`pbntools solve`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbntools.cli.messages import progress, say
from pbntools.cli.options import auction_option, filter_options
from pbntools.cli.records_output import records_output_option
from pbntools.cli.sources import Sources, source_options

if TYPE_CHECKING:
    from pbntools.query.filters import Filters


@click.command("solve")
@source_options()
@records_output_option()
@click.option("--table", is_flag=True, help="Solve all 20 contracts of each deal, and find par.")
@click.option("--fresh", is_flag=True, help="Solve again, whatever results the sources hold.")
@click.option(
    "--checkpoint",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep results here, for later runs too. By default, beside the output until it is done.",
)
@auction_option("Only records with this auction, such as 1M-2M-4M.")
@filter_options()
def command(
    sources: Sources,
    output: Path,
    table: bool,
    fresh: bool,
    checkpoint: Path | None,
    auction: str | None,
    filters: Filters,
) -> None:
    """Add double-dummy tricks to each record.

    Each distinct deal is solved once, on all cores. If it is stopped, the same command carries on
    from where it was.

    \b
    Examples:
      pbntools solve deals.zip -a 1M-2M-4M -o solved.pbn
      pbntools solve deals.pbn --table -o solved.pbn
    """
    from pbntools.analysis.double_dummy.solve import Job
    from pbntools.formats.writing import write
    from pbntools.query.extract import Extract
    from pbntools.report.wording import counted

    extract = Extract(auction, filters)
    saved = checkpoint or output.with_name(f"{output.name}.checkpoint")
    if saved.resolve() == output.resolve():
        raise click.UsageError("--checkpoint and -o must be different files.")
    with Job(table=table, fresh=fresh, checkpoint=saved) as job:
        with sources.open(output=output) as records:
            job.read(extract.of(records))
        if advice := extract.why_empty():
            say(advice)
        say(
            f"To solve: {counted(len(job.tasks), 'table' if table else 'contract')}. "
            f"Known already: {job.stored:,} from the sources, {job.resumed:,} from an earlier run."
        )
        try:
            with progress("Solving") as advance:
                job.run(advance)
        except KeyboardInterrupt:
            say(f"The results so far are in {saved}. Run the same command to carry on.")
            raise
        write(job.records(), output)
    if checkpoint is None:
        saved.unlink(missing_ok=True)
    say(f"Wrote {counted(extract.selected, 'record')} to {output}.")
