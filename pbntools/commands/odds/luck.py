"""Whether so many times out of so many is more than luck."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal

import numpy as np
import polars as pl
import scipy

from pbntools.analysis.answer import Answer
from pbntools.analysis.intervals import ALPHA
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.exact.openings import none_opens

MOST_TRIES = 10**9


@dataclass(frozen=True, kw_only=True)
class LuckAnswer(Answer):
    """Whether a run of luck is unusual."""

    kind: ClassVar[Literal["luck"]] = "luck"
    marks = ("exactly", "at_most", "at_least", "verdict")
    lost = ""

    of_an_opening: bool = False  # The chance is the default one, of holding an opening hand.

    def likely_counts(self) -> list[pl.DataFrame]:
        """Return for each run the chance of each count, to be plotted."""
        return [_likely_counts(*run) for run in self.frame.select("k", "n", "chance").rows()]


def luck(k: int, n: int, *, chance: float | str | None = None) -> LuckAnswer:
    """Say how unusual it is that something happens `k` times in `n` tries.

    `chance` is its chance at each try: `0.7`, `"70%"` or `"7/10"`. The default is the chance that
    a side holds an opening hand (13 points, counting shortness). `too_few` and `too_many` are the
    counts at which one tail falls to 5%, and null where no count is that unlikely.

    >>> import pbntools, polars as pl
    >>> pbntools.luck(4, 15, chance=0.7).select("too_few", pl.col("at_most").round(6)).row(0)
    (6, 0.000672)
    """
    n = whole_number(n, "The number of tries", least=1, most=MOST_TRIES)
    k = whole_number(k, "The number of times", most=MOST_TRIES)
    if k > n:
        raise RefusalError(
            f"Nothing happens {k:,} times in {n:,} tries. Did you mean {n:,} times in {k:,}?"
        )
    p = float(1 - none_opens(13, "shortness")[2]) if chance is None else _read_chance(chance)

    def at_most(count: int) -> float:
        return float(scipy.stats.binom.cdf(count, n, p))

    def at_least(count: int) -> float:
        return float(scipy.stats.binom.sf(count - 1, n, p))

    # A tail of exactly one in twenty is significant, however floating point rounds it.
    level = ALPHA * (1 + 1e-12)
    too_few = bisect_left(range(n + 1), True, key=lambda count: at_most(count) > level) - 1
    too_many = bisect_left(range(n + 1), True, key=lambda count: at_least(count) <= level)
    verdict = "too few" if k <= too_few else "too many" if k >= too_many else "ordinary"
    run = pl.DataFrame(
        {
            "k": k,
            "n": n,
            "chance": p,
            "expected": n * p,
            "exactly": float(scipy.stats.binom.pmf(k, n, p)),
            "at_most": at_most(k),
            "at_least": at_least(k),
            "too_few": too_few if too_few >= 0 else None,
            "too_many": too_many if too_many <= n else None,
            "verdict": verdict,
        },
        schema_overrides={"too_few": pl.Int64, "too_many": pl.Int64},
    )
    return LuckAnswer(run, of_an_opening=chance is None)


def _likely_counts(k: int, n: int, chance: float) -> pl.DataFrame:
    """Return the chances of up to a few hundred counts, from the likely ones as far as `k`."""
    low, high = scipy.stats.binom.interval(1 - 1e-5, n, chance)
    spans = np.linspace(low, high, 200), np.linspace(min(low, k), max(high, k), 200)
    counts = np.unique(np.concatenate(spans).round()).astype(np.int64)
    return pl.DataFrame({"count": counts, "probability": scipy.stats.binom.pmf(counts, n, chance)})


def _read_chance(chance: float | str) -> float:
    text = str(chance).strip().replace(" in ", "/")
    try:
        p = float(Fraction(text)) if "/" in text else float(text.removesuffix("%"))
    except (ValueError, ZeroDivisionError, OverflowError):
        p = -1
    if text.endswith("%"):
        p /= 100
    if not 0 < p < 1:
        raise UsageError(
            f"The chance must lie between 0 and 1, not {chance!r}. Write it as 0.7, 70% or 7/10."
        )
    return p
