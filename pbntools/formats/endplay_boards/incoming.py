"""endplay boards as records, without what endplay only supposes. Importing this needs endplay.

Where a file is silent, endplay's readers fill in: a result of `?` becomes no tricks, a missing one
"just made", a missing declarer North, and an empty contract a passed-out board.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import polars as pl
from endplay.types import Board, ContractBid, Deal, Denom, Player

from pbntools.bridge.cards import DENOMINATIONS, SUITS
from pbntools.bridge.contracts import total_tricks
from pbntools.bridge.seats import SEATS
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.schema import SCHEMA
from pbntools.formats.endplay_boards.unknowns import StatedContract
from pbntools.formats.pbn import tags
from pbntools.formats.tag_rows import TAG_ROWS, joined, unplaced_records
from pbntools.formats.transcripts import auction_rows, with_play

_VULNERABLE = ("None", "All", "NS", "EW")  # In endplay's order.
# So many boards that all have the same default are taken to have nothing else.
_TOO_MANY_FOR_CHANCE = 6


def records_of(given: Iterable[Any]) -> pl.DataFrame:
    if not (boards := list(_boards(given))):
        return pl.DataFrame(schema=SCHEMA)
    doubtful = [board for board in boards if _may_hold_defaults(board)]
    no_results = _all_default(
        [b._contract.result == 0 for b in doubtful], "was just made", "result"
    )
    no_declarers = _all_default(
        [b._contract.declarer == Player.north for b in doubtful if not _is_finished(b)],
        "without a finished auction is played by North",
        "declarer",
    )
    if no_tricks := sum(_tricks(board) == 0 and len(board.play) < 52 for board in doubtful):
        warn(f"endplay gives an unknown result as no tricks. Taken as unknown: {no_tricks:,}.")
    stated = [_tags(board, no_results=no_results, no_declarers=no_declarers) for board in boards]
    rows = [(game, *tag, "") for game, named in enumerate(stated) for tag in named.items()]
    rows += [(game, *table) for game, board in enumerate(boards) for table in _tables(board)]
    calls = [(game, *call) for game, board in enumerate(boards) for call in _calls(board)]
    cards = [(game, card) for game, board in enumerate(boards) for card in _cards(board)]
    words = {"game": pl.Int64, "word": pl.String}
    auctions = auction_rows(
        pl.DataFrame(calls, words | {"meaning": pl.String}, orient="row"),
        dealers=pl.Series([named.get("Dealer") for named in stated], dtype=pl.String),
    )
    found = joined([pl.DataFrame(rows, TAG_ROWS, orient="row"), auctions])
    found = with_play(found, pl.DataFrame(cards, words, orient="row"))
    return unplaced_records(found, len(boards))


def _boards(given: Any) -> Iterator[Board]:
    alone = isinstance(given, Board | Deal | str) or not isinstance(given, Iterable)
    for item in [given] if alone else given:
        if not isinstance(item, Board | Deal):
            raise UsageError(f"Expected endplay Board or Deal objects, not {type(item).__name__}.")
        yield item if isinstance(item, Board) else Board(item)


def _may_hold_defaults(board: Board) -> bool:
    # The public `contract`, `dealer` and `vul` make values up, so we ask what was really set.
    contract = board._contract
    return not (contract is None or contract.is_passout() or isinstance(contract, StatedContract))


def _all_default(is_default: Sequence[bool], sign: str, what: str) -> bool:
    """Tell whether a value that is always endplay's default is taken as unknown."""
    if not is_default or not all(is_default):
        return False
    unknown = len(is_default) >= _TOO_MANY_FOR_CHANCE
    warn(
        f"Every contract {sign}, which is also what endplay says where a file gives no {what}. "
        + ("They were taken as unknown." if unknown else "They were believed: check the file.")
    )
    return unknown


def _is_finished(board: Board) -> bool:
    return len(board.auction) > 3 and all(_call(bid) == "P" for bid in board.auction[-3:])


def _tricks(board: Board) -> int | None:
    result = board._contract.result
    return total_tricks(board._contract.level, result) if isinstance(result, int) else None


def _tags(board: Board, *, no_results: bool, no_declarers: bool) -> dict[str, str]:
    named = {
        tags.standard_spelling(re.sub(r"\W", "_", str(name), flags=re.ASCII)): str(value)
        for name, value in board.info.items()
        if value is not None and not isinstance(value, dict)
    }
    hands = ("" if board.deal is None else board.deal[seat].to_pbn() for seat in Player)
    named["Deal"] = "N:" + " ".join(hand if hand.strip(".") else "-" for hand in hands)
    named["Dealer"] = "" if board._dealer is None else SEATS[board._dealer]
    if board.board_num is not None:
        named["Board"] = str(board.board_num)
    if board._vul is not None:
        named["Vulnerable"] = _VULNERABLE[board._vul]

    contract = board._contract
    if contract is not None and not contract.is_passout():
        named |= _contract_tags(board, no_results=no_results, no_declarers=no_declarers)
    # An auction speaks for itself. Without one, this may be only an empty Contract tag.
    elif contract is not None and type(board) is not Board:
        named["Contract"] = "Pass"
    return {name: value for name, value in named.items() if value.strip()}


def _contract_tags(board: Board, *, no_results: bool, no_declarers: bool) -> dict[str, str]:
    contract, tricks, played = board._contract, _tricks(board), len(_cards(board))
    declarer = SEATS[contract.declarer]
    if _may_hold_defaults(board):
        # A finished auction knows its declarer, and a whole play its result.
        if declarer == "N" and not played and not _is_finished(board):
            declarer = "" if no_declarers or tricks == 0 else declarer
        elif declarer == "N" and _is_finished(board) and board._dealer is not None:
            declarer = ""
        if no_results or tricks == 0 or (played == 52 and not board.claimed):
            tricks = None
    doubled = "X" * (contract.penalty // 2)
    return {
        "Contract": f"{contract.level}{DENOMINATIONS[contract.denom]}{doubled}",
        "Declarer": declarer,
        "Result": "" if tricks is None else str(tricks),
    }


def _cards(board: Board) -> list[str]:
    known = takewhile(lambda card: card.suit != Denom.nt, board.play)
    return [SUITS[card.suit] + card.rank.abbr for card in known]


def _calls(board: Board) -> list[tuple[str, str | None]]:
    """Return a board's calls, each with its meaning if it has one."""
    calls: list[tuple[str, str | None]] = []
    for bid in board.auction:
        meaning = None if bid.announcement == "Note not found" else bid.announcement
        calls.append((_call(bid), meaning or ("Alert" if bid.alertable else None)))
    passed_out = board._contract is not None and board._contract.is_passout()
    # endplay reads AP as three passes, even from the dealer.
    return [*calls, ("P", None)] if passed_out and len(calls) == 3 else calls


def _call(bid: Any) -> str:
    if isinstance(bid, ContractBid):
        return f"{bid.level}{DENOMINATIONS[bid.denom]}"
    return "X" * (bid.penalty // 2) or "P"


def _tables(board: Board) -> list[tuple[str, str, str]]:
    tables = ((str(name), value) for name, value in board.info.items() if isinstance(value, dict))
    return [(tags.standard_spelling(name), *_table(table)) for name, table in tables]


def _table(table: dict[str, Any]) -> tuple[str, str]:
    def heading(column: Any) -> str:
        if isinstance(column, str):
            return column
        width = f"\\{column['minwidth']}{column['alignment'] or ''}" if column["minwidth"] else ""
        return f"{column['ordering'] or ''}{column['name']}{width}"

    rows = "".join(" ".join(map(str, row)) + "\n" for row in table.get("rows", ()) if row)
    return ";".join(map(heading, table.get("headers", ()))), rows
