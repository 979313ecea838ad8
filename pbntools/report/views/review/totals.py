"""Where the points went, and what several games or players come to."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.choices.scales import MATCHPOINTS, Scale
from pbntools.analysis.review import summary
from pbntools.analysis.review.decisions import BIDDING, LEADS
from pbntools.analysis.review.summary import LUCK, Rate
from pbntools.commands.review import ReviewAnswer
from pbntools.core.words import counted
from pbntools.report.document import Block, Cell, Heading, Paragraph, Table
from pbntools.report.views.review.words import amount, in_units, mean_amount, session_title, unit
from pbntools.report.wording import FEWEST_FOR_A_MARGIN, UNKNOWN, decimal, share_and_span


def _for_each(answer: ReviewAnswer) -> str:
    return "" if answer.is_one_player else " A board counts once for each player."


def _mean(rate: Rate, scale: Scale) -> Cell:
    low, high = (mean_amount(end, scale) for end in rate.ends)
    is_thin = rate.deals < FEWEST_FOR_A_MARGIN
    return Cell(mean_amount(rate.mean, scale), "few deals" if is_thin else f"{low} to {high}")


def where_the_points_went(answer: ReviewAnswer) -> Iterator[Block]:
    scale = answer.scale
    rates, experts = summary.by_area(answer.hands, scale), summary.experts_by_area(scale)
    yield Heading("Where the points went", anchor="points")
    yield Paragraph(_finding(rates, experts, scale), "finding")
    rows: list[list[str | Cell]] = [
        [
            "Bad luck" if area == LUCK else area.capitalize(),
            f"{rate.boards:,}",
            UNKNOWN if area == LUCK else f"{rate.errors:,}",
            amount(rate.total, scale),
            _mean(rate, scale),
            _mean(experts[area], scale),
        ]
        for area, rate in rates.items()
    ]
    note = (
        "Costs are a model's estimate of what the choices lose in the long run, leaving out those "
        "that experts often make or that the model may misjudge."
    )
    if LUCK in rates:
        note += " Bad luck is what sound choices cost on these deals, double dummy."
    note += f"{_for_each(answer)} Experts are championship players, judged in the same way."
    if scale == MATCHPOINTS:
        note += (
            " They were playing for IMPs. A share of a top is against one table that made the "
            "better choice, so a trick surely lost is 50%. In a real field it is usually less."
        )
    yield Table(
        ["", "Boards", "Errors", "Cost", "A board", "Experts"],
        rows,
        caption=f"Cost in {unit(scale)}, with 95% intervals",
        note=note,
        accent=(4,),
        wraps=True,
    )


def _finding(rates: dict[str, Rate], experts: dict[str, Rate], scale: Scale) -> str:
    own = {area: rate for area, rate in rates.items() if area != LUCK}
    beyond = {area: rate.total - rate.boards * experts[area].mean for area, rate in own.items()}
    most = max(beyond, key=beyond.__getitem__)
    if beyond[most] <= 0:
        return "On these boards, no part of the game cost more than it costs experts."
    rate, theirs = own[most], experts[most]
    is_shown = rate.deals >= FEWEST_FOR_A_MARGIN and rate.ends[0] > theirs.ends[1]
    cost, experts_cost = (in_units(mean_amount(each.mean, scale), scale) for each in (rate, theirs))
    return (
        f"The most to gain is in {most}, which cost {cost} a board, against the experts' "
        f"{experts_cost}."
        + ("" if is_shown else f" On {counted(rate.deals, 'deal')}, that gap could be chance.")
    )


def _rates_table(title: str, rates: dict[str, Rate], scale: Scale) -> Table:
    rows: list[list[str | Cell]] = [
        [label, f"{rate.boards:,}", f"{rate.errors:,}", f"{rate.doubtful:,}", _mean(rate, scale)]
        for label, rate in rates.items()
    ]
    header = [title, "Boards", "Errors", "Doubtful", "Cost a board"]
    caption = f"Cost in {unit(scale)}, with 95% intervals"
    return Table(header, rows, caption, accent=(4,), wraps=True)


def players(answer: ReviewAnswer) -> Iterator[Block]:
    rates = summary.by_player(answer.hands, answer.scale)
    if len(rates) < 2:
        return
    yield Heading("Each player", anchor="players")
    yield _rates_table("Player", dict(sorted(rates.items())), answer.scale)
    yield Paragraph("Whoever declares more has more chances to go wrong.", "note")


def players_in_hindsight(answer: ReviewAnswer) -> Table:
    """Return what can be said of each player before any verdict."""
    players = answer.frame.group_by(name=pl.coalesce("player", "seat")).agg(
        pl.col("record").n_unique(),
        decisions=pl.len(),
        lost=pl.when(pl.count("dd_cost") > 0).then(pl.sum("dd_cost")),
    )
    rows = [
        [name, f"{boards:,}", f"{decisions:,}", decimal(lost, 0)]
        for name, boards, decisions, lost in players.sort("name").iter_rows()
    ]
    note = "Tricks lost are those that a player's own cards gave away, double dummy."
    return Table(["Player", "Boards", "Decisions", "Tricks lost"], rows, note=note)


def games(answer: ReviewAnswer) -> Iterator[Block]:
    scale, rates = answer.scale, summary.by_game(answer.hands, answer.scale)
    yield Heading("From game to game", anchor="games")
    if trend := summary.trend_in(answer.hands, scale):
        earlier, later, change, margin = (
            mean_amount(figure, scale)
            for figure in (trend.earlier.mean, trend.later.mean, abs(trend.change), trend.margin)
        )
        verdict = "That could be chance."
        if abs(trend.change) > trend.margin:
            verdict = f"That is a real {'rise' if trend.change > 0 else 'improvement'}."
        yield Paragraph(
            f"The later games cost {in_units(later, scale)} a board, and the earlier ones "
            f"{earlier}: a change of {change}, give or take {margin}. {verdict}",
            "finding",
        )
    else:
        yield Paragraph(
            "A trend needs dated games, with eight boards or more in each half.", "note"
        )
    labels = [session_title(session) for session in rates]
    if len(set(labels)) < len(labels):
        labels = [f"{number}. {label}" for number, label in enumerate(labels, 1)]
    yield _rates_table("Game", dict(zip(labels, rates.values(), strict=True)), scale)


def recurring(answer: ReviewAnswer) -> Iterator[Block]:
    if not (found := summary.recurrences(answer.hands)):
        return
    yield Heading("Errors that recur", anchor="recurring")
    rows: list[list[str | Cell]] = [
        [
            each.theme.capitalize()
            + ("" if each.area in (BIDDING, LEADS) else f", in {each.area}"),
            f"{each.boards:,}",
            f"{each.games:,}",
            share_and_span(*each.share),
        ]
        for each in found
    ]
    note = f"The 95% interval of each share is in brackets.{_for_each(answer)}"
    yield Table(["About", "Boards", "Games", "% of boards"], rows, note=note, wraps=True)
