"""Games of another format, put as PBN, so that one reader checks them all."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from pbntools.formats.limits import Limits
from pbntools.formats.paths import Input
from pbntools.formats.pbn.games import Piece

_PIECE_BYTES = 1_000_000

Tell = Callable[[int | None, str, str], None]  # A file's problem: its line, kind and message.


@dataclass(slots=True)
class Game:
    line: int  # In the original.
    pbn: str
    problems: list[tuple[str, str]] = field(default_factory=list)  # Kind and message.


def tag(name: str, value: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", " ".join(value.split()))
    return f'[{name} "{escaped}"]\n'


def translated(origin: Input, games: Iterable[Game]) -> Iterator[Piece]:
    text, lines, flags = bytearray(), [], []
    for game in games:
        flags += [(len(text), *problem) for problem in game.problems]
        text += f"{game.pbn}\n".encode()
        lines += [game.line] * (game.pbn.count("\n") + 1)
        if len(text) > _PIECE_BYTES:
            yield Piece(origin, bytes(text), final=True, original_lines=lines, flags=flags)
            text, lines, flags = bytearray(), [], []
    if text:
        yield Piece(origin, bytes(text), final=True, original_lines=lines, flags=flags)


def numbered_lines(
    chunks: Iterable[bytes], limits: Limits, tell: Tell
) -> Iterator[tuple[int, str]]:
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
