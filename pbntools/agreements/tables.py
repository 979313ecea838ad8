"""BML's bidding tables, as trees of rows. The prose between them is passed over."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from pbntools.agreements.card_lines import Line, Mistake
from pbntools.agreements.clauses import check_text
from pbntools.agreements.meaning import TRUMPS
from pbntools.agreements.written_calls import WrittenCall, written_call
from pbntools.core.errors import UsageError

MOST_CALLS = 40  # In one sequence.
MOST_ROWS = 10_000
_LONGEST_CALL = 40  # Characters.

_ANY_AUCTION = ("...", "…")
_BEFORE_A_SIGN, _FIRST_WORD = re.compile("[^=:]*"), re.compile(r" *[^\s=:]*")
_SIGN = re.compile(r" *(?P<sign>[=:])? *")
_LIKE_A_ROW = re.compile(r" *[\d(][^\s=]* *=\s")
_NO_CALL = "Start a row with a call such as 1NT, 2H, P or X, and put prose after a blank line."


@dataclass(eq=False)
class Row:
    """A call, what it means if the card says so here, and the rows that may follow it."""

    written: WrittenCall | None  # None stands for any auction in which trumps are agreed.
    line: Line
    order: int = 0
    parent: "Row | None" = field(default=None, repr=False)
    text: str = ""
    replies: list["Row"] = field(default_factory=list, repr=False)

    @cached_property
    def is_limited(self) -> bool:
        """Tell whether it holds only in some seats, or at some vulnerabilities."""
        if self.parent:
            return self.parent.is_limited
        return self.line.scope.is_limited or bool(self.written and self.written.is_pass)

    @cached_property
    def letters(self) -> set[str]:
        """Return the letters, such as M, that its sequence has fixed."""
        before = self.parent.letters if self.parent else set()
        return before | (self.written.letters if self.written else set())

    @cached_property
    def rank(self) -> tuple[int, int, bool, int, int]:
        """Return a key by which the least of several rows for one call is the one that counts.

        That is the user's own, then one for certain seats, one with fewer letters, and the first.
        """
        layer, depth, *_ = self.line.scope
        return layer, depth, not self.is_limited, len(self.letters - {TRUMPS}), self.order

    def with_all_below(self) -> Iterator["Row"]:
        yield self
        for reply in self.replies:
            yield from reply.with_all_below()


class _Start(NamedTuple):
    """How a line that is a row begins."""

    indent: int
    calls: list[WrittenCall | None]
    is_sequence: bool
    has_sign: bool
    column: int  # Where the meaning starts.


class _Open(NamedTuple):
    """A row that the next lines may reply to."""

    row: Row
    indent: int
    depth: int
    is_header: bool  # The rows at its own indent are its replies too.

    def takes(self, start: _Start) -> bool:
        is_beneath = start.indent == self.indent and self.is_header and not start.is_sequence
        return start.indent > self.indent or is_beneath


@dataclass
class Tables:
    """It takes a card's lines, and keeps the first rows of its tables and the mistakes."""

    roots: list[Row] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    _open: list[_Open] = field(default_factory=list)
    _count: int = 0

    def read(self, lines: Iterable[Line]) -> None:
        for has_text, paragraph in groupby(lines, lambda line: bool(line.text.strip())):
            for is_heading, some in groupby(paragraph, lambda line: line.text.lstrip()[:1] == "*"):
                if has_text and not is_heading and _is_table(table := list(some)):
                    self._read_table(table)
                elif has_text:
                    self._open = []
        for row in (row for root in self.roots for row in root.with_all_below()):
            try:
                check_text(row.text)
            except UsageError as error:
                self._note(row.line, str(error))
                row.text = ""

    def _read_table(self, lines: list[Line]) -> None:
        # A blank line ends a table, unless what follows can only be more of it.
        if self._open:
            is_reply = _indent(lines[0]) > self._open[0].indent or self._open[-1].is_header
            self._open = self._open if is_reply else []
        last: tuple[_Start, Row] | None = None
        for line in lines:
            start, indent = _start(line), _indent(line)
            is_deeper = last is not None and indent > last[0].indent
            if last and is_deeper and _continues(line, start, last[0]):
                last[1].text += f"\n{line.text.strip()}"
            elif start is None:
                self._note(line, f"{line.text.split()[0]!r:.30} is not a call. {_NO_CALL}")
            elif self._count < MOST_ROWS:
                last = start, self._add(line, start)
                if self._count >= MOST_ROWS:
                    self._note(line, f"A card must have under {MOST_ROWS:,} rows. Leave some out.")

    def _note(self, line: Line, message: str) -> None:
        self.mistakes.append(Mistake(line, message))

    def _add(self, line: Line, start: _Start) -> Row:
        """Put a row in its place, and a row for each call that leads up to it on the same line."""
        opened = self._open
        while opened and not opened[-1].takes(start):
            opened.pop()
        parent, depth = (opened[-1].row, opened[-1].depth) if opened else (None, 0)
        if (depth := depth + len(start.calls)) > MOST_CALLS:
            self._note(line, f"A sequence may have at most {MOST_CALLS} calls.")
            return Row(None, line)
        for written in _with_their_passes(start):
            self._count += 1
            row = Row(written, line, self._count, parent)
            (parent.replies if parent else self.roots).append(row)
            parent = row
        row.text = line.text[start.column :].strip()
        opened.append(_Open(row, start.indent, depth, start.is_sequence and not row.text))
        return row


def _with_their_passes(start: _Start) -> list[WrittenCall | None]:
    """Give the opponents a pass that can only be theirs, as that in `1S-P-3D` is."""
    calls = list(start.calls)
    for at, (before, call) in enumerate(pairwise(start.calls), 1):
        following = start.calls[at + 1 :]
        is_between = not any(each and each.is_theirs for each in (calls[at - 1], *following[:1]))
        if before and call and call.is_pass and is_between and (following or not start.has_sign):
            calls[at] = call._replace(is_theirs=True)
    return calls


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())


def _start(line: Line) -> _Start | None:
    """Return how a line begins, or None if it does not begin with calls."""
    for found in filter(None, (_BEFORE_A_SIGN.match(line.text), _FIRST_WORD.match(line.text))):
        first, *others = map(str.strip, re.split("[-–;]", found[0]))
        words = [first, *filter(None, others)]
        is_general = first in _ANY_AUCTION and not _indent(line)
        calls = [
            written_call(word) if len(word) < _LONGEST_CALL else None
            for word in words[: MOST_CALLS + 1]
        ]
        if (
            calls
            and None not in calls[is_general:]
            and (sign := _SIGN.match(line.text, found.end()))
        ):
            is_sequence = is_general or found[0].strip() != first
            return _Start(_indent(line), calls, is_sequence, bool(sign["sign"]), sign.end())
    return None


def _is_table(lines: list[Line]) -> bool:
    """Tell a table from prose, which may also begin with a call."""
    starts = [_start(line) for line in lines]
    rows, first = list(zip(starts, lines, strict=True)), starts[0]
    if any(_LIKE_A_ROW.match(line.text) for line in lines):
        return True
    if any(start and "=" in line.text[: start.column] for start, line in rows):
        return True
    if not first or (first.is_sequence and not first.has_sign and lines[0].text[first.column :]):
        return False
    return all(start or _indent(line) > first.indent for start, line in rows)


def _continues(line: Line, start: _Start | None, above: _Start) -> bool:
    """Tell whether a line that is indented under a row is more of that row's meaning."""
    if start is None:
        return not _LIKE_A_ROW.match(line.text)
    return not start.has_sign and start.indent == above.column
