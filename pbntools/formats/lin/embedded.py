"""LIN as people pass it on: in links, saved pages and quoted mail."""

import quopri
import re
from collections.abc import Iterable, Iterator

from pbntools.formats.limits import MEGABYTE, Limits
from pbntools.formats.lin.links import ENCODED, VIEWER, linked
from pbntools.formats.lin.pages import QUOTING, SavedPage
from pbntools.formats.lin.pairs import AFRESH
from pbntools.formats.lines import Line, Tell, numbered_lines

_BAR = rb"(?:\||%(?:25)*7C|&#124;|&#x7C;|&vert;|\\u007C)"
_DEAL = re.compile(rb"md(?<![^\W\dC]md) ?%b\s*[0-4]?[SHDC,]" % _BAR, re.IGNORECASE)
_HANDS_LINK = re.compile(
    rb"(?:%b(?:\?|%%3F)|\[hv=)(?:\S{0,2000}?(?:[&;]|%%26))?(?:[neswa]|lin)(?:=|%%3D)"
    % VIEWER.encode(),
    re.IGNORECASE,
)
_PAGE = re.compile(rb"<(?:html|body|table|tr|div|iframe|textarea|pre|br|a|p)[\s/>]", re.IGNORECASE)
LIN_START = re.compile(rb"\s*[a-z]{2}\|")
_FIRST_KEY = re.compile(rb"\s*(?:vg|qx|pn|md|sv|ah)\|")
_ECHO = re.compile(rb"(?m)^[ \t]*>|<http")

_PAIR = re.compile(r"\s*\w\w\|")
_NEW_BOARD = re.compile(r"\s*(?:qx|pn|md|vg)\|")
_ADDRESS = re.compile(r"(?=https?://)|(?=hv_popuplin\()|(?=\[hv=)")
_LINK_PART = re.compile(r"\||%[0-9A-F]{2}|[?&]\w+=")
_PROSE = re.compile(r"^[^|]*?\b(?=(?:qx|pn|md|vg)\|)")
_MAIL_WIDTHS = range(60, 101)
_SIGNS_OF_LINKS = (b"handviewer", b"handplayer", b"[hv=", b"lin=", b"%7C", b"%7c", b"\n>")


def holds_lin(sample: bytes) -> bool:
    return bool(_FIRST_KEY.match(sample) or _DEAL.search(sample) or _HANDS_LINK.search(sample))


def plain_lin(
    sample: bytes, chunks: Iterator[bytes], limits: Limits, tell: Tell
) -> Iterator[bytes]:
    """Return the LIN alone, on the lines where it stood."""
    if b"lin=3D" in sample:  # A mail's source, copied without its headers.
        chunks = iter([quopri.decodestring(b"".join(chunks)).decode(errors="replace").encode()])
    if not LIN_START.match(sample) and _PAGE.search(sample):
        page = SavedPage()
        for chunk in chunks:
            page.feed(chunk.decode(errors="ignore"))
        page.close()
        if page.unlinked:
            message = f"Rows whose board is not in the page were left out: {len(page.unlinked):,}."
            tell(page.unlinked[0], "stray-text", message)
        return _on_their_lines(
            _once_each(line for line in _extracted(page.lines) if "|" in line[1])
        )
    if any(sign in sample for sign in _SIGNS_OF_LINKS) or (
        not LIN_START.match(sample) and re.search(rb"(?m)^\s*>|%257C", sample)
    ):
        lines = ((n, QUOTING.sub("", line)) for n, line in numbered_lines(chunks, limits, tell))
        found = _extracted(_unwrapped(lines))
        return _on_their_lines(_once_each(found) if _ECHO.search(sample) else found)
    return chunks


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
            if not _PAIR.match(line) and ("://" in line or ENCODED.search(line)):
                start, link, width = number, [line.rstrip()], len(line.strip())
            else:
                link = []
                yield number, line
        last = number
    if link:
        yield start, "".join(link)


def _extracted(lines: Iterable[Line]) -> Iterator[Line]:
    """Return each link as the LIN that it stands for, which is a file to itself."""
    after_link = False  # Prose must not pass for the rest of a link that is cut short.
    for number, line in lines:
        links = []
        if line.startswith(AFRESH) or (_PAIR.match(line) and not ENCODED.match(line)):
            yield number, line
        elif links := [lin for part in _ADDRESS.split(line) if (lin := linked(part))]:
            yield from ((number, AFRESH + lin) for lin in dict.fromkeys(links))
        elif "|" in line or not after_link:
            yield number, _PROSE.sub("", line)
        after_link = bool(links) or (after_link and "|" not in line)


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
