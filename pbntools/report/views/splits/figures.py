"""The plots of the splits page."""

from collections.abc import Sequence
from typing import Any

from pbntools.core.words import inert
from pbntools.report.document import Plot
from pbntools.report.plots import BLUE, GREY, INK, MUTED, NARROW, SERIES, Axes, Canvas, is_narrow
from pbntools.report.views.splits.panels import (
    SplitPanel,
    SuitLine,
    evenest_columns,
    evenest_heading,
    split_names,
)
from pbntools.report.views.splits.sentences import NUMBERS, suit_in_text
from pbntools.report.wording import percent


def textbook(line: SuitLine) -> Plot:
    missing = line.even["missing"]
    expected = [split["expected"] for split in line.splits]
    blue = evenest_columns(missing, after=0)

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        colours = [BLUE if lho in blue else GREY for lho in range(missing + 1)]
        bars = axes.bar(range(missing + 1), expected, color=colours, width=0.72)
        crowded = is_narrow(canvas) and missing > 7
        labels = [percent(chance) + ("" if crowded else "%") for chance in expected]
        axes.bar_label(bars, labels, padding=3, fontsize=7.5 if crowded else None)
        axes.set(yticks=[], ylim=(0, 1.12 * max(expected)))
        _name_splits(axes, missing, narrow=is_narrow(canvas))

    cards = f"{NUMBERS[missing]} missing {'cards split' if missing > 1 else 'card falls'}"
    caption = f"The textbook odds: how {cards}"
    return Plot(draw, f"{caption} when nothing else is known.", size=(7.2, 2.5), narrow_height=2.2)


def against_theory(panels: Sequence[SplitPanel]) -> Plot:
    """Plot each panel's pooled suits as dots, over bars of theory."""
    line = panels[0].main
    missing, alone = line.even["missing"], len(panels) == 1

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        places = range(missing + 1)
        theory = [100 * split["expected"] for split in line.splits]
        drawn: list[Any] = [axes.bar(places, theory, color="#dbe0e7", width=0.8)]
        for number, panel in enumerate(panels):
            shift = (number - (len(panels) - 1) / 2) * 0.7 / len(panels)
            at = [place + shift for place in places]
            low, observed, high = (
                [100 * split[name] for split in panel.main.splits]
                for name in ("low", "observed", "high")
            )
            axes.vlines(at, low, high, color=SERIES[number], linewidth=1.3)
            drawn += axes.plot(
                at, observed, "osD^vP"[number], color=SERIES[number], ms=4.5, clip_on=False
            )
        own = "Model" if panels[0].is_model else "Observed"
        names = ["Theory", *([own] if alone else (_short(panel.name, 28) for panel in panels))]
        columns = 2 if is_narrow(canvas) else 3
        if alone:
            axes.legend(
                drawn, names, loc="upper right", handlelength=1, borderaxespad=0, borderpad=0
            )
        else:
            canvas.legend(
                drawn,
                names,
                loc="outside upper center",
                ncols=columns,
                handlelength=1,
                fontsize=8.5,
                columnspacing=1,
            )
        axes.set_ylim(bottom=0)
        axes.locator_params(axis="y", nbins=5)
        axes.yaxis.set_major_formatter("{x:.0f}%")
        _name_splits(axes, missing, narrow=is_narrow(canvas))

    caption = f"{line.name} against theory, with 95% intervals."
    if alone:
        return Plot(draw, caption, size=(NARROW, 2.45))
    return Plot(draw, caption, size=(7.2, 3.2), narrow_height=3.3)


def ladder(panels: Sequence[SplitPanel]) -> Plot:
    """Plot the evenest split of many panels, one above another."""
    even = panels[0].about

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        axes.axvline(100 * even["expected"], color=INK, linewidth=1)
        for place, panel in enumerate(panels):
            about = panel.about
            colour = SERIES[panel.is_model]
            axes.hlines(place, 100 * about["low"], 100 * about["high"], color=colour, linewidth=1.3)
            face = "white" if about["thin"] else colour
            axes.plot(100 * about["observed"], place, "o", color=colour, mfc=face, ms=5)
        longest = 22 if is_narrow(canvas) else 48
        axes.set_yticks(range(len(panels)), [_short(p.name, longest) for p in panels], color=INK)
        axes.set_ylim(len(panels) - 0.4, -0.7)
        axes.grid(visible=False, axis="y")
        axes.grid(visible=True, axis="x")
        axes.locator_params(axis="x", nbins=5 if is_narrow(canvas) else 8, steps=[1, 2, 5, 10])
        axes.xaxis.set_major_formatter("{x:g}%")
        axes.text(100 * even["expected"], -0.8, "theory", ha="center", va="bottom", color=MUTED)

    remarks = " Hollow dots are thin." if any(panel.about["thin"] for panel in panels) else ""
    remarks += " Orange is a model's estimate." if any(panel.is_model for panel in panels) else ""
    split = evenest_heading(even["missing"], " ")
    return Plot(
        draw,
        f"How often {suit_in_text(panels[0].main)} split {split}, with 95% intervals.{remarks}",
        size=(7.2, 0.65 + 0.25 * len(panels)),
    )


def _name_splits(axes: Axes, missing: int, *, narrow: bool) -> None:
    turned = 90 if narrow and missing > 8 else 0
    axes.set_xticks(range(missing + 1), split_names(missing), rotation=turned)
    axes.tick_params(axis="x", length=0, pad=5)


def _short(name: str, longest: int) -> str:
    """Cut a long name in the middle, since names of files differ at their ends."""
    name = inert(" ".join(name.split()))
    return name if len(name) <= longest else f"{name[: longest // 2 - 1]}…{name[-longest // 2 :]}"
