"""Each game's opening lead."""

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, NO_CARD, SYMBOLS_TO_LETTERS, Cards, holders
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.seats import LHO, clockwise
from pbntools.formats.pbn import values
from pbntools.formats.pbn.bidding import Bidding
from pbntools.formats.pbn.deals import Deals
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.tags import LEAD_TAGS, PLAYED_CARDS

_FIRST_WORD = r"^\s*([^\s=$!?*]+)"


def read_leads(games: Games, deals: Deals, bidding: Bidding) -> Cards:
    """The first card played, unless it shows itself to be another player's than the leader's."""
    plays = games.first("Play")
    starts = games.text_start[plays]
    leads = _first_cards(
        games.bare.strings(starts, np.where(plays < 0, starts, games.text_end[plays]))
    )
    seats, which = games.raw.distinct(*games.value_spans("Play"))
    player = np.array([values.seat(seat.decode().strip().upper()) for seat in seats])[which]
    for name in (PLAYED_CARDS, *LEAD_TAGS):
        if name in games.names:
            stated = _first_cards(games.raw.strings(*games.value_spans(name)))
            leads = np.where(leads == NO_CARD, stated, leads)

    player = np.where(deals.known, holders(deals.holdings, leads), player)
    out_of_turn = (player >= 0) & (bidding.declarer >= 0)
    out_of_turn &= player != clockwise(bidding.declarer, LHO)
    return np.where(out_of_turn | (bidding.contract == PASSED_OUT), NO_CARD, leads)


def _first_cards(texts: pl.Series) -> Cards:
    words = texts.str.extract(_FIRST_WORD).fill_null("")
    spellings = words.unique()
    codes = pl.Series([card_named(word) for word in spellings], dtype=pl.Int8)
    return words.replace_strict(spellings, codes).to_numpy()


def card_named(word: str) -> int:
    """Scorers put the rank first or last."""
    word = word.upper().translate(SYMBOLS_TO_LETTERS).replace("10", "T")
    return CARDS.get(word, CARDS.get(word[::-1], NO_CARD))
