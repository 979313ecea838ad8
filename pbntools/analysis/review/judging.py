"""The judging of many boards: each decision once, on any executor, and kept as it is done."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.double_dummy.kept_results import Keeper, KeptResults
from pbntools.analysis.review.decisions import Decision
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judgement import Judgement
from pbntools.analysis.review.reviewed import ReviewedBoard
from pbntools.core.notes import current_notes, progress
from pbntools.core.words import counted
from pbntools.solver.executor import Executor
from pbntools.solver.solver import Solver

_Task = tuple[Scale, dict[bytes, Decision]]  # Some of one player's decisions on a board, by key.


class KeptJudgements(KeptResults):
    table, key, what = "judgements_1", "decision", "the verdicts"


def judged(
    boards: Sequence[ReviewedBoard], judge: Judge, executor: Executor, keeper: Keeper
) -> Iterator[ReviewedBoard]:
    """Yield the boards in order, each as soon as it is judged."""
    (store := KeptJudgements(keeper)).create()
    keys = [[judge.key(each.decision, each.scale) for each in board.decisions] for board in boards]
    found = store.found([key for some in keys for key in some])
    kept = {key: Judgement.from_text(text.decode()) for key, text in found.items()}
    tasks = _tasks(boards, keys, set(kept))
    count, known = sum(len(decisions) for _, decisions in tasks), len(kept)
    earlier = f" Known from an earlier run: {known:,}." if known else ""
    current_notes().show_news(f"To judge: {counted(count, 'decision')}.{earlier}")

    # One player's deals are drawn while another's are solved.
    at_once = (os.cpu_count() or 1) + 1
    results = executor.map(partial(_judge_task, judge), tasks, store.keep, at_once)
    progress("Judging", 0, count)
    for board, its_keys in zip(boards, keys, strict=True):
        while not all(key in kept for key in its_keys):
            kept |= {key: Judgement.from_text(text.decode()) for key, text in next(results)}
            progress("Judging", len(kept) - known, count)
        yield board.judged(judge, executor.solver, kept)


def _tasks(
    boards: Sequence[ReviewedBoard], keys: Sequence[Sequence[bytes]], met: set[bytes]
) -> list[_Task]:
    tasks = []
    for board, its_keys in zip(boards, keys, strict=True):
        for seat in board.sitting.seats:
            lacking = {
                key: each.decision
                for key, each in zip(its_keys, board.decisions, strict=True)
                if each.decision.position.seat == seat and key not in met
            }
            met.update(lacking)
            tasks += [(board.sitting.session.scale, lacking)] if lacking else []
    return tasks


def _judge_task(judge: Judge, solver: Solver, task: _Task) -> list[tuple[bytes, bytes]]:
    scale, decisions = task
    texts = (
        each.as_text().encode() for each in judge.judgements(solver, decisions.values(), scale)
    )
    return list(zip(decisions, texts, strict=True))
