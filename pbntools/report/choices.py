"""What the pages of `lead` and `compare` share. Choices are `named` in the order tried."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from pbntools.analysis.choices.figures import Example
from pbntools.analysis.choices.verdicts import AS_GOOD, BEST, CLOSE_ENOUGH, WORSE
from pbntools.analysis.result import Result
from pbntools.core.words import counted, listed
from pbntools.report.diagram import diagram
from pbntools.report.document import Beside, Block, Heading, Paragraph


def subtitle(result: Result) -> str:
    deals = "the model's deals" if result.details["bidder"] else "random deals"
    given = f", given that {' '.join(where.split())}" if (where := result.details["where"]) else ""
    return f"Double dummy, on {deals}{given}"


def findings(result: Result, rows: pl.DataFrame, named: Sequence[str]) -> Iterator[Paragraph]:
    if len(named) > 1:
        yield Paragraph(_at_imps(result, rows, named), "finding")
        yield from (Paragraph(text, "finding") for text in _at_matchpoints(result, rows, named))


def _at_imps(result: Result, rows: pl.DataFrame, named: Sequence[str]) -> str:
    best, gains = result.details["best"], result.details["gains"]
    ranked = sorted(range(len(named)), key=lambda choice: (choice != best, gains[choice]))
    leading = [named[choice] for choice in ranked if rows["verdict"][choice] != WORSE]
    worse = [choice for choice in ranked if rows["verdict"][choice] == WORSE]
    if (verdict := rows["verdict"][best]) == BEST:
        said = f"At IMPs, {named[best]} is best."
    elif verdict == AS_GOOD:
        said = (
            f"At IMPs, {listed(leading)} are as good as each other, within {CLOSE_ENOUGH} a board."
        )
    else:
        deals = counted(rows["deals"][0], "deal")
        said = f"Too close to call at IMPs, on {deals}: {listed(leading, 'or')}."
        if not worse and len(leading) > 2:
            said = f"Too close to call at IMPs: on {deals}, {named[best]} is in front."
    if not worse:
        return said
    subject = "It" if len(leading) == 1 else named[best][0].upper() + named[best][1:]
    more = ", and more on the rest" * bool(len(worse) > 1 and gains[worse[1]] > gains[worse[0]])
    return f"{said} {subject} gains {gains[worse[0]]:.2f} IMPs a board on {named[worse[0]]}{more}."


def _at_matchpoints(result: Result, rows: pl.DataFrame, named: Sequence[str]) -> Iterator[str]:
    best, (leader, rival) = result.details["best"], result.details["for_pairs"]
    share, margin = result.details["head_to_head"]
    said = (
        f"{named[leader]} scores {100 * share:.1f}% (±{100 * margin:.1f}) against "
        f"{named[rival]}, by being better more often."
    )
    if leader != best and share > 0.5:
        yield f"Matchpoints {'disagree' if share - margin > 0.5 else 'may disagree'}: {said}"
    elif rows["verdict"][best] != BEST and share - margin > 0.5:
        yield f"At matchpoints, {said}"


def method(result: Result, deals: int) -> str:
    details = result.details
    source = f" The model used {details['bidder']}." if details["bidder"] else ""
    looks = "" if details["is_fixed"] else ", widened because the run stopped when it chose"
    return (
        f"All are tried on the same {counted(deals, 'deal')}, from seed {details['seed']}.{source} "
        f"Intervals are 95%, for the luck of those deals{looks}. The verdicts name a wrong "
        "winner at most 1 time in 20."
    )


def examples(
    result: Result, named: Sequence[str], outcome: Callable[[Example, int], str]
) -> Iterator[Block]:
    """`outcome` words what became of the first or the second choice on a deal."""
    for sign, verb in ((1, "wins"), (-1, "loses")):
        if shown := [one for one in result.details["examples"] if sign * one.swing > 0]:
            yield Heading(f"Where {named[result.details['best']]} {verb}", 2)
            yield Beside(
                [
                    diagram(
                        one.deal, [outcome(one, 0), outcome(one, 1), counted(abs(one.swing), "IMP")]
                    )
                    for one in shown
                ]
            )
