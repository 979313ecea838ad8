"""What pbntools accepts in a script and the original `dealer` refuses.

Teachers try a script here and then take it to BBO, so each such liberty earns a warning.
"""

import re
from collections.abc import Collection, Iterator

from pbntools.core.notes import warn
from pbntools.query.condition_words import Word, comments_in, line_number, quoted, words_in
from pbntools.query.table_words import TABLE_WORDS

_CARD = "[2-9TJQKA][SHDC]"
_HOLDING = "[SHDC][2-9TJQKA]*"
_WITH_CAPITALS = re.compile(f"{_CARD}|{_HOLDING}|x[1-7][CDHSN]|NS|EW")
_CARDS_AS_OTHERS_WRITE = re.compile("(?i)[SHDC](?:[2-9TJQKA]|10)+|(?:[2-9TJQKA]|10)[SHDC]")
_MOST_WARNINGS = 3


def warn_of_liberties(script: str, defined: Collection[str]) -> None:
    """Warn of the first place for each kind of liberty in a script that has been parsed."""
    first: dict[str, tuple[int, str]] = {}
    for word, cure in sorted(_liberties(script, defined), key=lambda found: found[0].start):
        first.setdefault(cure, (word.start, quoted(word)))
    for cure, (start, said) in list(first.items())[:_MOST_WARNINGS]:
        warn(
            f"Line {line_number(script, start)}: the original dealer, which BBO runs, cannot read "
            f"{said}. To use the script there, {cure}."
        )


def _liberties(script: str, defined: Collection[str]) -> Iterator[tuple[Word, str]]:
    for comment in comments_in(script):
        if comment.text.startswith("#") and comment.start and script[comment.start - 1] != "\n":
            yield comment._replace(text="#"), "put # at the very start of a line, or write //"
    words = [*words_in(script), Word("", len(script))]
    for at, word in enumerate(words[:-1]):
        is_card = at >= 4 and words[at - 4].key == "hascard" and words[at - 4].text not in defined
        if is_card and not re.fullmatch(_CARD, word.text):
            yield word, "write a card as its rank and then its suit, as in QS or TH"
        elif cure := _cure_for_name(word) if word.text in defined else _cure(word, words[at + 1]):
            yield word, cure
        elif word.key == "-" and at and _is_negation(words[at - 1], words[at + 1]):
            yield word, "subtract from 0"


def _cure_for_name(name: Word) -> str:
    is_free = name.text[0].isalpha() and not _WITH_CAPITALS.fullmatch(name.text)
    return "" if is_free else "choose a name that starts with a letter, and is no card or holding"


def _cure(word: Word, following: Word) -> str:
    if not word.is_name:
        if word.text == ";":
            return "leave it out"
        is_plain = word.text.isascii() or word.text.startswith('"')
        return "" if is_plain else "use only the signs on an ordinary keyboard"
    if _WITH_CAPITALS.fullmatch(word.text):
        return ""
    if word.key == "both":
        return "write all"
    if word.key in ("points", *TABLE_WORDS) and following.text == "(":
        return "spell it out in dealer's own functions"
    if _CARDS_AS_OTHERS_WRITE.fullmatch(word.text):
        return "write cards in capitals, with T for the ten"
    if re.fullmatch("x[1-7](?:[cdhs]|nt?)", word.key):
        return "write a contract as x3N or x4S"
    return "" if word.text == word.text.lower() else "write its words in lower case"


def _is_negation(before: Word, after: Word) -> bool:
    """Tell whether a minus between these words negates something that is no number or shape."""
    follows_value = before.text == ")" or (
        before.is_name and before.key not in ("and", "or", "not", "condition", "average")
    )
    return not (follows_value or re.fullmatch("[0-9x]+|any", after.key))
