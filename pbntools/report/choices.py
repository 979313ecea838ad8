"""What the pages of `lead`, `advise` and `compare` share.

`named` lists the choices in the order tried.
"""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from pbntools.analysis.choices.figures import Example, Ranking
from pbntools.analysis.choices.scales import IMPS, Scale
from pbntools.analysis.choices.verdicts import AS_GOOD, BEST, UNDECIDED, WORSE
from pbntools.core.words import counted, listed
from pbntools.report.diagram import diagram, position_blocks
from pbntools.report.document import Beside, Block, Columns, Heading, Paragraph, Row, Table
from pbntools.report.wording import Values, card_text, give_or_take, given_that


def subtitle(ranking: Ranking | None, how: str = "Double dummy") -> str:
    if ranking is None:
        return f"{how}, on deals that were random or the model's"
    deals = "the model's deals" if ranking.experiment.is_by_model else "random deals"
    if _is_one_deal(ranking):
        deals = "the one deal that fits"
    elif ranking.is_exact:
        deals = "every deal that fits"
        if ranking.experiment.is_by_model:
            deals += ", at the model's odds"
    return f"{how}, on {deals}{given_that(ranking.experiment.where)}"


def _is_one_deal(ranking: Ranking) -> bool:
    is_settled = not ranking.experiment.position.unseen[1:]
    return is_settled or (ranking.is_exact and len(ranking.trials.scores) == 1)


def table(rows: Sequence[Values], own: Columns, note: str, scale: Scale = IMPS) -> Table:
    """Return a row for each choice: the page's `own` columns, then how it fares against others."""
    columns = own | {
        "IMPs": (give_or_take(row, "imps", 2, signed=True) for row in rows),
        "MPs, %": (give_or_take(row, "matchpoints", 1, scale=100) for row in rows),
        f"At {scale.name}": (row["verdict"] for row in rows),
    }
    header, lines = list(columns), zip(*columns.values(), strict=True)
    toned = [Row(cells, "plain" if cells[-1] == WORSE else "total") for cells in lines]
    return Table(header, toned, note=note, text_columns=(0, len(header) - 1), stacks=True)


def equal_cards(cards: str) -> str:
    """Write `SQ SJ ST` as `♠Q J 10`."""
    first, *others = map(card_text, cards.split())
    return " ".join([first, *(card[1:] for card in others)])


def opening(
    ranking: Ranking | None, named: Sequence[str], rows: pl.DataFrame, scale: Scale = IMPS
) -> Iterator[Block]:
    """Yield the position and the findings. A copy has only its verdicts to go by."""
    if ranking is None:
        verdicts = dict(zip(named, rows["verdict"], strict=True))
        leading = listed([name for name in named if verdicts[name] != WORSE])
        if BEST in verdicts.values() and rows["matchpoints"].count():
            yield Paragraph(f"At {scale.name}, {leading} is best.", "finding")
        elif {AS_GOOD, UNDECIDED} & {*verdicts.values()}:
            yield Paragraph(
                f"At {scale.name} none is clearly best. In the running here: {leading}.", "finding"
            )
        return
    yield from position_blocks(ranking.experiment.position, ranking.experiment.reading)
    if len(named) > 1:
        yield from findings(ranking, named)


def findings(ranking: Ranking, named: Sequence[str]) -> Iterator[Block]:
    """Yield how two or more choices stand, and whether matchpoints would say otherwise."""
    yield Paragraph(" ".join([_standing(ranking, named), *_gain(ranking, named)]), "finding")
    if ranking.scale == IMPS:
        yield from (Paragraph(text, "finding") for text in _at_matchpoints(ranking, named))


def _in_order(ranking: Ranking, *, worse: bool) -> list[int]:
    """Return the choices that are worse, or else the others, with the best first."""
    chosen = [at for at, word in enumerate(ranking.trials.verdicts) if (word == WORSE) == worse]
    return sorted(chosen, key=lambda choice: (choice != ranking.best, ranking.gains[choice]))


def _standing(ranking: Ranking, named: Sequence[str]) -> str:
    scale, verdicts, first = ranking.scale, ranking.trials.verdicts, named[ranking.best]
    leading = [named[choice] for choice in _in_order(ranking, worse=False)]
    by_habit = f" Experts' habit puts {first} first." if ranking.is_by_habit else ""
    if BEST in verdicts:
        return f"At {scale.name}, {first} is best."
    if ranking.is_exact:
        nearly = (
            ", or all but"
            if round(abs(ranking.gains[_in_order(ranking, worse=False)]).max(), 9)
            else ""
        )
        return f"At {scale.name}, {listed(leading)} do equally well{nearly}.{by_habit}"
    if UNDECIDED not in verdicts:
        within = f"{scale.close_enough} a board" if scale == IMPS else f"{scale.close_enough}%"
        alike = f"{listed(leading)} are as good as each other"
        return f"At {scale.name}, {alike}, within {within}.{by_habit}"
    deals = counted(len(ranking.trials.scores), "trial" if _is_one_deal(ranking) else "deal")
    if WORSE not in verdicts and len(leading) > 2 and not by_habit:
        return f"Too close to call at {scale.name}: on {deals}, {first} is in front."
    return f"Too close to call at {scale.name}, on {deals}: {listed(leading, 'or')}.{by_habit}"


def _gain(ranking: Ranking, named: Sequence[str]) -> Iterator[str]:
    """Say what the first choice gains on the best of those that are worse, if any is."""
    if not (worse := _in_order(ranking, worse=True)):
        return
    first, gains = named[ranking.best], ranking.gains[worse]
    is_alone = len(worse) == len(named) - 1
    subject = "It" if is_alone else first[0].upper() + first[1:]
    more = ", and more on the rest" if len(worse) > 1 and gains[1] > gains[0] else ""
    if ranking.scale != IMPS:
        yield f"{subject} scores {50 + gains[0]:.1f}% against {named[worse[0]]}{more}."
        return
    gain = f"{gains[0]:.2f} IMPs a board"
    if ranking.is_exact and _is_one_deal(ranking):
        gain = counted(round(gains[0]), "IMP")
    yield f"{subject} gains {gain} on {named[worse[0]]}{more}."


def _at_matchpoints(ranking: Ranking, named: Sequence[str]) -> Iterator[str]:
    best, (leader, rival) = ranking.best, ranking.for_pairs
    # The words go by the figures as they are printed.
    share, margin = (round(100 * figure, 1) for figure in ranking.head_to_head)
    is_clear = round(share - margin, 1) > 50
    figure = f"{share:.1f}%" if ranking.is_exact else f"{share:.1f}% (±{margin:.1f})"
    said = f"{named[leader]} scores {figure} against {named[rival]}, by being better more often."
    if ranking.is_exact and _is_one_deal(ranking):
        said = f"{named[leader]} scores more than {named[rival]}."
    if leader != best and share > 50:
        yield f"Matchpoints {'disagree' if is_clear else 'may disagree'}: {said}"
    elif ranking.trials.verdicts[best] != BEST and is_clear:
        yield f"At matchpoints, {said}"


def method(ranking: Ranking | None, rows: pl.DataFrame) -> str:
    """Say which deals were tried, and what the intervals and verdicts mean."""
    deals = rows["deals"][0]
    if ranking.is_exact if ranking else (rows["tricks_low"] == rows["tricks_high"]).all():
        which = "Only one deal fits" if deals == 1 else f"All {deals:,} deals that fit were tried"
        if "experts" in rows and deals > 1:
            return f"{which}, each with the model's chance, so the figures have no intervals."
        return f"{which}, so the figures are exact at double dummy, and have no intervals."
    tried, luck = f"All are tried on the same {counted(deals, 'deal')}", "those deals"
    if ranking and _is_one_deal(ranking):
        tried, luck = f"The one deal is bid out {counted(deals, 'time')}", "the model's calls"
    if ranking:
        tried += f", from seed {ranking.experiment.seed}"
        if bidder := ranking.experiment.bidder:
            tried += f". The model used {bidder}"
        if not ranking.trials.is_fixed:
            luck += ", widened because the run stopped when it chose"
    said = f"{tried}. Intervals are 95%, for the luck of {luck}."
    if rows.height > 1:
        said += " The verdicts name a wrong winner at most 1 time in 20."
    return " ".join([said, *_verdicts_against_intervals(rows)])


def _verdicts_against_intervals(rows: pl.DataFrame) -> Iterator[str]:
    """Explain a verdict that a reader would not expect from the IMPs as they are printed."""
    first, *others = rows.to_dicts()
    if first.get("scoring") == "matchpoints":
        return
    close_enough = IMPS.close_enough
    unexpected = set()
    for row in others:
        gain = round(abs(row["imps"]), 2)
        reach = round(max(row["imps_high"] - row["imps"], row["imps"] - row["imps_low"]), 2)
        verdicts = {first["verdict"], row["verdict"]}
        if WORSE not in verdicts and gain > reach:
            unexpected.add("a choice can trail by more than its ± and yet not be called worse")
        elif WORSE in verdicts and len(verdicts) > 1 and gain <= reach:
            unexpected.add("a choice can be called worse although its ± reaches zero")
        if verdicts == {AS_GOOD} and gain + reach > close_enough:
            unexpected.add(f"a choice can be as good although its ± reaches past {close_enough}")
    if unexpected:
        yield (
            "They come from a test of their own, which sets each choice against the leader and "
            f"allows for how many there are, so {listed(sorted(unexpected))}."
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
