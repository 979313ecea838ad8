"""The slow checks: the played cards against the deal, the contract and the result."""

import re
from dataclasses import dataclass

import numpy as np

from pbntools.calls import CONTRACTS
from pbntools.cards import RANKS, SUITS
from pbntools.formats.pbn import values
from pbntools.formats.pbn.bidding import Bidding
from pbntools.formats.pbn.deals import Deals
from pbntools.formats.pbn.games import Games
from pbntools.formats.problems import quoted
from pbntools.seats import LHO, SEAT_NAMES, SEATS

Card = tuple[int, int]  # Suit and rank.

PLAY_KINDS = ("bad-play", "revoke", "wrong-leader", "result-mismatch")
_ANNOTATION = re.compile(r"=[^=\s]*=|\$\d+|[!?]+|\^[RL]")
CARDS: dict[str, Card] = {
    suit + rank: (s, r) for s, suit in enumerate(SUITS) for r, rank in enumerate(RANKS)
}
_NAMES = {card: name for name, card in CARDS.items()}


def trump_suit(contract: str) -> int | None:
    return SUITS.index(contract[1]) if contract[1] in SUITS else None


def winner(trick: list[Card], leader: int, trumps: int | None) -> int:
    """The seat that wins a trick, which is listed by seat."""
    led = trick[leader][0]
    return max(
        range(4), key=lambda seat: (trick[seat][0] == trumps, trick[seat][0] == led, trick[seat][1])
    )


@dataclass(frozen=True)
class _Fault(Exception):
    kind: str
    message: str


def check_play(games: Games, deals: Deals, bidding: Bidding) -> None:
    tags = games.first("Play")
    for game in np.flatnonzero((tags >= 0) & deals.known).tolist():
        try:
            _check(
                games.value(tags[game]).decode().strip().upper(),
                games.section(tags[game]).decode().upper(),
                deals.holdings[game].tolist(),
                CONTRACTS[bidding.contract[game]] if bidding.contract[game] > 0 else None,
                int(bidding.declarer[game]),
                int(bidding.tricks[game]) if not bidding.unused["Result"][game] else -1,
            )
        except _Fault as fault:
            games.flag(game, "Play", fault.kind, fault.message)


def _check(
    first_seat: str,
    text: str,
    hands: list[list[int]],
    contract: str | None,
    declarer: int,
    tricks: int,
) -> None:
    """Raise the first fault: what follows it proves nothing."""
    words = _ANNOTATION.sub(" ", text).replace("10", "T").partition("*")[0].split()
    if not set(words) - {"-", "+"}:
        return
    leader = values.seat(first_seat)
    if leader < 0:
        raise _Fault("bad-play", f"The Play tag says {quoted(first_seat)}, which is not a seat.")
    played = _by_seat(words, leader, hands)
    if contract is None or declarer < 0 or "^" in text:  # The file owns up to an irregularity.
        return
    if leader != (declarer + LHO) % 4:
        message = f"{SEATS[leader]} leads, but {SEATS[declarer]} declares."
        raise _Fault("wrong-leader", message)

    won = finished = 0
    for trick in played:
        cards = [card for card in trick if card]
        if len(cards) < 4:
            break
        led = cards[leader][0]
        for seat, (suit, rank) in enumerate(cards):
            if suit != led and hands[seat][led]:
                play = f"{SEAT_NAMES[seat].title()} plays {_NAMES[suit, rank]}"
                raise _Fault("revoke", f"{play} to trick {finished + 1}, but could follow suit.")
            hands[seat][suit] ^= 1 << rank
        leader = winner(cards, leader, trump_suit(contract))
        won += (leader - declarer) % 2 == 0
        finished += 1
    if tricks >= 0 and not won <= tricks <= won + 13 - finished:
        message = f"The Result is {tricks} tricks, but declarer won {won} of the {finished} played."
        raise _Fault("result-mismatch", message)


def _by_seat(words: list[str], leader: int, hands: list[list[int]]) -> list[list[Card | None]]:
    """The tricks, each listed from North, once every card is found in its player's hand."""
    played: list[list[Card | None]] = [[None] * 4 for _ in range(0, len(words), 4)]
    seen = set()
    for turn, word in enumerate(words):
        if word in ("-", "+"):
            continue
        seat, trick = (leader + turn) % 4, turn // 4
        card = played[trick][seat] = CARDS.get(word)
        if card is None:
            raise _Fault("bad-play", f"Trick {trick + 1} has {quoted(word)}, which is not a card.")
        if card in seen or not hands[seat][card[0]] >> card[1] & 1:
            reason = "has already played" if card in seen else "does not hold"
            player = SEAT_NAMES[seat].title()
            raise _Fault(
                "bad-play", f"{player} plays {word} to trick {trick + 1}, but {reason} it."
            )
        seen.add(card)
    return played
