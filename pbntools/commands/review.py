"""`review`: one player's boards, with each error told from bad luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self, Unpack

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.card_play.solving import PlaySolving
from pbntools.analysis.choices.scales import IMPS, MATCHPOINTS, SCALES, Scale
from pbntools.analysis.review.hindsight import hindsights
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judging import judged
from pbntools.analysis.review.lesson_set import lesson_set
from pbntools.analysis.review.reviewed import ReviewedBoard, as_frame
from pbntools.analysis.review.sittings import Session, sittings_in
from pbntools.analysis.review.summary import Hand, errors_in, hands_in
from pbntools.analysis.review.whose import Whose
from pbntools.bridge.seats import seat_name
from pbntools.commands.quiz import QuizAnswer, quiz_of_errors
from pbntools.core.arguments import one_of
from pbntools.core.errors import UsageError
from pbntools.core.notes import check_stop, current_notes, remark, warn
from pbntools.core.output import PathLike
from pbntools.core.records import Records
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted, listed
from pbntools.formats.writing import check_output, write
from pbntools.options.spelling import option
from pbntools.options.table import SignalOptions, SystemOptions
from pbntools.solver.connect import open_executor


class _ReviewOptions(SystemOptions, SignalOptions, total=False):
    """The options of `review`."""


@dataclass(frozen=True, kw_only=True)
class ReviewAnswer(Answer):
    """Some boards, with every decision judged in hindsight and, given time, fairly."""

    kind: ClassVar[Literal["review"]] = "review"
    marks = ("record", "kind", "chosen", "best", "dd_cost", "cost", "verdict")
    texts = ("board", "player", "game", "date")
    lost = "The scorecard, the deals, the reasons and any warnings"

    boards: Sequence[ReviewedBoard] = ()  # A copy has none, and no judge.
    judge: Judge | None = None
    whose: Whose | None = None
    is_under_way: bool = False  # More boards are being judged.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        figures = pl.col("^(matchpoint_)?cost(_low|_high)?$").cast(pl.Float64)
        return cls.as_copy(frame.with_columns(figures))

    @cached_property
    def hands(self) -> list[Hand]:
        return hands_in(self.boards)

    @property
    def is_everyone(self) -> bool:
        return bool(self.whose and self.whose.is_everyone)

    @property
    def is_one_player(self) -> bool:
        return all(len(board.sitting.seats) == 1 for board in self.boards)

    @property
    def who(self) -> str:
        """Name the players as the records do or, if that varies, as the user did."""
        sittings, whose = [board.sitting for board in self.boards], self.whose
        names = {each.name(seat): None for each in sittings for seat in each.seats}
        if len(names) <= max(len(each.seats) for each in sittings) or not whose:
            return listed(list(names))
        seats = [seat_name(seat) for seat in whose.seats or ()]
        return f"pair {whose.pair}" if whose.pair else listed(whose.names or seats)

    @property
    def sessions(self) -> list[Session]:
        return list(dict.fromkeys(board.sitting.session for board in self.boards))

    @property
    def scale(self) -> Scale:
        """Return the scale of the totals. Games of both kinds are added up in IMPs."""
        return MATCHPOINTS if {each.scale for each in self.sessions} == {MATCHPOINTS} else IMPS


def review(
    records: Records,
    *,
    player: str | None = None,
    pair: str | int | None = None,
    seat: str | None = None,
    board: int | str | None = None,
    scoring: str | None = None,
    quick: bool = False,
    quiz: bool = False,
    save_errors: PathLike | None = None,
    seed: int | None = None,
    checkpoint: PathLike | None = None,
    cluster: str | None = None,
    **options: Unpack[_ReviewOptions],
) -> ReviewAnswer | QuizAnswer:
    """Review a player's boards, with a row for each decision that had a choice. It needs endplay.

    `player` is a name, or two joined by "&". A club's `pair` may go by its number, and `seat`
    serves where there are no names: "S", "NS" or "all". `board` keeps one, or some such as "1-8".

    `dd_cost` is the tricks that a card cost on the real deal, double dummy. `cost` is the expected
    loss in IMPs on what the player could see, with `cost_low` and `cost_high`. The `best` choice
    and the `verdict` (error, doubtful, unlucky or fine) go by the game's own `scoring`, unless that
    is given. `quick` leaves the verdicts out, and takes seconds where they take minutes.

    `save_errors` names a file for the errors as lesson boards, and `quiz` returns them as
    questions. Verdicts are kept in `checkpoint`, or else in the user's folder for caches, and none
    is worked out twice. `cluster` is the address of a Dask scheduler, whose workers then judge.

    >>> import pbntools
    >>> boards = pbntools.read("fixtures/lin/match.lin").head(1)
    >>> pbntools.review(boards, seat="S", quick=True)["kind"][0]
    'call'
    """
    whose = Whose.checked(player, pair, seat)
    scale = None if scoring is None else SCALES[one_of(scoring, option("scoring"), SCALES)]
    if quick and (quiz or save_errors is not None):
        wanted = option("quiz" if quiz else "save_errors")
        raise UsageError(f"{wanted} needs the verdicts. Leave out {option('quick')}.")
    if save_errors is not None:
        check_output(save_errors)
    judge = Judge.checked(seed_or_new(0 if seed is None else seed), options)
    solving = PlaySolving.checked(True, checkpoint, cluster)
    assert solving is not None

    def answer(*, is_under_way: bool = False) -> ReviewAnswer:
        return ReviewAnswer(
            as_frame(boards), boards=[*boards], judge=judge, whose=whose, is_under_way=is_under_way
        )

    with open_executor(cluster) as executor:
        sittings, boards = sittings_in(records, whose, board, scale), []
        for sitting, solved in zip(sittings, hindsights(sittings, solving, executor), strict=True):
            check_stop()
            boards.append(ReviewedBoard.in_hindsight(sitting, solved))
        if not any(each.decisions for each in boards):
            warn("These boards have no calls or cards to judge, so a data file gets no rows.")
        elif not quick:
            notes, done = current_notes(), 0
            try:
                notes.show_interim(lambda: answer(is_under_way=True))
                for finished in judged([*boards], judge, executor, solving.store.keeper):
                    boards[done], done = finished, done + 1
                    notes.show_news(_in_brief(finished, whose))
                    notes.show_interim(lambda: answer(is_under_way=True))
            except KeyboardInterrupt:
                notes.was_interrupted = True
                warn(
                    f"Stopped early, with {done:,} of {counted(len(boards), 'board')} judged. "
                    "The same review, run again, carries on from there."
                )
    if save_errors is not None:
        _save_errors(boards, save_errors)
    if quiz:
        return quiz_of_errors(errors_in(boards), "" if whose.is_everyone else answer().who)
    return answer()


def _in_brief(board: ReviewedBoard, whose: Whose) -> str:
    nothing = "all fine" if board.decisions else "nothing to judge"
    sitting = board.sitting
    who = f", {listed([*map(sitting.name, sitting.seats)])}" if whose.is_everyone else ""
    return f"Board {sitting.record['board'] or '?'}{who}: {listed(board.findings) or nothing}."


def _save_errors(boards: Sequence[ReviewedBoard], path: PathLike) -> None:
    if errors := errors_in(board for board in boards if board.hindsight):
        write(lesson_set(errors), path)
        remark(f"Saved {counted(len(errors), 'error')} as lesson boards in {path}.")
    else:
        warn(f"No error was found on a whole deal, so {path} was not written.")
