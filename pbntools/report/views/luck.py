"""A run of luck, judged in plain words."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from pbntools.commands.odds.luck import LuckAnswer
from pbntools.core.words import counted
from pbntools.report import plots
from pbntools.report.chances import odds_percent, one_in
from pbntools.report.document import Block, Document, Paragraph, Plot, Table
from pbntools.report.plots import Canvas
from pbntools.report.wording import Values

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


def _judged(run: Values, counts: pl.DataFrame) -> Iterator[Block]:
    k = f"{run['k']:,}"
    yield Paragraph(_verdict(run), "finding")
    events = {f"Exactly {k}": "exactly", f"{k} or fewer": "at_most", f"{k} or more": "at_least"}
    yield Table(
        ["Times", "Chance", "About"],
        [[name, _tail(run[key]), one_in(run[key] or _TINY)] for name, key in events.items()],
        note="Judge by 'or fewer' or 'or more': any one exact count is unlikely, even a usual one.",
        accent=[1],
    )
    limits = _limit(run, "few", " or fewer", 0), _limit(run, "many", " or more", run["n"])
    yield Paragraph(" ".join(limits))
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
    """Write a percentage with enough digits to tell which side of 5% it is on."""
    near = 0 < abs(chance - 0.05) < 5e-5
    return f"{100 * chance:.4f}%" if near else odds_percent(chance or _TINY)


def _verdict(run: Values) -> str:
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


def _limit(run: Values, word: str, further: str, extreme: int) -> str:
    """Say which counts would be significantly `word`, which is "few" or "many"."""
    if (limit := run[f"too_{word}"]) is None:
        return f"In {run['n']:,}, no count is significantly {word}."
    return f"{limit:,}{'' if limit == extreme else further} would be significantly {word}."


def _bars(canvas: Canvas, run: Values, likely: pl.DataFrame) -> None:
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
