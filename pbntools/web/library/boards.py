"""A board as the library's JSON has it. It is all names, so no later change of code affects it."""

from typing import Any

import numpy as np

from pbntools.board.board import Auction, Board
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, CARDS, deal_holdings, hand_text
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT
from pbntools.bridge.seats import NOBODY, SEATS


def board_as_json(board: Board) -> dict[str, Any]:
    auction, vulnerability = board.auction, board.vulnerability
    return {
        "deal": "N:" + " ".join(map(hand_text, board.given)),
        "dealer": None if auction.dealer == NOBODY else SEATS[auction.dealer],
        "vulnerable": None if vulnerability is None else VULNERABILITIES[vulnerability],
        "calls": [CALLS[call] for call in auction.calls],
        "alerts": auction.alerts,
        "contract": None if auction.contract == NO_CONTRACT else CONTRACTS[auction.contract],
        "declarer": None if auction.declarer == NOBODY else SEATS[auction.declarer],
        "play": [CARD_NAMES[card] for card in board.played],
    }


def board_from_json(stored: dict[str, Any]) -> Board:
    auction = Auction(
        SEATS.index(stored["dealer"]) if stored["dealer"] else NOBODY,
        tuple(map(CALLS.index, stored["calls"])),
        CONTRACTS.index(stored["contract"]) if stored["contract"] else NO_CONTRACT,
        SEATS.index(stored["declarer"]) if stored["declarer"] else NOBODY,
        tuple((turn, text) for turn, text in stored["alerts"]),
    )
    return Board(
        deal_holdings(stored["deal"]).astype(np.uint16),
        auction,
        VULNERABILITIES.index(stored["vulnerable"]) if stored["vulnerable"] else None,
        tuple(CARDS[card] for card in stored["play"]),
    )
