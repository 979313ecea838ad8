"""The words that pbntools adds to `dealer`'s language: the contract, the result, the lead and fits.

None is reserved, so a script may use any of them as a name of its own.
"""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from numpy.typing import ArrayLike

from pbntools.bridge.cards import CARD_NAMES, DENOMINATIONS, SUIT_NAMES, SUITS
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, DOUBLED, LEVEL, TRICKS_NEEDED
from pbntools.bridge.seats import PARTNER, SEAT_NAMES, clockwise
from pbntools.query.condition_functions import (
    STRAINS_BY_NAME,
    length,
    read_card,
    read_player,
)
from pbntools.query.condition_words import Words
from pbntools.query.conditions import CARD_PLAYERS, ROLES, Number, Recorded, Term, Tricks, operation
from pbntools.query.typed_names import contract_in, strain_in

_CONTRACT, _LEAD, _TAKEN = Recorded("contract"), Recorded("lead"), Recorded("tricks")
_LONGEST_CONTRACT = len("7 notrumps redoubled by North")


def read_table_word(words: Words) -> Term:
    """Read one of the `TABLE_WORDS`, with its argument if it takes one."""
    name = words.take().key
    if name in _VALUES:
        return _VALUES[name]
    argument, read = _FUNCTIONS[name]
    words.expect("(", f"{name}({argument})")
    term = read(words)
    words.expect(")", f"{name}({argument})")
    return term


def _by_contract(values: ArrayLike) -> Term:
    return operation("lookup", _CONTRACT, table=np.asarray(values)[: len(CONTRACTS)])


def _contract(words: Words) -> Term:
    """Read a contract, perhaps with its declarer. `4S` is doubled or not, and `4SX` is doubled."""
    first, text = words.next, ""
    while words.next.text not in (")", "") and len(text) < _LONGEST_CONTRACT:
        text += words.take().text
    if not (typed := contract_in(text.lstrip("xX"))):  # `dealer` writes 3NT as x3N.
        words.refuse(first, "Expected a contract. Write it as 3NT, 4S or 2HX")
    fits = _by_contract([typed.name in (contract, contract.rstrip("X")) for contract in CONTRACTS])
    if typed.declarer is None:
        return fits
    return operation("and", fits, operation("==", Recorded("declarer"), Number(typed.declarer)))


def _strain(words: Words) -> Term:
    if (name := strain_in(words.next.text)) is None:
        name = DENOMINATIONS[
            STRAINS_BY_NAME[words.choose(STRAINS_BY_NAME, "a strain", [*SUIT_NAMES, "notrumps"])]
        ]
    else:
        words.take()
    return _by_contract(DENOMINATIONS.index(name) == DENOMINATION)


def read_card_test(card: Term, words: Words) -> Term:
    """Read `QS`, a suit or `trumps`, and return the test of whether a card is that."""

    def is_a(suit_or_card: str) -> Term:
        fits = np.array([name.startswith(suit_or_card) for name in CARD_NAMES])
        return operation("lookup", card, table=fits)

    if words.skip("trumps") or words.skip("trump"):
        return operation("!=", _in_trumps(lambda suit: is_a(SUITS[suit])), Number(0))
    if words.after_next.text == ")" and (suit := strain_in(words.next.text)) in SUITS:
        words.take()
        return is_a(suit)
    return is_a(read_card(words))


def _trumps(words: Words) -> Term:
    return _in_trumps(partial(length, read_player(words)))


def _in_trumps(value: Callable[[int], Term]) -> Term:
    """Return the term that is `value` of the trump suit, or 0 in notrump."""
    terms = [operation("*", _by_contract(suit == DENOMINATION), value(suit)) for suit in range(4)]
    return reduce(partial(operation, "+"), terms)


def _in_best_fit(words: Words, value: Callable[[tuple[str, str], int], Term]) -> Term:
    """Read a seat, and return `value` of its side's longest suit: the higher suit in a tie."""
    player = read_player(words)
    pair = player, _partner(player)
    longest, chosen = _fit(pair, 0), value(pair, 0)
    for suit in range(1, 4):
        is_longer = operation(">", fit := _fit(pair, suit), longest)
        longest = operation("?", is_longer, fit, longest)
        chosen = operation("?", is_longer, value(pair, suit), chosen)
    return chosen


def _fit(pair: tuple[str, str], suit: int) -> Term:
    return operation("+", *(length(player, suit) for player in pair))


def _most_tricks(pair: tuple[str, str], suit: int) -> Term:
    one, other = (Tricks(player, suit) for player in pair)
    return operation("?", operation(">", one, other), one, other)


def _partner(player: str) -> str:
    if player in CARD_PLAYERS:
        return next(other for other in CARD_PLAYERS if other != player)
    if player not in ROLES:
        return SEAT_NAMES[clockwise(SEAT_NAMES.index(player), PARTNER)]
    column, steps = ROLES[player]
    return next(role for role, seat in ROLES.items() if seat == (column, clockwise(steps, PARTNER)))


_VALUES: dict[str, Term] = {
    "level": _by_contract(LEVEL.clip(0)),
    "doubled": _by_contract(DOUBLED.clip(0)),
    "taken": _TAKEN,
    "made": operation(">=", _TAKEN, _by_contract(TRICKS_NEEDED)),
}
# Each function has an example of its argument, and a reader for it.
_FUNCTIONS: dict[str, tuple[str, Callable[[Words], Term]]] = {
    "contract": ("3NT", _contract),
    "strain": ("spades", _strain),
    "lead": ("QS", partial(read_card_test, _LEAD)),
    "trumps": ("declarer", _trumps),
    "fit": ("north", lambda words: _in_best_fit(words, _fit)),
    "fittricks": ("north", lambda words: _in_best_fit(words, _most_tricks)),
}
TABLE_WORDS = (*_VALUES, *_FUNCTIONS)
