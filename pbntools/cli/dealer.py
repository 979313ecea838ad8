"""`pbntools dealer` and `pbntools lesson`."""

import sys
from pathlib import Path
from typing import Any

import click

from pbntools.cli.model_options import model_options
from pbntools.cli.options import auction_option, deals_option, filter_options, seed_option
from pbntools.cli.output import Output, deals_output_options
from pbntools.cli.sources import encoding_option
from pbntools.core.errors import UsageError
from pbntools.core.words import file_name

_SCRIPT = click.Path(path_type=Path, allow_dash=True)


@click.command("dealer", short_help="Run a script written for the program dealer.")
@click.argument("script", type=_SCRIPT, required=False)
@click.option("-p", "--produce", type=int, metavar="N", help="How many deals to make.")
@click.option(
    "-g", "--generate", type=int, metavar="N", help="The most shuffles to allow; 0 for no limit."
)
@click.option("-s", "--seed", type=int, metavar="S", help="Makes the deals repeatable.")
@click.option("-0", "swap", flag_value=0, default=0, help="No swapping, as is usual.")
@click.option("-2", "swap", flag_value=2, help="Try each shuffle with East and West swapped too.")
@click.option("-3", "swap", flag_value=3, help="Or with East, South and West in every order.")
@click.option("-q", "quiet", is_flag=True, help="Leave out what printpbn prints.")
@click.option("-v", "terse", is_flag=True, help="Leave out the closing counts.")
@click.option(
    "-m", "-u", "unneeded", is_flag=True, expose_value=False, help="These change nothing."
)
@click.option(
    "--statistics/--deals",
    default=None,
    help="What to give in our formats: the averages and frequencies, or the deals.",
)
@click.option("--exact", is_flag=True, help="Count the averages and frequencies exactly.")
@click.version_option(None, "-V", package_name="pbntools")
@encoding_option
@deals_output_options
def dealer(output: Output, script: Path | None, quiet: bool, terse: bool, **options: Any) -> None:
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
        if options["statistics"] or options["exact"]:
            raise UsageError(f"{output.path} cannot hold statistics. End it in .html or .csv.")
        options["statistics"] = False
    if output.format or options["statistics"] is not None or options["exact"]:
        output.emit_any(run_dealer(script, **options))
        return
    limits = (options[name] for name in ("produce", "generate", "seed", "swap"))
    run = planned(loaded(script, options["encoding"]), *limits, prints=False)
    name = "(null)" if str(script) == "-" else " ".join(inert(file_name(str(script))).split())
    sys.stdout.writelines(dealer_output(run, name, quiet=quiet, closing=not terse))
    sys.stdout.flush()
    account_for(run)


@click.command("lesson", short_help="Boards for a class, from a script or an auction.")
@click.argument("script", type=_SCRIPT, required=False)
@auction_option("In place of a script: deals that the bidding model bids like this.")
@filter_options("where")
@deals_option("How many boards. By default the script's produce, or 16.")
@click.option("--first-board", type=int, default=1, metavar="B", help="The first one's number.")
@click.option(
    "--key-hand", metavar="N|E|S|W", help="Whose hand the lesson is about: usually South's."
)
@click.option("--seat", metavar="N|E|S|W|round", help="Turn the key hand here, or round the table.")
@click.option(
    "--dealer", metavar="N|E|S|W|board", help="By default the script's, or else the board's."
)
@click.option(
    "--vulnerable",
    metavar="WHO",
    help="none, we, they, both, NS, EW or board. By default the script's, or else the board's.",
)
@click.option("--contract", metavar="4S:S", help="A script's contract, before the turn.")
@click.option("--makes", is_flag=True, help="Only deals where the contract makes double dummy.")
@click.option("--answers", is_flag=True, help="Leave the auction and the contract on the boards.")
@seed_option
@model_options()
@encoding_option
@deals_output_options
def lesson(output: Output, script: Path | None, **options: Any) -> None:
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
