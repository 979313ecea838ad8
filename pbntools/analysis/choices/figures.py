"""What trials come to: means with their intervals, deals that show why, and the solved deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.call_readings import AuctionReading, reading_of
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.choices.trials import Choices, Trials, cells
from pbntools.analysis.choices.verdicts import WORSE, best_choice, margin, mean_swings
from pbntools.analysis.intervals import ALPHA, Floats, interval, ratio
from pbntools.board.board import Position
from pbntools.bridge.cards import Holdings
from pbntools.bridge.contracts import PASSED_OUT, TRICKS_NEEDED
from pbntools.bridge.play import TRICKS
from pbntools.bridge.scoring import Scores, imps, matchpoints
from pbntools.core.records import dd_tricks, holdings
from pbntools.core.schema import DD_CELLS, SCHEMA
from pbntools.dealing.by_position import PositionRequest

# Stopping when the figures look decisive favours extreme ones. Intervals drawn at this level then
# cover as those of a fixed number of deals do at `ALPHA`.
_ALPHA_AFTER_LOOKS = 0.02
_EXAMPLES_EACH_WAY = 2

Columns = dict[str, Floats]


@dataclass(frozen=True)
class Example:
    """A deal on which two choices part. Each pair has the better choice first."""

    deal: Holdings
    choices: list[int]
    contracts: list[int]
    declarers: list[int]
    tricks: list[int]
    swing: int


@dataclass(frozen=True)
class Experiment:
    """Where the deals came from."""

    position: Position
    where: str | None
    seed: int
    bidder: str | None  # The model's settings in words, if it was used.
    is_by_model: bool  # Whether the calls or the play weighed the deals.
    reading: AuctionReading | None = None

    @classmethod
    def of(
        cls, request: PositionRequest, where: str | None, seed: int, calls: Sequence[int] = ()
    ) -> Self:
        """Describe a request. The choices that are tried may be some next `calls`."""
        reading = reading_of(request, calls)
        bidder = request.bidder.in_words if request.bidder else None
        return cls(request.position, where, seed, bidder, request.is_by_model, reading)


@dataclass(frozen=True)
class Ranking:
    """What a page says beyond the frame. Choices go by their place in the order tried."""

    experiment: Experiment
    trials: Trials
    names: Sequence[str]
    best: int  # The choice that is ranked first.
    gains: Floats  # What it gains on each choice, on the scale of the verdicts.
    for_pairs: tuple[int, int]  # The best at matchpoints, and its rival.
    head_to_head: tuple[float, float]  # Its share of the matchpoints between them, and the margin.
    examples: list[Example]
    is_exact: bool  # Whether every possible deal was tried.
    scale: Scale
    is_by_habit: bool  # Whether experts' habit put it before one that did as well on the deals.


class Figures:
    """The figures of each choice. A method gives one, with columns for the ends of its interval."""

    def __init__(self, trials: Trials, choices: Choices, *, is_exact: bool = False) -> None:
        """With `is_exact` the trials are of every deal, and both ends are the figure itself."""
        self._trials, self._choices, self._is_exact = trials, choices, is_exact
        self._alpha = ALPHA if trials.is_fixed else _ALPHA_AFTER_LOOKS
        self._is_played = trials.contracts != PASSED_OUT
        self._leader = best_choice(trials.scores, choices.scale, trials.weights)
        self.best = self._leader if choices.leanings is None else self._by_habit(choices.leanings)

    def swings(self, against: int) -> Floats:
        """Return what each choice gains on one of them, on the scale of the verdicts."""
        return mean_swings(self._trials.scores, against, self._choices.scale, self._trials.weights)

    def _by_habit(self, leanings: Floats) -> int:
        """Weigh experts' habit with the deals, among the choices ahead of all that are worse."""
        swings, is_worse = self.swings(self._leader), np.equal(self._trials.verdicts, WORSE)
        is_open = ~is_worse & (swings > swings[is_worse].max(initial=-np.inf))
        is_open[self._leader] = True
        merits = np.where(is_open, swings + self._choices.scale.close_enough * leanings, -np.inf)
        return self._leader if merits[self._leader] == merits.max() else int(merits.argmax())

    def _is_by_habit(self) -> bool:
        if (leanings := self._choices.leanings) is None:
            return False
        return bool(((self.swings(self.best) >= 0) & (leanings < leanings[self.best])).any())

    def makes(self, name: str, *, fails: bool = False) -> Columns:
        """Return the share of the contracts played that make, or that fail."""
        trials, played = self._trials, self._is_played.sum(axis=0)
        made = trials.tricks >= TRICKS_NEEDED[trials.contracts]
        weights = np.ones(len(made)) if trials.weights is None else trials.weights
        share = ratio(weights @ ((made != fails) & self._is_played), weights @ self._is_played)
        ends = np.where(played, interval(share, played, self._alpha), np.nan)
        ends = np.array([share, share]) if self._is_exact else ends
        return {name: share, f"{name}_low": ends[0], f"{name}_high": ends[1]}

    def tricks(self, *, of_defence: bool = False) -> Columns:
        tricks = TRICKS - self._trials.tricks if of_defence else self._trials.tricks
        by_choice = [
            taken[played] for taken, played in zip(tricks.T, self._is_played.T, strict=True)
        ]
        return self._means("tricks", by_choice, typical=1, bounds=(0, TRICKS))

    def score(self) -> Columns:
        return self._means("score", list(self._trials.scores.T), typical=100)

    def imps(self, *, against: int) -> Columns:
        scores, largest = self._trials.scores, self._choices.largest_swing
        swings = list(imps(scores - scores[:, [against]]).T)
        columns = self._means("imps", swings, typical=largest / 2, bounds=(-largest, largest))
        for values in columns.values():
            values[against] = 0
        return columns

    def matchpoints(self) -> Columns:
        """Return the share of a top, in a field of one table for each other choice."""
        shares = list(_matchpoints(self._trials.scores).T)
        return self._means("matchpoints", shares, typical=0.5, bounds=(0, 1))

    def _means(
        self, name: str, samples: list[Any], *, typical: float, bounds: Any = (None, None)
    ) -> Columns:
        means, margins = np.array(
            [
                (self._mean(values), self._margin(values, typical))
                if len(values)
                else (np.nan,) * 2
                for values in samples
            ]
        ).T
        low, high = (np.clip(means + sign * margins, *bounds) for sign in (-1, 1))
        return {name: means, f"{name}_low": low, f"{name}_high": high}

    def _mean(self, values: Scores | Floats) -> float:
        """Return the mean. Weights' rounding must not make a sure 9 tricks a little less."""
        weights = self._trials.weights
        return float(values.mean() if weights is None else np.average(values, 0, weights).round(12))

    def _margin(self, values: Scores | Floats, typical: float) -> float:
        return 0.0 if self._is_exact else float(margin(values, typical, self._alpha))

    def ranking(self, experiment: Experiment) -> Ranking:
        """Return how the choices stand against each other."""
        scores = self._trials.scores
        ranked = np.argsort(-np.nan_to_num(self.matchpoints()["matchpoints"]), kind="stable")
        for_pairs = int(ranked[0])
        rival = int(ranked[:2][-1]) if for_pairs == self.best else self.best
        head_to_head = _matchpoints(scores[:, [for_pairs, rival]])[:, 0]
        return Ranking(
            experiment,
            self._trials,
            self._choices.names,
            self.best,
            gains=-self.swings(self.best),
            for_pairs=(for_pairs, rival),
            head_to_head=(self._mean(head_to_head), self._margin(head_to_head, 0.5)),
            is_exact=self._is_exact,
            examples=self._examples(experiment.reading),
            scale=self._choices.scale,
            is_by_habit=self._is_by_habit(),
        )

    def _examples(self, reading: AuctionReading | None) -> list[Example]:
        """Pick deals with a swing of usual size between the best choice and its nearest rival."""
        trials = self._trials
        if self._is_exact and len(trials.scores) == 1:
            return []
        swings = imps(trials.scores[:, [self.best]] - trials.scores)
        differing = np.flatnonzero((swings != 0).mean(axis=0) >= 0.1)
        if not len(differing):
            return []
        rival = int(differing[swings[:, differing].mean(axis=0).argmin()])
        pair, examples = [self.best, rival], []
        # A deal on which somebody has broken an agreement is possible, but is no example.
        is_usual = reading.is_kept_on(holdings(trials.records)) if reading else True
        for sizes in (swings[:, rival], -swings[:, rival]):
            rows = np.flatnonzero((sizes > 0) & is_usual)
            # Half of all the IMPs that changed hands this way came in swings of at least this.
            usual = np.median(sizes[rows].repeat(sizes[rows])) if len(rows) else 0
            examples += [
                Example(
                    deal=holdings(trials.records[row])[0],
                    choices=pair,
                    contracts=trials.contracts[row, pair].tolist(),
                    declarers=trials.declarers[row, pair].tolist(),
                    tricks=trials.tricks[row, pair].tolist(),
                    swing=int(swings[row, rival]),
                )
                for row in rows[sizes[rows] >= usual][:_EXAMPLES_EACH_WAY].tolist()
            ]
        return examples


def _matchpoints(scores: Scores) -> Floats:
    """Return shares of a top by (deal, choice), taking each deal as a board."""
    boards = np.arange(len(scores)).repeat(scores.shape[1])
    return matchpoints(scores.ravel(), boards).reshape(scores.shape)


def solved_deals(trials: Trials, tag: str, texts: list[list[str]]) -> pl.DataFrame:
    """Return the deals as records, with the tricks in `dd_table` and these texts in a tag."""
    tables: NDArray[np.float64] = np.full((len(texts), len(DD_CELLS)), np.nan)
    rows, played = np.nonzero(trials.contracts != PASSED_OUT)
    places = rows, cells(trials.contracts, trials.declarers)[rows, played]
    # The best lead is the one that holds declarer to the fewest tricks.
    np.fmin.at(tables, places, trials.tricks[rows, played])
    tags = [[{"name": tag, "value": ", ".join(parts), "text": None}] for parts in texts]
    return trials.records.with_columns(
        dd_table=pl.Series(tables).cast(pl.List(pl.Float64)).cast(SCHEMA["dd_table"], strict=False),
        tags=pl.Series(tags, dtype=SCHEMA["tags"]),
    ).with_columns(dd_tricks())
