"""Each board's result against the field and par, with the costliest marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.reviewed import ReviewedBoard
from pbntools.analysis.review.scorecard import account_of, costliest, lacks, par_imps, tricks_lost
from pbntools.analysis.review.sittings import Session
from pbntools.bridge.seats import SEATS
from pbntools.core.words import counted, listed
from pbntools.report.document import Block, Cell, Columns, Paragraph, Row, Table
from pbntools.report.views.rank.words import points_text, result_text, score_text
from pbntools.report.views.review.words import session_title
from pbntools.report.wording import UNKNOWN, decimal, plus_or_minus

_MOST_NAMED = 6


def anchor(place: int) -> str:
    return f"board-{place + 1}"


def scorecards(boards: Sequence[ReviewedBoard], most_linked: int = 0) -> Iterator[Block]:
    """Yield a table for each game. The first so many boards link to their places on the page."""
    games = [
        (session, {board: place for place, board in some})
        for session, some in groupby(enumerate(boards), lambda each: each[1].sitting.session)
    ]
    for session, some in games:
        yield _table(session, some, most_linked, has_caption=len(games) > 1)
    yield Paragraph(
        "Scores are your side's. Par is the score if both sides bid and play with all four hands "
        "in view, which is called double dummy.",
        "note",
    )
    yield from gaps(boards)


def _table(
    session: Session, boards: dict[ReviewedBoard, int], most_linked: int, has_caption: bool
) -> Table:
    """Return one game's table. `boards` gives each one's place among those of all the games."""
    is_pairs, marked = session.scale == MATCHPOINTS, costliest(list(boards))
    points = [each.sitting.points for each in boards if each.sitting.points is not None]
    digits = int(not is_pairs and any(figure != round(figure) for figure in points))
    columns: Columns = {
        "Board": [
            Cell(_label(each), link=f"#{anchor(place)}" if place < most_linked else "")
            for each, place in boards.items()
        ],
        "Seat": ["".join(SEATS[seat] for seat in each.sitting.seats) for each in boards],
        "Result": [Cell(result_text(each.sitting.record), _verdicts(each)) for each in boards],
        "Score": [
            "Award" if each.sitting.record["adjustment"] else score_text(each.sitting.score, None)
            for each in boards
        ],
        f"Field, {'%' if is_pairs else 'IMPs'}": [
            Cell(
                points_text(each.sitting.points, is_pairs, digits),
                is_flagged=each in marked and bool(points),
            )
            for each in boards
        ],
        "Par": [score_text(each.par, None) for each in boards],
        "IMPs to par": [
            Cell(score_text(par_imps(each), None), is_flagged=each in marked and not points)
            for each in boards
        ],
    }
    is_judged = any(each.is_judged for each in boards)
    if not is_judged and any(tricks_lost(each) is not None for each in boards):
        columns["Tricks lost"] = [decimal(tricks_lost(each), 0) for each in boards]
    notes = (
        ["Tricks lost are those that your own cards gave away."] if "Tricks lost" in columns else []
    )
    against = "the field" if points else "par"
    if marked and len(boards) > 1:
        notes.insert(0, f"Costliest against {against}: {_some(marked)}.")
    table = Table.from_columns(
        columns,
        caption=session_title(session) if has_caption else "",
        note=" ".join(notes),
        text_columns=(0, 1, 2),
        wraps=True,
    )
    total = [_totals(list(boards), is_pairs, digits)] if len(boards) > 1 else []
    return replace(table, rows=[*table.rows, *total])


def _label(board: ReviewedBoard) -> str:
    return str(board.sitting.record["board"] or UNKNOWN)


def _some(boards: Sequence[ReviewedBoard]) -> str:
    """Name a few boards, or else count them."""
    labels = [each.sitting.record["board"] for each in boards]
    if len(labels) > _MOST_NAMED or not all(labels):
        return counted(len(labels), "board")
    return f"{'boards' if labels[1:] else 'board'} {listed(labels)}"


def _verdicts(board: ReviewedBoard) -> str:
    return ", ".join(finding.replace(" ", "\u00a0") for finding in board.findings)


def field_total(boards: Sequence[ReviewedBoard], is_pairs: bool) -> float | None:
    """Return a game's share of the matchpoints, or its IMPs, over the boards that have any."""
    points = [each.sitting.points for each in boards if each.sitting.points is not None]
    return float(np.mean(points) if is_pairs else np.sum(points)) if points else None


def _totals(boards: Sequence[ReviewedBoard], is_pairs: bool, digits: int) -> Row:
    gains = [gained for each in boards if (gained := par_imps(each)) is not None]
    field = field_total(boards, is_pairs)
    to_par = plus_or_minus(sum(gains)) if gains else UNKNOWN
    return Row(
        ["All", "", "", "", points_text(field, is_pairs, 1 if is_pairs else digits), "", to_par],
        "total",
    )


def gaps(boards: Sequence[ReviewedBoard]) -> Iterator[Paragraph]:
    """Say what the records lack, and so what could not be judged."""
    by_gap, by_boards = defaultdict(list), defaultdict(list)
    for board in boards:
        for gap in lacks(board):
            by_gap[gap].append(board)
    for gap, some in by_gap.items():
        by_boards["any board" if len(some) == len(boards) > 1 else _some(some)].append(gap)
    said = [
        f"There is no {listed([first, *(f'no {gap}' for gap in others)])} for {which}."
        for which, (first, *others) in by_boards.items()
    ]
    if said:
        yield Paragraph(" ".join([*said, "Only what is recorded is judged."]), "note")


def against_double_dummy(boards: Sequence[ReviewedBoard]) -> Iterator[Table]:
    """Add up how the results came from par. A club's travellers are enough for this."""
    accounts = [account for board in boards if (account := account_of(board))]

    def total(figures: Iterable[int | None]) -> str:
        known = [figure for figure in figures if figure is not None]
        return plus_or_minus(sum(known)) if known else UNKNOWN

    rows = [
        [role, f"{len(some):,}", *map(total, list(zip(*some, strict=True))[1:])]
        for role, is_declaring in (("Declaring", True), ("Defending", False))
        if (some := [each for each in accounts if each.is_declaring == is_declaring])
    ]
    if len(accounts) > 1:
        yield Table(
            ["Your side", "Boards", "Contract, IMPs", "Opening lead, tricks", "Play, tricks"],
            rows,
            caption="In hindsight: what your side gained on double dummy",
            note="The contract is set against par. These count all four players' choices, and "
            "their luck.",
            wraps=True,
        )
