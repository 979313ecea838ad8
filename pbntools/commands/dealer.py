"""Runs a script that was written for the program `dealer`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isclose
from typing import Any, ClassVar, Literal, Self

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer, NoPageError
from pbntools.analysis.dealer_scripts.loading import loaded
from pbntools.analysis.dealer_scripts.statistics import COLUMNS, Sums, counted_exactly, rows, shares
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.output import PathLike
from pbntools.core.records import Stream, completed
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.scripted import SWAPS, Run
from pbntools.options.spelling import option
from pbntools.query.conditions import Condition, Number
from pbntools.query.script import PRINTED_DEALS, SHUFFLES, Average, Script

_MOST = 10**18


@dataclass(frozen=True, kw_only=True)
class DealerAnswer(Answer):
    """A script's averages and frequencies."""

    kind: ClassVar[Literal["dealer"]] = "dealer"
    marks = ("action", "kind", "expression", "second_value", "method")
    texts = ("label", "expression", "value", "second_expression", "second_value")
    lost = "The seed and any warnings"

    seed: int | None = None  # It is None unless some figure was simulated.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        for cells in frame.filter(kind="frequency").partition_by("action"):
            axes = [
                cells[name].drop_nulls().unique(maintain_order=True)
                for name in ("value", "second_value")
            ]
            has_ends = all((axis[0], axis[-1]) == ("Low", "High") for axis in axes if len(axis))
            is_grid = cells.height == len(axes[0]) * max(len(axes[1]), 1)
            if not (has_ends and is_grid and isclose(cells["probability"].sum(), 1)):
                raise NoPageError("a frequency table has lost some of its rows, or their order")
        return super().from_frame(frame)


def run_dealer(
    script: PathLike | Script,
    *,
    produce: int | None = None,
    generate: int | None = None,
    seed: int | None = None,
    swap: int = 0,
    statistics: bool | None = None,
    exact: bool = False,
    encoding: str | None = None,
) -> DealerAnswer | Stream:
    """Run a script for `dealer`, and return its deals as records. Give its file, or its text.

    `produce` and `generate` override the script's, and a `generate` of 0 is no limit. `swap` is 2
    or 3 for `dealer`'s flags of those names.

    With `statistics`, the result is the script's averages and frequencies instead. That is the
    default if it has no other action. `exact` counts those that can be counted, without dealing.

    >>> import pbntools
    >>> pbntools.run_dealer("produce 8 dealer south hcp(south) >= 20")["dealer"].to_list()[:2]
    ['S', 'S']
    >>> hcp = pbntools.run_dealer("action frequency(hcp(north), 10, 10)", exact=True)
    >>> round(hcp.filter(value="10")["probability"].item(), 6)
    0.094051
    """
    parsed = loaded(script, encoding)
    if exact and (statistics is False or swap):
        raise UsageError(
            f"{option('exact')} counts statistics without dealing, so it can neither give deals "
            "nor swap them. Leave it out, or ask for neither."
        )
    if statistics is None:
        statistics = exact or (bool(parsed.statistics) and not parsed.prints_deals)
    run = planned(parsed, produce, generate, seed, swap, prints=not statistics)
    if statistics:
        return _statistics(run, exact=exact)

    def records(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        yield from (completed(block, columns) for block in run.blocks())
        account_for(run)
        remark(
            f"Produced {run.produced:,} in {counted(run.generated, 'shuffle')}, seed {run.seed}."
        )

    return Stream(records)


def planned(
    script: Script,
    produce: int | None,
    generate: int | None,
    seed: int | None,
    swap: int = 0,
    *,
    prints: bool,
) -> Run:
    """Return a run with its limits settled. One that `prints` deals makes a few, unless told."""
    if whole_number(swap, "swap") not in SWAPS:
        raise UsageError(f"swap is 0, 2 or 3, as dealer's flags are, not {swap}.")
    if produce is not None:  # As in `dealer`, 0 says nothing.
        produce = whole_number(produce, "produce", most=_MOST)
        script = replace(script, produce=produce or script.produce)
    if generate is not None:
        script = replace(script, generate=whole_number(generate, "generate", most=_MOST) or None)
    if not script.produce and (prints or script.prints_deals):
        script = replace(script, produce=PRINTED_DEALS)
    if not script.produce and not script.generate:
        script = replace(script, generate=SHUFFLES)
    return Run(script, seed_or_new(seed), swap)


def account_for(run: Run) -> None:
    """Warn or refuse if a finished run produced fewer deals than were wanted."""
    wanted, shuffles = run.script.produce, counted(run.generated, "shuffle")
    if not run.produced:
        raise RefusalError(
            f"No deal fitted in {shuffles}. Loosen the condition, or give produce and "
            f"{option('generate', 0)} for no limit."
        )
    if wanted and run.produced < wanted < run.generated:
        warn(
            f"Only {run.produced:,} of {wanted:,} deals fitted in the {shuffles} that generate "
            f"allows. {option('generate', 0)} lifts that limit."
        )


def _statistics(run: Run, *, exact: bool) -> DealerAnswer:
    script = run.script
    # The first is for the chance of the condition.
    asked = [Average(None, Condition(Number(1))), *script.statistics]
    counts = [counted_exactly(statistic, script) if exact else None for statistic in asked]
    sums = [found or Sums(statistic) for statistic, found in zip(asked, counts, strict=True)]
    if sampled := [each for each in sums if each not in counts]:
        if exact:
            warn("Some figures tell too many deals apart to be counted, and are simulated.")
        for block in run.blocks():
            for each in sampled:
                each.add_deals(block)
        account_for(run)

    whole = None if counts[0] else run.generated
    [fitting] = shares(np.array([sums[0].weight]), whole or 1, whole and min(whole, _MOST))
    method = "exact" if counts[0] else "simulated"
    table: list[dict[str, Any]] = [{"action": 0, "kind": "condition", "method": method} | fitting]
    for action, each in enumerate(sums[1:], 1):
        each.warn_of_gaps()
        table += [{"action": action} | row for row in rows(each, is_exact=each in counts)]
    frame = pl.DataFrame(table, COLUMNS)
    if run.swap:  # The deals of one shuffle are not independent.
        frame = frame.with_columns(low=None, high=None).cast(COLUMNS)
    return DealerAnswer(frame, seed=run.seed if sampled else None)
