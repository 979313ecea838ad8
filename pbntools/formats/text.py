"""Bytes in any encoding, with any line ends, to UTF-8 with line feeds."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from pbntools.errors import UsageError
from pbntools.formats.problems import Unreadable, quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, None),
)
_ANY_MARK = tuple(mark for mark, _ in _MARKS)
# Windows-1252, and Latin-1 for the five bytes that it leaves undefined.
_WESTERN = "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(256))
# What Polish, Czech or Russian names look like when read as Western European.
_GARBLED = re.compile(r"[À-ÿ]{4,}|[A-Za-z][³¹¿¾¥][a-z]|[£¯][a-z]{2}")
_DOS_END_OF_FILE = b"\x1a"
_LONG_TEXT = 10_000  # Past this, numpy repays the cost of calling it.


def check_encoding(encoding: str | None) -> None:
    try:
        b"test".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError, TypeError) as error:
        raise UsageError(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16, latin-1, cp1250 or cp1251."
        ) from error


def plain_text(
    chunks: Iterator[bytes], encoding: str | None, doubt: Callable[[str], None]
) -> Iterator[bytes]:
    """The text in chunks of whole lines, unless a line is longer than a chunk."""
    head = next(chunks, b"")
    if head.startswith(_ANY_MARK):
        # A mark is surer than an option that was given for a whole zip of mixed files.
        encoding = next(name for mark, name in _MARKS if head.startswith(mark))
    else:
        encoding = encoding or _unmarked_utf16(head)
    chunks = chain([head], chunks)
    for text in _whole_lines(_decoded(chunks, encoding) if encoding else chunks):
        if not text.isascii():
            text = _utf8(text, doubt).replace(codecs.BOM_UTF8, b"")  # Joined files have several.
        if 0 in text or _DOS_END_OF_FILE[0] in text:
            text = text.translate(None, b"\0" + _DOS_END_OF_FILE)
        yield _line_feeds(text)


def _unmarked_utf16(head: bytes) -> str | None:
    sample = head[:400]
    if 0 not in sample:
        return None
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 > 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decoded(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode(errors="replace")
        yield decoder.decode(b"", final=True).encode(errors="replace")
    except UnicodeError as error:
        raise Unreadable("unreadable", f"It is not {encoding}. Check --encoding.") from error


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    unfinished = b""
    for chunk in filter(None, chunks):
        if cut := chunk.rfind(b"\n") + 1:
            whole = not unfinished and cut == len(chunk)
            yield chunk if whole else b"".join([unfinished, memoryview(chunk)[:cut]])
            unfinished = chunk[cut:]
            continue
        # A final CR may be half a line end, and a final high byte part of a character.
        if cut := len(unfinished.rstrip(b"\r" + bytes(range(128, 256)))):
            yield unfinished[:cut]
        elif len(unfinished) > 2 * len(chunk) + _LONG_TEXT:
            yield unfinished
            cut = len(unfinished)
        unfinished = unfinished[cut:] + chunk
    if unfinished:
        yield unfinished + b"\n"


def _utf8(text: bytes, doubt: Callable[[str], None]) -> bytes:
    """Keep each run of high bytes that is UTF-8, and read the others as Western European."""
    try:
        text.decode()
    except UnicodeDecodeError:
        pass
    else:
        return text
    high = np.frombuffer(text, dtype=np.uint8) >= 128
    edges = np.flatnonzero(np.diff(high, prepend=False, append=False)).tolist()
    parts: list[bytes] = []
    done = 0
    for start, end in zip(edges[0::2], edges[1::2], strict=True):
        try:
            text[start:end].decode()
        except UnicodeDecodeError:
            run = codecs.charmap_decode(text[start:end], "strict", _WESTERN)[0]
            if len(parts) < 1000 and (end - start > 3 or run in "³¹¿¾¥£¯"):
                around = text[max(start - 2, 0) : end + 2].decode("latin-1")
                if _GARBLED.search(around):
                    doubt(
                        f"Read as Western European, it has text like {quoted(around)}. If names "
                        "look wrong, give --encoding cp1250 (Polish, Czech) or cp1251 (Cyrillic)."
                    )
            parts += [text[done:start], run.encode()]
            done = end
    return b"".join([*parts, text[done:]])


def _line_feeds(text: bytes) -> bytes:
    if ord("\r") not in text:
        return text
    if len(text) > _LONG_TEXT:
        codes = np.frombuffer(text, dtype=np.uint8)
        pairs = int(np.count_nonzero((codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))))
    else:
        pairs = text.count(b"\r\n")
    if len(text) - len(without := text.replace(b"\r", b"")) == pairs:
        return without
    # CR alone ends a line on old Macs; CR CR LF comes of converting line ends twice.
    return re.sub(rb"\r\r?\n|\r", b"\n", text)
