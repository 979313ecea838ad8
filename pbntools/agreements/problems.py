"""All that `check` finds in a convention card, by following every sequence that it has."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.card_lines import Line, Mistake
from pbntools.agreements.clauses import hint_for
from pbntools.agreements.course import Course, SuitsShown
from pbntools.agreements.hands import FIT, chances_within, fit_by_cell, measures, share_of
from pbntools.agreements.meaning import Meaning
from pbntools.agreements.place import Agreement, Cursor, Place
from pbntools.agreements.tables import Row
from pbntools.bridge.auction import AFTER, IS_LEGAL, START
from pbntools.bridge.calls import CALLS, PASS
from pbntools.core.errors import SourceError
from pbntools.core.notes import check_stop
from pbntools.exact.hands import POINT_COUNTS

KINDS = ("bad-card", "not-understood", "never-made", "repeated", "overlap")
MOST_SEQUENCES = 20_000
_ILLEGAL = (
    "This call can never be made here: it is illegal, or a letter in it has no suit left to stand "
    "for."
)
_MUCH = 0.5  # Of the narrower meaning's hands.


class Problem(NamedTuple):
    line: Line
    severity: str
    kind: str
    message: str


@dataclass
class CardSurvey:
    """What became of each of our side's rows, wherever the card can reach it."""

    card: ConventionCard
    mistakes: list[Mistake]
    meanings: dict[Row, list[Meaning]] = field(default_factory=dict)  # Where it counts.
    _reached: set[Row] = field(default_factory=set)
    _possible: set[Row] = field(default_factory=set)  # Some hand can make the call.
    _outranked: dict[Row, Row] = field(default_factory=dict)
    _overlaps: dict[Row, str] = field(default_factory=dict)
    _seen: set[Cursor] = field(default_factory=set)

    def __post_init__(self) -> None:
        waiting, count = [(place, START) for place in self._starts()], 0
        while waiting:
            check_stop()
            if (count := count + 1) > MOST_SEQUENCES:
                raise SourceError(
                    f"{self.card.name} stands for over {MOST_SEQUENCES:,} sequences, which is too "
                    "many to check. Check its files one at a time."
                )
            place, state = waiting.pop()
            waiting += [
                (place.after(call), AFTER[state, call]) for call in self._visit(place, state)
            ]

    def _starts(self) -> Iterator[Place]:
        for is_our_turn, we, they in np.ndindex(2, 2, 2):
            yield Place(self.card, bool(is_our_turn), (bool(we), bool(they)))
        for suit in range(4):
            yield Place(
                self.card, True, (False, False), None, course=Course(SuitsShown(agreed=suit))
            )

    def _visit(self, place: Place, state: int) -> list[int]:
        """Note the rows of one place, and return the calls that lead to something new."""
        onward, new = [], set()
        for call, cursors in place.next_rows.items():
            if IS_LEGAL[state, call]:
                fresh = {cursor for cursor in cursors if cursor not in self._seen}
                self._seen |= fresh
                self._reached |= {cursor.row for cursor in cursors}
                onward += [call] if any(cursor.row.replies for cursor in fresh) else []
                new |= {call} if fresh else set()
        legal = {call: each for call, each in place.agreements.items() if IS_LEGAL[state, call]}
        earlier = place.promises[0].tests
        for call, (row, meaning) in legal.items():
            self.meanings.setdefault(row, []).append(meaning)
            if share_of(earlier | {meaning.test}):
                self._possible.add(row)
            self._outranked |= {c.row: row for c in place.next_rows[call] if c.row is not row}
            if call in new and not row.line.scope.layer:
                self._note_overlap(earlier, call, legal)
        is_waiting = any(not cursor.has_waited and cursor.row.replies for cursor in place.cursors)
        may_pass = (place.is_unopened or is_waiting) and IS_LEGAL[state, PASS]
        return [*{*onward, PASS}] if may_pass else onward

    def _note_overlap(
        self, earlier: frozenset[str], call: int, legal: dict[int, Agreement]
    ) -> None:
        """Set one of the user's rows beside their earlier ones, and beside those of our cards."""
        row, meaning = legal[call]
        for other, (rival, rivals_meaning) in legal.items():
            is_own = not rival.line.scope.layer
            if row in self._overlaps or (is_own and rival.rank >= row.rank):
                continue
            if shared := _overlap(earlier, meaning, rivals_meaning, is_own=is_own):
                self._overlaps[row] = (
                    f"A hand with {shared} fits both {CALLS[call]} and {CALLS[other]} "
                    f"({_beside(rival, row)}). The model chooses."
                )

    @property
    def own_rows(self) -> list[Row]:
        """Return the rows that give a call of ours a meaning, outside our own included cards."""
        rows = (row for row in self.card.rows if row.text and not row.line.scope.layer)
        return [row for row in rows if row.written and not row.written.is_theirs]

    @property
    def understood_rows(self) -> list[Row]:
        rows = (row for row in self.own_rows if row in self.meanings)
        return [row for row in rows if not any(each.unread for each in self.meanings[row])]

    def problems(self) -> list[Problem]:
        """Return the problems in the order of their lines, with one of a kind for a line."""
        by_line = {(each.line[:2], each.kind): each for each in reversed([*self._problems()])}
        return sorted(by_line.values(), key=lambda problem: problem.line[:2])

    def _problems(self) -> Iterator[Problem]:
        for line, message in self.mistakes:
            yield Problem(line, "error", "bad-card", message.partition("\n")[0])
        rows = [row for row in self.card.rows if row.written and not row.line.scope.layer]
        # A pasted line makes several rows, and is of some use if any of them is.
        used = {row.line[:2] for row in self._possible}
        for row in rows:
            for kind, message in self._of_row(row):
                if kind in ("overlap", "not-understood") or row.line[:2] not in used:
                    yield Problem(row.line, "warning", kind, message)

    def _of_row(self, row: Row) -> Iterator[tuple[str, str]]:
        if row not in self._reached:
            above = row.parent
            is_lost = above and above.written and above not in self._reached
            if not (is_lost or (above and above.text and above not in self.meanings)):
                yield "never-made", _ILLEGAL
        elif not (row.text and row.written) or row.written.is_theirs:
            return
        elif row not in self.meanings and row not in self._outranked:
            yield "never-made", "Partner's call is forcing, so this pass is never made."
        elif row not in self.meanings:
            winner = self._outranked[row]
            if winner.rank[1] == row.rank[1]:  # Else a file was included in order to be changed.
                yield (
                    "repeated",
                    f"This call has another meaning on {_beside(winner, row)}, which stands.",
                )
        elif unread := next((each.unread for each in self.meanings[row] if each.unread), ""):
            said = f"“{unread:.80}” is not understood, so the model reads this call."
            yield "not-understood", said + hint_for(unread)
        elif row not in self._possible:
            yield "never-made", "No hand fits both this and the player's earlier calls."
        elif row in self._overlaps:
            yield "overlap", self._overlaps[row]


def _beside(row: Row, other: Row) -> str:
    """Say where a row is, to somebody who is looking at another."""
    return f"line {row.line.number}" if row.line.file == other.line.file else row.line.where


def _overlap(earlier: frozenset[str], one: Meaning, other: Meaning, *, is_own: bool) -> str:
    """Describe the commonest hand that surely fits two meanings, if they are too much alike.

    A hand with two suits may well have two bids. So they must share half of the narrower one's
    hands, or else be for the same shapes and differ only in their points. Unless both rows
    are the user's own, only the latter counts.
    """
    if not (one.test and other.test):
        return ""
    first, second = (chances_within(earlier) * (fit_by_cell(m.test) == FIT) for m in (one, other))
    if not (both := np.minimum(first, second)).any():
        return ""
    shapes = [each.reshape(-1, POINT_COUNTS).any(axis=1) for each in (first, second)]
    is_nested = (shapes[0] <= shapes[1]).all() or (shapes[1] <= shapes[0]).all()
    if not (is_nested or (is_own and both.sum() >= _MUCH * min(first.sum(), second.sum()))):
        return ""
    *lengths, hcp = measures()[:, both.argmax()].tolist()
    return f"{hcp} HCP and {'='.join(map(str, lengths))} shape"
