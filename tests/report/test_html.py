import html
import json
import re
import shutil
import subprocess
from functools import partial

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.report.wording import p_text, signed
from tests.invented import FOUR_HEARTS, records, shuffled

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def frame():
    """Return fair deals, less those in which East has fewer than two spades."""
    deals = shuffled(6000, np.random.default_rng(1))
    deals = deals[np.bitwise_count(deals[:, 1, 0]) >= 2]
    return records(deals, FOUR_HEARTS, event=[f"Club {n % 7}" for n in range(len(deals))])


@pytest.fixture(scope="module")
def result(frame):
    return pbntools.splits(frame, auctions="1H-2H-4H")


@pytest.fixture(scope="module")
def page(result):
    return pbntools.to_html(result)


def cells(table):
    rows = re.findall(r"<tr.*?</tr>", table, flags=re.DOTALL)
    return [
        [re.sub("<.*?>", "", c) for c in re.findall(r"<t[hd]\b.*?>(.*?)</t[hd]>", r)] for r in rows
    ]


def test_the_two_tables_show_the_result(result, page):
    observed, deviations, _ = map(cells, re.findall(r"<table.*?</table>", page, flags=re.DOTALL))
    spades = result.filter(suit="S")
    assert observed[0] == ["Suit", "Cases", "0-6", "1-5", "2-4", "3-3", "4-2", "5-1", "6-0"]
    assert observed[1][2:] == [
        f"{100 * share:.1f} {100 * low:.1f}–{100 * high:.1f}"
        for share, low, high in spades.select("observed", "low", "high").rows()
    ]
    assert deviations[1][:4] == ["♠", f"{spades['cases'][0]:,}", "−0.7*", "−7.3*"]
    starred = [cell for row in deviations for cell in row if cell.endswith("*")]
    assert len(starred) == (result["p_adjusted"] < 0.05).sum()


def test_an_odd_number_is_summed_either_way_round(frame):
    result = pbntools.splits(frame, auctions="1H-2H-4H", missing=5)
    either = result.filter(pl.col("lho").is_in([2, 3]), suit="side")["observed"].sum()
    page = pbntools.to_html(result)
    assert f"split 3-2 either way in {100 * either:.1f}%" in page
    assert "theory&#39;s 67.8%" in page


def test_groups_stand_in_one_table(frame):
    page = pbntools.to_html(pbntools.splits(frame, auctions="1H-2H-4H", by="event"), fragment=True)
    (table,) = map(cells, re.findall(r"<table.*?</table>", page, flags=re.DOTALL))
    assert [row[0].removesuffix(" thin") for row in table[1:]] == [
        "Side suits",
        *(f"Club {n}" for n in range(7)),
        "Theory",
    ]


def test_a_notebook_gets_the_article_without_the_page_around_it(page):
    assert isinstance(page, str)
    assert page.startswith("<!doctype html>")
    assert page._repr_html_() in page
    assert "<body" not in page._repr_html_()
    assert "<svg" in page._repr_html_()


def test_a_reshaped_result_is_shown_as_it_is(result):
    for reshaped in (result.filter(lho=3), result.drop("thin"), result.select("suit", "count")):
        assert cells(pbntools.to_html(reshaped))[0] == reshaped.columns


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
@pytest.mark.parametrize(
    "ask",
    [
        pbntools.splits,
        pbntools.auctions,
        pbntools.fairness,
        partial(pbntools.fairness, repeats=True),
        partial(pbntools.openings, threshold=2),
        partial(pbntools.distribution, "fit"),
        partial(pbntools.chance, "hcp(north) > 9"),
    ],
)
def test_a_page_and_its_fragment_name_the_filters(frame, ask):
    result = ask(frame.head(300), where="hcp(opener)>=17", position=1)
    for fragment in (False, True):
        page = html.unescape(pbntools.to_html(result, fragment=fragment))
        assert "hcp(opener)>=17" in page
        assert "opened in seat 1" in page


def test_a_page_repeats_the_warnings_and_what_was_left_out(frame):
    with pytest.warns(pbntools.PbnToolsWarning, match="need not match"):
        result = pbntools.splits(frame.head(300), auctions="random", where="hcp(north) > 9")
    page = pbntools.to_html(result)
    assert "even fair deals need not match" in page
    assert "Left out by the filters" in page


def test_a_changed_result_owns_that_it_cannot_name_its_filters(result, page):
    assert "filters are not shown" not in page
    changed = pbntools.to_html(result.filter(pl.col("suit") != "S"))
    assert "filters are not shown" in changed
    assert "Observed minus theory" in changed


def test_rounding_never_misleads():
    assert [signed(x) for x in (-0.0004, 0.0006, -0.0126, None)] == ["0.0", "+0.1", "−1.3", "–"]
    assert [p_text(p) for p in (0.05001, 0.0499, 0.5, 1e-9)] == [
        "0.05001",
        "0.0499",
        "0.50",
        "<0.001",
    ]


MEASURE = """
const seen = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
  const colour = query => getComputedStyle(all(query)[0]).color.match(/\\d+/g).map(Number);
  return {
    overflows: all("html, .scroll").some(box => box.scrollWidth > box.clientWidth + 1),
    plots: all("svg").filter(svg => svg.getBoundingClientRect().width > 200).length,
    even: colour("td.accent"), hearts: colour("h2 .suit"),
  };
});
document.body.textContent = JSON.stringify(seen);
"""


@pytest.mark.browser
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_in_a_browser_at_phone_and_desktop_widths(page, tmp_path):
    seen = measured(page, tmp_path)
    assert [(width["overflows"], width["plots"]) for width in seen] == [(False, 2), (False, 2)]
    for width in seen:
        assert width["even"][2] > 2 * width["even"][0]
        assert width["hearts"][0] > 2 * width["hearts"][2]


def measured(page, tmp_path):
    frames = "".join(
        f'<iframe width="{width}" height="4000" srcdoc="{html.escape(page)}"></iframe>'
        for width in (375, 1200)
    )
    probe = tmp_path / "probe.html"
    probe.write_text(f"{frames}<script>onload = () => {{{MEASURE}}}</script>", encoding="utf-8-sig")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    dumped = subprocess.run(
        [CHROMIUM, *options, f"--user-data-dir={tmp_path}", "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    return json.loads(re.search(r"<body>(.*)</body>", dumped.stdout)[1])


@pytest.mark.browser
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_comparison_fits_a_phone(frame, tmp_path):
    page = pbntools.to_html(pbntools.splits(frame, auctions="1H-2H-4H", by="event"))
    assert [width["overflows"] for width in measured(page, tmp_path)] == [False, False]
