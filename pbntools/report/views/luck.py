"""A run of luck, judged in plain words."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from pbntools.commands.odds.luck import LuckAnswer
from pbntools.core.words import counted
from pbntools.report import plots
from pbntools.report.chances import odds_percent, one_in
from pbntools.report.document import Block, Canvas, Document, Paragraph, Plot, Table

Run = dict[str, Any]

_OF_AN_OPENING = (
    "The chance is that of a side holding an opening hand: 13 points, counting shortness."
)
_TINY = 1e-300  # Every count can happen, so a chance of 0 is only one too small to hold.


def view(answer: LuckAnswer) -> Document:
    runs = answer.frame.rows(named=True)
    title = "Is that unusual?"
    if len(runs) == 1:
        title = f"Is {counted(runs[0]['k'], 'time')} in {runs[0]['n']:,} unusual?"
    judged = chain(*map(_judged, runs, answer.likely_counts()))
    return Document(title, list(judged), _OF_AN_OPENING if answer.of_an_opening else "")


def _judged(run: Run, counts: pl.DataFrame) -> Iterator[Block]:
    k = f"{run['k']:,}"
    yield Paragraph(_verdict(run), "finding")
    yield Table(
        ["Times", "Chance", "About"],
        [
            [name, _tail(run[column]), one_in(run[column] or _TINY)]
            for name, column in [
                (f"Exactly {k}", "exactly"),
                (f"{k} or fewer", "at_most"),
                (f"{k} or more", "at_least"),
            ]
        ],
        note="Judge by 'or fewer' or 'or more': any one exact count is unlikely, even a usual one.",
        accent=[1],
    )
    yield Paragraph(_limits(run))
    yield Paragraph(
        "Each side of that test is 5%, so it suits a suspicion that you held before you counted. "
        "A run picked out afterwards because it was bad proves little: everyone has some.",
        "note",
    )
    yield Plot(
        lambda canvas: _bars(canvas, run, counts),
        f"The chance of each count. Significant counts are orange, and the line marks {k}.",
    )


def _tail(chance: float) -> str:
    """A percentage with enough digits to tell which side of 5% it is on."""
    near = 0 < abs(chance - 0.05) < 5e-5
    return f"{100 * chance:.4f}%" if near else odds_percent(chance or _TINY)


def _verdict(run: Run) -> str:
    few = run["at_most"] <= run["at_least"]
    tail = run["at_most" if few else "at_least"]
    answer = {
        "too few": "Yes, that is unusually few.",
        "too many": "Yes, that is unusually many.",
        "ordinary": "No, that is within ordinary luck"
        + (", but only just." if tail < 0.07 else "."),
    }[run["verdict"]]
    return (
        f"{answer} At a chance of {odds_percent(run['chance'])} each time you would expect "
        f"{run['expected']:,.{1 if run['expected'] >= 1 else 3}f} in {run['n']:,}, and "
        f"{run['k']:,} or {'fewer' if few else 'more'} comes up in {_tail(tail)} of such runs."
    )


def _limits(run: Run) -> str:
    few, many = run["too_few"], run["too_many"]
    return " ".join(
        [
            f"In {run['n']:,}, no count is significantly few."
            if few is None
            else f"{few:,}{' or fewer' if few else ''} would be significantly few.",
            f"In {run['n']:,}, no count is significantly many."
            if many is None
            else f"{many:,}{' or more' if many < run['n'] else ''} would be significantly many.",
        ]
    )


def _bars(canvas: Canvas, run: Run, likely: pl.DataFrame) -> None:
    counts, chances = likely.to_numpy().T
    few = -1 if run["too_few"] is None else run["too_few"]
    rare = (counts <= few) | (counts >= (run["too_many"] or run["n"] + 1))
    axes = canvas.subplots()
    if len(counts) <= 80:
        axes.bar(counts, 100 * chances, color=[plots.ORANGE if r else plots.GREY for r in rare])
    else:
        axes.fill_between(counts, 100 * chances, color=plots.GREY, linewidth=0)
        axes.fill_between(counts, 100 * chances, where=rare, color=plots.ORANGE, linewidth=0)
    axes.axvline(run["k"], color=plots.INK, linestyle="--", linewidth=1)
    axes.locator_params(axis="x", integer=True, nbins=5 if run["n"] > 999 else "auto")
    axes.set(xlabel=f"Times in {run['n']:,}", ylabel="Percent", ylim=(0, None))
