"""LIN files, and pages and mail that hold LIN: how they are recognised, read and written."""

from collections.abc import Iterable, Iterator
from typing import IO

import polars as pl

from pbntools.core.notes import warn
from pbntools.formats.input_file import InputFile
from pbntools.formats.lin import embedded
from pbntools.formats.lin.boards import LinPiece
from pbntools.formats.lin.export import to_lin
from pbntools.formats.lines import write_lines


def recognise(file: InputFile) -> bool:
    return embedded.holds_lin(file.sample)


def read(file: InputFile) -> Iterator[LinPiece]:
    text = embedded.plain_lin(file.first_chunk, file.chunks(), file.limits, file.tell)
    return LinPiece.each_of(text, file.member.origin)


def write(blocks: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    written = unbid = 0
    for block in blocks:
        write_lines(to_lin(block, written), file)
        written += block.height
        unbid += block.filter(pl.col("auction").is_null(), pl.col("contract").is_not_null()).height
    if unbid:
        warn(f"LIN has no place for a contract without its auction. Deals written bare: {unbid:,}.")
