"""A file of double-dummy results that grows as they are found, so that a stopped run can resume."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pbntools.core.errors import OutputError
from pbntools.core.output import PathLike
from pbntools.options.spelling import command, option

Solved = tuple[str, int, int]  # A deal, a cell of its table, and declarer's tricks.

_HEADING = b"pbntools solve checkpoint, version 1\n"
# The closing mark tells a whole line from one that a stop cut short. Deals are not spelt as in
# PBN, or a checkpoint that lies in a folder of sources would be read as more of them.
_LINE = re.compile(rb"^([2-9TJQKA_/]{67})=(1?\d)=(1[0-3]|\d);$", re.MULTILINE)
_TO_LINE, _TO_DEAL = str.maketrans(". ", "_/", "N:"), str.maketrans("_/", ". ")


def read_checkpoint(path: PathLike) -> Iterator[Solved]:
    with _explaining_failure(path):
        text = Path(path).read_bytes() if Path(path).exists() else b""
    if not _HEADING.startswith(text[: len(_HEADING)]):
        raise OutputError(
            f"{path} is not a checkpoint of {command('solve')}. "
            f"Move it away, or name another with {option('checkpoint')}."
        )
    for line in _LINE.finditer(text):
        deal, cell, tricks = line.groups()
        yield "N:" + deal.decode().translate(_TO_DEAL), int(cell), int(tricks)


def add_to_checkpoint(path: PathLike, results: Iterable[Solved]) -> None:
    lines = (f"\n{deal.translate(_TO_LINE)}={cell}={tricks};" for deal, cell, tricks in results)
    with _explaining_failure(path), Path(path).open("ab") as file:
        file.write(_HEADING[file.tell() :] + "".join(lines).encode())
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _explaining_failure(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"Cannot use the checkpoint {path}: {error.strerror or error}. "
            f"Name another with {option('checkpoint')}."
        ) from error
