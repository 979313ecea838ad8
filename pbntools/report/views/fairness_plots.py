"""The plots of a fairness page."""

from collections.abc import Iterator

from pbntools.analysis.fair_dealing.deal_counts import DealCounts
from pbntools.analysis.intervals import ALPHA
from pbntools.bridge.cards import RANKS, SUIT_SYMBOLS
from pbntools.commands.fairness import CARDS, POINTS, SHAPE, SPLITS, seat_labels
from pbntools.report import plots
from pbntools.report.document import Plot
from pbntools.report.plots import Canvas
from pbntools.report.views.distribution import draw
from pbntools.report.wording import Values

_KEY = "bars are the exact chances, and dots what was observed, with 95% intervals."


def overview(tests: list[Values]) -> Iterator[Plot]:
    """Yield a plot of the averages and shares, all on one scale."""
    scored = [test for test in tests if test["detectable"] is not None]
    if not scored:
        return

    def dots(canvas: Canvas) -> None:
        axes = canvas.subplots()
        scores, names = [test["statistic"] for test in scored], [test["test"] for test in scored]
        colours = [plots.ORANGE if test["p_adjusted"] < ALPHA else plots.BLUE for test in scored]
        axes.axvspan(-1.96, 1.96, color=plots.RULE, zorder=0)
        axes.axvline(0, color=plots.GREY, linewidth=1, zorder=1)
        axes.scatter(scores, names, color=colours, zorder=2)
        reach = max(4, *(1.1 * abs(score) for score in scores))
        axes.set(xlim=(-reach, reach), xlabel="Standard errors from fair")
        axes.tick_params(axis="y", labelcolor=plots.INK, labelsize=8.5)
        axes.invert_yaxis()

    yield Plot(
        dots,
        "In fair deals 19 dots in 20 fall inside the band. Orange marks one that is significant "
        "after allowing for the number of tests, so a blue one may lie outside the band.",
        size=(7.2, 0.7 + 0.24 * len(scored)),
    )


def of_group(group: str, counts: DealCounts, player: str | None) -> Plot:
    """Return a plot of the counts behind one group of tests."""
    seats = {seat: name[0].upper() + name[1:] for seat, name in seat_labels(player).items()}

    def points(canvas: Canvas) -> None:
        grid = canvas.subplots(2, 2, sharex=True, sharey=True)
        for axes, (seat, name) in zip(grid.flat, seats.items(), strict=True):
            draw(axes, counts.hcp_shares(seat).rows(named=True), "HCP")
            axes.set_title(name)
            axes.label_outer()

    def patterns(canvas: Canvas) -> None:
        draw(canvas.subplots(), counts.pattern_shares().rows(named=True), "Pattern")

    def splits(canvas: Canvas) -> None:
        for axes, missing in zip(canvas.subplots(1, 3, sharey=True), (4, 5, 6), strict=True):
            draw(axes, counts.split_shares(missing).rows(named=True), f"{missing} missing")
            axes.tick_params(axis="x", labelsize=8)
            axes.label_outer()

    def cards(canvas: Canvas) -> None:
        from matplotlib.colors import LinearSegmentedColormap

        shades = LinearSegmentedColormap.from_list("", [plots.ORANGE, "white", plots.BLUE], N=9)
        grid = canvas.subplots(*((4, 1) if plots.is_narrow(canvas) else (2, 2)))
        for axes, (seat, name) in zip(grid.flat, seats.items(), strict=True):
            surplus = counts.card_surplus()[seat, :, ::-1]
            mesh = axes.pcolormesh(surplus, cmap=shades, vmin=-4.5, vmax=4.5, ec=plots.RULE, lw=0.5)
            axes.set_xticks([i + 0.5 for i in range(13)], list(reversed(RANKS)))
            axes.set_yticks([i + 0.5 for i in range(4)], SUIT_SYMBOLS)
            axes.set(title=name, ylim=(4, 0))
            axes.tick_params(length=0, labelcolor=plots.INK)
            axes.grid(visible=False)
        key = canvas.colorbar(mesh, ax=grid, location="bottom", shrink=0.7, aspect=40)
        key.set_label("Standard errors from one time in four")

    return {
        POINTS: Plot(points, f"HCP by seat: {_KEY}", size=(7.2, 4.2)),
        SHAPE: Plot(patterns, f"The commoner patterns, in all four hands: {_KEY}"),
        SPLITS: Plot(splits, f"Splits either way round, for both sides: {_KEY}", size=(7.2, 2.6)),
        CARDS: Plot(
            cards,
            "How much more (blue) or less (orange) often each seat held each card. In fair "
            "deals about ten of the 208 squares lie beyond two standard errors.",
            size=(7.2, 3.8),
            narrow_height=6.4,
        ),
    }[group]
