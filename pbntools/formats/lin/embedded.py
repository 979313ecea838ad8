"""LIN as people pass it on: in links, saved pages and quoted mail."""

import quopri
import re
from collections.abc import Iterable, Iterator
from html import unescape
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, unquote_plus

from pbntools.formats.limits import MEGABYTE, Limits
from pbntools.formats.lin.boards import AFRESH
from pbntools.formats.lines import Line, Tell, numbered_lines

_BAR = rb"(?:\||%(?:25)*7C|&#124;|&#x7C;|&vert;|\\u007C)"
_DEAL = re.compile(rb"md(?<![^\W\dC]md) ?%b\s*[0-4]?[SHDC,]" % _BAR, re.IGNORECASE)
_HANDS_LINK = re.compile(rb"handviewer\.html\?(?:\S{0,2000}?[&;])?[nesw]=s", re.IGNORECASE)
_PAGE = re.compile(rb"<(?:html|body|table|div|iframe|textarea|pre|br|a|p)[\s/>]", re.IGNORECASE)
LIN_START = re.compile(rb"\s*[a-z]{2}\|")
_ECHO = re.compile(rb"(?m)^[ \t]*>|<http")

_QUOTING = re.compile(r"^\s*(?:>\s?)+")
_PAIR = re.compile(r"\s*\w\w\|")
_NEW_BOARD = re.compile(r"\s*(?:qx|pn|md|vg)\|")
_ADDRESS = re.compile(r"(?=https?://)|(?=hv_popuplin\()")
_LINK = re.compile(r"handviewer\.html\?([^\"<>]*)|[?&](lin=[^\"<>]*)", re.IGNORECASE)
_LINK_PART = re.compile(r"\||%[0-9A-F]{2}|[?&]\w+=")
_POPUP = re.compile(r"hv_popuplin\(\s*(['\"])(.*?)\1\s*\)")
_ENCODED = re.compile(r"\b[a-z]{2}(?:\|[^|\s]*\|[a-z]{2})?%(?:25)*7[Cc][^\s\"<>]*")
_PROSE = re.compile(r"^[^|]*?\b(?=(?:qx|pn|md|vg)\|)")
_LINK_CALL = re.compile(
    r"([1-7](?:nt?|[shdc])|xx|[pdrx])(!?)(?:\(([^)]*)\))?|([^\s?-])", re.IGNORECASE
)
_MAIL_WIDTHS = range(60, 101)
_BREAKS = ("br", "p", "div", "td", "li", "pre", "textarea", "script")


def holds_lin(sample: bytes) -> bool:
    return bool(_DEAL.search(sample) or _HANDS_LINK.search(sample))


def plain_lin(
    sample: bytes, chunks: Iterator[bytes], limits: Limits, tell: Tell
) -> Iterator[bytes]:
    """Return the LIN alone, on the lines where it stood."""
    if b"lin=3D" in sample:  # A mail's source, copied without its headers.
        chunks = iter([quopri.decodestring(b"".join(chunks)).decode(errors="replace").encode()])
    if not LIN_START.match(sample) and _PAGE.search(sample):
        page = _SavedPage()
        for chunk in chunks:
            page.feed(chunk.decode(errors="ignore"))
        page.close()
        return _on_their_lines(
            _once_each(line for line in _extracted(page.lines) if "|" in line[1])
        )
    if any(sign in sample for sign in (b"handviewer", b"lin=", b"%7C", b"%7c", b"\n>")) or (
        not LIN_START.match(sample) and re.search(rb"(?m)^\s*>|%257C", sample)
    ):
        lines = ((n, _QUOTING.sub("", line)) for n, line in numbered_lines(chunks, limits, tell))
        found = _extracted(_unwrapped(lines))
        return _on_their_lines(_once_each(found) if _ECHO.search(sample) else found)
    return (chunk.replace(b"\xc2\xa0", b" ") for chunk in chunks)


class _SavedPage(HTMLParser):
    """A parser that gathers the attributes and the lines of a page's text that may hold LIN."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._text: list[str] = []
        self._start = 1
        self._in_script = False
        self._in_link = False  # Its text is the same again, and perhaps cut short.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        self._in_script = tag == "script"
        self._in_link |= tag == "a" and any(_linked(value or "") for _, value in attrs)
        for _, value in attrs:
            self._keep(self.getpos()[0], (value or "").replace("\n", ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in (*_BREAKS, "a"):
            for number, line in enumerate("".join(self._text).split("\n"), self._start):
                self._keep(number, line)
            self._text, self._in_link = [], False

    def handle_data(self, data: str) -> None:
        if self._in_link:
            return
        self._start = self._start if self._text else self.getpos()[0]
        self._text.append(data.replace("\xa0", " "))

    def close(self) -> None:
        super().close()
        self.handle_endtag("p")

    def _keep(self, number: int, text: str) -> None:
        if self._in_script and not _POPUP.search(text):
            strings = re.findall(r"\"([^\"]*)\"|'([^']*)'", re.sub(r"(?i)\\u007c", "|", text))
            self.lines += [(number, "".join(string)) for string in strings]
        else:
            self.lines.append((number, _QUOTING.sub("", text)))


def _unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """Return the lines, with each link that a mail program broke put together again."""
    start, link, width, last = 0, list[str](), 0, 0
    for number, line in lines:
        is_full = bool(link) and len(link[-1].strip()) == width
        goes_on = _LINK_PART.search(line) or (
            is_full and width in _MAIL_WIDTHS and " " not in line.strip()
        )
        is_new = "://" in line or (_NEW_BOARD.match(line) and width not in _MAIL_WIDTHS)
        if link and number == last + 1 and goes_on and not is_new:
            link.append(line.rstrip() if is_full else f" {line.rstrip()}")
        else:
            if link:
                yield start, "".join(link)
            if not _PAIR.match(line) and ("://" in line or _ENCODED.search(line)):
                start, link, width = number, [line.rstrip()], len(line.strip())
            else:
                link = []
                yield number, line
        last = number
    if link:
        yield start, "".join(link)


def _extracted(lines: Iterable[Line]) -> Iterator[Line]:
    """Return each link as the LIN that it stands for, which is a file to itself."""
    for number, line in lines:
        if _PAIR.match(line) and not _ENCODED.match(line):
            yield number, line
        elif links := [lin for part in _ADDRESS.split(line) if (lin := _linked(part))]:
            yield from ((number, f"{AFRESH}{lin}|") for lin in dict.fromkeys(links))
        else:
            yield number, _PROSE.sub("", line)


def _once_each(lines: Iterable[Line]) -> Iterator[Line]:
    """Drop repeated links.

    Pages and mail often have a link twice: as an address and as text, or quoted in a reply.
    """
    seen: set[str] = set()
    for number, line in lines:
        if line not in seen:
            yield number, line
        if line.startswith(AFRESH):
            seen.add(line)


def _on_their_lines(lines: Iterable[Line]) -> Iterator[bytes]:
    text, at = bytearray(), 1
    for number, line in lines:
        text += (("\n" * (number - at) or "\r") + line).encode()
        at = max(at, number)
        if len(text) > MEGABYTE:
            yield bytes(text)
            text.clear()
    yield bytes(text + b"\n")


def _linked(text: str) -> str | None:
    if re.search(r"(?i)handviewer\.html%3F", text):  # A redirect holds the link, encoded again.
        text = unquote(text.partition("%3F")[2].partition("&")[0])
        return _from_query(text)
    if popup := _POPUP.search(text):
        return _decoded(popup[2].replace("\\'", "'"))
    if link := _LINK.search(text):
        return _from_query(link[1] or link[2] or "")
    return _decoded(encoded[0]) if (encoded := _ENCODED.search(text)) else None


def _decoded(lin: str) -> str:
    if "|" not in lin:
        lin = lin.partition(" ")[0] if lin.count("%7") == lin.partition(" ")[0].count("%7") else lin
        lin = unquote(lin) if "%257C" in lin.upper() else lin
    # A plus is a space only in a link that was encoded whole; in `4S+1` or `5+ !H` it is not.
    text = unquote_plus(lin if "|" not in lin and "%20" not in lin else lin.replace("+", "%2B"))
    return re.sub(r"[\r\n\xa0]", " ", unescape(text))


def _from_query(query: str) -> str | None:
    """Return the LIN of a link's query, or None if it only names a board on BBO's server."""
    query = query.strip().replace("&amp;", "&")
    if lin := re.search(r"(?:^|&)lin=(.*?)(?:&\w+=|$)", query):
        return _decoded(lin[1])
    given = {
        name.lower(): re.sub(r"[|\r\n]", " ", value)
        for name, value in parse_qsl(query.rstrip(".,;"))
    }
    if not given.keys() & set("neswa"):
        return None
    dealer = {"s": "1", "w": "2", "n": "3", "e": "4"}.get(given.get("d", "").lower(), "")
    pairs = [
        ("pn", ",".join(given.get(f"{seat}n", "").replace(",", " ") for seat in "swne")),
        ("md", dealer + ",".join(given.get(seat, "") for seat in "swne")),
        *((key, given[name]) for key, name in (("sv", "v"), ("ah", "b")) if name in given),
    ]
    for call, alert, meaning, strange in _LINK_CALL.findall(given.get("a", "")):
        pairs += [("mb", call + alert + strange), *([("an", meaning)] if meaning else [])]
    pairs += [
        ("pc", card) for card in re.findall("..", re.sub(r"\{[^}]*\}|\s", "", given.get("p", "")))
    ]
    pairs += [("mc", given["c"])] if "c" in given else []
    return "|".join(f"{key}|{value}" for key, value in pairs)
