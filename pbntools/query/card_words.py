"""The words for one card of the play, which `cards` and `show` add to the condition language.

Three nouns name a card (`card`, `led` and `winning`), and two name a holding (`holding` and
`left`). With an argument a noun is a test, as in `led(QS)` or `left(Kx)`. `rank`, `length` and
`place` measure a noun. The other words stand alone.
"""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import CARDS, EVERY_HOLDING, LENGTH, RANKS, WHOLE_SUIT, spell
from pbntools.bridge.play import ACTIONS, TRICKS
from pbntools.query.condition_functions import FUNCTIONS, players_of, read_player
from pbntools.query.condition_words import Words
from pbntools.query.conditions import HAND, CardFact, Condition, Number, Operation, Term, operation
from pbntools.query.table_words import read_card_test

LOWEST_RANK = 2  # The ace is 14.
SOLVED_WORDS = ("dd_tricks", "dd_cost", "dd_claim")

_CARD_NOUNS, _HOLDING_NOUNS = ("card", "led", "winning"), ("holding", "left")
_QUESTIONS = ("won", "forced", "covers", "could_cover", "could_win")
_HONOURS = {name: rank for rank, name in enumerate(("ten", "jack", "queen", "king", "ace"), 10)}
_INITIALS = {name[0]: rank for name, rank in _HONOURS.items()}
_RANK_OF_CARD = np.arange(len(CARDS), dtype=np.int8) % len(RANKS) + LOWEST_RANK
_IN_A_PATTERN = {"X": "[2-9]", "H": "[TJQKA]", "?": ".", "+": ".*"}
_LONGEST_PATTERN = 2 * len(RANKS)


def is_card_word(words: Words) -> bool:
    """Tell whether the next word is one of ours. Before a bracket, `ace` and `trick` are not."""
    is_called = words.after_next.text == "("
    return words.next.key in (*CARD_WORDS, *_INITIALS) and not (
        is_called and words.next.key in FUNCTIONS
    )


def read_card_word(words: Words) -> Term:
    """Read one of the `CARD_WORDS`, with its argument if it has one."""
    name = words.take().key
    if name in _INITIALS:
        return Number(_INITIALS[name])
    if name in _ALONE and (name not in _FUNCTIONS or words.next.text != "("):
        return _ALONE[name]
    argument, read = _FUNCTIONS[name]
    example = f"{name}({argument})"
    if name in _CARD_NOUNS + _HOLDING_NOUNS:
        example += f" or {'rank' if name in _CARD_NOUNS else 'length'}({name})"
    words.expect("(", example)
    term = read(words)
    words.expect(")", example)
    return term


def hint_for(word: str) -> str:
    """Say how to write what a user may have meant by a word that is not ours."""
    action = next((action for action in ACTIONS if word.startswith(action)), None)
    meant = {"suit": "card(spades)", "seat": "role(north)", "side": "role(defender)"}
    if example := f"action({action})" if action else meant.get(word):
        return f"Write it as {example}"
    return "Use a word such as trick, turn, rank, role(dummy), action(ruff) or hcp(hand)"


def is_a_rank(condition: Condition) -> bool:
    """Tell whether a value is just the rank of some card."""
    return isinstance(condition.term, Operation) and condition.term.table is _RANK_OF_CARD


def needs_solving(condition: Condition) -> bool:
    return any(isinstance(f, CardFact) and f.name in SOLVED_WORDS for f in condition.facts)


def _card(noun: str) -> CardFact:
    return CardFact(noun, len(CARDS))


def _holding(noun: str, player: str = HAND) -> CardFact:
    return CardFact(noun, WHOLE_SUIT, player)


def _rank(noun: str) -> Term:
    return operation("lookup", _card(noun), table=_RANK_OF_CARD)


def _length(noun: str, player: str = HAND) -> Term:
    return operation("lookup", _holding(noun, player), table=LENGTH)


def _place(noun: str) -> Term:
    return CardFact(f"place_in_{noun}", len(RANKS))


def _came_from(noun: str, player: str) -> Term:
    return operation("==", CardFact(f"{noun}_seat", 3), CardFact("seat_of", 3, player))


def _read_card_test(noun: str, words: Words) -> Term:
    if words.next.key in players_of(words):
        return _came_from(noun, read_player(words))
    ranks = {str(rank): rank for rank in range(LOWEST_RANK, 11)} | _HONOURS | _INITIALS
    if words.next.key in ranks and words.after_next.text == ")":
        return operation("==", _rank(noun), Number(ranks[words.take().key]))
    return read_card_test(_card(noun), words)


def _read_role(words: Words) -> Term:
    role = words.choose([*players_of(words), "defender"], "a role", _ROLES_SHOWN)
    if role == "defender":
        return operation("or", _came_from("card", "leader"), _came_from("card", "third"))
    return _came_from("card", role)


def _read_action(words: Words) -> Term:
    action = ACTIONS.index(words.choose(ACTIONS, "an action"))
    return operation("==", CardFact("action", len(ACTIONS)), Number(action))


def _read_length(words: Words) -> Term:
    """Read `left`, or `dummy`, or `dummy, left`."""
    if words.next.key in players_of(words):
        player = read_player(words)
        return _length(_read_holding_noun(words) if words.skip(",") else "holding", player)
    return _length(_read_holding_noun(words))


def _read_holding_noun(words: Words) -> str:
    return words.choose(_HOLDING_NOUNS, "a holding")


def _read_holding_test(noun: str, words: Words) -> Term:
    player = HAND
    if words.next.key in players_of(words):
        player = read_player(words)
        words.expect(",", f"{noun}(dummy, AJx)")
    first, text = words.next, ""
    while words.next.text not in (")", "") and len(text) <= _LONGEST_PATTERN:
        text += words.take().key
    fits = _holdings_that_fit(text)
    if not fits.any():
        words.refuse(
            first,
            "Expected a holding, from the top down. Write it as KJxx, with H for any honour, "
            "? for any card, + for any further cards, or - for a void",
        )
    return operation("lookup", _holding(noun, player), table=fits)


def _holdings_that_fit(pattern: str) -> NDArray[np.bool_]:
    signs = pattern.upper().replace("10", "T")
    if signs in ("-", "VOID"):
        return np.asarray(EVERY_HOLDING == 0)
    if not re.fullmatch(rf"[{RANKS}XH?]+\+?", signs):
        return np.zeros(len(EVERY_HOLDING), dtype=bool)
    fits = re.compile("".join(_IN_A_PATTERN.get(sign, sign) for sign in signs)).fullmatch
    return np.array([bool(fits(spell(holding))) for holding in EVERY_HOLDING.tolist()])


_ROLES_SHOWN = ("declarer", "dummy", "defender", "leader", "third")
_ALONE: dict[str, Term] = {
    "number": CardFact("number", len(CARDS)),
    "turn": CardFact("turn", 4),
    **{name: CardFact(name, TRICKS) for name in ("trick", *SOLVED_WORDS)},
    **{name: operation("!=", CardFact(name, 1), Number(0)) for name in _QUESTIONS},
    "rank": _rank("card"),
    "length": _length("holding"),
    "place": _place("holding"),
    **{name: Number(rank) for name, rank in _HONOURS.items()},
}
# Each function has an example of its argument, and a reader for it.
_FUNCTIONS: dict[str, tuple[str, Callable[[Words], Term]]] = {
    **{noun: ("QS", partial(_read_card_test, noun)) for noun in _CARD_NOUNS},
    **{noun: ("KJxx", partial(_read_holding_test, noun)) for noun in _HOLDING_NOUNS},
    "rank": ("led", lambda words: _rank(words.choose(_CARD_NOUNS, "a card"))),
    "length": ("left", _read_length),
    "place": ("left", lambda words: _place(_read_holding_noun(words))),
    "role": ("dummy", _read_role),
    "action": ("ruff", _read_action),
}
CARD_WORDS = tuple({**_ALONE, **_FUNCTIONS})
