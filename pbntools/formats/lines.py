"""Text a line at a time, for the formats that are read so."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO

import polars as pl

from pbntools.formats.limits import Limits

EOL = "\r\n"

Tell = Callable[[int | None, str, str], None]  # Reports a line's number, a kind and a message.
Line = tuple[int, str]


def numbered_lines(chunks: Iterable[bytes], limits: Limits, tell: Tell) -> Iterator[Line]:
    """Return the lines that are not blank. One too long to be a record is reported and left out."""
    number, unfinished = 0, b""
    for chunk in chunks:
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        unfinished = unfinished[: limits.record_bytes + 1]
        for line in lines:
            number += 1
            if len(line) > limits.record_bytes:
                tell(number, "over-limit", limits.record_too_large())
            elif line and not line.isspace():
                yield number, line.decode()


def write_lines(texts: pl.Series, file: IO[bytes]) -> None:
    """Write each text, and a line end after it."""
    texts.to_frame().write_csv(file, include_header=False, quote_style="never", line_terminator=EOL)
