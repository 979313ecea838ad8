"""The opening lead and the play, read from the tags that hold them."""

from dataclasses import replace

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, NO_CARD, SUIT_SYMBOLS, SUITS, Cards, Holdings, holders
from pbntools.bridge.contracts import PASSED_OUT, Contracts
from pbntools.bridge.play import TRICKS, encode, first_cards
from pbntools.bridge.replay import Replay, replay
from pbntools.bridge.seats import LHO, NOBODY, SEAT_BY_NAME, Seats, clockwise
from pbntools.core.stored_tags import Tags

# Our own tag, for cards in the order played that cannot be laid out by seat in a Play section.
PLAYED_CARDS = "PlayedCards"
# It keeps a table's `play` cell that was not sound to its end.
_UNSOUND_CELL = "ColumnPlay"
# Scoring programs give the opening lead alone, in one of these.
LEAD_TAGS = ("Lead", "OpeningLead")
PLAY_TAGS = ("Play", PLAYED_CARDS, *LEAD_TAGS)

_CARD = "[SHDC][2-9TJQKA]"
_FIRST_WORD = r"^\s*([^\s=$!?*]+)"
_PLAIN = rf"^[ \n]*(?:(?:{_CARD}|-)(?:[ \n]+|$))*(?:\*[ \n]*)?$"
_ANNOTATION = r"=[^=\s]*=|\$\d+|[!?]+|\^[RL]"


def plain_cards(texts: pl.Series) -> pl.Series:
    """Return the texts with each card spelled as `HT`, no annotations, and no word past a star."""
    untidy = (~texts.str.contains(_PLAIN)).arg_true()
    if untidy.is_empty():
        return texts
    words = texts.gather(untidy).str.to_uppercase().str.replace_all(_ANNOTATION, " ")
    words = words.str.replace_many(["10", *SUIT_SYMBOLS], ["T", *SUITS])
    words = words.str.replace(r"(?s)\*.*", "").str.replace_all(r"[^\S \n]", " ")
    # Scorers put the rank first or last.
    return texts.clone().scatter(untidy, words.str.replace_all(r"\b([2-9TJQKA])([SHDC])\b", "$2$1"))


def plain_plays(texts: pl.Series) -> pl.Series:
    """Return plays that a person may have typed, spelled as the `play` column has them."""
    untidy = (~texts.str.contains(f"^{_CARD}(?: {_CARD})*$")).arg_true()
    if untidy.is_empty():
        return texts
    # A dash or a query that stands alone is an unknown card. Without it the rest would move up.
    words = texts.gather(untidy).str.replace_all(r"([^\s,])[-–]([^\s,])|,", "$1 $2")
    words = words.str.replace_all(r"(^|\s)\?+(\s)", "$1-$2").str.replace(r"[-–\s*]+$", "")
    words = plain_cards(words)
    plays = words.str.extract_all(r"[^\s*]+").list.join(" ").replace("", None)
    return texts.clone().scatter(untidy, plays)


def read_leads(tags: Tags, deals: Holdings, contracts: Contracts, declarers: Seats) -> Cards:
    """Return each first card played, unless it shows itself not to be the opening leader's."""
    leads, players = np.full(len(deals), NO_CARD, dtype=np.int8), np.full(len(deals), NOBODY)
    for name in (name for name in PLAY_TAGS if name in tags.names):
        texts = tags.sections(name) if name == "Play" else tags.values(name)
        leads = np.where(leads == NO_CARD, _first_cards(texts), leads)
    has_deal = deals.reshape(-1, 16).any(axis=1)
    if "Play" in tags.names and (~has_deal & (leads != NO_CARD)).any():
        seats = tags.values("Play").str.strip_chars().str.strip_prefix("^").str.to_uppercase()
        players = seats.replace_strict(SEAT_BY_NAME, default=NOBODY).to_numpy()

    players = np.where(has_deal, holders(deals, leads), players)
    out_of_turn = (players >= 0) & (declarers >= 0) & (players != clockwise(declarers, LHO))
    return np.where(out_of_turn | (contracts == PASSED_OUT), NO_CARD, leads)


def _first_cards(texts: pl.Series) -> Cards:
    starts = texts.str.strip_chars_start().str.slice(0, len("10♠ ")).fill_null("")
    spellings = starts.unique()
    codes = encode(plain_cards(spellings.str.extract(_FIRST_WORD)))[:, 0]
    return starts.replace_strict(spellings, pl.Series(codes), return_dtype=pl.Int8).to_numpy()


def read_play(
    tags: Tags, deals: Holdings, contracts: Contracts, declarers: Seats, leads: Cards
) -> Replay:
    """Play out the cards that the tags give, where they start with the record's opening lead.

    Where they do not, or the contract or declarer is unknown, the lead is the whole of the play.
    """
    cards = np.full((len(deals), len(CARDS)), NO_CARD, dtype=np.int8)
    cards[:, 0] = leads
    sound = (leads != NO_CARD).astype(np.int8)
    whole = Replay(cards, np.zeros_like(cards), sound, np.zeros_like(sound))
    can_be_followed = (leads != NO_CARD) & (contracts > PASSED_OUT) & (declarers >= 0)
    for name in (name for name in (PLAYED_CARDS, "Play") if name in tags.names):
        if name == "Play":
            given = section_cards(tags.sections(name))
        else:
            given = encode(plain_cards(tags.values(name)))
        firsts = given.reshape(-1, len(CARDS))[:, 0]
        rows = np.flatnonzero(can_be_followed & (firsts == leads))
        played = replay(deals[rows], contracts[rows], declarers[rows], given[rows])
        for field, values in vars(played).items():
            getattr(whole, field)[rows] = values
    return replace(whole, sound=np.maximum(whole.sound, leads != NO_CARD))


def count_recorded(tags: Tags) -> pl.Series:
    """Count the cards of each record's play, with any that follow a revoke or an impossible one."""
    texts = [tags.sections("Play"), tags.values(PLAYED_CARDS), tags.values(_UNSOUND_CELL)]
    counts = (
        pl.sum_horizontal(cards.str.count_matches(suit, literal=True) for suit in SUITS)
        for cards in map(plain_cards, texts)
    )
    return pl.select(pl.max_horizontal(counts).cast(pl.UInt32)).to_series()


def section_cards(sections: pl.Series) -> Cards:
    """Return the cards of Play sections by (record, trick, seat), from the opening leader round."""
    cells = encode(plain_cards(sections))
    # After a lead out of turn, which is marked ^L, the order of the cards cannot be told.
    rows = sections.str.contains_any(["^L", "^l"]).arg_true()
    if len(rows):
        before = plain_cards(sections.gather(rows).str.replace(r"(?si)\^L.*", ""))
        tricks = before.str.count_matches(r"\S+").to_numpy() // 4
        cells[rows.to_numpy()] = first_cards(cells[rows.to_numpy()], np.maximum(4 * tricks, 1))
    return cells.reshape(-1, TRICKS, 4)
