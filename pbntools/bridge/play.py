"""The laws of the play, applied to many boards at once.

A card's code is its index in `CARDS`. Plays travel as `int8` arrays of shape (boards, 52), in the
order played, padded with `NO_CARD`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import CARD_NAMES, CARDS, NO_CARD, RANKS, WHOLE_SUIT, Cards, Holdings
from pbntools.bridge.seats import LHO, Seats, clockwise, side

TRICKS = 13
# What a card does in its trick.
ACTIONS = ("lead", "follow", "ruff", "discard")

# Tables by card. The last row, for `NO_CARD`, has no cards. A hand is four holdings in 64 bits.
_SUIT, _RANK = np.divmod(np.arange(len(CARDS), dtype=np.uint64), len(RANKS))
_BIT = np.append(1 << (16 * _SUIT + _RANK), np.uint64(0))
_BITS_OF_ITS_SUIT = np.append(WHOLE_SUIT << 16 * _SUIT, np.uint64(0))
_SPELLING = np.array([*(f"{card} " for card in CARD_NAMES), ""], dtype="S4").view(np.uint32)
# By any two bytes, the card that they spell.
_CARD_SPELLED = np.full(1 << 16, NO_CARD, dtype=np.int8)
_CARD_SPELLED[np.array(CARD_NAMES, dtype="S2").view("<u2")] = range(len(CARDS))


@dataclass(frozen=True, eq=False)
class PlayState:
    """Where the play stands on some boards, all with the same number of cards played.

    A hand may be known only in part. It must then hold the cards that it is seen to play later.
    """

    hands: Holdings  # The cards not yet played, by (board, seat, suit).
    trumps: NDArray[np.integer]  # By board, an index into `DENOMINATIONS`.
    declarers: Seats
    leaders: Seats  # Who has led, or is to lead, to the current trick.
    trick: Cards  # The cards of the current trick, by (board, turn). It has up to three.
    declarers_tricks: NDArray[np.integer]  # The finished tricks that declarer's side has won.
    cards_played: int = 0

    @classmethod
    def start(cls, deals: Holdings, trumps: NDArray[np.integer], declarers: Seats) -> Self:
        """Return the state before the opening lead. One trump suit or declarer may serve all."""
        trumps, declarers = (np.broadcast_to(each, len(deals)) for each in (trumps, declarers))
        no_cards = np.empty((len(deals), 0), dtype=np.int8)
        no_tricks = np.zeros(len(deals), dtype=np.int8)
        return cls(deals, trumps, declarers, clockwise(declarers, LHO), no_cards, no_tricks)

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, boards: slice | NDArray[np.integer] | NDArray[np.bool_]) -> "PlayState":
        """Return the state of some of the boards."""
        return PlayState(
            self.hands[boards],
            self.trumps[boards],
            self.declarers[boards],
            self.leaders[boards],
            self.trick[boards],
            self.declarers_tricks[boards],
            self.cards_played,
        )

    @property
    def tricks_left(self) -> int:
        """Count the tricks that are not finished, the current one among them."""
        return TRICKS - self.cards_played // 4

    @cached_property
    def to_play(self) -> Seats:
        """Return the seat whose hand the next card comes from, which may be dummy's."""
        return clockwise(self.leaders, self.trick.shape[1])

    @property
    def legal(self) -> Holdings:
        """Return the cards that may be played next, by (board, suit)."""
        return self._legal_bits.copy().view(np.uint16).reshape(-1, 4)

    @cached_property
    def _place(self) -> NDArray[np.integer]:
        """Return where the hand to play stands among those of `_as_bits`."""
        return np.asarray(np.arange(0, 4 * len(self), 4) + self.to_play)

    @cached_property
    def _hand(self) -> NDArray[np.uint64]:
        return _as_bits(self.hands).take(self._place)

    @property
    def _legal_bits(self) -> NDArray[np.uint64]:
        if not self.trick.shape[1]:
            return self._hand
        in_suit_led = self._hand & _BITS_OF_ITS_SUIT.take(self.trick[:, 0])
        is_void = in_suit_led == 0
        return np.asarray(in_suit_led | self._hand * is_void)

    def holds(self, cards: Cards) -> NDArray[np.bool_]:
        """Tell whether each board's card is in the hand that is to play."""
        return np.asarray(self._hand & _BIT.take(cards) != 0)

    def allows(self, cards: Cards) -> NDArray[np.bool_]:
        """Tell whether each board's card is held and is no revoke. `NO_CARD` is never allowed."""
        return np.asarray(self._legal_bits & _BIT.take(cards) != 0)

    def after(self, cards: Cards) -> "PlayState":
        """Return the state once each board's card is played. It is not checked: see `allows`."""
        cards = np.full(len(self), cards)
        hands, leaders, won = self.hands.copy(), self.leaders, self.declarers_tricks
        _as_bits(hands)[self._place] = self._hand & ~_BIT.take(cards)
        trick = np.concatenate([self.trick.T, cards[None]]).T
        if trick.shape[1] == 4:
            leaders = clockwise(leaders, winning_turn(trick, self.trumps))
            trick, won = trick[:, :0], won + (side(leaders) == side(self.declarers))
        played = self.cards_played + 1
        return PlayState(hands, self.trumps, self.declarers, leaders, trick, won, played)


def _as_bits(hands: Holdings) -> NDArray[np.uint64]:
    """Return each hand as one number, board after board, sharing memory where that can be."""
    return np.ascontiguousarray(hands, dtype=np.uint16).reshape(-1).view(np.uint64)


def encode(plays: pl.Series) -> Cards:
    """Return the `play` column as codes, by (board, turn). A word that is no card is `NO_CARD`."""
    texts = plays.cast(pl.String).fill_null("")
    text = np.frombuffer(f" {texts.str.join(' ').item()}  ".encode(), dtype=np.uint8)
    is_space = text <= ord(" ")
    starts = np.flatnonzero(is_space[:-1] > is_space[1:]) + 1
    codes = _CARD_SPELLED.take(text.take(starts) | text.take(starts + 1).astype(np.uint16) << 8)
    codes[~is_space.take(starts + 2)] = NO_CARD
    ends = np.cumsum(texts.str.len_bytes().to_numpy().astype(np.int64) + 1)
    lengths = np.diff(np.searchsorted(starts, ends), prepend=0)
    if (lengths > len(CARDS)).any():
        turns = np.arange(len(codes)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        codes = codes[turns < len(CARDS)]
    cards = np.full((len(plays), len(CARDS)), NO_CARD, dtype=np.int8)
    cards[np.arange(len(CARDS)) < lengths[:, None]] = codes
    return cards


def decode(cards: Cards) -> pl.Series:
    """Return codes by (board, turn) as the `play` column has them. No cards give null."""
    words = np.pad(_SPELLING.take(cards), ((0, 0), (0, 1)), constant_values=ord("\n"))
    text = words.tobytes().translate(None, b"\0").decode()
    plays = pl.Series("play", [text]).str.split("\n").explode().head(len(cards))
    return plays.str.strip_suffix(" ").replace("", None)


def first_cards(cards: Cards, counts: NDArray[np.integer]) -> Cards:
    """Return plays cut short, each after so many cards."""
    return np.where(np.arange(cards.shape[1]) < counts[:, None], cards, np.int8(NO_CARD))


def winning_turn(tricks: Cards, trumps: NDArray[np.integer]) -> Seats:
    """Return the steps from leader to winner, for tricks whose cards are in the order played."""
    best, winners = tricks[..., 0], np.zeros(tricks.shape[:-1], dtype=np.int8)
    for turn in range(1, tricks.shape[-1]):
        card = tricks[..., turn]
        suit = card // len(RANKS)
        # Within a suit, the higher card has the higher code. Of another suit, only a trump wins.
        follows = suit == best // len(RANKS)
        beats = (follows & (card > best)) | (~follows & (suit == trumps))
        best, winners = np.where(beats, card, best), np.maximum(winners, beats * np.int8(turn))
    return winners
