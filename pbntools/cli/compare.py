"""The command `pbntools compare`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options
from pbntools.options.lookup import given_of
from pbntools.options.table import RecordedPositionOptions


@subcommand("compare")
@output_options
@source_options(required=False, metavar="CHOICE... [SOURCE]")
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Contracts or calls against each other.

    3NT:N is a final contract and its declarer. A bare call, such as P or 2NT, is made now, and the
    model bids on for all four. Each is solved double dummy. Ctrl-C gives the answer so far.

    \b
    Examples:
      pbntools compare 3NT:N 4S:N --hand "south J743.K54.QJ.A972" --dealer N --calls "1NT P 2C P 2S P"
      pbntools compare P 2NT 3NT --hand "south K74.Q54.QJ82.J97" --dealer N --calls "1NT P"
      pbntools compare P 4S match.lin --board 1 --seat N --at-call 4
    """  # noqa: E501
    from pbntools.commands.compare import compare

    # The last argument is a source if one is called for, or if it is a file's name or a link.
    is_wanted = bool(given_of(RecordedPositionOptions, options))
    split = len(sources.names) - (is_wanted or "." in "".join(sources.names[-1:]))
    choices, sources.names = sources.names[:split], sources.names[split:]
    output.emit(
        compare(choices, sources.records(output.path, options.get("save_deals")), **options)
    )
