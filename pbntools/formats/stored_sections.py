"""The play and the alerts that a record keeps in its `tags`."""

import re
from typing import Any

import numpy as np

from pbntools.bridge.cards import CARD_NAMES, NO_CARD
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import TRICKS, Play
from pbntools.bridge.seats import SEATS
from pbntools.formats.pbn import auctions, values
from pbntools.formats.pbn.export import COMMENT
from pbntools.formats.pbn.play import read_play

Record = dict[str, Any]


def stored_tag(record: Record, name: str) -> tuple[str, str]:
    """A stored tag's value, and its text without comments."""
    entry = next((entry for entry in record["tags"] or () if entry["name"] == name), None)
    return (entry["value"] or "", re.sub(COMMENT, " ", entry["text"] or "")) if entry else ("", "")


def plays_in_order(records: list[Record]) -> list[list[str]]:
    """Each record's cards in order, as far as they are known: the lead, at least."""
    cards = np.full((len(records), TRICKS, 4), NO_CARD, dtype=np.int8)
    contracts, declarers = np.zeros((2, len(records)), dtype=np.int64)
    for row, record in enumerate(records):
        if record["lead"] and record["contract"] in CONTRACTS and record["declarer"] in SEATS:
            leader, text = stored_tag(record, "Play")
            cards[row] = read_play(text, values.seat(leader.strip().upper()), None)[0]
            contracts[row] = CONTRACTS.index(record["contract"])
            declarers[row] = SEATS.index(record["declarer"])
    plays = []
    sequences = Play.by_seat(cards, contracts, declarers).sequence.tolist()
    for record, sequence in zip(records, sequences, strict=True):
        known = [CARD_NAMES[card] for card in sequence[: [*sequence, NO_CARD].index(NO_CARD)]]
        lead = [record["lead"]] if record["lead"] else []
        plays.append(known if known[:1] == lead else lead)
    return plays


def call_meanings(record: Record) -> dict[int, str]:
    """By turn, from 1."""
    notes = [
        e["value"].partition(":")
        for e in record["tags"] or ()
        if e["name"] == "Note" and e["value"]
    ]
    texts = {f"={number.strip()}=": text for number, _, text in reversed(notes)}
    turn, meanings = 0, dict[int, str]()
    for word in stored_tag(record, "Auction")[1].encode().split():
        for code, mark in auctions.parts(word):
            turn += code < auctions.ALL_PASS
            meanings |= {turn: texts[mark]} if mark in texts else {}
    return meanings
