"""A link to BBO's hand viewer as the LIN that it stands for.

A link holds either LIN, in `lin=`, or a parameter for each hand, the auction, the play and so on.
"""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote, unquote_to_bytes

from pbntools.bridge.cards import SYMBOLS_TO_LETTERS
from pbntools.formats.lin.pairs import CUT_SHORT
from pbntools.formats.lin.words import CALL, hand_size
from pbntools.formats.text import without_lookalikes

VIEWER = r"hand(?:viewer|player)(?:\.html?)?"
# A note or a comment may hold the marks that would otherwise end a link.
_QUERY = r"(?:\([^()]{0,300}\)|\{[^{}]{0,1000}\}|[^\"<>])*"
_LINK = re.compile(
    rf"{VIEWER}\?({_QUERY})|[?&](lin=[^\"<>]*)|\[hv=((?:\{{[^{{}}]{{0,1000}}\}}|[^\]])*)",
    re.IGNORECASE,
)
POPUP = re.compile(r"hv_popuplin\(\s*(['\"])(.*?)(?:\1\s*\)|$)")
ENCODED = re.compile(r"\b[a-z]{2}(?:\|[^|\s]*\|[a-z]{2})?%(?:25)*7[Cc][^\s\"<>]*")
_HALF_AN_ESCAPE = re.compile(r"%(?:25)?[0-9A-Fa-f]?$")
_HANDS = ("s", "w", "n", "e")  # In LIN's order.
_TEXTS = ("i", "sn", "wn", "nn", "en")

_REMARK = r"\((?P<note>[^)]*)\)|\{\+?(?P<comment>[^}]*)\}|(?P<unclosed>[({].*)"
_IN_AUCTION = re.compile(rf"{_REMARK}|(?P<word>(?:{CALL}|\?)[!*]?|[^\W_])", re.IGNORECASE)
_IN_PLAY = re.compile(rf"{_REMARK}|(?P<word>[SHDC]10|10[SHDC]|[^\W_]{{1,2}})", re.IGNORECASE)
_GOES_ON = re.compile(rf"(?:{CALL}|[SHDC](?:10|[2-9TJQKA])|[-?!*,]|\(.*|\{{.*)+", re.IGNORECASE)
# After a dash, `a=` gives a contract and its declarer, or who is to lead in an ending and trumps.
_NO_AUCTION = re.compile(r"-([1-7](?:NT?|[SHDC])X{0,2}[NESW]X{0,2}|(?:[NESW][NSHDC]?)?)", re.I)

Pair = tuple[str, str]


def linked(text: str) -> str | None:
    """Return the LIN of the first link in some text, or None if no link there holds any."""
    if redirect := re.search(rf"(?i){VIEWER}%3F([^&]*)", text):  # The link is encoded once more.
        return _from_query(unquote(redirect[1]))
    if popup := POPUP.search(text):
        return _decoded(popup[2].replace("\\'", "'"))
    if link := _LINK.search(text):
        return _from_query(link[1] or link[2] or link[3] or "")
    return _decoded(encoded[0]) if (encoded := ENCODED.search(text)) else None


def _decoded(lin: str) -> str:
    if "|" not in lin:
        lin = lin.partition(" ")[0] if lin.count("%7") == lin.partition(" ")[0].count("%7") else lin
    lin, half_escapes = _HALF_AN_ESCAPE.subn("", lin)
    if "%257C" in lin.upper():
        lin = unquote(lin)
    # The viewer keeps a plus. It can be a space only where a form encoded every other mark.
    if not any(mark in lin for mark in ("|", ",", "%20")):
        lin = lin.replace("+", " ")
    lin = re.sub(r"[\r\n]", " ", without_lookalikes(unescape(_unquoted(lin)))).rstrip()
    is_between_pairs = lin.endswith("|") and lin.count("|") % 2 == 0
    return (
        f"{lin}{CUT_SHORT}||"
        if is_between_pairs and (half_escapes or "md|" not in lin.lower())
        else lin
    )


def _unquoted(text: str) -> str:
    """Undo the percent escapes, which older pages wrote in Latin-1."""
    try:
        return unquote_to_bytes(text).decode()
    except UnicodeError:
        return unquote(text, "latin-1")


def _from_query(query: str) -> str | None:
    """Return the LIN of a link's query, or None if it only names a board on BBO's server."""
    query = re.sub(r"&(?:amp;)+|&#0?38;", "&", query.strip())
    query = re.sub(r"\[/url\].*|\](?:[^&]*)$|#[\w-]*$", "", query) if "|" not in query else query
    if lin := re.search(r"(?i)(?:^|&)lin=(.*?)(?:&\w+=|&\w*$|$)", query):
        return _decoded(lin[1]) or f"{CUT_SHORT}||"

    *settings, last = query.split("&")
    last, half_escapes = _HALF_AN_ESCAPE.subn("", _without_prose(last))
    is_from_form = "%2B" in query.upper() and "%20" not in query
    given: dict[str, str] = {}
    for name, _, value in (setting.partition("=") for setting in (*settings, last)):
        if is_from_form or (name in _TEXTS[1:] and "%20" not in query):
            value = value.replace("+", " ")
        value = re.sub(r"[|\r\n]", " ", without_lookalikes(_unquoted(value)))
        given.setdefault(name.lower(), value.strip())
    if not given.keys() & {*_HANDS, "a"}:
        return None

    name = last.partition("=")[0].lower()
    is_cut = bool(half_escapes) or (bool(name) and "=" not in last)
    if name in given and (whole := _whole_part(name, given)) != given[name]:
        given[name], is_cut = whole, True
    pairs = [*_pairs(given), *([(CUT_SHORT, "")] if is_cut else [])]
    return "".join(f"{key}|{value}|" for key, value in pairs)


def _without_prose(setting: str) -> str:
    """Return a link's last setting without the words and stops of the sentence that follows it."""
    name = setting.partition("=")[0].lower()
    if name not in _TEXTS:
        first, *words = re.findall(r"(?:\([^)]*\)?|\{[^}]*\}?|\S)+", setting) or [""]
        while words and name in ("a", "p") and _GOES_ON.fullmatch(words[0].rstrip(".")):
            first += " " + words.pop(0)
        setting = first
    setting = setting.rstrip(".,;:")
    return (
        setting[:-1]
        if setting.endswith(")") and setting.count(")") > setting.count("(")
        else setting
    )


def _whole_part(name: str, given: dict[str, str]) -> str:
    """Return a link's last value, less what shows itself to be only the start of something."""
    value = given[name]
    if name in _HANDS and value:
        others = [hand_size(given.get(seat, "")) for seat in _HANDS if seat != name]
        return value if hand_size(value) >= (max(others) or 13) else ""
    if name == "c":
        return "" if value == "1" else value  # Of 10 to 13 tricks, far more often than of one.
    if name == "a" and re.fullmatch(r"(?i)-[1-7](?:NT?|[SHDC])?X*", value):
        return "" if not _NO_AUCTION.fullmatch(value) else value
    if name in ("a", "p"):
        steps = list((_IN_AUCTION if name == "a" else _IN_PLAY).finditer(value))
        unfinished = "[1-7]" if name == "a" else "(?i)[SHDC]1?"
        if steps and (steps[-1]["unclosed"] or re.fullmatch(unfinished, steps[-1][0])):
            return value[: steps[-1].start()]
    return value


def _pairs(given: dict[str, str]) -> Iterator[Pair]:
    auction, play = (given.get(name, "") for name in "ap")
    contract = _NO_AUCTION.fullmatch(auction.translate(SYMBOLS_TO_LETTERS))
    calls = [] if contract else list(_steps("mb", _IN_AUCTION, auction))
    # The viewer seats the calls from North, unless it is told the dealer.
    dealer = given.get("d", "")[:1].lower() or ("n" if calls else "")
    number = str(_HANDS.index(dealer) + 1) if dealer in _HANDS else ""
    names = (given.get(f"{seat}n", "").replace(",", "%COMMA%") for seat in _HANDS)
    yield "pn", ",".join(names)
    yield "md", number + ",".join(given.get(seat, "").replace(",", "") for seat in _HANDS)
    if contract:
        yield "dt", f"P{contract[1]}"
    for key, name in (("sv", "v"), ("ah", "b"), ("nt", "i")):
        if given.get(name) and (name, given[name]) != ("b", "0"):
            yield key, given[name]
    yield from calls
    yield from _steps("pc", _IN_PLAY, play)
    if given.get("c"):
        yield "mc", given["c"]


def _steps(key: str, pattern: re.Pattern[str], text: str) -> Iterator[Pair]:
    """Return the calls or the cards, with their notes and comments. Other marks are passed over."""
    for step in pattern.finditer(text):
        if step["word"] or step["unclosed"]:
            yield key, step["word"] or step["unclosed"][0]
        elif step["note"]:
            yield "an" if key == "mb" else "nt", step["note"]
        elif step["comment"]:
            yield "nt", step["comment"]
