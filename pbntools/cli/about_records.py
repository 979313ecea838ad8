"""The commands that ask about records: what was bid, how the cards lay, and what happened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pbntools.cli.messages import say
from pbntools.cli.options import require_different, subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options

_TREE_DEPTH = {"silent": 8, "open": 16}


@contextmanager
def _solving_plays(output: Output, options: dict[str, Any]) -> Iterator[None]:
    """Keep the output off the checkpoint, and say after a stop that no solved play is lost."""
    require_different({"-o": output.path, "--checkpoint": options.get("checkpoint")})
    try:
        yield
    except KeyboardInterrupt:
        if "solve" in options:
            say("The plays that are solved have been kept. Run the same command to carry on.")
        raise


@subcommand("splits", short_help="How the defenders' cards split after an auction, against theory.")
@output_options
@source_options(required=False)
def _splits(sources: Sources, output: Output, **options: Any) -> None:
    """How the defenders' cards split after an auction, against theory.

    SOURCE is a file, folder, glob or zip, or - for standard input. In a pattern our calls are
    joined by hyphens and the opponents' stand in brackets: 1H-(X)-2H-4H. With no pattern, it
    shows the random control, uncontested and contested auctions, and the commonest ones.

    \b
    Examples:
      pbntools splits deals.zip -a 1H-2H-4H -a 1NT-3NT -o report.html
      pbntools splits deals.zip -a uncontested --missing 5 --by vulnerable
      pbntools splits -a 1H-2H-4H --simulate 100000 --aggression 0 --aggression 1
    """
    from pbntools.commands.splits import splits

    output.emit(splits(sources.records(output.path), **options))


@subcommand("results", short_help="What happened at the table: contracts, tricks and scores.")
@output_options
@source_options()
def _results(sources: Sources, output: Output, **options: Any) -> None:
    """What happened at the table: contracts, tricks and scores.

    IMPs and matchpoints are against the other tables of the same board. Where the records are
    solved, double dummy stands beside real play.

    \b
    Examples:
      pbntools results deals.zip --where "contract(3NT)" --by "hcp(declarer) + hcp(dummy)"
      pbntools results deals.zip -a 1NT-3NT --by lead-kind
      pbntools results club.pbn --by pair -o pairs.html
    """
    from pbntools.commands.results import results

    output.emit(results(sources.records(output.path), **options))


@subcommand("rank", short_help="A game's ranking from its travellers, or one pair's scorecard.")
@output_options
@source_options()
def _rank(sources: Sources, output: Output, **options: Any) -> None:
    """A game's ranking, worked out from its travellers, beside the file's own.

    The HTML page also has every scorecard and board, with par. The rules of scoring are the file's
    unless they are given. Several games make a series table.

    \b
    Examples:
      pbntools rank tuesday.xml -o results.html
      pbntools rank tuesday.xml --pair 7
      pbntools rank tuesday.xml --scoring butler
      pbntools rank season.zip --by player --best 6
    """
    from pbntools.commands.rank import rank

    sources.options["score_tables"] = True
    options.setdefault("solve", output.format in ("html", "markdown") and not output.fragment)
    output.emit(rank(sources.records(output.path), **options))


@subcommand("cards", short_help="The play, card by card: what players do, and what it costs.")
@output_options
@source_options()
def _cards(sources: Sources, output: Output, **options: Any) -> None:
    """The play as a table, with a row for each card, or for each group of cards.

    \b
    --where, --by and --mean may use these words for a card:
      trick, turn, number    1-13; 1-4, where 1 leads; 1-52, where 1 is the opening lead
      role(defender)         or declarer, dummy, leader (the opening leader), third, or a seat
      action(ruff)           or lead, follow, discard
      card(QS), led(trumps), winning(partner)    this card, the one led, the best before it
      rank, rank(led), rank(winning)             2-14, to compare with ten, jack, queen...
      holding(KJxx), left(Qx)                    the hand's cards in the suit: as dealt, and now
      length, place          of the holding as dealt, with 1 the highest; or length(left)
      won, forced            it won the trick; it was the only legal card
      covers, could_cover    it is, or could have been, higher in the suit of the winning card
      could_win              some legal card would have beaten that, if only by a ruff
      hcp(hand)              any function of the hand that played it, or of partner
      dd_cost, dd_tricks, dd_claim               with --solve

    \b
    Examples:
      pbntools cards deals.zip --by trick --by action
      pbntools cards match.lin --solve --by player
      pbntools cards deals.zip --where "number == 1 and strain(NT)" --mean "place == 4"
      pbntools cards deals.zip --where "turn == 2 and led(Q) and could_cover" --mean covers
      pbntools cards deals.zip -o cards.parquet
    """
    from pbntools.commands.cards import cards

    with _solving_plays(output, options):
        output.emit(cards(sources.records(output.path), **options))


@subcommand("show")
@output_options
@source_options()
def _show(sources: Sources, output: Output, **options: Any) -> None:
    """Deals as diagrams, with auction, play and result.

    Printed from a browser, the HTML page is a hand record. A card that cost a trick is marked if
    its play has been solved, here or by 'cards'. --where and --by may use the words of 'cards'.

    \b
    Examples:
      pbntools show match.lin --board 7 --solve
      pbntools show deals.zip -a 1H-2H-4H --split 5-1 --suit S
      pbntools show deals.zip --where "level == 7 and not made" -n 12 -o disasters.html
    """
    from pbntools.commands.show import show

    with _solving_plays(output, options):
        output.emit(show(sources.records(output.path), **options))


@subcommand("auctions", short_help="The most frequent auctions, or the calls that come next.")
@output_options
@source_options()
def _auctions(sources: Sources, output: Output, depth: int | None = None, **options: Any) -> None:
    """The most frequent auctions, or the calls that come next.

    Given a pattern that ends in ..., it shows each next call, what the caller held, where the
    auctions ended and how often the contract made. In HTML that is a tree to open and close.

    \b
    Examples:
      pbntools auctions deals.zip
      pbntools auctions deals.zip -a "1NT-..." -o tree.html
    """
    from pbntools.commands.auctions import auctions
    from pbntools.query.patterns import parse

    if depth is None and "auction" in options and output.format == "html":
        depth = _TREE_DEPTH.get(parse(options["auction"]).ending)
    output.emit(auctions(sources.records(output.path), depth=depth or 1, **options))


@subcommand("check")
@output_options
@source_options(strict=False)
def _check(sources: Sources, output: Output) -> int:
    """List every problem, with file and line.

    It also checks the played cards, which other commands skip. Given a convention card, it lists
    what is not understood. The exit status is 1 if any problem is an error.

    \b
    Examples:
      pbntools check deals.zip
      pbntools check our-card.bml
    """
    from pbntools.commands.check import check

    reading = sources.reading(output.path)
    output.emit(check(reading))
    return int(reading.tally.has_errors)


@subcommand("fairness")
@output_options
@source_options()
def _fairness(sources: Sources, output: Output, **options: Any) -> None:
    """Do these deals look random?

    Tests points, shapes, splits and single cards against the exact odds, and looks for deals that
    are repeated across events. --player follows one person from seat to seat.

    \b
    Examples:
      pbntools fairness deals.zip -o fairness.html
      pbntools fairness deals.zip --player "Ann Lee"
    """
    from pbntools.commands.fairness import fairness

    output.emit(fairness(sources.records(output.path), **options))


@subcommand("serve", short_help="Review your game, practise and explore, in your browser.")
@source_options(required=False, strict=False)
def _serve(
    sources: Sources,
    port: int | None = None,
    no_browser: bool = False,
    library: Path | None = None,
    model: Path | None = None,
) -> None:
    """Open the explorer in your browser: reviews, practice, your own deal, archives and odds.

    It runs on this computer alone, until you press Ctrl-C. More files can be dropped on its page.
    It writes nothing until you ask it to keep things, there or with --library.

    \b
    Examples:
      pbntools serve
      pbntools serve deals.zip --port 8000 --no-browser
    """
    from pbntools.web.server import serve

    reading = sources.reading() if sources else None
    serve(reading, port=port, opens_browser=not no_browser, library=library, model=model)


COMMANDS = [_serve, _splits, _results, _rank, _cards, _show, _auctions, _check, _fairness]
