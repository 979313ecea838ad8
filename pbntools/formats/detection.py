"""Tell text formats apart by their content."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import PurePosixPath

import polars as pl

from pbntools.formats import csv, generators, json
from pbntools.formats.containers import Member, not_bridge_data
from pbntools.formats.frames import table_records
from pbntools.formats.limits import Limits
from pbntools.formats.lin import embedded
from pbntools.formats.paths import Input
from pbntools.formats.pbn.games import Games
from pbntools.formats.pieces import Piece, Report
from pbntools.formats.text import plain_text

FORMATS = "PBN, LIN, the output of Deal or dealer, or a table with a deal column"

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
_NOT_READ = {
    "RBN": rb"\s*% *RB[NX]|(?:.*\n){0,50}?H [NESW]:[\w.]*[:;]",
    "Duplimate": rb"[0-9]{78}\x06",
    "BRI": rb"(?:[0-4][0-9]|5[0-2]){39}(?![0-9])",
    "USEBIO": rb"(?si).{0,1000}<USEBIO",
}
_PROSE_AND_CODE = (".md", ".rst", ".py", ".pl", ".tcl", ".sh", ".bat", ".ps1", ".js", ".r")


class LinPiece(Piece):
    """Of LIN, where a plain `Piece` is of PBN."""


def contents(
    member: Member, encoding: str | None, limits: Limits, report: Report
) -> Iterator[Piece | Games | Callable[[], pl.DataFrame]]:
    """PBN and LIN come as text to be cut, a generator's deals as games, and tables as jobs."""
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

    tell, starts_as_lin = partial(report, origin), _LIN_KEY.match(sample)
    if not starts_as_lin and (header := csv.header_of(sample)):
        yield from (
            partial(table_records, t) for t in csv.read_tables(header, chunks, limits, tell)
        )
    elif json.recognise(sample):
        yield from (partial(table_records, t) for t in json.read_tables(chunks, limits))
    elif not starts_as_lin and _PBN.search(sample):
        yield from _pieces(partial(Piece, origin, double_spaced=_is_double_spaced(sample)), chunks)
    elif embedded.recognise(sample):
        yield from _pieces(
            partial(LinPiece, origin), embedded.plain_lin(head, chunks, limits, tell)
        )
    elif name := next((name for name, sign in _NOT_READ.items() if re.match(sign, sample)), None):
        message = f"It is in the {name} format. Export it as PBN from the program that made it."
        raise not_bridge_data(origin, message)
    elif layout := generators.recognise(sample):
        yield from generators.blocks_of_games(origin, layout, chunks, limits, tell)
    elif re.match(rb"\s*% *PBN", sample):
        raise not_bridge_data(origin, "It is PBN, but holds no games.")
    else:
        hint = " Is --encoding right?" if encoding else " Check the file, or give its --encoding."
        raise not_bridge_data(origin, f"It is not {FORMATS}.{hint}")


def _only_quotes_bridge(origin: Input, sample: bytes) -> bool:
    """A script or README that travels with the data may show a record as an example."""
    if origin.named or sample.lstrip().startswith((b"[", b"%")):
        return False
    path = PurePosixPath(origin.file.lower())
    return sample.startswith(b"#!") or path.stem == "readme" or path.suffix in _PROSE_AND_CODE


def _is_double_spaced(sample: bytes) -> bool:
    return not _ADJACENT_LINES.search(sample)


def _pieces(piece: Callable[..., Piece], chunks: Iterator[bytes]) -> Iterator[Piece]:
    text = next(chunks)
    for following in chunks:
        yield piece(text, final=False)
        text = following
    yield piece(text, final=True)
