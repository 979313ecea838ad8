"""Bytes in any encoding, with any line ends, to UTF-8 with line feeds."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from pbntools.bridge.cards import SUIT_SYMBOLS
from pbntools.core.errors import UsageError
from pbntools.formats.problems import Unreadable
from pbntools.options.spelling import option

_MARKED = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Java writes a null, and each character past U+FFFF, in its own way. These are how they start.
_UTF8_VARIANTS = (b"\xc0\x80", b"\xed\xa0")
_CR, _LF = b"\r\n"
_DOS_END_OF_FILE = b"\x1a"  # Ctrl-Z.
# What web pages and word processors put in place of a space, a minus sign or a suit's symbol.
LOOKALIKES = {
    **dict.fromkeys(map(chr, (0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000)), " "),
    # These have no width: soft hyphens, joiners, marks of direction, and the sign for an emoji.
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", ""),
    **dict.fromkeys(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))), ""),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict(zip("♤♡♢♧", SUIT_SYMBOLS, strict=True)),
}
_LOOKALIKE = re.compile(f"[{''.join(LOOKALIKES)}]")
_FIRST_BYTES = {sign.encode()[:1] for sign in LOOKALIKES}
# Persian and Indian names need these two. Beside a plain letter or digit they do nothing.
_IDLE_JOINER = re.compile("[\u200c\u200d](?:(?<![^\0-\x7f].)|(?![^\0-\x7f]))")


def check_encoding(encoding: str | None) -> None:
    try:
        b"test".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError, TypeError) as error:
        raise UsageError(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16, latin-1, cp1250 or cp1251."
        ) from error


def plain_text(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """Return the text a chunk at a time, ending in a line feed."""
    held = text = b""
    for chunk in filter(None, _as_utf8(chunks, encoding)):
        text = held + chunk.replace(b"\0", b"").replace(_DOS_END_OF_FILE, b"")
        held = text[-2:].removeprefix(text[-2:].rstrip(b"\r"))  # Perhaps half a line end.
        yield _line_feeds(text.removesuffix(held))
    if not text.endswith(b"\n"):
        yield b"\n"


def without_lookalikes(text: str) -> str:
    """Return the text with plain spaces, minus signs and suit symbols, and nothing invisible."""
    return _IDLE_JOINER.sub("", _LOOKALIKE.sub(lambda sign: LOOKALIKES[sign[0]], text))


def _line_feeds(text: bytes) -> bytes:
    codes, without = np.frombuffer(text, dtype=np.uint8), text.replace(b"\r", b"")
    surplus = len(text) - len(without)
    if not surplus or surplus == np.count_nonzero((codes[:-1] == _CR) & (codes[1:] == _LF)):
        return without
    # CR alone ends a line on old Macs; CR CR LF comes of converting line ends twice.
    return re.sub(rb"\r\r?\n|\r", b"\n", text)


def _as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    for chunk in chunks:
        if chunk.isascii() and not encoding:
            yield chunk
            continue
        # A file's own mark is surer than an option that was given for a whole zip of mixed files.
        given = _MARKED.get(chunk[:2]) or _MARKED.get(chunk[:3]) or encoding
        following = next(chunks, b"")
        try:
            name, rest = given or _guess(chunk, following), chain([chunk, following], chunks)
            # Joined files have several marks, and ftfy's Windows-1252 reads Ctrl-Z as U+FFFD.
            mark = "\ufffd" if name.startswith("sloppy") else "\ufeff"
            for text in codecs.iterdecode(rest, name, "replace" if given else "strict"):
                plain = text.replace(mark, "").encode(errors="replace")
                if any(byte in plain for byte in _FIRST_BYTES):  # Looking is the quicker.
                    plain = without_lookalikes(plain.decode()).encode()
                yield plain
        except UnicodeError as error:
            example = option("encoding", "cp1252")
            message = f"Its text cannot be decoded. Name its encoding, as in {example}."
            raise Unreadable("unreadable", message) from error


def _guess(chunk: bytes, following: bytes) -> str:
    """Return ftfy's choice of encoding. It is slow to load, so the plainest cases do without it."""
    if not following and b"\n" in chunk and not any(sign in chunk for sign in _UTF8_VARIANTS):
        for name in ("utf-8", "cp1252"):
            with suppress(UnicodeError):
                chunk.decode(name)
                return name
    from ftfy import guess_bytes

    return guess_bytes(chunk + following.partition(b"\n")[0])[1]  # No character is cut in two.
