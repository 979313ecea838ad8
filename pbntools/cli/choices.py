"""`pbntools lead` and `pbntools compare`."""

from pathlib import Path
from typing import Any

import click

from pbntools.cli.model_options import model_options
from pbntools.cli.options import cluster_option, deals_option, filter_options, seed_option, together
from pbntools.cli.output import Output, output_options
from pbntools.cli.position_options import position_options
from pbntools.cli.sources import Sources, source_options

_options = together(
    position_options,
    filter_options("where", "vulnerable"),
    deals_option("How many deals to solve. By default, until it is clear which choice is best."),
    seed_option,
    model_options(),
    click.option(
        "--save-deals",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Write all the solved deals to a file of records, such as deals.pbn.",
    ),
    cluster_option,
    output_options,
)


@click.command("lead")
@_options
@source_options(required=False)
def lead(sources: Sources, output: Output, **options: Any) -> None:
    """Every opening lead, ranked.

    The model deals the other hands to fit the calls, and each lead is solved double dummy. Ctrl-C
    gives the answer so far.

    \b
    Examples:
      pbntools lead --hand "west AJT32.JT832.32.2" --dealer S --calls "1NT P 3NT AP"
      pbntools lead match.lin --board 7 -n 500 -o lead.html
    """
    from pbntools.commands.lead import lead

    output.emit(lead(_records(sources, output, options["save_deals"]), **options))


@click.command("compare")
@_options
@source_options(required=False, metavar="CHOICE... [SOURCE]")
def compare(sources: Sources, output: Output, **options: Any) -> None:
    """Contracts or calls against each other.

    3NT:N is a final contract and its declarer. A bare call, such as P or 2NT, is made now, and the
    model bids on for all four. Each is solved double dummy. Ctrl-C gives the answer so far.

    \b
    Examples:
      pbntools compare 3NT:N 4S:N --hand "south J743.K54.QJ.A972" --dealer N --calls "1NT P 2C P 2S P"
      pbntools compare P 2NT 3NT --hand "south K74.Q54.QJ82.J97" --dealer N --calls "1NT P"
    """  # noqa: E501
    from pbntools.commands.compare import compare

    # The last argument is a source if one is called for, or if it is a file's name or a link.
    is_wanted = any(options[name] is not None for name in ("seat", "board", "record"))
    split = len(sources.names) - (is_wanted or "." in "".join(sources.names[-1:]))
    choices, sources.names = sources.names[:split], sources.names[split:]
    output.emit(compare(choices, _records(sources, output, options["save_deals"]), **options))


def _records(sources: Sources, output: Output, save_deals: Path | None) -> Any:
    if save_deals and output.path and save_deals.resolve() == output.path.resolve():
        raise click.UsageError("--save-deals and -o must be different files.")
    if save_deals and sources:
        sources.reading(save_deals)  # It refuses an output that is also an input.
    return sources.records(output.path) if sources else None
