"""The command `pbntools simulate`."""

from pathlib import Path
from typing import Any

from pbntools.cli.messages import say
from pbntools.cli.options import subcommand
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options
from pbntools.core.words import counted


@subcommand("simulate")
@records_output_option
@source_options(required=False)
def command(sources: Sources, output: Path, seed: int | None = None, **options: Any) -> None:
    """Deals that fit an auction, a position or a condition.

    Without -a, every deal that fits is equally likely, and the boards have the usual dealers and
    vulnerabilities. With -a, South is the first of our side to bid, in first seat with nobody
    vulnerable unless you say otherwise. A position is given as for 'locate'.

    \b
    Examples:
      pbntools simulate -n 32 --where "hcp(north) + hcp(south) >= 33" -o slams.pbn
      pbntools simulate -n 1000 --predeal "south AQ542.KJ87.32.AK" --seed 1 -o hands.pbn
      pbntools simulate -n 10000 --riffles 3 -o kitchen.pbn
      pbntools simulate -n 10000 -a 1H-2H-4H -o hearts.zip
      pbntools simulate -n 50 --hand "west AJT32.JT832.32.2" --dealer S --calls 1NT -o lesson.pbn
    """
    from pbntools.commands.simulate import simulate
    from pbntools.core.seeds import seed_or_new

    seed = seed_or_new(seed)
    written = write_records(simulate(records=sources.records(output), seed=seed, **options), output)
    say(f"Wrote {counted(written, 'deal')} to {output}, from seed {seed}.")
