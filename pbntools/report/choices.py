"""What the pages of `lead` and `compare` share. `named` lists the choices in the order tried."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from pbntools.analysis.choices.figures import Example, Ranking
from pbntools.analysis.choices.verdicts import AS_GOOD, BEST, CLOSE_ENOUGH, UNDECIDED, WORSE
from pbntools.core.words import counted, listed
from pbntools.report.diagram import diagram, position_blocks
from pbntools.report.document import Beside, Block, Columns, Heading, Paragraph, Row, Table
from pbntools.report.wording import Values, give_or_take, given_that


def subtitle(ranking: Ranking | None) -> str:
    if ranking is None:
        return "Double dummy, on deals that were random or the model's"
    deals = "the model's deals" if ranking.experiment.bidder else "random deals"
    return f"Double dummy, on {deals}{given_that(ranking.experiment.where)}"


def table(rows: Sequence[Values], own: Columns, note: str) -> Table:
    """Return a row for each choice: the page's `own` columns, then how it fares against others."""
    columns = own | {
        "IMPs": (give_or_take(row, "imps", 2, signed=True) for row in rows),
        "MPs, %": (give_or_take(row, "matchpoints", 1, scale=100) for row in rows),
        "At IMPs": (row["verdict"] for row in rows),
    }
    header, lines = list(columns), zip(*columns.values(), strict=True)
    toned = [Row(cells, "plain" if cells[-1] == WORSE else "total") for cells in lines]
    return Table(header, toned, note=note, text_columns=(0, len(header) - 1), stacks=True)


def opening(ranking: Ranking | None, named: Sequence[str], rows: pl.DataFrame) -> Iterator[Block]:
    """Yield the position and the findings. A copy has only its verdicts to go by."""
    if ranking is None:
        verdicts = dict(zip(named, rows["verdict"], strict=True))
        leading = listed([name for name in named if verdicts[name] != WORSE])
        if BEST in verdicts.values() and rows["matchpoints"].count():
            yield Paragraph(f"At IMPs, {leading} is best.", "finding")
        elif {AS_GOOD, UNDECIDED} & {*verdicts.values()}:
            yield Paragraph(
                f"At IMPs none is clearly best. In the running here: {leading}.", "finding"
            )
        return
    yield from position_blocks(ranking.experiment.position)
    if len(named) > 1:
        yield Paragraph(_at_imps(ranking, named), "finding")
        yield from (Paragraph(text, "finding") for text in _at_matchpoints(ranking, named))


def _at_imps(ranking: Ranking, named: Sequence[str]) -> str:
    best, gains, verdicts = ranking.best, ranking.gains, ranking.trials.verdicts
    ranked = sorted(range(len(named)), key=lambda choice: (choice != best, gains[choice]))
    leading = [named[choice] for choice in ranked if verdicts[choice] != WORSE]
    worse = [choice for choice in ranked if verdicts[choice] == WORSE]
    if (verdict := verdicts[best]) == BEST:
        said = f"At IMPs, {named[best]} is best."
    elif verdict == AS_GOOD:
        said = (
            f"At IMPs, {listed(leading)} are as good as each other, within {CLOSE_ENOUGH} a board."
        )
    else:
        deals = counted(len(ranking.trials.scores), "deal")
        said = f"Too close to call at IMPs, on {deals}: {listed(leading, 'or')}."
        if not worse and len(leading) > 2:
            said = f"Too close to call at IMPs: on {deals}, {named[best]} is in front."
    if not worse:
        return said
    subject = "It" if len(leading) == 1 else named[best][0].upper() + named[best][1:]
    more = ", and more on the rest" if len(worse) > 1 and gains[worse[1]] > gains[worse[0]] else ""
    return f"{said} {subject} gains {gains[worse[0]]:.2f} IMPs a board on {named[worse[0]]}{more}."


def _at_matchpoints(ranking: Ranking, named: Sequence[str]) -> Iterator[str]:
    best, (leader, rival) = ranking.best, ranking.for_pairs
    share, margin = ranking.head_to_head
    said = (
        f"{named[leader]} scores {100 * share:.1f}% (±{100 * margin:.1f}) against "
        f"{named[rival]}, by being better more often."
    )
    if leader != best and share > 0.5:
        yield f"Matchpoints {'disagree' if share - margin > 0.5 else 'may disagree'}: {said}"
    elif ranking.trials.verdicts[best] != BEST and share - margin > 0.5:
        yield f"At matchpoints, {said}"


def method(ranking: Ranking | None, deals: int) -> str:
    source = looks = ""
    if ranking:
        source = f", from seed {ranking.experiment.seed}"
        if bidder := ranking.experiment.bidder:
            source += f". The model used {bidder}"
        if not ranking.trials.is_fixed:
            looks = ", widened because the run stopped when it chose"
    return (
        f"All are tried on the same {counted(deals, 'deal')}{source}. "
        f"Intervals are 95%, for the luck of those deals{looks}. The verdicts name a wrong "
        "winner at most 1 time in 20."
    )


def examples(
    ranking: Ranking | None, named: Sequence[str], outcome: Callable[[Example, int], str]
) -> Iterator[Block]:
    """Yield sample deals. `outcome` describes how the first or second choice fared on one."""
    if ranking is None:
        return
    for sign, verb in ((1, "wins"), (-1, "loses")):
        if diagrams := [
            diagram(one.deal, [outcome(one, 0), outcome(one, 1), counted(abs(one.swing), "IMP")])
            for one in ranking.examples
            if sign * one.swing > 0
        ]:
            yield Heading(f"Where {named[ranking.best]} {verb}", 2)
            yield Beside(diagrams)
