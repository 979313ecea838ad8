"""`play`: boards played to the end by the model, at all four seats."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np
import polars as pl

from pbntools.analysis.advice.played_boards import Outcome, PlayedBoards
from pbntools.analysis.advice.player import Foursome
from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.card_play.plays import is_declared
from pbntools.analysis.choices.scales import SCALES
from pbntools.analysis.double_dummy.known_tricks import UNKNOWN
from pbntools.board.board import Board
from pbntools.board.laws import check_play
from pbntools.board.recorded import recorded_board
from pbntools.bridge.cards import CARD_NAMES, CARDS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import decode
from pbntools.core.arguments import one_of, whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import check_stop, progress, remark, warn
from pbntools.core.output import PathLike, check_writable
from pbntools.core.records import Records, Stream, blocks, dd_cell, dd_tricks, has_deal, named
from pbntools.core.schema import MODEL, SCHEMA
from pbntools.core.spool import Spool
from pbntools.core.words import counted
from pbntools.dealing.inference import checked_signals
from pbntools.formats.migration import with_score_by_law
from pbntools.formats.stored_sections import Record
from pbntools.models.bidder import Bidder
from pbntools.models.file import digest
from pbntools.models.set_aside import set_aside_the_play
from pbntools.options.spelling import command, option
from pbntools.options.table import Filters, SignalOptions, SystemOptions
from pbntools.query.selection import Selection
from pbntools.solver.connect import open_executor
from pbntools.solver.executor import Executor
from pbntools.solver.solver import Solver

MOST_BOARDS = 100_000  # They would take two cores nearly a week.
_NO_CONTRACT = "without a contract or declarer"


class _PlayOptions(Filters, SystemOptions, SignalOptions, total=False):
    """The options of `play`."""


def play(
    records: Records,
    *,
    after: int = 0,
    scoring: str = "imps",
    auction: str | None = None,
    seed: int | None = None,
    checkpoint: PathLike | None = None,
    cluster: str | None = None,
    **filters: Unpack[_PlayOptions],
) -> Stream:
    """Return the records, with each board played to the end by the model. It needs endplay.

    Each record keeps its first `after` cards. Every seat then chooses as `advise` does, from fewer
    deals, and sees only its own hand and dummy. The `play_origin` is "model", and `tricks` and
    `score` are the model's, beside double dummy's `dd_tricks`. A play or result from the table
    moves to `tags`, as `RecordedPlay` and so on. The `scoring` is "imps" or "matchpoints". A board
    takes some seconds.

    `auction` and the filters choose which records to keep. `checkpoint` names a file that keeps
    the boards as they are played, so that a later call can carry on. `cluster` is the address of a
    Dask scheduler, whose workers then do the playing.

    >>> import pbntools
    >>> deals = pbntools.simulate(1, hand="south AKQJT98765432...", contract="7S:S", seed=1)
    >>> pbntools.play(deals, seed=1).select("tricks", "play_origin").row(0)
    (13, 'model')
    """
    after = whole_number(after or 0, option("after"), most=len(CARDS))
    scoring, signals = one_of(scoring, option("scoring"), SCALES), checked_signals(filters)
    selection, bidder = Selection.checked(filters, auction), Bidder.checked(**filters)
    if checkpoint:
        check_writable(checkpoint)
    model = digest(filters.get("model"))
    cards = f"{bidder.ours.card.digest} {bidder.theirs.card.digest}"
    played = PlayedBoards(checkpoint, seed, f"{scoring} {signals} {cards} {model}")
    with open_executor(cluster) as executor:
        run = _PlayingRun(after, played)
        boards = run.read(selection.whole().apply(records))
        run.play(boards, Foursome(bidder, signals, SCALES[scoring], played.seed), executor)
    return Stream(run.records)


class _PlayingRun:
    """It reads the records, plays the boards that need it, and gives the records back."""

    def __init__(self, after: int, played: PlayedBoards) -> None:
        self._after, self._played = after, played
        # To know the time left we must read to the end, and standard input cannot be read again.
        self._spool = Spool()
        self._keys: list[pl.Series] = []  # For each block, the keys of the boards to be played.
        self._counts = Counter[str]()
        self._left_out = Counter[str]()

    def read(self, records: Records) -> dict[str, Board]:
        """Read the records, and return the boards that are left to play, by their keys."""
        count = 0
        for block in blocks(records):
            self._spool.add(block)
            if (count := count + block.filter(has_deal(), is_declared()).height) > MOST_BOARDS:
                raise RefusalError(
                    f"There are over {MOST_BOARDS:,} boards to play, and each takes some seconds. "
                    f"Choose fewer with {option('auction')} or {option('where')}."
                )
        wanted: dict[str, Board] = {}
        for block in self._spool.blocks():
            boards = [self._board(record) for record in block.iter_rows(named=True)]
            keys = [self._played.key(board) if board else None for board in boards]
            wanted |= {key: board for key, board in zip(keys, boards, strict=True) if key and board}
            self._keys.append(pl.Series(keys, dtype=pl.String))
        lacking = {key: board for key, board in wanted.items() if key not in self._played.outcomes}
        self._report(len(lacking), len(wanted) - len(lacking))
        return lacking

    def _board(self, record: Record) -> Board | None:
        """Return the board with the cards that it keeps, and count what the user must be told."""
        check_stop()
        board = _board_or_reason(record, self._after)
        if isinstance(board, str):
            self._left_out[board] += 1
            return None
        was_played = record["play"] is not None or record["tricks"] is not None
        self._counts["real"] += was_played and record["play_origin"] != MODEL
        self._counts["short"] += len(board.played) < self._after
        self._counts["no vulnerability"] += board.vulnerability is None
        return board

    def _report(self, to_play: int, known: int) -> None:
        counts, left_out = self._counts, self._left_out
        cure = f" {command('bid')} gives deals their contracts." if left_out[_NO_CONTRACT] else ""
        if +left_out and not to_play + known:
            raise RefusalError(f"No record can be played: {by_reason(+left_out)}.{cure}")
        if +left_out:
            warn(f"Left as they were: {by_reason(+left_out)}.{cure}")
        if counts["real"]:
            warn(
                f"The model's play takes the place of the table's, so for {counts['real']:,} of "
                "the records the play or result is now in tags such as RecordedResult."
            )
        if counts["short"]:
            remark(
                f"Played on from their last card, having fewer than {self._after}: "
                f"{counted(counts['short'], 'record')}."
            )
        if unknown := counts["no vulnerability"]:
            remark(f"Played as if nobody were vulnerable: {counted(unknown, 'record')}.")
        earlier = f" Known from an earlier run: {known:,}." if known else ""
        remark(f"To play: {counted(to_play, 'board')}, from seed {self._played.seed}.{earlier}")

    def play(self, boards: dict[str, Board], foursome: Foursome, executor: Executor) -> None:
        progress("Playing", 0, len(boards))
        # One board draws its deals while another's are solved.
        results = executor.map(
            partial(_play_out, foursome),
            boards.items(),
            lambda result: self._played.add(*result),
            at_once=(os.cpu_count() or 1) + 1,
        )
        for done, _ in enumerate(results, 1):
            progress("Playing", done, len(boards))

    def records(self, _: Sequence[str]) -> Iterator[pl.DataFrame]:
        is_played = pl.col("key").is_not_null()
        for spooled, keys in zip(self._spool.blocks(), self._keys, strict=True):
            block = spooled.with_columns(key=keys).with_row_index("place")
            parts = [block.filter(~is_played)]
            if (played := block.filter(is_played)).height:
                parts.append(self._with_play(played))
            yield pl.concat(parts, how="vertical_relaxed").sort("place").select(*SCHEMA)

    def _with_play(self, block: pl.DataFrame) -> pl.DataFrame:
        outcomes = [self._played.outcomes[key] for key in block["key"]]
        cards = np.array([list(outcome.cards) for outcome in outcomes], dtype=np.int8)
        cells = block.select(dd_cell()).to_series()
        tables = [table or list(UNKNOWN) for table in block["dd_table"].to_list()]
        for table, cell, outcome in zip(tables, cells, outcomes, strict=True):
            table[cell] = outcome.dd_tricks
        block = block.with_columns(
            tags=set_aside_the_play(block),
            play=decode(cards),
            lead=named(CARD_NAMES, cards[:, 0]),
            play_origin=pl.lit(MODEL),
            tricks=pl.Series([outcome.tricks for outcome in outcomes], dtype=SCHEMA["tricks"]),
            score=pl.lit(None, SCHEMA["score"]),
            adjustment=pl.lit(None, pl.String),
            dd_table=pl.Series(tables, dtype=SCHEMA["dd_table"]),
        )
        return with_score_by_law(block.with_columns(dd_tricks()))


def _board_or_reason(record: Record, after: int) -> Board | str:
    """Return a record's board with its first cards, or else why it cannot be played."""
    if record["deal"] is None:
        return "without a whole deal"
    if record["contract"] == "Pass":
        return "passed out"
    if record["contract"] not in CONTRACTS or record["declarer"] is None:
        return _NO_CONTRACT
    try:
        board = recorded_board(record)
        kept = board.played[:after]
        check_play(replace(board, played=kept))
    except UsageError:
        return "whose play is impossible"
    return replace(board, played=kept) if len(kept) < len(CARDS) else "with no card left to play"


def _play_out(foursome: Foursome, solver: Solver, task: tuple[str, Board]) -> tuple[str, Outcome]:
    key, board = task[0], foursome.play_out(solver, task[1])
    [double_dummy] = solver.best_tricks(board.states(board.given[None])[0]).tolist()
    return key, Outcome(bytes(board.played), int(board.state.declarers_tricks[0]), double_dummy)
