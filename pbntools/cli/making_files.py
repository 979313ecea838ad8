"""The commands that make records, or a model."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from pbntools.cli.messages import say
from pbntools.cli.options import require_different, subcommand
from pbntools.cli.output import Output, deals_output_options, format_option
from pbntools.cli.records_output import records_output_option, write_records
from pbntools.cli.sources import Sources, source_options
from pbntools.core.errors import UsageError
from pbntools.core.words import counted, file_name, inert


@subcommand("convert")
@records_output_option
@source_options()
def _convert(sources: Sources, output: Path, **options: Any) -> None:
    """Write the records, or some of them, in another format.

    Tags, notes, comments and play are kept, in unsound records too. Only LIN has no room for
    some of them.

    \b
    Examples:
      pbntools convert deals.zip -o deals.parquet
      pbntools convert deals.zip -a 1H-2H-4H --where "hcp(opener) <= 16" -o light.pbn
    """
    from pbntools.commands.convert import convert

    written = write_records(convert(sources.records(output), **options), output)
    say(f"Wrote {counted(written, 'record')} to {output}.")


@subcommand("simulate")
@records_output_option
@source_options(required=False)
def _simulate(sources: Sources, output: Path, seed: int | None = None, **options: Any) -> None:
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


@subcommand("bid")
@records_output_option
@source_options()
def _bid(sources: Sources, output: Path, **options: Any) -> None:
    """Give auctions to deals that have none.

    The bidding model bids all four hands, and its auctions are marked as a model's. A record that
    has an auction keeps it. An unknown dealer or vulnerability follows the board number. Filters
    apply after the bidding.

    \b
    Examples:
      pbntools bid hands.pbn --seed 1 -o auctions.pbn
      deal -l 200000 | pbntools bid - -o bid.parquet
    """
    from pbntools.commands.bid import bid

    write_records(bid(sources.records(output), **options), output)
    say(f"Wrote {output}.")


@subcommand("train")
@format_option("Print the test results as this instead of a table.")
@source_options()
def _train(sources: Sources, output: Path, format: str | None, **options: Any) -> None:
    """Fit the model to your own records.

    It adapts the model that comes with pbntools, or the one given with --model. One deal in ten
    is held out, to show how well the result bids and plays. The same records and seed (0 by
    default) give the same model.

    \b
    Example:
      pbntools train club.zip -o club.npz
      pbntools splits -a 1NT-3NT --simulate 10000 --model club.npz --system any
    """
    from pbntools.commands.train import train

    result = train(sources.records(output), output=output, **options)
    say(f"Wrote {output}.")
    Output(format, None, fragment=False).emit(result)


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
def _dealer(output: Output, script: Path | None, quiet: bool, terse: bool, **options: Any) -> None:
    """Run a script written for the program dealer. SCRIPT is a file, or - for standard input.

    It prints in dealer's own layouts. With -o or --format it gives the deals in our formats
    instead, or the statistics of a script that prints no deals.

    \b
    Examples:
      pbntools dealer raises.dlr
      pbntools dealer raises.dlr -p 100 -s 1 -o raises.lin
      pbntools dealer points.dlr --exact
    """
    from pbntools.analysis.dealer_scripts.loading import loaded
    from pbntools.commands.dealer import account_for, planned, run_dealer
    from pbntools.report.dealer_output import dealer_output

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


@subcommand("lesson", short_help="Boards for a class, from a script or an auction.")
@click.argument("script", type=click.Path(path_type=Path, allow_dash=True), required=False)
@deals_output_options
def _lesson(output: Output, script: Path | None, **options: Any) -> None:
    """Numbered boards for a class, from a dealer script or an auction.

    Write .pbn, .dup, .dlm, .bri or .dge for a dealing machine, .lin for BBO, or .html for a hand
    record to print.

    \b
    Examples:
      pbntools lesson raises.dlr -n 12 --seat round -o week3.pbn
      pbntools lesson raises.dlr --contract 4S:S --makes -o week3.lin
      pbntools lesson -a 1NT-2C-2H-4H -n 8 --seat round --makes --answers -o teacher.html
      pbntools lesson -a 1NT-3NT -n 6 --quiz --ask lead -o quiz.html
    """
    from pbntools.commands.lesson import lesson

    output.spare(script)
    if output.is_for_records and "quiz" in options:
        raise UsageError(f"{output.path} cannot hold a quiz. End it in .html.")
    output.emit_any(lesson(script, **options))


@subcommand("solve")
@records_output_option
@source_options()
def _solve(sources: Sources, output: Path, checkpoint: Path | None = None, **options: Any) -> None:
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

    _write_with_checkpoint(partial(solve, **options), sources, output, checkpoint)


@subcommand("play")
@records_output_option
@source_options()
def _play(sources: Sources, output: Path, checkpoint: Path | None = None, **options: Any) -> None:
    """Play each board to the end, at all four seats.

    Each seat sees only its own hand and dummy. The play is marked as a model's, and takes some
    seconds a board. If it is stopped, the same command carries on from where it was.

    \b
    Examples:
      pbntools play deals.pbn --seed 1 -o played.pbn
      pbntools play match.lin --after 1 -o from-their-lead.pbn
    """
    from pbntools.commands.play import play

    _write_with_checkpoint(partial(play, **options), sources, output, checkpoint)


def _write_with_checkpoint(
    work: Callable[..., Any], sources: Sources, output: Path, checkpoint: Path | None
) -> None:
    """Do long work on records. Unless a checkpoint is named, one is kept until it is done."""
    saved = checkpoint or output.with_name(f"{output.name}.checkpoint")
    require_different({"-o": output, "--checkpoint": saved})
    try:
        written = write_records(work(sources.records(output), checkpoint=saved), output)
    except KeyboardInterrupt:
        if saved.exists():
            say(f"The results so far are in {saved}. Run the same command to carry on.")
        raise
    if checkpoint is None:
        saved.unlink(missing_ok=True)
    say(f"Wrote {counted(written, 'record')} to {output}.")


COMMANDS = [_convert, _simulate, _bid, _play, _train, _dealer, _lesson, _solve]
