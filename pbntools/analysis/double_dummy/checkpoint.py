"""Double-dummy results as the lines of the checkpoint of `solve`."""

import re
from collections.abc import Iterable, Iterator

from pbntools.analysis.checkpoint import Checkpoint
from pbntools.core.output import PathLike

Solved = tuple[str, int, int]  # A deal, a cell of its table, and declarer's tricks.

# Deals are not spelt as in PBN, or a checkpoint that lies in a folder of sources would be read as
# more of them.
_LINE = re.compile(r"([2-9TJQKA_/]{67})=(1?[0-9])=(1[0-3]|[0-9])")
_TO_LINE, _TO_DEAL = str.maketrans(". ", "_/", "N:"), str.maketrans("_/", ". ")


def read_checkpoint(path: PathLike) -> Iterator[Solved]:
    for line in filter(None, map(_LINE.fullmatch, Checkpoint(path, "solve").lines())):
        deal, cell, tricks = line.groups()
        yield "N:" + deal.translate(_TO_DEAL), int(cell), int(tricks)


def add_to_checkpoint(path: PathLike, results: Iterable[Solved]) -> None:
    lines = (f"{deal.translate(_TO_LINE)}={cell}={tricks}" for deal, cell, tricks in results)
    Checkpoint(path, "solve").add(lines)
