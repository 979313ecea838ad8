"""No verdict contradicts the figures, intervals and stars that are printed beside it.

Each test reads a page as a person would, from its printed text alone.
"""

import re
from collections import Counter
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from pbntools.analysis.choices.figures import Figures
from pbntools.analysis.choices.scales import IMPS
from pbntools.analysis.choices.trials import Trials
from pbntools.analysis.choices.verdicts import sequential_test, verdicts
from pbntools.bridge.cards import LENGTH
from pbntools.commands.splits import splits
from pbntools.report import choices
from pbntools.report.against_theory import STARS_AND_INTERVALS, digits_for
from pbntools.report.document import Paragraph, Table, in_sequence
from pbntools.report.views import document_for
from tests.invented import records, shuffled

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

FINDING = re.compile(
    r"in ([\d.]+)% of [\d,]+ cases? \(95% interval ([\d.]+)–([\d.]+)%\), "
    r"(?:the same as|([\d.]+) percentage points (above|below)) theory's ([\d.]+)%\."
)


def number(text):
    return Decimal(text.replace("−", "-").replace(",", ""))


def ends(text):
    return [number(end) for end in text.split("–")]


def biased(rng, count, bias):
    """Deals among which those where West is flat are commoner, by some `bias`."""
    deals = shuffled(3 * count, rng)
    weights = np.exp(-bias * LENGTH[deals[:, 3]].var(axis=1))
    return deals[rng.choice(len(deals), count, p=weights / weights.sum())]


def page_of(answer, medium="page"):
    blocks = list(in_sequence(document_for(answer).blocks, medium))
    findings = [b.text for b in blocks if isinstance(b, Paragraph) and b.tone == "finding"]
    return findings, [block for block in blocks if isinstance(block, Table)]


def check_one_auction(answer):
    """Check a page of one auction, and return which verdict it gave."""
    [finding], (frequencies, gaps, _) = page_of(answer)
    found = FINDING.search(finding)
    seen, low, high, theory = (number(found[place]) for place in (1, 2, 3, 6))
    assert low <= seen <= high
    assert seen - theory == number(found[4] or "0") * (-1 if found[5] == "below" else 1)

    *rows, chances = map(list, frequencies)
    stars = 0
    for row, gap_row in zip(rows, map(list, gaps), strict=True):
        for cell, gap, chance in zip(row[2:], gap_row[2:], chances[2:], strict=False):
            assert number(gap.text) == number(cell.text) - number(chance.text)
            is_clear = not ends(cell.detail)[0] <= number(chance.text) <= ends(cell.detail)[1]
            assert is_clear or not gap.marked
            assert gap.marked or not is_clear or STARS_AND_INTERVALS in gaps.note
        stars += sum(gap.marked for gap in gap_row)

    last = list(list(gaps)[-1])
    has_star = last[-1 if "either way" in gaps.header[-1] else gaps.accent[-1]].marked
    _, [compact] = page_of(answer, "terminal")
    assert list(list(compact)[-2])[-2].marked == has_star
    assert ("That gap is more than chance would explain" in finding) == has_star
    assert ("suggestive" in finding) == (not has_star and not low <= theory <= high)
    assert ("includes theory" in finding) == (low <= theory <= high and seen != theory)
    assert not (has_star and low <= theory <= high)
    assert ("differ from theory" in finding) == (stars > 0 and not has_star)
    return "star" if has_star else "chance" if low <= theory <= high else "suggestive"


def test_an_auctions_sentence_star_and_interval_agree():
    rng, given = np.random.default_rng(21), Counter()
    while len(given) < 3 or min(given.values()) < 3:
        assert given.total() < 300, "Some verdict is hardly ever given."
        count, missing = int(rng.choice([8, 400, 1000, 1000])), int(rng.integers(1, 9))
        answer = splits(
            records(biased(rng, count, rng.choice([0, 0.15, 0.3]))),
            auctions="1H-2H-4H",
            missing=missing,
        )
        if answer.frame.height:
            given[check_one_auction(answer)] += 1


def test_a_comparisons_sentence_star_and_intervals_agree():
    rng, given = np.random.default_rng(22), Counter()
    for _ in range(30):
        deals = np.concatenate([biased(rng, 1500, bias) for bias in (0, rng.choice([0, 0.2, 0.4]))])
        played = records(deals, event=["A"] * 1500 + ["B"] * 1500)
        answer = splits(played, auctions="1H-2H-4H", by="event")
        [finding], (table, *_) = page_of(answer)
        one, other = (list(row) for row in list(table)[1:3])
        assert number(one[-2].text) == number(one[5].text) - number(other[5].text)
        (low, high), (other_low, other_high) = ends(one[5].detail), ends(other[5].detail)
        overlap, has_star = max(low, other_low) <= min(high, other_high), one[-2].marked
        assert has_star == one[5].marked == (number(one[-1].text.lstrip("<")) < Decimal("0.05"))
        assert ("the two is more than chance" in finding) == has_star
        assert ("Their intervals overlap" in finding) == (has_star and overlap)
        assert ("do not overlap" in finding) == (not has_star and not overlap)
        is_starred = any(cell.marked for row in table for cell in row)
        assert ("does differ in another figure" in finding) == (is_starred and not has_star)
        given[has_star, overlap] += 1
    assert given[True, False] and given[False, False] and given[False, True]


def test_a_thin_row_never_needs_fewer_records_than_it_has():
    rng = np.random.default_rng(23)
    for count in range(640, 800, 20):
        _, (_, gaps, _) = page_of(splits(records(shuffled(count, rng)), auctions="1H-2H-4H"))
        assert all(number(n) > count for n in re.findall(r"([\d,]+)(?: records)? for", gaps.note))


def test_an_interval_that_only_just_leaves_out_theory_is_given_more_digits():
    assert digits_for([{"low": 0.35542, "high": 0.36, "expected": 0.35528}]) == 2
    assert digits_for([{"low": 0.35520, "high": 0.36, "expected": 0.35528}]) == 1


def test_a_verdict_on_a_choice_agrees_with_its_imps_or_the_page_says_why():
    rng, surprises = np.random.default_rng(24), 0
    for _ in range(200):
        count, edge = int(rng.choice([40, 200, 1000])), rng.choice([0, 0.03, 0.1])
        scores = np.column_stack(
            [np.where(rng.random(count) < 0.5 + e, 420, -50) for e in (edge, 0)]
        )
        found = verdicts(scores, lambda *test: sequential_test(13, *test))
        same = np.ones_like(scores)
        trials = Trials(pl.DataFrame(), same, same, same, scores, found, False)
        figures = Figures(trials, SimpleNamespace(largest_swing=13, scale=IMPS, leanings=None))
        columns = figures.imps(against=0) | figures.matchpoints() | figures.tricks()
        rows = pl.DataFrame(columns | {"verdict": found, "deals": count})
        table = choices.table(rows.to_dicts(), {}, choices.method(None, rows))
        gain, reach = map(number, table.rows[1].cells[0].split(" ±"))
        is_surprising = (abs(gain) > reach) != ("worse" in found)
        assert is_surprising == ("called worse" in table.note)
        surprises += is_surprising
    assert surprises >= 5
