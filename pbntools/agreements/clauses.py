"""The text of a meaning, read as a whole. Either all of it is understood, or none of it counts."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from pbntools.agreements.hands import condition_of, share_of
from pbntools.agreements.meaning import GAME, NO_SUIT, Context, Meaning
from pbntools.agreements.terms import LETTER, TERMS, either, is_plain, length, suit_of
from pbntools.bridge.calls import DENOMINATION, NO_CALL
from pbntools.bridge.cards import SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.core.errors import UsageError

LONGEST_TEXT = 2000
_BRACES = re.compile(r"\{([^{}]*)\}")
_LETTER = re.compile(rf"\b(?:{LETTER}|[SHDC])\b")
# A word processor turns two hyphens into a dash.
_AFTER_NAME = re.compile(r"\s(?:--|[–—])(?:\s|$)")
_JOINER = re.compile(
    r"\s*(?:(?P<sign>[;,])|(?P<or>or\b)|and\b|with\b|&|[-+](?= ?\d)|\.$)?\s*", re.I
)
_LENGTH = re.compile(r"[\d+-]+ ([♠♥♦♣])")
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


def hint_for(unread: str) -> str:
    """Return a sentence, after a space, on how some words might be put so as to be understood."""
    if re.search(r"(?i)\bor\b", unread):
        return " Write each alternative in full, between semicolons: 5 H; 4 C or 4 D."
    if re.fullmatch(r"(?i)m(?:in|ax)(?:imum)?", unread):
        return " It needs an earlier call with a narrow range. Give the points."
    return " A name goes first, before two hyphens: Stayman -- 8+ HCP; forcing."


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
    rest = clause = " ".join(text.split())
    clauses: list[list[list[Meaning]]] = [[[]]]  # Terms, by clause and by alternative.
    while rest:
        if not (term := _next_term(rest, context)):
            raise _NotUnderstoodError(re.split("[;,]", clause)[0])
        clauses[-1][-1].append(term[0])
        joiner = _JOINER.match(term[1])
        assert joiner is not None
        rest = term[1][joiner.end() :]
        if joiner["sign"]:
            clauses.append([[]])
            clause = rest
        elif joiner["or"]:
            clauses[-1].append([])
    terms = []
    for choices in clauses:
        if not choices[1:]:
            terms += choices[0]
        elif _is_ambiguous(choices, clauses, _BRACES.sub("", text)):
            raise _NotUnderstoodError(text)
        else:
            terms.append(_alternatives([_bracketed(each) for each in choices], text, " or "))
    return _joined(terms, ", ")


def _next_term(text: str, context: Context) -> tuple[Meaning, str] | None:
    """Return the term with which a text begins and the rest of it, if that is certain."""
    if braces := _BRACES.match(text):
        return _condition(braces[1].strip(), context), text[braces.end() :]
    for pattern, reader in TERMS:
        if found := pattern.match(text):
            term = reader(found, context) if is_plain(found) else None
            return (term, text[found.end() :]) if term else None
    return None


def _is_ambiguous(
    choices: list[list[Meaning]], clauses: list[list[list[Meaning]]], text: str
) -> bool:
    """Tell whether people could differ over how far an `or` reaches."""
    if not all(choices) or re.search(r"(?i)\b(?:no|denies)\b[^;,]*\bor\b", text):
        return True
    if "," in text:  # In `6 H or 6 S, 5-10` it is clear, since nothing else speaks of those suits.
        suits = [_suit_of(terms[0]) if len(terms) == 1 else "" for terms in choices]
        others = (t for clause in clauses if clause is not choices for each in clause for t in each)
        return not all(suits) or any(_suit_of(term) in suits for term in others)
    # In `5 H or 5 S 6-10` the points may go with both, as the hearts may in `5 H 4 C or 4 D`.
    with_points = {any("hcp(" in term.test for term in terms) for terms in choices}
    return (len(with_points) > 1 and any(terms[1:] for terms in choices)) or any(
        (len(left) == 1) != (len(right) == 1)
        and "" != _suit_of(left[-1]) != _suit_of(right[0]) != ""
        for left, right in pairwise(choices)
    )


def _suit_of(term: Meaning) -> str:
    """Return the symbol of the suit whose length a term gives, if that is what it gives."""
    found = _LENGTH.fullmatch(term.words)
    return found[1] if found else ""


def _bracketed(terms: list[Meaning]) -> Meaning:
    joined = _joined(terms, " and ")
    return replace(joined, words=f"({joined.words})") if terms[1:] else joined


def _adds_nothing(term: Meaning, terms: list[Meaning]) -> bool:
    """Tell whether a length follows from another that is given for the same suit."""
    others = (each for each in terms if each != term and _suit_of(each) == _suit_of(term) != "")
    return any(
        share_of(frozenset([o.test])) == share_of(frozenset([o.test, term.test])) for o in others
    )


def _condition(text: str, context: Context) -> Meaning:
    def named(letter: re.Match[str]) -> str:
        if (suit := suit_of(letter[0], context)) is None:
            raise _NotUnderstoodError(text)
        return SUIT_NAMES[suit]

    test = _LETTER.sub(named, text)
    return Meaning(words=f"{{{test}}}", test=test)


def _joined(terms: list[Meaning], between: str) -> Meaning:
    return Meaning(
        words=between.join(
            dict.fromkeys(t.words for t in terms if t.words and not _adds_nothing(t, terms))
        ),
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
