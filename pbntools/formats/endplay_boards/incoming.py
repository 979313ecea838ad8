"""endplay boards as PBN games, without what endplay only supposes. Importing this needs endplay.

Where a file is silent, endplay's readers fill in: a result of `?` becomes no tricks, a missing one
"just made", a missing declarer North, and an empty contract a passed-out board.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from endplay.types import Board, ContractBid, Deal, Denom, Player

from pbntools.bridge.cards import DENOMINATIONS, SUITS
from pbntools.bridge.contracts import BOOK
from pbntools.bridge.seats import SEATS, SOUTH, clockwise, steps_to
from pbntools.errors import UsageError
from pbntools.formats import lin_board
from pbntools.formats.endplay_boards.unknowns import StatedContract
from pbntools.formats.pbn import tags
from pbntools.formats.translation import tag
from pbntools.notes import warn

_VULNERABLE = ("None", "All", "NS", "EW")  # In endplay's order.
# So many boards that all have the same default are taken to have nothing else.
_TOO_MANY_FOR_CHANCE = 6


def games_of(given: Iterable[Any]) -> list[str]:
    boards = list(_boards(given))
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
    as_lin = (_as_lin(board, no_results=no_results, no_declarers=no_declarers) for board in boards)
    games = lin_board.as_games(as_lin)
    return [game.pbn + _tables(board) for game, board in zip(games, boards, strict=True)]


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
    """Whether a value that is always endplay's default is taken as unknown."""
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
    return BOOK + board._contract.level + result if isinstance(result, int) else None


def _as_lin(board: Board, *, no_results: bool, no_declarers: bool) -> lin_board.Board:
    """Like LIN, endplay keeps the play in order of time, so LIN's way to PBN serves."""
    info = {tags.standard_spelling(str(name)): value for name, value in board.info.items()}
    known = takewhile(lambda card: card.suit != Denom.nt, board.play)
    game = lin_board.Board(
        tags={
            name: str(v) for name, v in info.items() if v is not None and not isinstance(v, dict)
        },
        hands=_hands(board),
        calls=[_call(bid) for bid in board.auction],
        cards=[SUITS[card.suit] + card.rank.abbr for card in known],
    )
    game.claim = game.tags.pop("Result", "")
    for turn, bid in enumerate(board.auction, 1):
        meaning = None if bid.announcement == "Note not found" else bid.announcement
        if meaning or bid.alertable:
            game.meanings[turn] = meaning or "Alert"
    if board.board_num is not None:
        game.tags["Board"] = str(board.board_num)
    if board._vul is not None:
        game.tags["Vulnerable"] = _VULNERABLE[board._vul]

    contract = board._contract
    if contract is not None and contract.is_passout():
        # An auction speaks for itself. Without one, this may be only an empty Contract tag.
        game.summary = "Pass" if type(board) is not Board else ""
        if game.calls == ["P"] * 3:  # endplay reads AP as three passes, even from the dealer.
            game.calls.append("P")
    elif contract is not None:
        _add_contract(game, board, no_results=no_results, no_declarers=no_declarers)
    return game


def _add_contract(
    game: lin_board.Board, board: Board, *, no_results: bool, no_declarers: bool
) -> None:
    contract, tricks = board._contract, _tricks(board)
    declarer = SEATS[contract.declarer]
    if _may_hold_defaults(board):
        # A finished auction knows its declarer, and a whole play its result.
        if declarer == "N" and not game.cards and not _is_finished(board):
            declarer = "" if no_declarers or tricks == 0 else declarer
        elif declarer == "N" and _is_finished(board) and board._dealer is not None:
            declarer = ""
        if no_results or tricks == 0 or (len(game.cards) == 52 and not board.claimed):
            tricks = None
    doubled = "X" * (contract.penalty // 2)
    game.tags["Contract"] = f"{contract.level}{DENOMINATIONS[contract.denom]}{doubled}"
    if declarer:
        game.summary = f"{contract.level}{DENOMINATIONS[contract.denom]}{declarer}{doubled}"
    game.claim = "" if tricks is None else str(tricks)


def _hands(board: Board) -> str:
    """LIN's `md`: the dealer, then the hands from South."""
    dealer = 0 if board._dealer is None else steps_to(board._dealer, start=SOUTH) + 1
    hands = (
        "" if board.deal is None else board.deal[Player(clockwise(SOUTH, step))].to_pbn()
        for step in range(4)
    )
    return f"{dealer}" + ",".join(
        "".join(map(str.__add__, SUITS, hand.split("."))) if hand.strip(".") else ""
        for hand in hands
    )


def _call(bid: Any) -> str:
    if isinstance(bid, ContractBid):
        return f"{bid.level}{DENOMINATIONS[bid.denom]}"
    return "X" * (bid.penalty // 2) or "P"


def _tables(board: Board) -> str:
    tables = ((str(name), value) for name, value in board.info.items() if isinstance(value, dict))
    return "".join(_table(tags.standard_spelling(name), table) for name, table in tables)


def _table(name: str, table: dict[str, Any]) -> str:
    def heading(column: Any) -> str:
        if isinstance(column, str):
            return column
        width = f"\\{column['minwidth']}{column['alignment'] or ''}" if column["minwidth"] else ""
        return f"{column['ordering'] or ''}{column['name']}{width}"

    rows = "".join(" ".join(map(str, row)) + "\n" for row in table.get("rows", ()) if row)
    return tag(name, ";".join(map(heading, table.get("headers", ())))) + rows
