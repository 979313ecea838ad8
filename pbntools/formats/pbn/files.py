"""PBN files: how they are recognised, read and written."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

import polars as pl

from pbntools.formats.input_file import InputFile
from pbntools.formats.lines import write_lines
from pbntools.formats.pbn.export import HEADER, to_pbn
from pbntools.formats.pieces import Piece

_TAG = re.compile(
    rb"(?:^|[\]}])(?:[ \t]|\xc2\xa0)*+\[\s*+(?:Deal|Board|Event|Dealer|Auction|Contract|Vulnerable)"
    rb'(?:\s|\xc2\xa0)*+(?:"|\xe2\x80)',
    re.MULTILINE | re.IGNORECASE,
)
_ADJACENT_LINES = re.compile(rb"\S[ \t]*+\n[ \t]*+\S")


def recognise(file: InputFile) -> bool:
    return not file.starts_as_lin and _TAG.search(file.sample) is not None


def read(file: InputFile) -> Iterator[Piece]:
    double_spaced = not _ADJACENT_LINES.search(file.sample)
    return Piece.each_of(file.chunks(), file.member.origin, double_spaced=double_spaced)


def write(blocks: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    file.write(HEADER.encode())
    for block in blocks:
        write_lines(to_pbn(block), file)
