"""The command `pbntools solve`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.messages import say
from pbntools.cli.options import subcommand
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options
from pbntools.core.words import counted


@subcommand("solve")
@records_output_option
@source_options()
def command(sources: Sources, output: Path, checkpoint: Path | None = None, **options: Any) -> None:
    """Add double-dummy tricks to each record.

    Each distinct deal is solved once, on all cores. If it is stopped, the same command carries on
    from where it was.

    \b
    Examples:
      pbntools solve deals.zip -a 1M-2M-4M -o solved.pbn
      pbntools solve deals.pbn --table -o solved.pbn
      pbntools solve hands.pbn --contract 3NT:S -o solved.pbn
    """
    from pbntools.commands.solve import solve

    saved = checkpoint or output.with_name(f"{output.name}.checkpoint")
    if saved.resolve() == output.resolve():
        raise click.UsageError("--checkpoint and -o must be different files.")
    try:
        written = write_records(solve(sources.records(output), checkpoint=saved, **options), output)
    except KeyboardInterrupt:
        if saved.exists():
            say(f"The results so far are in {saved}. Run the same command to carry on.")
        raise
    if checkpoint is None:
        saved.unlink(missing_ok=True)
    say(f"Wrote {counted(written, 'record')} to {output}.")
