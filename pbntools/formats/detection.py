"""Tell text formats apart by their content, and bring each to PBN."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

from pbntools.formats import generators, lin
from pbntools.formats.containers import Member, not_bridge_data
from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.pbn.games import Piece, Report
from pbntools.formats.text import plain_text
from pbntools.formats.translation import translated

_SAMPLE_BYTES = 1_000_000
_PBN = re.compile(
    rb"(?:^|[\]}])(?:[ \t]|\xc2\xa0)*+\[\s*+(?:Deal|Board|Event|Dealer|Auction|Contract|Vulnerable)"
    rb'(?:\s|\xc2\xa0)*+(?:"|\xe2\x80)',
    re.MULTILINE | re.IGNORECASE,
)
_LIN_KEY = re.compile(rb"\s*[a-z]{2}\|")  # Commentary in LIN may quote PBN.
_ADJACENT_LINES = re.compile(rb"\S[ \t]*+\n[ \t]*+\S")
_FOREIGN = {
    (b"%PDF",): "a PDF. Export the deals as PBN",
    (b"{\\rtf", b"\xd0\xcf\x11\xe0"): "a word processor's file. Save it as plain text",
    (b"Rar!", b"7z\xbc\xaf", b"\xfd7zXZ", b"BZh9"): "an archive, but no zip. Unpack it first",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture",
    (b"\x00\x05\x16\x07", b"\x00\x00\x00\x01Bud1"): "a Mac's note about a file or folder",
}
_ANY_FOREIGN = tuple(chain(*_FOREIGN))
_PROSE_AND_CODE = (".md", ".rst", ".py", ".pl", ".tcl", ".sh", ".bat", ".ps1", ".js", ".r")


def pieces(member: Member, encoding: str | None, limits: Limits, report: Report) -> Iterator[Piece]:
    origin = member.origin
    if member.head.startswith(_ANY_FOREIGN):
        what = next(what for starts, what in _FOREIGN.items() if member.head.startswith(starts))
        raise not_bridge_data(origin, f"It is {what}.")
    if member.head[257:262] == b"ustar":
        raise not_bridge_data(origin, "It is an archive, but no zip. Unpack it first.")

    chunks = plain_text(member.chunks(), encoding)
    head = b""
    while len(head) < _SAMPLE_BYTES and (chunk := next(chunks, None)) is not None:
        head += chunk
    sample, chunks = head[:_SAMPLE_BYTES], chain([head], chunks)
    if not sample.strip():
        raise not_bridge_data(origin, "It is empty. Check that it was saved or downloaded whole.")
    if _only_quotes_bridge(origin, sample):
        raise not_bridge_data(origin, "It is a script or a README.")

    if _PBN.search(sample) and not _LIN_KEY.match(sample):
        yield from _pbn_pieces(origin, chunks, double_spaced=_is_double_spaced(sample))
    elif (others := _translated(origin, sample, chunks, limits, report)) is not None:
        yield from others
    elif re.match(rb"\s*% *PBN", sample):
        raise not_bridge_data(origin, "It is PBN, but holds no games.")
    else:
        hint = " Is --encoding right?" if encoding else " Check the file, or give its --encoding."
        raise not_bridge_data(origin, f"It is not PBN, LIN, or the output of Deal or dealer.{hint}")


def _translated(
    origin: Input, sample: bytes, chunks: Iterator[bytes], limits: Limits, report: Report
) -> Iterator[Piece] | None:
    tell = partial(report, origin)
    if lin.recognise(sample):
        return translated(origin, lin.games(chunks, limits, tell))
    if layout := generators.recognise(sample):
        return translated(origin, generators.games(layout, chunks, limits, tell))
    return None


def _only_quotes_bridge(origin: Input, sample: bytes) -> bool:
    """A script or README that travels with the data may show a record as an example."""
    if origin.named or sample.lstrip().startswith((b"[", b"%")):
        return False
    path = PurePosixPath(origin.file.lower())
    return sample.startswith(b"#!") or path.stem == "readme" or path.suffix in _PROSE_AND_CODE


def _is_double_spaced(sample: bytes) -> bool:
    return not _ADJACENT_LINES.search(sample)


def _pbn_pieces(origin: Input, chunks: Iterator[bytes], *, double_spaced: bool) -> Iterator[Piece]:
    text = next(chunks)
    for following in chunks:
        yield Piece(origin, text, final=False, double_spaced=double_spaced)
        text = following
    yield Piece(origin, text, final=True, double_spaced=double_spaced)
