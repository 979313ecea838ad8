"""Where an auction stands in one side's card, and what the card makes of each next call.

A sequence may be written in several tables, and with letters for its suits. So a place has a cursor
in every table that fits the calls so far.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.clauses import read_meaning
from pbntools.agreements.course import Course
from pbntools.agreements.hands import POINTS, Ranges, usual_ranges
from pbntools.agreements.meaning import GAME, NO_MEANING, NO_SUIT, TRUMPS, Context, Meaning
from pbntools.agreements.tables import Row
from pbntools.agreements.written_calls import Trail
from pbntools.bridge.calls import CALLS, DENOMINATION, NO_CALL, PASS

_ONE_NOTRUMP = CALLS.index("1NT")


class Cursor(NamedTuple):
    """A row that fits the latest call."""

    row: Row
    trail: Trail
    has_waited: bool = False  # A pass has come since, which the table need not write.
    is_general: bool = False  # Its table holds after any auction with a trump suit.


class Agreement(NamedTuple):
    row: Row
    meaning: Meaning


class Promise(NamedTuple):
    """What one player's calls have shown by the card."""

    tests: frozenset[str] = frozenset()
    is_whole: bool = True  # No call but a pass has gone without a meaning.

    def after(self, call: int, meaning: Meaning) -> "Promise":
        tests = self.tests | {meaning.test} if meaning.test else self.tests
        return Promise(tests, self.is_whole and (meaning.counts or call == PASS))

    @property
    def hcp(self) -> tuple[int, int] | None:
        """Return the fewest and the most points, if the card has said all that is known."""
        low, high = usual_ranges(self.tests)
        return (low[POINTS], high[POINTS]) if self.tests and self.is_whole else None


_NO_PROMISES = Promise(), Promise()


@dataclass(frozen=True)
class Place:
    card: ConventionCard
    is_our_turn: bool
    vulnerable: tuple[bool, bool]  # We, and they.
    calls: tuple[int, ...] | None = ()  # They are forgotten once no table can fit them.
    cursors: tuple[Cursor, ...] = ()
    promises: tuple[Promise, Promise] = _NO_PROMISES  # Our next caller's, and partner's.
    course: Course = Course()  # noqa: RUF009

    @property
    def must_bid(self) -> bool:
        return self.is_our_turn and self.course.is_free and self.course.forced_to != NO_CALL

    @property
    def must_pass(self) -> bool:
        return self.is_our_turn and self.course.is_signed_off

    @property
    def is_unopened(self) -> bool:
        return self.calls is not None and not any(self.calls)

    @property
    def is_in_a_table(self) -> bool:
        """Tell whether a table that names its own auction may yet have something to say."""
        return self.is_unopened or any(c.row.replies and not c.is_general for c in self.cursors)

    @cached_property
    def next_rows(self) -> dict[int, list[Cursor]]:
        """Return the rows that fit each next call, legal or not, with the strongest first."""
        starts = [(cursor, row) for cursor in self.cursors for row in cursor.row.replies]
        if self.is_unopened:
            starts += [(Cursor(row, Trail()), row) for row in self.card.roots if self._admits(row)]
        if self.is_our_turn and (trumps := self.course.trumps) != NO_SUIT:
            trail = Trail(((TRUMPS, trumps),), frozenset([trumps]))
            for head in self.card.general_tables:
                start = Cursor(head, trail, is_general=True)
                starts += [(start, row) for row in head.replies]
        found = defaultdict(list)
        for cursor, row in sorted(starts, key=self._strength):
            if row.written and row.written.is_theirs != self.is_our_turn:
                for call, trail in row.written.readings(cursor.trail):
                    found[call].append(Cursor(row, trail, is_general=cursor.is_general))
        return found

    @staticmethod
    def _strength(start: tuple[Cursor, Row]) -> tuple[object, ...]:
        cursor, row = start
        # The answers to a general question outrank the question's being asked afresh.
        return cursor.row.written is None, row.rank[0], cursor.is_general, row.rank

    def _admits(self, root: Row) -> bool:
        scope = root.line.scope
        sides = zip(self.vulnerable, scope.vulnerable, strict=True)
        return len(self.calls or ()) in scope.seats and all(ours in fit for ours, fit in sides)

    @cached_property
    def agreements(self) -> dict[int, Agreement]:
        """Return what the card says of each call that our side might make now."""
        found = {}
        for call, cursors in self.next_rows.items() if self.is_our_turn else ():
            if call == PASS and self.must_bid and not self.course.may_pass:
                continue
            if cursor := next((each for each in cursors if each.row.text), None):
                found[call] = Agreement(cursor.row, self.meaning_at(cursor, call))
        return found

    def meaning_of(self, call: int) -> Meaning:
        return self.agreements[call].meaning if call in self.agreements else NO_MEANING

    def meaning_at(self, cursor: Cursor, call: int) -> Meaning:
        letters, trumps = dict(cursor.trail.letters), self.course.trumps
        if trumps != NO_SUIT:
            letters.setdefault(TRUMPS, trumps)
        own_hcp, partners_hcp = (promise.hcp for promise in self.promises)
        notrump = None if self.is_unopened else opening_ranges(self.card, "1NT", self.vulnerable[0])
        context = Context(
            call,
            tuple(sorted(letters.items())),
            frozenset(int(DENOMINATION[each]) for each in self.calls or ()),
            partners_hcp and partners_hcp[0],
            own_hcp,
            self._has_no_suit_to_raise,
            self.course.forced_to >= GAME,
            notrump and (notrump.low[POINTS], notrump.high[POINTS]),
        )
        return read_meaning(cursor.row.text, context)

    @property
    def _has_no_suit_to_raise(self) -> bool:
        """Tell whether our side has only passed, or has only opened 1NT."""
        if self.calls is None:
            return False
        ours, everybodys = (
            [c for c in each if c != PASS] for each in (self.calls[-2::-2], self.calls)
        )
        return not ours or ours == [_ONE_NOTRUMP] == everybodys[:1]

    def after(self, call: int) -> "Place":
        cursors = self._followed(call)
        if call == PASS:
            waiting = (c for c in self.cursors if c.row.replies and not c.has_waited)
            cursors += [c._replace(has_waited=True) for c in waiting if self._may_wait(c)]
        calls, promises = None if self.calls is None else (*self.calls, call), self.promises
        if self.is_our_turn:
            meaning = self.meaning_of(call)
            promises = promises[1], promises[0].after(call, meaning)
            course = self.course.after_ours(call, meaning)
        else:
            course = self.course.after_theirs(call)
        live = tuple(cursor for cursor in cursors if cursor.row.replies or cursor.row.is_limited)
        return Place(
            self.card, not self.is_our_turn, self.vulnerable, calls, live, promises, course
        )

    def _may_wait(self, cursor: Cursor) -> bool:
        """Tell whether a table may go on after a pass that it does not write."""
        return not self.is_our_turn or any(
            row.written and row.written.is_theirs for row in cursor.row.replies
        )

    def _followed(self, call: int) -> list[Cursor]:
        """Return the rows for a call, less those that were written for another meaning of it."""
        cursors = self.next_rows.get(call, [])
        if call not in self.agreements:
            return list(cursors)
        winner, meaning = self.agreements[call]
        first, *losers = [cursor for cursor in cursors if cursor.row.text]
        for loser in losers:
            is_alike = meaning.is_like(self.meaning_at(loser, call))
            if not is_alike or (loser.is_general and not first.is_general):
                others = (cursor for cursor in cursors if cursor != loser)
                cursors = [each for each in others if not _goes_with(each.row, loser.row, winner)]
        return list(cursors)

    def simplified(self) -> "Place":
        """Forget the seat and vulnerability if they no longer matter, so that auctions share it."""
        calls = self.calls
        if not calls or self.is_unopened or any(cursor.row.is_limited for cursor in self.cursors):
            return self
        opening = next(turn for turn, call in enumerate(calls) if call != PASS)
        return replace(self, calls=calls[opening:], vulnerable=(False, False))

    def without_history(self) -> "Place":
        """Return the place with only what a general table or a force can still need."""
        course = self.course if self.card.general_tables else self.course.without_suits()
        cursors = tuple(cursor for cursor in self.cursors if cursor.is_general)
        return Place(self.card, self.is_our_turn, (False, False), None, cursors, course=course)


@lru_cache(maxsize=32)
def opening_ranges(card: ConventionCard, opening: str, is_vulnerable: bool) -> Ranges | None:
    """Return what an opening shows by the strongest of a card's layers, in its earliest seat."""
    found = []
    for passes in range(4):
        place = Place(card, passes % 2 == 0, (is_vulnerable, False))
        for _ in range(passes):
            place = place.after(PASS)
        found.append(place.agreements.get(CALLS.index(opening)))
    stated = [each for each in found if each and each.meaning.test]
    return min(stated, key=lambda each: each.row.rank[0]).meaning.ranges if stated else None


def _goes_with(row: Row, loser: Row, winner: Row) -> bool:
    """Tell whether a row belongs to an included file whose meaning for a call was replaced."""
    (layer, depth), (winning_layer, winning_depth) = loser.rank[:2], winner.rank[:2]
    if layer > winning_layer:
        return row.rank[0] >= layer
    return depth > winning_depth and row.rank[:2] >= (layer, depth)
