"""A record as an endplay board. Importing this needs endplay."""

import re
from itertools import takewhile
from typing import Any

from endplay.parsers import pbn
from endplay.types import Bid, Card, Contract, Deal, Denom, Penalty, Player, Vul

from pbntools.bridge.calls import CALLS
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, DOUBLED, LEVEL, overtricks
from pbntools.core.schema import MISSEATED, MODEL
from pbntools.core.tag_columns import LABEL_TAGS
from pbntools.formats.endplay_boards.unknowns import StatedBoard, StatedContract
from pbntools.formats.pbn import tags
from pbntools.formats.pbn.tables import DD_HEADER, optimum_rows
from pbntools.formats.stored_sections import Record, tag_named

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
        board.play = [Card(card) for card in (record["play"] or "").split()]
        board.claimed = 0 < len(board.play) < 52 and "*" in _section(record, "Play")
    return board


def _contract(record: Record) -> Contract | None:
    name = record["contract"]
    if name == "Pass":
        return Contract()
    if name is None or record["declarer"] is None:
        return None
    code, tricks = CONTRACTS.index(name), record["tricks"]
    return StatedContract(
        level=int(LEVEL[code]),
        denom=Denom(DENOMINATION[code]),
        declarer=Player.find(record["declarer"]),
        penalty=Penalty(2 ** int(DOUBLED[code])),
        result=None if tricks is None else int(overtricks(code, tricks)),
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


def _other_tags(record: Record) -> dict[str, Any]:
    info = {name: record[c] for name, c in tags.TEXT_COLUMNS.items() if record[c] is not None}
    info.pop("Board", None)
    if record["auction_origin"] == MODEL:
        info[tags.ORIGIN] = MODEL
    info |= {name: record[c] for c, name in LABEL_TAGS.items() if record.get(c) is not None}
    if any(problem["kind"] == MISSEATED for problem in record.get("problems") or ()):
        info[tags.SUSPECT] = MISSEATED
    if record["par"] is not None:
        info["OptimumScore"] = f"NS {record['par']}"
    if record["dd_table"] is not None:
        info["OptimumResultTable"] = _table(DD_HEADER, optimum_rows(record["dd_table"]))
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


def _section(record: Record, name: str, *, alerts: bool = False) -> str:
    """Return what follows a tag, less its comments. `alerts` keeps an alert as an empty note."""
    text = tag_named(record, name).get("text") or ""
    if alerts:
        text = text.replace("{alert}", "==")
    return _COMMENT.sub(lambda found: found[1] or " ", text)
