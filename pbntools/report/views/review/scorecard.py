"""Each board's result against the field and par, with the costliest marked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, UNLUCKY
from pbntools.analysis.review.reviewed import ReviewedBoard
from pbntools.analysis.review.scorecard import costliest, lacks, par_imps
from pbntools.analysis.review.sittings import Session
from pbntools.bridge.seats import SEATS
from pbntools.core.words import counted, first_few
from pbntools.report.document import Block, Cell, Paragraph, Row, Table
from pbntools.report.views.rank.words import points_text, result_text, score_text
from pbntools.report.views.review.words import session_title
from pbntools.report.wording import UNKNOWN, plus_or_minus


def anchor(place: int) -> str:
    return f"board-{place + 1}"


def scorecards(boards: Sequence[ReviewedBoard], most_linked: int = 0) -> Iterator[Block]:
    """Yield a table for each game. The first so many boards link to their places on the page."""
    games = [
        (session, list(some))
        for session, some in groupby(enumerate(boards), lambda each: each[1].sitting.session)
    ]
    for session, some in games:
        yield _table(session, some, most_linked, has_caption=len(games) > 1)
    yield Paragraph(
        "Scores are your side's. Par is the score if both sides bid and play with all four hands "
        "in view. The costliest boards are marked: those that did worst "
        "against the field, or against par where there is no field.",
        "note",
    )
    yield from _gaps(boards)


def _table(
    session: Session, boards: list[tuple[int, ReviewedBoard]], most_linked: int, has_caption: bool
) -> Table:
    is_pairs, marked = session.scale == MATCHPOINTS, costliest([board for _, board in boards])
    has_verdicts = any(board.is_judged and board.decisions for _, board in boards)
    rows = []
    for place, board in boards:
        sitting, label = board.sitting, board.sitting.record["board"] or str(place + 1)
        field, gained = points_text(sitting.points, is_pairs), par_imps(board)
        is_marked, has_field = board in marked, sitting.points is not None
        cells: list[str | Cell] = [
            Cell(label, link=f"#{anchor(place)}" if place < most_linked else ""),
            "".join(SEATS[seat] for seat in sitting.seats),
            result_text(sitting.record),
            "Award" if sitting.record["adjustment"] else score_text(sitting.score, None),
            Cell(field, is_flagged=is_marked and has_field),
            score_text(board.par, None),
            Cell(score_text(gained, None), is_flagged=is_marked and not has_field),
        ]
        rows.append(Row([*cells, _verdicts(board)] if has_verdicts else cells))
    rows += [_totals([board for _, board in boards], is_pairs)] if len(boards) > 1 else []
    header = ["Board", "Seat", "Result", "Score", "Field, %" if is_pairs else "Field, IMPs"]
    header += ["Par", "IMPs to par", *(["Verdicts"] if has_verdicts else [])]
    caption = session_title(session) if has_caption else ""
    return Table(header, rows, caption, text_columns=(0, 1, 2, 7), wraps=True)


def _verdicts(board: ReviewedBoard) -> str:
    if not board.is_judged:
        return "…"
    counts = {verdict: len(board.with_verdict(verdict)) for verdict in (ERROR, DOUBTFUL, UNLUCKY)}
    return ", ".join(
        counted(count, verdict).replace(" ", "\u00a0")
        if verdict == ERROR
        else f"{count}\u00a0{verdict}"
        for verdict, count in counts.items()
        if count
    )


def _totals(boards: Sequence[ReviewedBoard], is_pairs: bool) -> Row:
    points = [each.sitting.points for each in boards if each.sitting.points is not None]
    gains = [gained for each in boards if (gained := par_imps(each)) is not None]
    field = float(np.mean(points) if is_pairs else np.sum(points)) if points else None
    to_par = plus_or_minus(sum(gains)) if gains else UNKNOWN
    return Row(["All", "", "", "", points_text(field, is_pairs, 1), "", to_par], "total")


def _gaps(boards: Sequence[ReviewedBoard]) -> Iterator[Paragraph]:
    """Say what the records lack, and so what could not be judged."""
    gaps = Counter(gap for board in boards for gap in lacks(board))
    said = []
    for gap, count in gaps.items():
        labels = [each.sitting.record["board"] or "?" for each in boards if gap in lacks(each)]
        which = "any board" if count == len(boards) > 1 else f"board {labels[0]}"
        if 1 < count < len(boards):
            which = f"{count:,} boards ({first_few(labels)})"
        said.append(f"There is no {gap} for {which}.")
    if said:
        yield Paragraph(" ".join([*said, "Only what is recorded is judged."]), "note")
