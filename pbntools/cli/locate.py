"""The command `pbntools locate`."""

from typing import Any

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options


@subcommand("locate")
@output_options
@source_options(required=False)
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Where the unseen cards are, in your own deal.

    With --calls, the model weighs the auction and the opening lead. With --contract, only the cards
    seen and played count, and the answer is exact. SOURCE may be a link to BBO's viewer.

    \b
    Examples:
      pbntools locate --hand "south AJ965.K4.A83.Q72" --hand "north KT72.A53.KJ4.J83" --dealer E --calls "2H 2S P 4S AP" --play H9
      pbntools locate --hand "west AJT32.JT832.32.2" --dealer S --calls "1NT P 3NT AP"
      pbntools locate match.lin --board 7 --seat S --after 9
    """  # noqa: E501
    from pbntools.commands.locate import locate

    output.emit(locate(sources.records(output.path), **options))
