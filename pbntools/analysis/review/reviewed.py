"""A board once it is reviewed: each decision with both its judgements, and a verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import polars as pl

from pbntools.analysis.choices.scales import MATCHPOINTS, Scale
from pbntools.analysis.review.decisions import CALL, Decision, decisions_of
from pbntools.analysis.review.hindsight import Hindsight, RealLoss
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, FINE, UNLUCKY, Cost, Judgement
from pbntools.analysis.review.sittings import Sitting
from pbntools.analysis.review.themes import theme_of
from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.core.words import counted
from pbntools.solver.solver import Solver

# A sound call is unlucky if another would have gained so much on the deal, in IMPs or of a top.
_FELT_IMPS, _FELT_SHARE = 3, 0.35

COLUMNS = pl.Schema(
    {
        "record": pl.Int64,
        **dict.fromkeys(("board", "seat", "kind"), pl.String),
        "number": pl.Int64,
        **dict.fromkeys(("chosen", "best"), pl.String),
        "dd_cost": pl.Int64,
        **dict.fromkeys(("cost", "cost_low", "cost_high"), pl.Float64),
        **dict.fromkeys(("verdict", "doubt", "area", "theme", "breaks"), pl.String),
        **{f"matchpoint_cost{end}": pl.Float64 for end in ("", "_low", "_high")},
        **dict.fromkeys(("dd_imps", "dd_matchpoints"), pl.Float64),
        "best_dd_cost": pl.Int64,
        "experts": pl.Float64,
        "deals": pl.Int64,
        **dict.fromkeys(("hand", "player", "game", "date", "scoring"), pl.String),
    }
)


@dataclass(frozen=True)
class ReviewedDecision:
    decision: Decision
    scale: Scale  # The game's.
    real: RealLoss | None  # It is None without the whole deal, and for a call that is not judged.
    judgement: Judgement | None = None  # It is None until the decision is judged.
    best_dd_cost: int | None = None  # The tricks that the best card would have cost on the deal.

    @property
    def verdict(self) -> str | None:
        if not self.judgement:
            return None
        if self.judgement.verdict == FINE and self.did_cost:
            return UNLUCKY
        return self.judgement.verdict

    @property
    def did_cost(self) -> bool:
        if not self.real:
            return False
        if self.decision.kind != CALL:
            return bool(self.real.tricks)
        is_pairs = self.scale == MATCHPOINTS
        return self.real.share >= _FELT_SHARE if is_pairs else self.real.imps >= _FELT_IMPS

    @property
    def theme(self) -> str | None:
        if not self.judgement or self.judgement.verdict == FINE:
            return None
        return theme_of(self.decision, self.judgement.best)

    def cost(self, scale: Scale) -> Cost:
        assert self.judgement is not None
        return self.judgement.matchpoint_cost if scale == MATCHPOINTS else self.judgement.cost


@dataclass(frozen=True, eq=False)
class ReviewedBoard:
    sitting: Sitting
    hindsight: Hindsight | None
    decisions: Sequence[ReviewedDecision]  # In the order that they were made.
    is_judged: bool = False

    @classmethod
    def in_hindsight(cls, sitting: Sitting, hindsight: Hindsight | None) -> Self:
        board, scale = sitting.board, sitting.session.scale
        made = (
            [each for seat in sitting.seats for each in decisions_of(board, seat)] if board else []
        )
        decisions = [
            ReviewedDecision(
                each, scale, hindsight.of_card(each) if hindsight and each.kind != CALL else None
            )
            for each in sorted(made, key=lambda each: (each.kind != CALL, each.number))
        ]
        return cls(sitting, hindsight, decisions)

    def judged(self, judge: Judge, solver: Solver, kept: Mapping[bytes, Judgement]) -> Self:
        """Take up the judgements, and see how the choices that they name would have fared."""

        def with_judgement(each: ReviewedDecision) -> ReviewedDecision:
            decision, judgement = each.decision, kept[judge.key(each.decision, each.scale)]
            each = replace(each, judgement=judgement)
            if self.hindsight and decision.kind == CALL:
                real = self.hindsight.of_call(
                    decision, judgement.others, judge.bidder_for(decision)
                )
                return replace(each, real=real)
            if not (self.hindsight and each.real):
                return each
            if judgement.best == decision.chosen:
                return replace(each, best_dd_cost=each.real.tricks)
            lost = self.hindsight.tricks_lost_by(solver, decision, judgement.best)
            return replace(each, best_dd_cost=lost)

        return replace(self, decisions=[*map(with_judgement, self.decisions)], is_judged=True)

    def with_verdict(self, *verdicts: str) -> list[ReviewedDecision]:
        return [each for each in self.decisions if each.verdict in verdicts]

    @property
    def findings(self) -> list[str]:
        """Count the verdicts that are not fine, in words: `2 errors`, `1 unlucky`."""
        counts = {word: len(self.with_verdict(word)) for word in (ERROR, DOUBTFUL, UNLUCKY)}
        return [
            counted(n, word) if word == ERROR else f"{n} {word}" for word, n in counts.items() if n
        ]

    @property
    def par(self) -> int | None:
        """Return the score at par for the side that is reviewed."""
        par = self.hindsight.par if self.hindsight else self.sitting.record["par"]
        return None if par is None else self.sitting.sign * par

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        return [_row(self.sitting, each) for each in self.decisions]


def as_frame(boards: Iterable[ReviewedBoard]) -> pl.DataFrame:
    return pl.DataFrame([row for board in boards for row in board.rows], COLUMNS)


def _row(sitting: Sitting, reviewed: ReviewedDecision) -> dict[str, Any]:
    decision, judgement, real = reviewed.decision, reviewed.judgement, reviewed.real
    position, session = decision.position, sitting.session
    row = {
        "record": sitting.row,
        "board": sitting.record["board"],
        "seat": SEATS[position.seat],
        "kind": decision.kind,
        "number": decision.number,
        "chosen": decision.name(decision.chosen),
        "area": decision.area,
        "hand": SEATS[position.seat if decision.kind == CALL else position.state.to_play[0]],
        "player": sitting.record[SEAT_NAMES[position.seat]],
        "game": session.title,
        "date": session.date,
        "scoring": session.scale.name.lower(),
    }
    if real:
        row |= {"dd_cost": real.tricks, "dd_imps": real.imps, "dd_matchpoints": real.share}
    if judgement:
        for name in ("cost", "matchpoint_cost"):
            row |= zip((name, f"{name}_low", f"{name}_high"), getattr(judgement, name), strict=True)
        row |= {
            "best": decision.name(judgement.best),
            "verdict": reviewed.verdict,
            "doubt": judgement.doubt,
            "theme": reviewed.theme,
            "breaks": judgement.breaks,
            "best_dd_cost": reviewed.best_dd_cost,
            "experts": judgement.experts[1],
            "deals": judgement.deals,
        }
    return row
