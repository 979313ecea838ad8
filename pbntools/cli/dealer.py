"""The command `pbntools dealer`."""

import sys
from pathlib import Path
from typing import Any

import click

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, deals_output_options
from pbntools.core.errors import UsageError
from pbntools.core.words import file_name


@subcommand("dealer", short_help="Run a script written for the program dealer.")
@click.argument("script", type=click.Path(path_type=Path, allow_dash=True), required=False)
@click.option("-0", "swap", flag_value=0, default=0, help="No swapping, as is usual.")
@click.option("-2", "swap", flag_value=2, help="Try each shuffle with East and West swapped too.")
@click.option("-3", "swap", flag_value=3, help="Or with East, South and West in every order.")
@click.option("-q", "quiet", is_flag=True, help="Leave out what printpbn prints.")
@click.option("-v", "terse", is_flag=True, help="Leave out the closing counts.")
@click.option(
    "-m", "-u", "unneeded", is_flag=True, expose_value=False, help="These change nothing."
)
@click.version_option(None, "-V", package_name="pbntools")
@deals_output_options
def command(output: Output, script: Path | None, quiet: bool, terse: bool, **options: Any) -> None:
    """Run a script written for the program dealer. SCRIPT is a file, or - for standard input.

    It prints just as dealer does. With -o or --format it gives the deals in our formats instead,
    or the statistics of a script that prints no deals.

    \b
    Examples:
      pbntools dealer raises.dlr
      pbntools dealer raises.dlr -p 100 -s 1 -o raises.lin
      pbntools dealer points.dlr --exact
    """
    from pbntools.analysis.dealer_scripts.loading import loaded
    from pbntools.commands.dealer import account_for, planned, run_dealer
    from pbntools.report.dealer_output import dealer_output
    from pbntools.report.document import inert

    if script is None and sys.stdin.isatty():
        raise UsageError("Give a script, as in: pbntools dealer raises.dlr")
    script = script or Path("-")
    output.spare(script)
    if output.is_for_records:
        if options.get("statistics") or "exact" in options:
            raise UsageError(f"{output.path} cannot hold statistics. End it in .html or .csv.")
        options["statistics"] = False
    if output.format or "statistics" in options or "exact" in options:
        output.emit_any(run_dealer(script, **options))
        return
    produce, generate, seed = map(options.get, ("produce", "generate", "seed"))
    run = planned(
        loaded(script, options.get("encoding")),
        produce,
        generate,
        seed,
        options["swap"],
        prints=False,
    )
    name = "(null)" if str(script) == "-" else " ".join(inert(file_name(str(script))).split())
    sys.stdout.writelines(dealer_output(run, name, quiet=quiet, closing=not terse))
    sys.stdout.flush()
    account_for(run)
