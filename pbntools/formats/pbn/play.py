"""The checks of the played cards against the deal, the contract and the result."""

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARD_NAMES, CARDS, holds
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.play import TRICKS
from pbntools.bridge.replay import replay
from pbntools.bridge.seats import LHO, SEATS, clockwise, seat_name
from pbntools.core.play_tags import PLAYED_CARDS, plain_cards, section_cards
from pbntools.formats.pbn import values
from pbntools.formats.pbn.bidding import GameBidding
from pbntools.formats.pbn.deals import Deals
from pbntools.formats.pbn.games import Games
from pbntools.formats.problems import quoted

PLAY_KINDS = ("bad-play", "revoke", "wrong-leader", "result-mismatch")
_NOT_PLAYED = ("-", "+", "*")


def check_play(games: Games, deals: Deals, bidding: GameBidding) -> None:
    """Flag the first fault in each game's play. What follows a fault proves nothing."""
    _check_cards_in_order(games, bidding)
    sections, first_seats = games.sections("Play"), games.values("Play")
    played = replay(deals.holdings, bidding.contract, bidding.declarer, section_cards(sections))
    plain = plain_cards(sections)
    counts = plain.str.count_matches(r"[^\s*+-]\S*").to_numpy()
    # With a caret, the file owns up to an irregularity.
    to_follow = deals.known & (counts > 0) & ~sections.str.contains("^", literal=True).to_numpy()
    to_follow &= (bidding.contract > PASSED_OUT) & (bidding.declarer >= 0)

    seats, which = games.raw.distinct(*games.value_spans("Play"))
    leaders = np.array([values.seat(seat.decode().strip().upper()) for seat in seats])[which]
    in_turn = leaders == clockwise(bidding.declarer, LHO)
    doubtful = deals.known & (counts > 0) & ~(in_turn & (played.sound == counts))
    for game in np.flatnonzero(doubtful).tolist():
        leader = int(leaders[game])
        fault = _misplayed(plain[game].split(), leader, deals.holdings[game].tolist())
        if leader < 0:
            seat = quoted(first_seats[game].upper())
            fault = f"The Play tag says {seat}, which is not a seat."
        if fault:
            games.flag(game, "Play", "bad-play", fault)
        elif to_follow[game] and not in_turn[game]:
            message = f"{SEATS[leader]} leads, but {SEATS[bidding.declarer[game]]} declares."
            games.flag(game, "Play", "wrong-leader", message)
        to_follow[game] &= in_turn[game] and not fault

    # Every card that is left is held, so one that is not allowed is a revoke.
    revoked = played.sound < played.lengths
    for game in np.flatnonzero(to_follow & revoked).tolist():
        turn = played.sound[game]
        player, card = seat_name(played.players[game, turn]), CARD_NAMES[played.cards[game, turn]]
        message = f"{player} plays {card} to trick {turn // 4 + 1}, but could follow suit."
        games.flag(game, "Play", "revoke", message)

    result, won, finished = bidding.tricks, played.declarers_tricks, played.lengths // 4
    impossible = ~bidding.unused["Result"] & ((result < won) | (result > won + TRICKS - finished))
    for game in np.flatnonzero(to_follow & ~revoked & impossible).tolist():
        message = (
            f"The Result is {result[game]} tricks, but declarer won {won[game]} of the "
            f"{finished[game]} played."
        )
        games.flag(game, "Play", "result-mismatch", message)


def _check_cards_in_order(games: Games, bidding: GameBidding) -> None:
    """Flag a word that is no card, where that is what kept a play out of a Play section."""
    plays = plain_cards(games.values(PLAYED_CARDS))
    for game in (plays.is_not_null() & pl.Series(bidding.contract > PASSED_OUT)).arg_true():
        if words := [word for word in plays[game].split() if word not in CARDS]:
            message = f"The play has {quoted(words[0])}, which is not a card."
            games.flag(game, PLAYED_CARDS, "bad-play", message)


def _misplayed(words: list[str], leader: int, hands: list[list[int]]) -> str | None:
    """Describe a section's first word that is not a card of its column's hand, if there is one."""
    for cell, word in enumerate(words):
        seat, trick = clockwise(leader, cell), cell // 4 + 1
        if word in _NOT_PLAYED:
            continue
        if word not in CARDS:
            return f"Trick {trick} has {quoted(word)}, which is not a card."
        if word in words[:cell] or not holds(hands[seat], CARDS[word]):
            reason = "has already played" if word in words[:cell] else "does not hold"
            return f"{seat_name(seat)} plays {word} to trick {trick}, but {reason} it."
    return None
