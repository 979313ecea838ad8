"""Reviews at work. Each has a thread that takes in its results, and a process that finds them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

import polars as pl

from pbntools.analysis.card_play.solving import PlaySolving
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.double_dummy.solved_plays import SolvedPlays
from pbntools.analysis.review.hindsight import Hindsight, hindsights
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judgement import ERROR
from pbntools.analysis.review.judging import judged
from pbntools.analysis.review.reviewed import ReviewedBoard, as_frame
from pbntools.analysis.review.sittings import Sitting
from pbntools.commands.review import ReviewAnswer
from pbntools.core.notes import Notes, check_stop, progress, unheard
from pbntools.options.spelling import FormSpelling, spelled_by
from pbntools.report.views.review import subtitle_of, title_of
from pbntools.solver.background import in_background
from pbntools.web.jobs import Event, Job
from pbntools.web.library.database import Library
from pbntools.web.memo import Memo
from pbntools.web.practice.games import Game, Games
from pbntools.web.practice.mistakes import Mistakes
from pbntools.web.reviews.stored import ReviewRequest, ReviewSummary, StoredReview, StoredReviews

SPELLING = FormSpelling(
    {"player": "Your name", "pair": "Pair", "seat": "Seat", "board": "Boards"}
    | {"scoring": "Scoring", "system": "System", "opponents": "Opponents' system"},
    {"scoring": {"imps": "IMPs", "matchpoints": "Matchpoints"}},
)
_MOST_RUNNING, _MOST_HELD = 2, 12


class ReviewRun:
    """One review as it stands. A page may read it at any moment."""

    def __init__(self, stored: StoredReview, game: Game | None) -> None:
        self.stored, self.game, self.job = stored, game, Job()
        self.boards: Sequence[ReviewedBoard] = ()
        self.judge: Judge | None = None
        self.is_running, self.error = False, ""
        self.version = 0  # It goes up whenever there is something new to show.
        self.drawn = Memo(2)

    @property
    def is_done(self) -> bool:
        return bool(self.boards) and all(board.is_judged for board in self.boards)

    @property
    def scale(self) -> Scale:
        return ReviewAnswer(as_frame(()), boards=self.boards).scale

    def answer(self) -> ReviewAnswer:
        boards, notes = self.boards, Notes([*self.job.warnings], [*self.job.remarks])
        return ReviewAnswer(
            as_frame(boards),
            notes=notes,
            boards=boards,
            judge=self.judge,
            whose=self.stored.request.whose,
            is_under_way=not self.is_done,
        )

    def start(self, turns: threading.Semaphore) -> None:
        def run(job: Job) -> None:
            outcome = job.run(lambda _: self._review(turns))
            self.error = "" if job.is_abandoned else outcome.get("error", "")
            self.is_running = False
            self.version += 1

        self.job, self.is_running, self.error = Job(), True, ""
        self.version += 1
        threading.Thread(target=run, args=[self.job], daemon=True).start()

    def _review(self, turns: threading.Semaphore) -> Event:
        stored = self.stored
        with spelled_by(SPELLING):
            sittings = stored.request.sittings(stored.records())
            self._show([self._in_hindsight(sitting, None) for sitting in sittings])
            self.judge = judge = stored.request.judge()
            # A practice board is quick, and a review that is finished has only to be read back.
            is_light = self.game or stored.summary.judged == stored.summary.boards
            with nullcontext() if is_light else _in_turn(turns), in_background() as executor:
                solved = hindsights(
                    sittings, PlaySolving(SolvedPlays(stored), False, None), executor
                )
                self._show([*map(self._in_hindsight, sittings, solved)])
                for place, board in enumerate(judged(self.boards, judge, executor, stored)):
                    boards = [*self.boards[:place], board, *self.boards[place + 1 :]]
                    self._keep_findings(boards, place)
                    self._show(boards)
        return {}

    def _in_hindsight(self, sitting: Sitting, solved: Hindsight | None) -> ReviewedBoard:
        if self.game is None:
            return ReviewedBoard.in_hindsight(sitting, solved)
        board = ReviewedBoard.in_hindsight(replace(sitting, board=self.game.board), solved)
        own = [each for each in board.decisions if self.game.was_users(each.decision)]
        return replace(board, decisions=own)

    def _show(self, boards: Sequence[ReviewedBoard]) -> None:
        check_stop()
        self.boards = boards
        self.version += 1

    def _keep_findings(self, boards: Sequence[ReviewedBoard], place: int) -> None:
        """Add a board's errors to those to be practised, but only when it is first judged."""
        if place >= (summary := self.stored.summary).judged:
            errors = sum(len(board.with_verdict(ERROR)) for board in boards)
            decisions = sum(len(board.decisions) for board in boards[: place + 1])
            summary = replace(summary, judged=place + 1, decisions=decisions, errors=errors)
            with self.stored.library.transaction():
                Mistakes(self.stored.library).add(boards[place], self.stored, place)
                self.stored.sum_up(summary)
            self.stored = replace(self.stored, summary=summary)


@contextmanager
def _in_turn(turns: threading.Semaphore) -> Iterator[None]:
    while not turns.acquire(timeout=0.2):
        progress("Waiting for your other reviews", 0)
    try:
        yield
    finally:
        turns.release()


class Reviews:
    def __init__(self, library: Library) -> None:
        self.stored, self._games = StoredReviews(library), Games(library)
        self._runs: dict[str, ReviewRun] = {}
        self._lock, self._turns = threading.Lock(), threading.Semaphore(_MOST_RUNNING)

    def begin(
        self, request: ReviewRequest, records: pl.DataFrame, practice: str | None = None
    ) -> ReviewRun:
        """Store a review and set it going, or refuse it if it has no boards."""
        with spelled_by(SPELLING), unheard():
            boards = [ReviewedBoard(sitting, None, ()) for sitting in request.sittings(records)]
        blank = ReviewAnswer(as_frame(()), boards=boards, whose=request.whose)
        summary = ReviewSummary(title_of(blank), subtitle_of(blank), len(boards))
        run = self.run_of(self.stored.add(request, records, summary, practice).id)
        self.resume(run)
        return run

    def run_of(self, id: str) -> ReviewRun:
        """Return a review's run. If it is of an earlier day, it has no boards until it resumes."""
        stored = self.stored.get(id)
        with self._lock:
            if id not in self._runs:
                idle = [key for key, run in self._runs.items() if not run.is_running]
                for key in idle[:-_MOST_HELD]:
                    del self._runs[key]
                game = self._games.get(stored.practice) if stored.practice else None
                self._runs[id] = ReviewRun(stored, game)
            return self._runs[id]

    def resume(self, run: ReviewRun) -> None:
        with self._lock:
            if not (run.is_running or run.is_done):
                run.start(self._turns)

    def is_running(self, id: str) -> bool:
        return (run := self._runs.get(id)) is not None and run.is_running

    def stop(self, id: str) -> None:
        if run := self._runs.get(id):
            run.job.is_abandoned = True

    def remove(self, id: str) -> None:
        self.stop(id)
        self.stored.remove(id)
