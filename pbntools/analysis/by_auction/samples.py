"""The records that count for a pattern, turned so that one of our players is always in one seat."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pbntools.analysis.by_auction import grouping, summaries
from pbntools.analysis.by_auction.ledger import UNKNOWN, Ledger, Small
from pbntools.analysis.by_auction.roles import SIDE, Fit, tricks_needed, trumps
from pbntools.analysis.by_auction.summaries import EVERY_SUIT, Shapes, SuitSets
from pbntools.analysis.intervals import starts
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, Pattern

# By the index of `vulnerable` in the records, as North-South and as East-West see it.
_AS_SEEN_BY = np.array([[0, 1, 2, 3, UNKNOWN], [0, 2, 1, 3, UNKNOWN]], dtype=np.int8)
_STEPS = np.arange(4, dtype=np.int8)[:, None]


@dataclass(frozen=True)
class Question:
    """The options of `splits` that say which records count, and how they are seen."""

    by: tuple[str, ...]
    vulnerable: int | None
    from_declarer: bool
    seat: int


@dataclass(frozen=True)
class Sample:
    """Records in order of deal, and within a deal in order of group."""

    relative_to: str
    deal: NDArray[np.uint64]
    group: NDArray[np.int32]
    labels: list[str | None]
    shapes: Shapes  # By (steps from our player, record).
    points: NDArray[np.uint8]  # Likewise.
    suits: dict[str, SuitSets | int]  # What each row's label stands for.
    trumps: SuitSets | int
    makes: dict[str, Small]  # 1, 0 or `UNKNOWN`; empty if no record is solved.


def sample(
    ledger: Ledger, among: NDArray[np.bool_], pattern: Pattern, fit: Fit, question: Question
) -> tuple[Sample | None, Counter[str]]:
    """The sample, if any record counts, and why those that match but do not count were left out."""
    is_control = pattern.keyword == RANDOM
    rows, left_out = _counted(ledger, among, fit, question, is_control)
    if not len(rows):
        return None, left_out

    # The control is blind to the auction, and so to the seat that opened it.
    by = [key for key in question.by if not (is_control and key == "position")]
    at_the_table = {}
    if "vulnerable" in by:
        at_the_table["vulnerable"] = _vulnerability(ledger, rows, fit, question, is_control)
    if "position" in by:
        at_the_table["position"] = ledger.auctions.opener[ledger.auction[rows]]
    group, labels = grouping.groups(ledger, rows, by, at_the_table)

    deal = ledger.deal if len(rows) == len(ledger) else ledger.deal[rows]
    if len(labels) > 1:
        order = np.argsort(np.cumsum(starts(deal)) * len(labels) + group, kind="stable")
        rows, group = rows[order], group[order]
    if is_control and not (first := starts(deal, group)).all():
        rows, group, deal = rows[first], group[first], deal[first]

    trump_suit: SuitSets | int
    if is_control:
        relative_to, seats = SEAT_NAMES[question.seat], np.full(1, question.seat, dtype=np.int8)
        suits, trump_suit, makes = fit.suits, 0, {}
    else:
        auction = ledger.auction[rows].astype(np.intp)
        relative_to, steps = _our_player(ledger, auction, pattern, question)
        seats = ledger.dealer[rows] + steps
        suits = {k: s if isinstance(s, int) else s[auction] for k, s in fit.suits.items()}
        trump_suit = trumps(ledger.auctions.contract)[auction]
        makes = _makes(ledger, rows, auction)
    shapes, points = _turned(ledger, rows, seats)
    suits = suits | {SIDE: EVERY_SUIT ^ trump_suit}
    return Sample(
        relative_to, deal, group, labels, shapes, points, suits, trump_suit, makes
    ), left_out


def _counted(
    ledger: Ledger, among: NDArray[np.bool_], fit: Fit, question: Question, is_control: bool
) -> tuple[NDArray[np.intp], Counter[str]]:
    left_out: Counter[str] = Counter()
    rows = np.flatnonzero(among if is_control else among & _of_each(fit.matches, ledger))

    def require(holds: NDArray[np.bool_], otherwise: str) -> None:
        nonlocal rows
        if failing := len(holds) - np.count_nonzero(holds):
            left_out[otherwise] += int(failing)
            rows = rows[holds]

    if question.vulnerable is not None:
        vulnerable = _vulnerability(ledger, rows, fit, question, is_control)
        require(vulnerable == question.vulnerable, "at another or an unknown vulnerability")
    if ledger.without_deal:
        require(ledger.deal[rows] != 0, "without a whole deal")
    if is_control:
        return rows, left_out
    declarer = ledger.auctions.declarer
    for reason, holds in {
        "passed out": declarer != UNKNOWN,
        "where the opponents declare": declarer % 2 == fit.our_side,
    }.items():
        if (fit.matches & ~holds).any():
            require(holds[ledger.auction[rows]], reason)
    require(ledger.dealer[rows] != UNKNOWN, "without a dealer")
    return rows, left_out


def _of_each(of_auction: NDArray[np.bool_], ledger: Ledger) -> NDArray[np.bool_]:
    return np.concatenate(
        [of_auction.take(ledger.auction[p]) for p in summaries.slices(len(ledger))]
    )


def _vulnerability(
    ledger: Ledger, rows: NDArray[np.intp], fit: Fit, question: Question, is_control: bool
) -> Small:
    """Who is vulnerable, as an index into `WHO_IS_VULNERABLE`."""
    side = question.seat if is_control else ledger.dealer[rows] + fit.our_side[ledger.auction[rows]]
    return np.asarray(_AS_SEEN_BY[side % 2, ledger.numbers["vulnerability"][rows]])


def _our_player(
    ledger: Ledger, auction: NDArray[np.intp], pattern: Pattern, question: Question
) -> tuple[str, Small]:
    """Whose left and right the defenders are on, and that player's steps from the dealer."""
    auctions = ledger.auctions
    if question.from_declarer or pattern.keyword in (CONTESTED, ALL):
        return "declarer", auctions.declarer[auction]
    always_opens = (auctions.first_bidder == auctions.opener)[auction].all()
    return "opener" if always_opens else "bidder", auctions.first_bidder[auction]


def _turned(
    ledger: Ledger, rows: NDArray[np.intp], seats: Small
) -> tuple[Shapes, NDArray[np.uint8]]:
    shapes = np.empty((4, len(rows)), dtype=np.uint16)
    points = np.empty((4, len(rows)), dtype=np.uint8)
    seats = np.broadcast_to(seats, len(rows))
    for part in summaries.slices(len(rows)):
        places = rows[part] * 4 + ((seats[part] + _STEPS) & 3)
        hands = ledger.hands.take(places)
        shapes[:, part], points[:, part] = summaries.shapes(hands), summaries.points(hands)
    return shapes, points


def _makes(ledger: Ledger, rows: NDArray[np.intp], auction: NDArray[np.intp]) -> dict[str, Small]:
    """Whether each solved record's contract makes: double dummy, and as it was really played."""
    double_dummy = ledger.numbers["dd_tricks"][rows]
    solved = double_dummy != UNKNOWN
    if not solved.any():
        return {}
    needed = tricks_needed(ledger.auctions.contract)[auction]
    return {
        name: np.where(solved & (tricks != UNKNOWN), tricks >= needed, UNKNOWN).astype(np.int8)
        for name, tricks in (("dd", double_dummy), ("real", ledger.numbers["tricks"][rows]))
    }
