"""The bridge functions of the condition language: `hcp(north)`, `shape(south, any 4333)`..."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import (
    NOTRUMP,
    RANKS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    SUITS,
    SYMBOLS_TO_LETTERS,
)
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import TRICKS
from pbntools.bridge.scoring import score
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.query import measures
from pbntools.query.condition_words import Word, Words
from pbntools.query.conditions import (
    CARD_PLAYERS,
    ROLES,
    Count,
    Number,
    RandomNumber,
    Term,
    Tricks,
    operation,
)

Scales = Mapping[str, tuple[int, ...]]

PLAYERS = (*SEAT_NAMES, *ROLES)
SUITS_BY_NAME = {
    name: suit for suit, plural in enumerate(SUIT_NAMES) for name in (plural, plural[:-1])
}
STRAINS_BY_NAME = SUITS_BY_NAME | {"notrumps": NOTRUMP, "notrump": NOTRUMP}
_ALTERNATES = ("ten", "jack", "queen", "king", "ace", "top2", "top3", "top4", "top5", "c13")
_SYNONYMS = {name: f"pt{number}" for number, name in enumerate(_ALTERNATES)}
_SYNONYMS |= {
    f"{name}s": _SYNONYMS.get(name, name)
    for name in (*_ALTERNATES[:5], "hcp", "control", "loser", "trick", "imp")
}
_WHOLE_HAND = (0, 1, 2, 3)

# These take an expression as their last argument, which the parser reads.
ON_NUMBERS = ("imp", "rnd", "score")
FUNCTIONS = (
    *(*SUITS_BY_NAME, *measures.CARD_SCALES, *measures.HOLDING_SCALES, *_SYNONYMS),
    *("shape", "hascard", "trick", *ON_NUMBERS),
)
RESERVED = (*FUNCTIONS, *SEAT_NAMES, *STRAINS_BY_NAME, "any")


def function_name(word: Word) -> str:
    return _SYNONYMS.get(word.key, word.key)


def players_of(words: Words) -> tuple[str, ...]:
    """Return the seats and roles that this kind of condition may name."""
    return (*PLAYERS, *CARD_PLAYERS) if words.is_of_cards else PLAYERS


def read_player(words: Words) -> str:
    return words.choose(players_of(words), "a seat")


def read_call(words: Words, scales: Scales) -> Term:
    """Read a function of one player's hand, from its name to its closing bracket."""
    word = words.take()
    name = function_name(word)
    arguments = {
        "shape": ", any 4333 + 54xx",
        "hascard": ", QS",
        "quality": ", spades",
        "trick": ", notrumps",
    }
    example = f"{word.key}(north{arguments.get(name, '')})"
    words.expect("(", example)
    player = read_player(words)
    if name in arguments:
        words.expect(",", example)

    term: Term
    if name in SUITS_BY_NAME:
        term = length(player, SUITS_BY_NAME[name])
    elif name == "shape":
        lengths = [length(player, suit) for suit in range(3)]  # Three suits give the fourth.
        term = operation("lookup", *lengths, table=_read_shapes(words))
    elif name == "hascard":
        term = _held(read_card(words), player)
    elif name == "trick":
        strain = words.choose(STRAINS_BY_NAME, "a strain", [*SUIT_NAMES, "notrumps"])
        term = Tricks(player, STRAINS_BY_NAME[strain])
    elif name == "cccc":
        # The first doubleton earns nothing, and a 4333 hand loses half a point.
        short = Count(player, _WHOLE_HAND, "shortness", measures.SHORTNESS)
        deduction = operation("?", short, Number(100), Number(50))
        term = operation("-", _count(player, _WHOLE_HAND, name, scales), deduction)
    elif name == "quality" or words.skip(","):
        suit = SUITS_BY_NAME[words.choose(SUITS_BY_NAME, "a suit", SUIT_NAMES)]
        term = _count(player, (suit,), name, scales)
    else:
        term = _count(player, _WHOLE_HAND, name, scales)
    words.expect(")", example)
    return term


def read_scores(words: Words) -> measures.Table:
    """Read the vulnerability and contract of `score`, and return the scores by tricks taken."""
    example = "score(vul, x3N, 9)"
    vulnerable = words.choose(("nv", "vul"), "the vulnerability") == "vul"
    words.expect(",", example)
    contract = re.fullmatch("x([1-7])([cdhs]|nt?)", words.next.key)
    if not contract:
        words.unexpected("a contract", "Write it as x3N or x4S")
    words.take()
    words.expect(",", example)
    code = CONTRACTS.index(contract[1] + contract[2][0].upper().replace("N", "NT"))
    return score(np.array(code), np.arange(TRICKS + 1), vulnerable)


def random_below(limit: Term, words: Words, word: Word) -> Term:
    """Return the term for one `rnd`. Its place in the text salts it, so that each is distinct."""
    place = f"{word.start} {words.text}".encode(errors="replace")
    return operation("%", RandomNumber(int.from_bytes(sha256(place).digest())), limit)


def length(player: str, suit: int) -> Count:
    return Count(player, (suit,), "length", measures.LENGTH)


def _count(player: str, suits: tuple[int, ...], name: str, scales: Scales) -> Count:
    if name in scales:
        return _cards(player, suits, scales[name])
    return Count(player, suits, name, measures.HOLDING_SCALES[name]())


def _cards(player: str, suits: tuple[int, ...], worth: tuple[int, ...]) -> Count:
    return Count(player, suits, str(worth), measures.by_card(worth))


def _held(card: str, player: str) -> Count:
    """Return a count that is 1 if the player holds the card, and otherwise 0."""
    higher_ranks = RANKS[::-1].index(card[1])
    return _cards(player, (SUITS.index(card[0]),), (0,) * higher_ranks + (1,))


def read_card(words: Words) -> str:
    """Read a card as `dealer` writes it (`QS`), or as others do (`SQ`, `10H`, `♠Q`)."""
    first = words.next
    card = words.take().text
    if card and (card in SUIT_SYMBOLS or words.next.text in SUIT_SYMBOLS):
        card += words.take().text
    card = card.upper().replace("10", "T").translate(SYMBOLS_TO_LETTERS)
    rank, suit = (card[1:], card[:1]) if card[:1] in SUITS else (card[:1], card[1:])
    if len(card) != 2 or rank not in RANKS or suit not in SUITS:
        words.refuse(first, "Expected a card. Write its rank, then its suit, as in QS or TH")
    return suit + rank


def _read_shapes(words: Words) -> NDArray[np.bool_]:
    """Read a list of shapes into a table by spades, hearts and diamonds. Later items prevail."""
    listed = np.zeros((14, 14, 14), dtype=bool)
    while True:
        wanted = words.take().key == "+" if words.next.key in ("+", "-") else True
        in_any_order = words.skip("any")
        word = words.next
        if not re.fullmatch("([0-9x]{4})+", word.key):
            words.unexpected("a shape", "Write four lengths or x, as in 5431, 55xx or any 4333")
        for shape in re.findall("....", words.take().key):  # Shapes may have no space between.
            cards = sum(int(digit) for digit in shape if digit != "x")
            if cards > 13 or (cards < 13 and "x" not in shape):
                words.refuse(word, f"The shape {shape} has {cards} cards. A hand has 13")
            for order in set(permutations(shape)) if in_any_order else [tuple(shape)]:
                listed[_fits(order)] = wanted
            wanted, in_any_order = True, False
        if not (words.skip(",") or words.next.key in ("+", "-") or words.next.is_name):
            return listed


@cache
def _fits(shape: tuple[str, ...]) -> NDArray[np.bool_]:
    three = np.indices((14, 14, 14))
    fits = np.ones(three.shape[1:], dtype=bool)
    for digit, length in zip(shape, [*three, 13 - three.sum(axis=0)], strict=True):
        if digit != "x":
            fits &= length == int(digit)
    return fits
