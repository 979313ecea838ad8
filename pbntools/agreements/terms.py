"""The terms of which a meaning is made: `5+ H`, `15-17`, `bal`, `no 4M`, `forcing`.

Each is a pattern, and a function that gives its part of the meaning. A function gives None where
the term is not certain, as `4M` is not once a major has been bid.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations, product
from math import ceil, floor
from typing import TypeVar

from pbntools.agreements.meaning import GAME, TRUMPS, Context, Meaning
from pbntools.bridge.calls import CALLS, DENOMINATION, FIRST_BID, NO_CALL
from pbntools.bridge.cards import CLUBS, DIAMONDS, HEARTS, SPADES, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.core.words import listed

Found = re.Match[str]
Reader = Callable[[Found, Context], Meaning | None]
_Reader = TypeVar("_Reader", bound=Reader)
TERMS: list[tuple[re.Pattern[str], Reader]] = []

LETTER = r"(?-i:o[Mm]|[MmXYZT])"
_SUIT = (
    r"(?P<suit>!?[♠♥♦♣]|![shdc]|spades?|hearts?|diamonds?|clubs?|trumps?|support|major|minor|[shdc]"
    rf"|{LETTER})"
)
_MOST = 99
# What a word before a number adds to it at each end of a span, or None if it leaves that end open.
_BOUNDS = {
    **dict.fromkeys(("at least", "minimum", "min", ">="), (0, None)),
    **dict.fromkeys(("at most", "up to", "maximum", "max", "<="), (None, 0)),
    **dict.fromkeys(("no", "denies", "less than", "fewer than", "under", "<"), (None, -1)),
    **dict.fromkeys(("more than", "over", ">"), (1, None)),
    **dict.fromkeys(("exactly", "exact"), (0, 0)),
}
_AMOUNT = (
    rf"(?:(?P<bound>{'|'.join(_BOUNDS)}) ?)?"
    r"(?P<first>\d{1,2})(?:(?: ?- ?| to )(?P<last>\d{1,2})|(?P<sign> ?\+|-(?!cards?)))?"
)
_PAIRS = {"M": (SPADES, HEARTS), "m": (DIAMONDS, CLUBS)}
_SYNONYMS = {"major": "M", "minor": "m", "trump": TRUMPS, "support": TRUMPS}
_BOTH = r"(?:both )?(?P<pair>majors|minors|(?-i:MM|mm))"
_FLAT = "any 4333 + any 4432 + any 5332"
BALANCED = f"shape(hand, {_FLAT})"
_COUNTED = "key ?cards?|aces?|(?:side )?kings?|controls?"
# Robots count 3, 2 and 1 for a void, singleton and doubleton, and take 1 off for an honour in one.
_FEWEST_TOTAL = " + ".join(f"({s}(hand) < 2) + 2 * ({s}(hand) == 0)" for s in SUIT_NAMES)
_SUIT_WORDS = {"biddable": 4, "rebiddable": 5, "strong rebiddable": 5, "twice rebiddable": 6}
_NARROW = 5
_LEAST_BARE_POINTS = 9  # A bare `5-7` or `6+` may be the length of a suit.


def _term(pattern: str) -> Callable[[_Reader], _Reader]:
    """Add a term. Those that were added first are tried first."""

    def add(reader: _Reader) -> _Reader:
        TERMS.append((re.compile(rf"(?:{pattern})(?![\w/(])", re.IGNORECASE), reader))
        return reader

    return add


def suit_of(letter: str, context: Context) -> int | None:
    """Return the suit that a letter such as H, M, oM or T stands for, if that is fixed."""
    letters = dict(zip(SUITS, range(4), strict=True)) | dict(context.letters)
    if letter[0] == "o" and letter[1] in letters:
        return sum(_PAIRS[letter[1]]) - letters[letter[1]]
    return letters.get(letter)


def _suits(found: Found, context: Context) -> tuple[int, ...]:
    """Return the suit that a term names; or both majors or minors, if it means either of them."""
    word = found["suit"].removeprefix("!")
    for suit, (letter, symbol, name) in enumerate(
        zip(SUITS, SUIT_SYMBOLS, SUIT_NAMES, strict=True)
    ):
        if word.lower() in (letter.lower(), symbol, name, name[:-1]):
            return (suit,)
    letter, own = _SYNONYMS.get(word.lower().removesuffix("s"), word), DENOMINATION[context.call]
    bound, pair = suit_of(letter, context), _PAIRS.get(letter, ())
    if bound is not None and (letter == word or not pair or bound == own):
        return (bound,)
    is_denial = (found.groupdict().get("bound") or "").lower() in ("no", "denies")
    return () if set(pair) & {*context.named_suits, *(() if is_denial else [own])} else pair


def _one_suit(found: Found, context: Context) -> int | None:
    """Return the one suit that a term names, or the suit bid if it names none."""
    suits = (
        _suits(found, context) if found.groupdict().get("suit") else [DENOMINATION[context.call]]
    )
    return int(suits[0]) if len(suits) == 1 and 0 <= suits[0] < 4 else None


def _span(found: Found) -> tuple[int, int]:
    first, bound, sign = int(found["first"]), (found["bound"] or "").lower(), found["sign"] or ""
    if found["last"]:
        return first, int(found["last"])
    below, above = _BOUNDS.get(bound) or ((0, None) if "+" in sign else (None if sign else 0, 0))
    return 0 if below is None else first + below, _MOST if above is None else first + above


def is_plain(found: Found) -> bool:
    """Tell whether a term's amount, if it has one, is in order and bounded in only one way."""
    if not found.groupdict().get("first") or "bound" not in found.groupdict():
        return True
    if found["last"]:
        return not found["bound"] and int(found["first"]) <= int(found["last"])
    return not (found["bound"] and found["sign"]) or found["bound"].lower() in ("no", "at least")


def _within(low: int, high: int, amount: str, unit: str) -> Meaning:
    """Return the meaning that an amount, which is an expression, lies in a span."""
    low = max(low, 0)
    words = f"{low}+" if high >= _MOST else str(low) if low == high else f"{low}-{high}"
    test = f"{amount} >= {low}" + ("" if high >= _MOST else f" and {amount} <= {high}")
    return Meaning(words=f"{words} {unit}" if high >= 0 else "no hand", test=test)


def length(suit: int, low: int, high: int = _MOST) -> Meaning:
    return _within(low, high, f"{SUIT_NAMES[suit]}(hand)", SUIT_SYMBOLS[suit])


def hcp(low: int, high: int = _MOST) -> Meaning:
    return _within(low, high, "hcp(hand)", "HCP")


def either(meanings: list[Meaning]) -> Meaning:
    words = " or ".join(meaning.words for meaning in meanings)
    return Meaning(words=words, test=" or ".join(f"({meaning.test})" for meaning in meanings))


def _all_of(meanings: list[Meaning], words: str = "") -> Meaning:
    words = words or ", ".join(meaning.words for meaning in meanings)
    return Meaning(words=words, test=" and ".join(f"({meaning.test})" for meaning in meanings))


def _shaped(shapes: str, words: str) -> Meaning:
    return Meaning(words=words, test=f"shape(hand, {shapes})")


@_term(rf"{_AMOUNT} ?(?:hcps?|points|pts) together")
def _together(found: Found, context: Context) -> Meaning | None:
    if context.partners_hcp is None:
        return None
    low, high = _span(found)
    return hcp(low - context.partners_hcp, high if high == _MOST else high - context.partners_hcp)


@_term(rf"{_AMOUNT} ?(?:hcps?|points|pts) apart from 1NT")
def _apart_from_notrump(found: Found, context: Context) -> Meaning | None:
    """Read a span of points, less those with which the card opens 1NT."""
    if not context.notrump_hcp:
        return None
    (low, high), (fewest, most) = _span(found), context.notrump_hcp
    spans = [(low, min(high, fewest - 1)), (max(low, most + 1), high)]
    return either([hcp(*span) for span in spans if span[0] <= span[1]] or [hcp(low, high)])


@_term(rf"{_AMOUNT} ?(?:total points|tp)")
def _total_points(found: Found, _: Context) -> Meaning:
    low, high = _span(found)
    most = "" if high == _MOST else f" and hcp(hand) + {_FEWEST_TOTAL} <= {high}"
    return replace(_within(low, high, "", "total points"), test=f"points(hand) >= {low}{most}")


@_term(rf"hcp:? ?{_AMOUNT}")
@_term(rf"{_AMOUNT} ?(?:hcps?|points|pts|high[ -]card points)")
def _points(found: Found, _: Context) -> Meaning | None:
    return None if (found["bound"] or "").lower() in ("no", "denies") else hcp(*_span(found))


@_term(r"(?P<end>min|max)(?:imum)?(?! ?\d)")
def _end_of_range(found: Found, context: Context) -> Meaning | None:
    """Read the lower or upper half of a narrow range. The middle of it is in both."""
    if not context.own_hcp or (low := context.own_hcp[0]) + _NARROW < (high := context.own_hcp[1]):
        return None
    middle = (low + high) / 2
    return hcp(low, floor(middle)) if found["end"].lower() == "min" else hcp(ceil(middle), high)


@_term(r"(?P<first>\d\d)-(?P<last>\d\d) ?NT")
def _notrump_range(found: Found, context: Context) -> Meaning:
    return _all_of([hcp(int(found["first"]), int(found["last"])), _semi_balanced(found, context)])


@_term(r"any(?: shape| hand| distribution)?")
def _any_shape(*_: object) -> Meaning:
    return Meaning(words="any shape")


@_term(r"bal(?:anced)?")
def _balanced(*_: object) -> Meaning:
    return Meaning(words="balanced", test=BALANCED)


@_term(r"(?:semi[ -]?|\(semi-?\) ?)bal(?:anced)?")
def _semi_balanced(*_: object) -> Meaning:
    return _shaped(f"{_FLAT} + any 5422 + any 6322", "balanced or nearly")


@_term(r"unb(?:al(?:anced)?)?|not balanced")
def _unbalanced(*_: object) -> Meaning:
    return Meaning(words="unbalanced", test=f"not {BALANCED}")


@_term(rf"(?:(?P<one>[4-7])\+?[-/]?(?P<other>[4-7])\+? ?)?{_BOTH}")
def _two_suiter(found: Found, _: Context) -> Meaning:
    letter = "M" if found["pair"].lower() == "majors" or found["pair"] == "MM" else "m"
    lengths = int(found["one"] or 4), int(found["other"] or 4)
    ways = [
        _all_of([*map(length, _PAIRS[letter], way)]) for way in sorted({lengths, lengths[::-1]})
    ]
    pair = "majors" if letter == "M" else "minors"
    return replace(either(ways), words=f"{max(lengths)}-{min(lengths)} or longer in the {pair}")


@_term(r"\d=\d=\d=\d|\d-\d-\d-\d|\d{4}|\d\d\(\d\d\)|\(\d\d\)\d\d|\d\(\d{3}\)|\(\d{4}\)")
def _shape(found: Found, _: Context) -> Meaning | None:
    digits = re.sub(r"\D", "", text := found[0])
    if sum(map(int, digits)) != 13:
        return None
    if not {"(", "="} & set(text) and list(digits) == sorted(digits, reverse=True):
        return _shaped(f"any {digits}", f"{'-'.join(digits)} in any order")
    groups = [permutations(free or one) for free, one in re.findall(r"\((\d+)\)|(\d)", text)]
    shapes = sorted({"".join(sum(way, ())) for way in product(*groups)}, reverse=True)
    words = listed(["=".join(shape) for shape in shapes], "or") if len(shapes) < 4 else text
    return _shaped(" + ".join(shapes), words)


@_term(rf"(?P<numbers>\d(?:(?: or |/)\d){{1,3}}) (?P<what>{_COUNTED})")
@_term(rf"{_AMOUNT} (?P<what>{_COUNTED})")
def _honours(found: Found, context: Context) -> Meaning | None:
    what = found["what"].lower().removesuffix("s")
    amount, unit = f"{what}s(hand)", what if re.match("1 [^o]", found[0]) else f"{what}s"
    if what.startswith(("key", "side")):
        if (trumps := suit_of(TRUMPS, context)) is None:
            return None
        king = f"kings(hand, {SUIT_NAMES[trumps]})"
        amount = f"aces(hand) + {king}" if what.startswith("key") else f"kings(hand) - {king}"
        unit = f"{unit.replace('keycard', 'key card')} for {SUIT_SYMBOLS[trumps]}"
    if not found.groupdict().get("numbers"):
        return _within(*_span(found), amount, unit)
    numbers = re.findall(r"\d", found["numbers"])
    test = " or ".join(f"{amount} == {number}" for number in numbers)
    return Meaning(words=f"{listed(numbers, 'or')} {unit}", test=test)


@_term(r"(?:(?P<no>no|without) |with )?(?:the )?(?:trump queen|queen of trumps)")
def _trump_queen(found: Found, context: Context) -> Meaning | None:
    if (trumps := suit_of(TRUMPS, context)) is None:
        return None
    words = f"{'no' if found['no'] else 'the'} {SUIT_SYMBOLS[trumps]}Q"
    return Meaning(
        words=words, test=f"queens(hand, {SUIT_NAMES[trumps]}) == {int(not found['no'])}"
    )


@_term(rf"{_AMOUNT}[ -]?(?:cards? |c(?=(?-i:[Mm])))?(?:in )?(?:an? )?{_SUIT}")
def _length(found: Found, context: Context) -> Meaning | None:
    (low, high), suits = _span(found), _suits(found, context)
    lengths = [length(suit, low, high) for suit in suits]
    return (either if low else _all_of)(lengths) if lengths else None


@_term(r"(?P<bound>no) (?P<suit>major)")
def _no_major(found: Found, context: Context) -> Meaning | None:
    is_either = len(_suits(found, context)) == 2
    return _all_of([length(suit, 0, 3) for suit in _PAIRS["M"]]) if is_either else None


@_term(rf"(?P<word>{'|'.join(_SUIT_WORDS)}) {_SUIT}")
def _biddable(found: Found, context: Context) -> Meaning | None:
    suit = _one_suit(found, context)
    return None if suit is None else length(suit, _SUIT_WORDS[found["word"].lower()])


@_term(rf"solid (?P<cards>\d)-card {_SUIT}")
def _solid(found: Found, context: Context) -> Meaning | None:
    if (suit := _one_suit(found, context)) is None:
        return None
    top = Meaning(words="headed by AKQ", test=f"top3(hand, {SUIT_NAMES[suit]}) == 3")
    return _all_of([length(suit, int(found["cards"])), top])


@_term(rf"(?P<word>singleton|void)(?: in)? {_SUIT}")
@_term(rf"(?P<word>spl(?:inter)?)(?:(?: in)? {_SUIT})?")
def _shortage(found: Found, context: Context) -> Meaning | None:
    low, high = {"singleton": (1, 1), "void": (0, 0)}.get(found["word"].lower(), (0, 1))
    return None if (suit := _one_suit(found, context)) is None else length(suit, low, high)


@_term(rf"(?P<no>no )?stop(?:per)?(?: in)? {_SUIT}")
def _stopper(found: Found, context: Context) -> Meaning | None:
    if (suit := _one_suit(found, context)) is None:
        return None
    name = SUIT_NAMES[suit]
    guarded = enumerate(("aces", "kings", "queens", "jacks"))
    test = " or ".join(f"{top}(hand, {name}) and {name}(hand) > {above}" for above, top in guarded)
    words = f"{'no' if found['no'] else 'a'} stopper in {SUIT_SYMBOLS[suit]}"
    return Meaning(words=words, test=f"not ({test})" if found["no"] else test)


@_term(rf"longest {_SUIT}")
def _longest(found: Found, context: Context) -> Meaning | None:
    if (suit := _one_suit(found, context)) is None:
        return None
    tests = [f"{SUIT_NAMES[suit]}(hand) >= {name}(hand)" for name in SUIT_NAMES]
    return Meaning(words=f"no suit longer than {SUIT_SYMBOLS[suit]}", test=" and ".join(tests))


@_term(rf"(?:agrees|agr|s/a)(?: for)? {_SUIT}")
def _agrees(found: Found, context: Context) -> Meaning | None:
    suit = _one_suit(found, context)
    return None if suit is None else Meaning(words=f"agrees {SUIT_SYMBOLS[suit]}", agrees=suit)


@_term(r"fg|gf|game[ -]?forc(?:e|ing)|forcing to (?:game|(?P<bid>[1-7][shdcn])t?)")
def _forcing_to(found: Found, _: Context) -> Meaning:
    bid = CALLS.index(found["bid"].upper().replace("N", "NT")) if found["bid"] else GAME
    return Meaning(words=f"forcing to {'game' if bid == GAME else CALLS[bid]}", forces_to=bid)


@_term(r"nf|(?:non[ -]?|not )forcing")
def _not_forcing(*_: object) -> Meaning:
    return Meaning(words="not forcing")


@_term(r"forcing(?: (?:for )?(?:one|1) round)?|f1r?|f")
def _forcing(_: Found, context: Context) -> Meaning:
    is_bid = context.call >= FIRST_BID
    return Meaning(words="forcing", forces_to=context.call + 1 if is_bid else NO_CALL)


@_term(r"to play|t/p|s/o|sign[ -]?off")
def _sign_off(*_: object) -> Meaning:
    return Meaning(words="to play", is_sign_off=True)


@_term(r"forced|mandatory")
def _forced(*_: object) -> Meaning:
    return Meaning(words="forced", is_forced=True)


@_term(r"artificial|art|conv")
def _artificial(*_: object) -> Meaning:
    return Meaning(words="artificial", is_artificial=True)


@_term(r"transfer|trf")
def _transfer(found: Found, context: Context) -> Meaning:
    return replace(_forcing(found, context), words="a transfer", is_artificial=True)


@_term(r"nat(?:ural)?")
def _natural(found: Found, context: Context) -> Meaning | None:
    if (suit := _one_suit(found, context)) is None or not context.is_own_suit:
        return None  # It may be a raise or a preference.
    return length(suit, 3 if CALLS[context.call] in ("1C", "1D") else 4)


@_term(_AMOUNT)
def _bare_points(found: Found, context: Context) -> Meaning | None:
    low, high = _span(found)
    is_range = low < high and not found["bound"] and found["sign"] != "-"
    is_large = (low if high == _MOST else high) >= _LEAST_BARE_POINTS or (low == 0 and high > 5)
    return hcp(low, high) if is_range and is_large and context.has_bare_points else None
