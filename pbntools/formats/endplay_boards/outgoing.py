"""A record as an endplay board. Importing this needs endplay."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from endplay.parsers import pbn
from endplay.types import Bid, Card, Contract, Deal, Denom, Penalty, Player, Vul

from pbntools.calls import CALLS
from pbntools.formats.endplay_boards.unknowns import StatedBoard, StatedContract
from pbntools.formats.pbn import tags
from pbntools.formats.pbn.play import CARDS, trump_suit, winner
from pbntools.formats.pbn.tables import DD_CELLS, DD_HEADER
from pbntools.schema import MODEL
from pbntools.seats import LHO, SEATS

Record = dict[str, Any]

_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|\{[^}]*\}|;.*|^%.*', re.MULTILINE)


def board_of(record: Record) -> StatedBoard:
    number = record["board"] or ""
    board = StatedBoard(
        Deal(record["deal"]),
        _auction(record),
        board_num=int(number) if number.isdecimal() else None,
        vul=record["vulnerable"] and Vul.find(record["vulnerable"]),
        dealer=record["dealer"] and Player.find(record["dealer"]),
        contract=_contract(record),
    )
    board.info.update(_other_tags(record))
    # What endplay has no place for stays among the tags.
    if number and board.board_num is None:
        board.info["Board"] = number
    if board.contract is None:
        for name in ("Contract", "Declarer", "Result"):
            if (value := record[tags.COLUMNS[name]]) is not None:
                board.info[name] = str(value)
    elif not board.contract.is_passout():
        board.deal.first, board.deal.trump = board.contract.declarer.lho, board.contract.denom
        board.play = list(_play(record, board.deal))
        board.claimed = 0 < len(board.play) < 52 and "*" in _section(record, "Play")
    return board


def _contract(record: Record) -> Contract | None:
    name = record["contract"]
    if name == "Pass":
        return Contract()
    if name is None or record["declarer"] is None:
        return None
    level = int(name[0])
    return StatedContract(
        level=level,
        denom=Denom.find(name[1]),
        declarer=Player.find(record["declarer"]),
        penalty=Penalty(2 ** name.count("X")),
        result=None if record["tricks"] is None else record["tricks"] - 6 - level,
    )


def _auction(record: Record) -> list[Bid]:
    if record["auction"] is None:
        return []
    # Notes that follow the play are the play's, and are numbered apart.
    before_play = takewhile(lambda tag: tag["name"] != "Play", record["tags"] or ())
    notes = dict(
        (tag["value"] or "").partition(":")[::2] for tag in before_play if tag["name"] == "Note"
    )
    calls = record["auction"].split()
    words = _section(record, "Auction", alerts=True).split()
    bids: list[Bid] = []
    for word in words if [word for word in words if word in CALLS] == calls else calls:
        if word in CALLS:
            bids.append(Bid(word))
        elif bids and word.startswith("="):
            note = notes.get(word.strip("="))
            bids[-1].alertable = True
            bids[-1].announcement = bids[-1].announcement if note in (None, "Alert") else note
    return bids


def _play(record: Record, deal: Deal) -> Iterator[Card]:
    """The cards in the order played, up to the first that is unknown or is not the player's."""
    first = leader = (SEATS.index(record["declarer"]) + LHO) % 4
    text = _section(record, "Play").upper().replace("10", "T").partition("*")[0]
    if (_tag(record, "Play").get("value") or "").upper() != SEATS[first] or "^L" in text:
        return
    words = re.findall(r"[SHDC][2-9TJQKA]|[-+]", text)
    played = set()
    for start in range(0, len(words), 4):
        columns = [*words[start : start + 4], "-", "-", "-"]
        by_seat = [columns[(seat - first) % 4] for seat in range(4)]
        for seat in ((leader + turn) % 4 for turn in range(4)):
            name = by_seat[seat]
            if name not in CARDS or name in played:
                return
            if record["deal"] and Card(name) not in deal[Player(seat)]:
                return
            played.add(name)
            yield Card(name)
        leader = winner([CARDS[name] for name in by_seat], leader, trump_suit(record["contract"]))


def _other_tags(record: Record) -> dict[str, Any]:
    info = {name: record[c] for name, c in tags.TEXT_COLUMNS.items() if record[c] is not None}
    info.pop("Board", None)
    if record["auction_origin"] == MODEL:
        info[tags.ORIGIN] = MODEL
    if record["par"] is not None:
        info["OptimumScore"] = f"NS {record['par']}"
    if record["dd_table"] is not None:
        cells = zip(DD_CELLS, record["dd_table"], strict=True)
        rows = [
            f"{seat} {strain} {tricks}" for (seat, strain), tricks in cells if tricks is not None
        ]
        info["OptimumResultTable"] = _table(DD_HEADER, "\n".join(rows))
    for tag in record["tags"] or ():
        name, value = tag["name"], tag["value"]
        if name not in (None, "Note", "Play", *tags.COLUMNS, *info) and value is not None:
            is_table = tags.export_place(name) == tags.TABLES
            info[name] = _table(value, _section(record, name)) if is_table else value
    return info


def _table(header: str, text: str) -> dict[str, Any]:
    try:
        headers = pbn.loads(f'[AnyTable "{header}"]')[0].info["AnyTable"]["headers"]
    except ValueError:
        headers = header.split(";")
    rows = (re.findall(r'"(?:[^"\\]|\\.)*"|\S+', line) for line in text.splitlines())
    return {"headers": headers, "rows": [row for row in rows if row]}


def _tag(record: Record, name: str) -> Record:
    return next((tag for tag in record["tags"] or () if tag["name"] == name), {})


def _section(record: Record, name: str, *, alerts: bool = False) -> str:
    """What follows a tag, less its comments. With `alerts`, an alert stays as an empty note."""
    text = _tag(record, name).get("text") or ""
    if alerts:
        text = text.replace("{alert}", "==")
    return _COMMENT.sub(lambda found: found[1] or " ", text)
