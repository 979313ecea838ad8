"""The text of a meaning, read as a whole. Either all of it is understood, or none of it counts."""

import re
from dataclasses import replace
from functools import lru_cache

from pbntools.agreements.hands import condition_of
from pbntools.agreements.meaning import GAME, NO_SUIT, Context, Meaning
from pbntools.agreements.terms import LETTER, TERMS, either, length, suit_of
from pbntools.bridge.calls import DENOMINATION, NO_CALL
from pbntools.bridge.cards import SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.core.errors import UsageError

LONGEST_TEXT = 2000
_BRACES = re.compile(r"\{([^{}]*)\}")
_LETTER = re.compile(rf"\b(?:{LETTER}|[SHDC])\b")
_AFTER_NAME = re.compile(
    r"\s(?:--|[–—])(?:\s|$)"
)  # A word processor turns two hyphens into a dash.
_JOINER = re.compile(r"\s*(?:(?P<sign>[;,])|(?P<or>or\b)|and\b|with\b|&|-(?=\d)|\.$)?\s*", re.I)
_ITEM = re.compile(r"^[1-9a-h]\) ", re.MULTILINE)
# A hand that forces to game has at least so many, with the fewest HCP that partner has promised.
_POINTS_TO_FORCE = 21
_SUIT_TO_PLAY = 5


class _NotUnderstoodError(Exception):
    """Its text is the first words that were not understood."""


def check_text(text: str) -> None:
    """Refuse a meaning that is too long, or that has a mistake in its braces."""
    if len(text) > LONGEST_TEXT:
        raise UsageError(f"The meaning has more than {LONGEST_TEXT:,} characters. Shorten it.")
    if {"{", "}"} & set(_BRACES.sub("", text)):
        raise UsageError("A brace has no partner. Write a condition as {hcp(hand) > 9}.")
    for inside in _BRACES.findall(text):
        condition_of(test := _LETTER.sub(SUIT_NAMES[0], inside.strip() or " "))
        condition_of(f"({test})")


@lru_cache(maxsize=8192)
def read_meaning(text: str, context: Context) -> Meaning:
    """Read the text of a meaning, which `check_text` has passed."""
    *names, rest = _AFTER_NAME.split(
        re.sub(r"(?<=\d) ?[–—] ?(?=\d)", "-", text.strip()), maxsplit=1
    )
    if names and re.search(r"\d", names[0]) and read_meaning(names[0], context).test:
        names, rest = [], f"{names[0]}; {rest}"  # What came first was a clause, and no name.
    name, rest = _as_written("".join(names)), re.sub("--|[–—]", "-", rest).strip()
    try:
        return replace(_completed(_listed(rest, context), rest, context), name=name)
    except _NotUnderstoodError as error:
        return Meaning(name, _as_written(rest), unread=_as_written(str(error) or rest))


def _as_written(text: str) -> str:
    symbols = dict(zip(SUITS, SUIT_SYMBOLS, strict=True))
    return re.sub(r"(?i)!([shdc])", lambda suit: symbols[suit[1].upper()], " ".join(text.split()))


def _listed(text: str, context: Context) -> Meaning:
    """Read a meaning that may be a list of alternatives, each on a line such as `a) 12-14 NT`."""
    heading, *items = _ITEM.split(text)
    if not items:
        return _clauses(text, context)
    if not re.fullmatch(r"(?i)(?:one of|either)?:?", heading.strip()):
        raise _NotUnderstoodError(heading)
    return _alternatives([_clauses(item, context) for item in items], text, "; or ")


def _clauses(text: str, context: Context) -> Meaning:
    """Read clauses, which all hold. Within one of them, `or` parts its alternatives."""
    rest = " ".join(text.split())
    clauses: list[list[list[Meaning]]] = [[[]]]  # Terms, by clause and by alternative.
    while rest:
        term, rest = _next_term(rest, context)
        clauses[-1][-1].append(term)
        joiner = _JOINER.match(rest)
        assert joiner is not None
        if joiner["sign"]:
            clauses.append([[]])
        elif joiner["or"]:
            clauses[-1].append([])
        rest = rest[joiner.end() :]
    read = []
    for choices in clauses:
        # In `5 H or 5 S 6-10` the points may be for both suits. A comma is no surer of its reach.
        with_points = {any("hcp(" in term.test for term in terms) for terms in choices}
        is_uneven = len(with_points) > 1 and any(terms[1:] for terms in choices)
        if choices[1:] and (is_uneven or "," in _BRACES.sub("", text)):
            raise _NotUnderstoodError(text[text.lower().find("or ") :])
        joined = [_joined(terms, " and " if choices[1:] else ", ") for terms in choices]
        read.append(_alternatives(joined, text, " or ") if choices[1:] else joined[0])
    return _joined(read, ", ")


def _next_term(text: str, context: Context) -> tuple[Meaning, str]:
    if braces := _BRACES.match(text):
        return _condition(braces[1].strip(), context), text[braces.end() :]
    for pattern, reader in TERMS:
        if found := pattern.match(text):
            if term := reader(found, context):
                return term, text[found.end() :]
            break
    raise _NotUnderstoodError(re.split("[;,]", text)[0])


def _condition(text: str, context: Context) -> Meaning:
    def named(letter: re.Match[str]) -> str:
        if (suit := suit_of(letter[0], context)) is None:
            raise _NotUnderstoodError(text)
        return SUIT_NAMES[suit]

    test = _LETTER.sub(named, text)
    return Meaning(words=f"{{{test}}}", test=test)


def _joined(terms: list[Meaning], between: str) -> Meaning:
    return Meaning(
        words=between.join(term.words for term in terms if term.words),
        test=" and ".join(f"({term.test})" for term in terms if term.test),
        forces_to=max((term.forces_to for term in terms), default=NO_CALL),
        is_sign_off=any(term.is_sign_off for term in terms),
        is_forced=any(term.is_forced for term in terms),
        is_artificial=any(term.is_artificial for term in terms),
        agrees=max((term.agrees for term in terms), default=NO_SUIT),
    )


def _alternatives(choices: list[Meaning], text: str, between: str) -> Meaning:
    """Join alternatives. Each must describe a hand, and ask nothing of partner."""
    if any(not each.test or each != Meaning(words=each.words, test=each.test) for each in choices):
        raise _NotUnderstoodError(text)
    return replace(either(choices), words=between.join(each.words for each in choices))


def _completed(meaning: Meaning, text: str, context: Context) -> Meaning:
    """Add what a meaning implies and does not say."""
    suit = int(DENOMINATION[context.call])
    has_length = "(hand) >=" in meaning.test.replace("hcp(hand)", "") or "shape(" in meaning.test
    if meaning.is_artificial and not meaning.test:
        raise _NotUnderstoodError(text)  # It says only what the call does not show.
    if meaning.is_sign_off and context.is_own_suit and 0 <= suit < 4 and not has_length:
        meaning = _joined([length(suit, _SUIT_TO_PLAY), meaning], ", ")
    is_new_force = meaning.forces_to == GAME != context.call + 1 and not context.is_forced_to_game
    has_points = "hcp(" in meaning.test or "points(" in meaning.test
    if is_new_force and context.partners_hcp is not None and not has_points:
        enough = f"points(hand) >= {_POINTS_TO_FORCE - context.partners_hcp}"
        meaning = _joined([meaning, Meaning(test=enough)], ", ")
    return meaning
