"""The command `pbntools convert`."""

from pathlib import Path
from typing import Any

from pbntools.cli.messages import say
from pbntools.cli.options import subcommand
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options
from pbntools.core.words import counted


@subcommand("convert")
@records_output_option
@source_options()
def command(sources: Sources, output: Path, **options: Any) -> None:
    """Write the records, or some of them, in another format.

    Nothing is lost: tags, notes, comments and play are kept, in unsound records too.

    \b
    Examples:
      pbntools convert deals.zip -o deals.parquet
      pbntools convert deals.zip -a 1H-2H-4H --where "hcp(opener) <= 16" -o light.pbn
    """
    from pbntools.commands.convert import convert

    written = write_records(convert(sources.records(output), **options), output)
    say(f"Wrote {counted(written, 'record')} to {output}.")
