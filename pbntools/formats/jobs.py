"""Files of any format to jobs, each of which makes a block of records and may run on a thread."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from pbntools.core.schema import SCHEMA
from pbntools.formats.block import CountedBlock, stored_block
from pbntools.formats.containers import Member, not_bridge_data
from pbntools.formats.frames import table_records
from pbntools.formats.input_file import InputFile, Part
from pbntools.formats.limits import Limits
from pbntools.formats.lin import boards
from pbntools.formats.lin.tags import lin_records
from pbntools.formats.paths import Input
from pbntools.formats.pbn import games
from pbntools.formats.pbn.columns import to_records
from pbntools.formats.pbn.inheritance import Inheritance
from pbntools.formats.pbn.reread import with_play_checked
from pbntools.formats.pieces import Piece, Report
from pbntools.formats.registry import FORMATS, RefusedFormat, formats_in_words
from pbntools.options.spelling import option

BlockJob = Callable[[], CountedBlock]


@dataclass
class BlockJobs:
    """A maker of jobs. It does all that must be done in order, and the jobs do the rest."""

    wanted: Sequence[str]
    thorough: bool
    relabel: bool  # Whether stored records take their file as their `source`.
    encoding: str | None
    limits: Limits
    report: Report

    def __post_init__(self) -> None:
        self._pbn = games.GameCutter(self.limits, self.report)
        self._lin = boards.BoardCutter(self.limits, self.report)
        self._inheritance = Inheritance()

    def of(self, member: Member) -> Iterator[BlockJob]:
        """Return a file's jobs, after those that wait in another format, so that order is kept."""
        wanted = list(SCHEMA) if self.thorough else self.wanted
        tell = partial(self.report, member.origin)
        for part in _parts(InputFile(member, self.encoding, self.limits, tell, wanted)):
            if isinstance(part, boards.LinPiece):
                yield from self._cut(self._pbn.finish(), self._lin.add(part))
            elif isinstance(part, Piece):
                yield from self._cut([], self._lin.finish())
                yield from self._cut(self._pbn.add(part), [])
            elif isinstance(part, games.Games):
                yield from self.finish()
                yield partial(to_records, part, self.wanted)
            elif callable(part) or not part.is_empty():
                yield from self.finish()
                yield partial(self._stored, part, member.origin)

    def end_file(self) -> Iterator[BlockJob]:
        return self._cut(self._pbn.end_file(), self._lin.end_file())

    def finish(self) -> Iterator[BlockJob]:
        return self._cut(self._pbn.finish(), self._lin.finish())

    def _cut(
        self, pbn: Iterable[games.Games], lin: Iterable[boards.LinBoards]
    ) -> Iterator[BlockJob]:
        for block in pbn:
            self._inheritance.resolve(block)
            yield partial(to_records, block, self.wanted, thorough=self.thorough)
        yield from (
            partial(lin_records, block, self.wanted, thorough=self.thorough) for block in lin
        )

    def _stored(
        self, part: pl.DataFrame | Callable[[], pl.DataFrame], origin: Input
    ) -> CountedBlock:
        frame = table_records(part) if isinstance(part, pl.DataFrame) else part()
        if self.thorough:
            frame = with_play_checked(frame)
        return stored_block(frame, origin, relabel=self.relabel)


def _parts(file: InputFile) -> Iterator[Part]:
    """Read the file by the first format that recognises it."""
    origin = file.member.origin
    for entry in FORMATS:
        if isinstance(entry, RefusedFormat):
            if entry.starts(file.sample if entry.is_text else file.member.head):
                raise not_bridge_data(origin, f"It is {entry.reason}.")
        elif entry.functions.recognise(file):
            yield from entry.functions.read(file)
            return
    hint = f" Is {option('encoding')} right?" if file.encoding else ""
    # In any encoding that we would have guessed, most of a bridge file is plain letters.
    head = file.member.head[:1000]
    if not file.encoding and 3 * sum(not 0 < byte < 128 for byte in head) > len(head):
        hint = f" If it is text, give its {option('encoding')}."
    raise not_bridge_data(origin, f"It is not {formats_in_words()}.{hint}")
