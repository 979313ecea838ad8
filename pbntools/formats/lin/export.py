"""Records to LIN, a line for each, as BBO writes its own boards."""

import re
from typing import Any

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, NO_CARD, SUITS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import TRICKS, Play
from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.formats.lin.tags import BY_THE_MODEL, SEAT_ORDER, VULNERABLE
from pbntools.formats.pbn import auctions, values
from pbntools.formats.pbn.export import COMMENT
from pbntools.formats.pbn.play import read_play
from pbntools.schema import HOLDING_COLUMNS, MODEL

Record = dict[str, Any]

_LETTERS = {name: letter for letter, name in VULNERABLE.items()}
_CALLS = {"Pass": "p", "X": "d", "XX": "r"}
_CARD_NAMES = list(CARDS)


def to_lin(block: pl.DataFrame, earlier: int) -> pl.Series:
    """A board with no number of its own is numbered by its place, after `earlier` others."""
    records = block.drop("problems", *HOLDING_COLUMNS).to_dicts()
    plays = _plays(records)
    boards = zip(records, plays, range(earlier + 1, earlier + 1 + len(records)), strict=True)
    return pl.Series([_board(*board) for board in boards], dtype=pl.String)


def _board(record: Record, cards: list[str], place: int) -> str:
    board = record["board"] or ""
    number = board if re.fullmatch("[0-9]{1,9}", board) else place
    room = "c" if (record["room"] or "").lower() == "closed" else "o"
    names = (record[SEAT_NAMES[seat]] or "" for seat in SEAT_ORDER)
    pairs = [
        ("qx", f"{room}{number}"),
        ("pn", ",".join(name.replace(",", " ") for name in names)),
        ("st", ""),
        ("md", _dealt(record)),
        ("rh", ""),
        ("ah", f"Board {board or place}"),
        *([("sv", _LETTERS[record["vulnerable"]])] if record["vulnerable"] in _LETTERS else []),
    ]
    if record["auction"]:
        pairs += [("nt", BY_THE_MODEL)] if record["auction_origin"] == MODEL else []
        meanings = _meanings(record)
        for turn, call in enumerate(record["auction"].split(), 1):
            pairs.append(("mb", _CALLS.get(call, call[:2]) + "!" * (turn in meanings)))
            pairs += [("an", meanings[turn])] if meanings.get(turn, "Alert") != "Alert" else []
        pairs += [("pc", card) for card in cards]
        pairs += [] if record["tricks"] is None else [("mc", str(record["tricks"]))]
    # A bar would end the value, and start a key of the text's choosing.
    return (
        "".join(f"{key}|{' '.join(text.replace('|', '/').split())}|" for key, text in pairs)
        + "pg||"
    )


def _dealt(record: Record) -> str:
    dealer = SEAT_ORDER.index(SEATS.index(record["dealer"])) + 1 if record["dealer"] else 0
    hands = record["deal"][2:].split() if record["deal"] else []
    held = ["".join(map(str.__add__, SUITS, hand.split("."))) for hand in hands] or [""] * 4
    return f"{dealer}" + ",".join(held[seat] for seat in SEAT_ORDER)


def _section(record: Record, name: str) -> tuple[str, str]:
    """A stored tag's value, and its text without comments."""
    entry = next((entry for entry in record["tags"] or () if entry["name"] == name), None)
    return (entry["value"] or "", re.sub(COMMENT, " ", entry["text"] or "")) if entry else ("", "")


def _meanings(record: Record) -> dict[int, str]:
    """By turn, from 1."""
    notes = [
        e["value"].partition(":")
        for e in record["tags"] or ()
        if e["name"] == "Note" and e["value"]
    ]
    texts = {f"={number.strip()}=": text for number, _, text in reversed(notes)}
    turn, meanings = 0, dict[int, str]()
    for word in _section(record, "Auction")[1].encode().split():
        for code, mark in auctions.parts(word):
            turn += code < auctions.ALL_PASS
            meanings |= {turn: texts[mark]} if mark in texts else {}
    return meanings


def _plays(records: list[Record]) -> list[list[str]]:
    """Each record's cards in order, as far as they are known: the lead, at least."""
    cards = np.full((len(records), TRICKS, 4), NO_CARD, dtype=np.int8)
    contracts, declarers = np.zeros((2, len(records)), dtype=np.int64)
    for row, record in enumerate(records):
        if record["lead"] and record["contract"] in CONTRACTS and record["declarer"] in SEATS:
            leader, text = _section(record, "Play")
            cards[row] = read_play(text, values.seat(leader.strip().upper()), None)[0]
            contracts[row] = CONTRACTS.index(record["contract"])
            declarers[row] = SEATS.index(record["declarer"])
    plays = []
    sequences = Play.by_seat(cards, contracts, declarers).sequence.tolist()
    for record, sequence in zip(records, sequences, strict=True):
        known = [_CARD_NAMES[card] for card in sequence[: [*sequence, NO_CARD].index(NO_CARD)]]
        lead = [record["lead"]] if record["lead"] else []
        plays.append(known if known[:1] == lead else lead)
    return plays
