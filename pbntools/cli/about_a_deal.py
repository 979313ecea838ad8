"""The commands that ask about the user's own deal."""

from typing import Any

import click

from pbntools.cli.options import subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options
from pbntools.core.errors import UsageError
from pbntools.options.lookup import given_of
from pbntools.options.spelling import option
from pbntools.options.table import RecordedPositionOptions

# Of the options of `suit`, those that need records, and those that serve with or without them.
_ONLY_WITH_RECORDS = ("use", "auction", "position", "year", "player", "keep_suspect")
_ALSO_WITH_RECORDS = ("tricks", "where", "vulnerable")


@subcommand("explain")
@output_options
@source_options(required=False)
def _explain(sources: Sources, output: Output, **options: Any) -> None:
    """What each call shows, and what to call next.

    A meaning comes from your convention card, from an alert, or else from the model of experts.
    With the hand of the player whose turn it is, the likely next calls are added.

    \b
    Examples:
      pbntools explain --dealer N --calls "1NT P 2C P 2H" --system acol
      pbntools explain --dealer N --calls "1S P" --hand "south KJ83.A742.AQ52.6" --system standard
      pbntools explain match.lin --board 7 --system our-card.bml --opponents precision
    """
    from pbntools.commands.explain import explain

    output.emit(explain(sources.records(output.path), **options))


@subcommand("locate")
@output_options
@source_options(required=False)
def _locate(sources: Sources, output: Output, **options: Any) -> None:
    """Where the unseen cards are, in your own deal.

    With --calls, the model weighs the auction and the choice of every card, and the page says what
    moved the odds. With --contract, only where the cards fell counts, and the answer is exact.
    SOURCE may be a link to BBO's viewer.

    \b
    Examples:
      pbntools locate --hand "south AJ965.K4.A83.Q72" --hand "north KT72.A53.KJ4.J83" --dealer E --calls "2H 2S P 4S AP" --play H9
      pbntools locate --hand "west AJT32.JT832.32.2" --dealer S --calls "1NT P 3NT AP"
      pbntools locate match.lin --board 7 --seat S --after 9
    """  # noqa: E501
    from pbntools.commands.locate import locate

    output.emit(locate(sources.records(output.path), **options))


@subcommand("lead")
@output_options
@source_options(required=False)
def _lead(sources: Sources, output: Output, **options: Any) -> None:
    """Every opening lead, ranked.

    The model deals the other hands to fit the calls, and each lead is solved double dummy. Ctrl-C
    gives the answer so far.

    \b
    Examples:
      pbntools lead --hand "west AJT32.JT832.32.2" --dealer S --calls "1NT P 3NT AP"
      pbntools lead match.lin --board 7 -n 500 -o lead.html
    """
    from pbntools.commands.lead import lead

    output.emit(lead(sources.records(output.path, options.get("save_deals")), **options))


@subcommand("advise")
@output_options
@source_options(required=False)
def _advise(sources: Sources, output: Output, **options: Any) -> None:
    """Every legal card now, ranked.

    It advises whoever is to play, from what that player can see. The model deals the other hands to
    fit the calls and the play, and each card is solved. Ctrl-C gives the answer so far.

    \b
    Examples:
      pbntools advise match.lin --board 7 --seat S --after 18
      pbntools advise --hand "south A74.AK3.QJT4.K53" --hand "north 85.Q62.K9852.A76" --dealer S --calls "1NT P 3NT AP" --play "SK S5 S2"
      pbntools advise match.lin --board 7 --after 9 --scoring matchpoints -o advice.html
    """  # noqa: E501
    from pbntools.commands.advise import advise

    output.emit(advise(sources.records(output.path), **options))


@subcommand("compare")
@output_options
@source_options(required=False, metavar="CHOICE... [SOURCE]")
def _compare(sources: Sources, output: Output, **options: Any) -> None:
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


@subcommand("suit")
@click.argument("north", metavar="NORTH|SUIT")
@output_options
@source_options(required=False, metavar="[SOUTH|SOURCE...]")
def _suit(north: str, sources: Sources, output: Output, **options: Any) -> None:
    """How to play one suit: the best lines and their chances.

    Give North's holding and South's, with x for a small card and - for a void. Or give S, H, D or C
    and a position, to play the suit by the odds that its calls and cards give. With --records,
    it shows the lines that real declarers took with the two holdings, and how they fared.

    \b
    Examples:
      pbntools suit AKJT 432
      pbntools suit AQJ xxx --vacant 3 5
      pbntools suit AQT xxx --entries 2 1 --tricks 2
      pbntools suit AKJxx xxxx --records deals.zip --use trumps
      pbntools suit S --hand "south AJ965.K4.A83.Q72" --hand "north KT72.A53.KJ4.J83" --dealer E --calls "2H 2S P 4S AP" --play H9
    """  # noqa: E501
    from pbntools.analysis.suit_play.holdings import suit_named
    from pbntools.commands.suit import suit_play

    if "records" in options:
        _in_real_play(north, sources, output, options)
        return
    if idle := [name for name in _ONLY_WITH_RECORDS if name in options]:
        raise UsageError(f"{option(idle[0])} chooses among records. Add --records SOURCE.")
    if suit_named(north) is not None and sources and "seat" not in options:
        raise UsageError("Give two holdings with no suit, or a suit, a record and its --seat.")
    if suit_named(north) is not None:
        output.emit(suit_play(north, sources.records(output.path), **options))
    elif sources.names[1:]:
        raise UsageError(
            "Give two holdings, each without spaces or in quotes: suit AQ10x xxx. To look for them "
            "in a file, add --records FILE."
        )
    else:
        output.emit(suit_play(north, *sources.names, **options))


def _in_real_play(north: str, sources: Sources, output: Output, options: dict[str, Any]) -> None:
    from pbntools.analysis.suit_play.holdings import suit_named
    from pbntools.commands.suit_records import suit_records

    named = options.pop("records")
    if idle := [name for name in options if name not in (*_ONLY_WITH_RECORDS, *_ALSO_WITH_RECORDS)]:
        raise UsageError(f"{option(idle[0])} does not go with --records. Leave one of them out.")
    north, *others = (*north.split("/", 1), *sources.names)
    if not others or suit_named(north) is not None:
        raise UsageError("--records goes with two holdings: suit AKJxx xxxx --records deals.zip.")
    # A shell turns `--records *.lin` into one option, with the other files as arguments.
    south, sources.names = others[0], (*named, *others[1:])
    output.emit(suit_records(north, south, sources.records(output.path), **options))


COMMANDS = [_explain, _locate, _lead, _advise, _compare, _suit]
