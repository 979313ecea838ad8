"""Each part of the explorer in Chromium, with its numbers checked against the command line's."""

import io
import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect
from polars.testing import assert_frame_equal

import pbntools
from tests.web.person import answered, cards_of, download

LEAD = "/deal?west=AJT32.JT832.32.2&dealer=S&calls=1NT+P+3NT+AP&ask=lead"


@pytest.fixture
def agreed(page, cli, fixtures, tmp_path, monkeypatch):
    """A panel's figures, once the command that it shows has given the very same."""
    for name in ("study.zip", "lin/match.lin"):
        (tmp_path / Path(name).name).write_bytes((fixtures / name).read_bytes())
    monkeypatch.chdir(tmp_path)

    def check(name):
        *earlier, last = answered(page, name).locator(".take code").text_content().splitlines()
        for line in earlier:
            assert cli(*shlex.split(line)[1:]).status == 0
        printed = cli(*shlex.split(last)[1:], "--format", "csv")
        assert printed.status == 0, printed.err
        theirs, ours = (
            pl.read_csv(io.BytesIO(text), infer_schema_length=None)
            for text in (printed.out.encode(), download(page, name, "CSV"))
        )
        assert_frame_equal(ours, theirs, rel_tol=1e-9)
        return ours

    return check


def test_without_files_the_model_answers_and_says_so(page, without_files, agreed):
    page.goto(f"{without_files}/auctions?auction=1NT-...")
    expect(answered(page, "calls").locator("h2 .badge")).to_have_text("model")
    assert set(agreed("calls")["origin"]) == {"model"}
    agreed("splits")
    (count := page.locator("#calls-panel td a").nth(1)).wait_for()
    records = count.inner_text()
    count.click()
    expect(answered(page, "boards")).to_contain_text(f"The first 12 of {records} records")


def test_a_player_is_shown_no_hand_that_he_could_not_see(page, with_files):
    west, north = "west=84.98.QT9652.K64", "north=KT72.A53.KJ4.J83"
    deal = f"{with_files}/deal?dealer=E&calls=2H+2S+P+4S+AP&{north}"
    for more, hands in [
        (f"{west}&play=H9&step=7", ["west"]),
        (f"{west}&play=H9", ["west", "north"]),
        ("south=AJ965.K4.A83.Q72&step=3", ["south"]),
    ]:
        page.goto(f"{deal}&{more}")
        command = answered(page, "locate").locator(".take code").text_content()
        assert re.findall(r"--hand .(\w+)", command) == hands
    page.goto(f"{deal}&{west}&seat=N&ask=lead")
    expect(page.locator(".empty")).to_contain_text("West is on lead")


def test_the_tree_is_clicked_through_and_each_count_opens_its_deals(page, with_files, agreed):
    page.goto(f"{with_files}/auctions")
    page.locator("#call-1H").click()
    answered(page, "calls").get_by_role("link", name="(P)").click()
    expect(page.locator("#auction")).to_have_value("1H-(P)-(...)")
    page.locator("#vulnerable").select_option("none")
    page.locator("#where").fill("hcp(opener) >= 14")
    page.locator("#where").press("Enter")
    expect(page).to_have_url(re.compile("where="))
    first = agreed("calls").row(0, named=True)
    cells = page.locator("#calls-panel tbody tr").first.locator("th, td").all_inner_texts()
    assert cells[:3] == ["2♥", f"{first['records']:,}", f"{100 * first['share']:.1f}"]
    agreed("contracts")
    agreed("splits")

    page.locator("#calls-panel td a").first.click()
    expect(answered(page, "boards")).to_contain_text(
        f"The first 12 of {first['records']:,} records"
    )
    assert download(page, "boards", "Deals as PBN").count(b"[Deal ") == first["records"]
    agreed("boards")
    page.go_back()
    expect(page.locator("#where")).to_have_value("hcp(opener) >= 14")
    page.reload()
    expect(answered(page, "calls")).to_contain_text(cells[1])


@pytest.mark.parametrize("server", ["with_files", "without_files"])
def test_a_cell_of_the_splits_opens_its_cases(page, agreed, request, server):
    page.goto(f"{request.getfixturevalue(server)}/auctions?auction=1H-...")
    cell = agreed("splits").filter(suit="side", lho=4).row(0, named=True)
    for place, cases in ((0, cell["cases"]), (5, cell["count"])):
        row = answered(page, "splits").locator("tr.total").first
        row.locator("td").nth(place).locator("a").click()
        expect(answered(page, "boards")).to_contain_text(f": {cases:,} cases in")
        agreed("boards")
        page.go_back()


def test_imps_are_against_tables_that_had_other_auctions(page, with_files, agreed):
    page.goto(f"{with_files}/auctions?auction=1NT-(...)")
    assert agreed("contracts")["imps"].count()


def test_a_bad_entry_is_explained_beside_its_field_and_kept(page, with_files):
    for address, field, typed, message in [
        ("/auctions", "where", "hcp(nort) > 3", "Did you mean north"),
        ("/auctions", "auction", "2H-1S", "1S"),
        ("/deal", "north", "AKQ.2.3.4", "6 cards, not 13"),
        ("/deal?south=AJ965.K4.A83.Q72&dealer=S", "calls", "1S 1H", "does not outrank"),
        ("/deal", "link", "/etc/passwd", "holds no deal"),
        ("/odds/suit?north=AKQ", "south", "Q32", "given twice"),
        ("/odds/lesson?auction=1NT", "n", "5000", "from 1 to 100"),
    ]:
        page.goto(with_files + address)
        page.locator(f"#{field}").fill(typed)
        page.locator(f"#{field}").press("Enter")
        expect(page.locator(f"#{field}-error")).to_contain_text(message)
        expect(page.locator(f"#{field}")).to_have_value(typed)


def test_a_hand_is_clicked_in_and_bid(page, with_files, agreed):
    page.goto(f"{with_files}/deal")
    for card in [*cards_of("AJ965.K4.A83.Q73"), "C3", "C2"]:
        page.locator(f"#card-{card}").click()
    expect(page.locator("#south")).to_have_value("AJ965.K4.A83.Q72")
    page.locator("#dealer").select_option("E")
    page.locator("#call-2H").click()
    expect(answered(page, "locate")).to_contain_text("East was dealt 6 hearts")
    row = agreed("locate").filter(card="HQ", seat="E").row(0, named=True)
    expect(page.locator("#locate-panel")).to_contain_text(f"{100 * row['probability']:.1f} ±")
    expect(page.locator("#call-1S")).to_be_disabled()


def test_a_record_is_stepped_through_from_any_seat(page, with_files, agreed, cli):
    page.goto(f"{with_files}/deals?where=made")
    answered(page, "boards").get_by_role("link", name="Open it from a seat").first.click()
    answered(page, "locate")
    page.locator("#seat-W").click()
    expect(page.locator("#seat-W")).to_have_attribute("aria-current", "true")
    page.keyboard.press("ArrowRight")
    expect(answered(page, "locate").locator(".take code")).to_contain_text(
        re.compile("--play '.. ..'")
    )
    recorded = cli(
        "locate",
        "match.lin",
        "--record",
        1,
        "--seat",
        "W",
        "--after",
        2,
        "--seed",
        1,
        "--format",
        "csv",
    )
    assert_frame_equal(
        agreed("locate"), pl.read_csv(io.StringIO(recorded.out), infer_schema_length=None)
    )
    assert page.locator(".is-face-down").count() == 2


def test_a_pasted_link_and_the_play_of_a_suit(page, with_files, agreed, fixtures):
    link = pbntools.show(pbntools.read(fixtures / "lin/match.lin"))["link"][0]
    page.goto(f"{with_files}/deal")
    page.locator("#link").fill(link)
    page.locator("#link").press("Enter")
    answered(page, "locate")
    page.locator("#ask-suit").click()
    page.locator("#suit").select_option("S")
    expect(answered(page, "suit")).to_contain_text(agreed("suit")["line"][0])


def test_leads_and_contracts(page, with_files, agreed):
    pytest.importorskip("endplay")
    page.goto(f"{with_files}{LEAD}&n=20")
    assert set(agreed("lead")["deals"]) == {20}
    assert download(page, "lead", "Deals as PBN").count(b"[Deal ") == 20
    page.goto(f"{with_files}/deal?south=J743.K54.QJ.A972&dealer=N&calls=1NT+P&ask=compare&n=8")
    page.locator("#choices").fill("3NT:N 4S:N")
    page.locator("#ask-now").click()
    assert agreed("compare")["choice"].to_list() == ["3NT:N", "4S:N"]


def test_long_work_firms_up_beside_other_tabs_and_stops_with_its_own(page, serve):
    psutil = pytest.importorskip("psutil")
    pytest.importorskip("endplay")

    def falls_idle():
        return any(psutil.Process(server.pid).cpu_percent(0.5) < 10 for _ in range(30))

    with serve("--port", 0) as server:
        page.goto(f"{server.address}{LEAD}&n=5000")
        expect(page.locator("#lead-panel h2 .badge")).to_have_text("so far")
        (other := page.context.new_page()).goto(f"{server.address}/odds/splits?missing=5")
        expect(answered(other, "odds")).to_contain_text("39/115")
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#lead-panel")).to_contain_text("These are the figures so far")
        assert falls_idle()
        other.goto(f"{server.address}{LEAD}&n=4000")
        expect(other.locator("#lead-panel h2 .badge")).to_have_text("so far")
        other.close()
        assert falls_idle()


@pytest.mark.parametrize(
    ("tool", "panel", "text"),
    [
        ("splits", "odds", "40.44"),
        ("suit", "suit", "2.8537"),
        ("event", "chance", "The exact chance"),
        ("luck", "luck", "15"),
    ],
)
def test_odds(page, with_files, agreed, tool, panel, text):
    page.goto(f"{with_files}/odds/{tool}")
    page.get_by_role("link", name="see an example").click()
    expect(answered(page, panel)).to_contain_text(text)
    agreed(panel)


def test_fairness_and_its_page(page, with_files, agreed, fixtures):
    page.goto(f"{with_files}/odds/fairness")
    agreed("fairness")
    saved = download(page, "fairness", "Page").decode()
    assert "pbntools fairness study.zip match.lin" in saved and str(fixtures) not in saved


def test_a_lesson_from_a_script(page, with_files, cli, fixtures, tmp_path):
    page.goto(f"{with_files}/odds/lesson")
    page.locator("#script").fill((fixtures / "raises.dlr").read_text())
    page.locator("#seat").select_option("round")
    page.locator("#go").click()
    words = shlex.split(answered(page, "lesson").locator(".take code").text_content())
    assert (
        cli("lesson", fixtures / "raises.dlr", *words[3:], "-o", tmp_path / "set.lin").status == 0
    )
    assert download(page, "lesson", "LIN for BBO") == (tmp_path / "set.lin").read_bytes()


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/auctions?auction=1H-...",
        "/deals",
        "/deal?south=AJ965.K4.A83.Q72",
        "/odds/suit?north=AQ&south=32",
    ],
)
def test_a_phone_needs_no_sideways_scrolling(page, with_files, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(with_files + address)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator(".take").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
