"""The command `pbntools lesson`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, deals_output_options


@subcommand("lesson", short_help="Boards for a class, from a script or an auction.")
@click.argument("script", type=click.Path(path_type=Path, allow_dash=True), required=False)
@deals_output_options
def command(output: Output, script: Path | None, **options: Any) -> None:
    """Numbered boards for a class, from a dealer script or an auction.

    Write .pbn for a dealing machine, .lin for BBO, or .html for a hand record to print.

    \b
    Examples:
      pbntools lesson raises.dlr -n 12 --seat round -o week3.pbn
      pbntools lesson raises.dlr --contract 4S:S --makes -o week3.lin
      pbntools lesson -a 1NT-2C-2H-4H -n 8 --seat round --makes --answers -o teacher.html
    """
    from pbntools.commands.lesson import lesson

    output.spare(script)
    output.emit_any(lesson(script, **options))
