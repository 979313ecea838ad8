"""The slow checks: the played cards against the deal, the contract and the result."""

import re

import numpy as np

from pbntools.bridge.cards import CARD_NAMES, CARDS, NO_CARD, Cards, holds
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.play import TRICKS, Play
from pbntools.bridge.seats import LHO, SEAT_NAMES, SEATS, clockwise
from pbntools.formats.pbn import values
from pbntools.formats.pbn.bidding import Bidding
from pbntools.formats.pbn.deals import Deals
from pbntools.formats.pbn.games import Games
from pbntools.formats.problems import quoted

PLAY_KINDS = ("bad-play", "revoke", "wrong-leader", "result-mismatch")
_ANNOTATION = re.compile(r"=[^=\s]*=|\$\d+|[!?]+|\^[RL]")


def read_play(text: str, leader: int, hands: list[list[int]] | None) -> tuple[Cards, str | None]:
    """A Play section's cards by (trick, seat), and what is wrong with the first that was not."""
    cards = np.full((TRICKS, 4), NO_CARD, dtype=np.int8)
    seen, faults = set(), []
    for turn, word in enumerate(_words(text)):
        seat, trick, card = clockwise(leader, turn), turn // 4, CARDS.get(word)
        if card is None:
            if word not in ("-", "+"):
                faults.append(f"Trick {trick + 1} has {quoted(word)}, which is not a card.")
        elif card in seen or (hands and not holds(hands[seat], card)):
            reason = "has already played" if card in seen else "does not hold"
            player = SEAT_NAMES[seat].title()
            faults.append(f"{player} plays {word} to trick {trick + 1}, but {reason} it.")
        elif trick < TRICKS:
            cards[trick, seat] = card
        seen.add(card)
    return cards, next(iter(faults), None)


def check_play(games: Games, deals: Deals, bidding: Bidding) -> None:
    """Flag each game's first fault: what follows it proves nothing."""
    tags = games.first("Play")
    cards = np.full((len(games), TRICKS, 4), NO_CARD, dtype=np.int8)
    to_follow = np.zeros(len(games), dtype=bool)
    for game in np.flatnonzero((tags >= 0) & deals.known).tolist():
        text, declarer = games.section(tags[game]).decode(), int(bidding.declarer[game])
        if not set(_words(text)) - {"-", "+"}:
            continue
        first_seat = games.value(tags[game]).decode().strip().upper()
        leader = values.seat(first_seat)
        cards[game], fault = read_play(text, leader, deals.holdings[game].tolist())
        if leader < 0:
            fault = f"The Play tag says {quoted(first_seat)}, which is not a seat."
        if fault:
            games.flag(game, "Play", "bad-play", fault)
        # With a caret, the file owns up to an irregularity.
        elif bidding.contract[game] > PASSED_OUT and declarer >= 0 and "^" not in text:
            to_follow[game] = leader == clockwise(declarer, LHO)
            if not to_follow[game]:
                message = f"{SEATS[leader]} leads, but {SEATS[declarer]} declares."
                games.flag(game, "Play", "wrong-leader", message)

    play = Play.by_seat(cards, bidding.contract, bidding.declarer)
    revokes = play.revokes(deals.holdings)
    revoked = revokes.any(axis=(1, 2))
    for game in np.flatnonzero(to_follow & revoked).tolist():
        trick, seat = np.argwhere(revokes[game])[0].tolist()
        played = f"{SEAT_NAMES[seat].title()} plays {CARD_NAMES[cards[game, trick, seat]]}"
        games.flag(game, "Play", "revoke", f"{played} to trick {trick + 1}, but could follow suit.")

    result, won, finished = bidding.tricks, play.declarers_tricks, play.finished.sum(axis=1)
    impossible = ~bidding.unused["Result"] & ((result < won) | (result > won + TRICKS - finished))
    for game in np.flatnonzero(to_follow & ~revoked & impossible).tolist():
        message = (
            f"The Result is {result[game]} tricks, but declarer won {won[game]} of the "
            f"{finished[game]} played."
        )
        games.flag(game, "Play", "result-mismatch", message)


def _words(text: str) -> list[str]:
    return _ANNOTATION.sub(" ", text.upper()).replace("10", "T").partition("*")[0].split()
