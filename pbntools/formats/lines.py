"""Text a line at a time, for the formats that are read so."""

from collections.abc import Callable, Iterable, Iterator

from pbntools.formats.limits import Limits

Tell = Callable[[int | None, str, str], None]  # A file's problem: its line, kind and message.
Line = tuple[int, str]


def numbered_lines(chunks: Iterable[bytes], limits: Limits, tell: Tell) -> Iterator[Line]:
    """The lines that are not blank. One too long to be a record is reported and left out."""
    number, unfinished = 0, b""
    for chunk in chunks:
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        unfinished = unfinished[: limits.record_bytes + 1]
        for line in lines:
            number += 1
            if len(line) > limits.record_bytes:
                tell(number, "over-limit", limits.record_too_large())
            elif line and not line.isspace():
                yield number, line.decode().replace("\xa0", " ")
