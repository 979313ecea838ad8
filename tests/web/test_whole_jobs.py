"""A player's jobs in Chromium, each from an empty start to its result."""

import io
import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import pbntools
from pbntools.web import examples
from tests.web.person import PHONE, answered, command_of, download, drop, enter, go_to

pytest.importorskip("endplay")

MATCH = Path(examples.__file__).with_name(examples.MATCH)
MY_TURN = "main:not(.is-outdated) #felt [data-move]"
LINK = (
    "https://www.bridgebase.com/tools/handviewer.html?lin=pn|Ash,Birch,Cedar,Elm|"
    "md|3SAJ965HK4DA83CQ72,S84H98DQT9652CK64,SKT72HA53DKJ4CJ83,|sv|o|"
    "mb|p|mb|2H|mb|2S|mb|p|mb|4S|mb|p|mb|p|mb|p|pc|H9|pc|H3|pc|HT|pc|HK|mc|10|"
)


def button(page, name):
    return page.get_by_role("button", name=name)


def trick(page):
    return page.locator(".trick .card")


def saved(page, link):
    with page.expect_download() as started:
        page.get_by_role("link", name=link, exact=True).click()
    return Path(started.value.path()).read_bytes()


def tab_to(page, selector):
    """Press Tab until the focus is on such an element."""
    page.wait_for_selector(selector, state="attached")
    for _ in range(120):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_a_game_is_reviewed_kept_and_practised_next_week(page, serve, tmp_path, monkeypatch, cli):
    monkeypatch.setenv("PBNTOOLS_LIBRARY", str(tmp_path / "library"))
    with serve("--port", 0) as server:
        page.goto(server.address)
        page.get_by_role("link", name="Review my game").click()
        drop(page, MATCH)
        page.locator("#board").fill("6-7")
        button(page, "Beech").click()
        expect(page.locator(".scorecard tbody tr").nth(1)).to_contain_text(
            re.compile(r"7\s*3NT\sS\s=\s*\+600")
        )
        button(page, "Keep my work").click()
        expect(page.locator(".offer")).to_have_count(0)
        page.goto("about:blank")  # No page is left to ask for the verdicts.
        page.wait_for_timeout(500)
        page.goto(f"{server.address}/review")
        while page.get_by_text("Under way").count():
            page.wait_for_timeout(500)
            page.reload()
        expect(page.locator("#reviews")).to_contain_text("2 errors")

    with serve("--port", 0) as server:
        page.goto(server.address)
        expect(page.locator("h1")).to_contain_text("Beech")
        expect(page.locator("#files")).to_contain_text(MATCH.name)
        page.get_by_role("link", name="Your last review").click()
        ours = pl.read_csv(io.BytesIO(saved(page, "CSV")))
        printed = cli("review", MATCH, "--player", "Beech", "--board", "6-7", "--format", "csv")
        assert ours.equals(pl.read_csv(io.StringIO(printed.out)))

        page.locator(".scorecard").get_by_role("link", name="Error ♥4").click()
        expect(page.locator("#verdict")).to_contain_text("You played the ♥4 from dummy")
        expect(trick(page)).to_have_text(["2♥", "3♥", "9♥"])
        expect(page.locator(".is-face-down")).to_have_count(2)
        expect(page.locator(".meanings li").first).to_contain_text(re.compile(r"S 1♦.*HCP"))
        page.locator("#felt .is-best").click()
        expect(page.locator("#board-facts")).to_contain_text("us 1, them 1")
        page.locator("#move-D2").click()
        expect(trick(page)).to_have_count(2)  # The model has played for East.
        page.locator("#real-line").click()
        expect(page.locator("#verdict")).to_be_visible()
        page.locator("#on").click()
        expect(page.locator("#board-facts")).to_contain_text("us 0, them 2")
        page.go_back()
        button(page, "Practise these 2 errors").click()
        page.locator("#move-HQ").click()
        expect(page.locator("#drill")).to_contain_text("You will not be asked this again")
        go_to(page, "Practice")
        expect(page.locator("#outcome")).to_contain_text(re.compile("1 mistake.*Learnt: 1", re.S))


def test_a_board_is_practised_by_keyboard_alone_across_a_restart(page, serve, tmp_path):
    def type_a_move():
        page.wait_for_selector(MY_TURN)
        move = page.locator(MY_TURN).first.get_attribute("data-move")
        made = page.locator("#steps a").count()
        page.keyboard.type("p" if move == "Pass" else move.lower())
        expect(page.locator("#steps a").nth(made)).to_be_attached()

    with serve("--port", 0, "--library", tmp_path) as server:
        page.goto(server.address)
        tab_to(page, ".door[href='/practice']")
        page.keyboard.press("Enter")
        tab_to(page, "#source")
        page.keyboard.type("A real")
        expect(page.locator("#games")).to_be_visible()
        tab_to(page, "#games")
        page.keyboard.type("Example: an invented m")
        tab_to(page, "#go")
        page.keyboard.press("Enter")
        page.wait_for_selector(MY_TURN)
        page.keyboard.type("7n")
        expect(page.locator("#felt .auction")).to_contain_text("7NT")
        page.keyboard.press("u")
        expect(page.locator("#felt .auction")).not_to_contain_text("7NT")
        tab_to(page, "#hint")
        page.keyboard.press("Enter")
        expect(answered(page, "advice")).to_contain_text("South would bid 1♥")
        while not trick(page).count():
            type_a_move()
        page.wait_for_selector(MY_TURN)
        so_far = page.locator("#steps").inner_text()

    with serve("--port", 0, "--library", tmp_path) as server:
        page.goto(server.address)
        tab_to(page, ".waiting a")
        page.keyboard.press("Enter")
        expect(page.locator("#steps")).to_have_text(so_far, use_inner_text=True)
        tab_to(page, MY_TURN)
        page.keyboard.press("Enter")
        expect(page.locator("#steps")).not_to_have_text(so_far, use_inner_text=True)
        page.wait_for_selector(MY_TURN)
        tab_to(page, "#claim")
        page.keyboard.press("Enter")
        tab_to(page, ".claim button:last-child")
        page.once("dialog", lambda question: question.accept())
        page.keyboard.press("Enter")
        expect(page.locator("#result")).to_contain_text(
            re.compile("with 1 hint and 1 undo.*Beech and Alder", re.S)
        )
        expect(page.locator(".findings")).not_to_contain_text("still being worked out")
        page.keyboard.press("ArrowRight")
        expect(trick(page)).to_have_count(1)
        tab_to(page, "#next-board")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Invented Teams, board 2")


def test_a_link_is_reviewed_and_a_whole_board_played_by_touch_on_a_phone(phone, explorer):
    page = phone

    def fits():
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.goto(explorer.address)
    fits()
    page.get_by_role("link", name="Review my game").tap()
    page.locator("#link").fill(LINK)
    button(page, "Open the link").tap()
    button(page, "Ash").tap()
    expect(page.locator(".scorecard")).to_contain_text("+420")
    expect(page.locator("#lessons .take")).to_be_visible()
    fits()
    page.locator("#board-1").tap()
    page.locator("#all-hands").tap()
    expect(page.locator("#solved table")).to_be_visible()
    fits()

    go_to(page, "Practice")
    page.locator("#source").select_option("script")
    page.locator("#script").fill("hcp(south) >= 12 and hcp(west) + hcp(east) > 21")
    button(page, "Deal a board").tap()
    page.clock.install()  # The table's pauses are for the eye.
    while not page.locator("#next-board").count():
        if (moves := page.locator(MY_TURN)).count():
            fits()
            made = page.locator("#steps a").count()
            moves.first.tap(position={"x": 8, "y": 8})
            expect(page.locator("#steps a").nth(made)).to_be_attached()
        page.clock.fast_forward(1500)
        page.wait_for_timeout(100)
    expect(page.locator("#result")).to_contain_text("You score")
    [game] = explorer.home.games.latest()
    assert game.claimed is None and len(game.board.played) in (0, 52)
    assert pbntools.check(game.as_record()).is_empty()
    for path in ("/library", "/system?base=acol", "/play", "/rank?games=invented-club.xml"):
        page.goto(explorer.address + path)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        fits()


def test_a_choice_made_before_the_scripts_have_loaded_is_heeded(page, explorer):
    held = []
    page.route("**/static/explorer.js", lambda route: held.append(route))
    page.goto(f"{explorer.address}/practice", wait_until="commit")
    page.locator("#source").select_option("script")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#script")).to_be_visible()


def test_the_table_gives_double_dummy_odds_and_advice(page, explorer):
    from endplay.dds import solve_board
    from endplay.types import Deal, Denom, Player

    # The server shares this process's DDS, so endplay must finish before a page is opened.
    deal = Deal("N:KT72.A53.KJ4.J83 Q3.QJT762.7.AT95 AJ965.K4.A83.Q72 84.98.QT9652.K64")
    deal.trump, deal.first = Denom.spades, Player.west
    solved = list(solve_board(deal))
    assert len(solved) == 13

    page.goto(f"{explorer.address}/review")
    enter(page, "link", LINK)
    button(page, "Ash").click()
    page.locator("#board-1").click()
    page.locator("#steps a").nth(7).click()
    page.locator("#ask-advice").click()
    expect(page.locator("#outcome")).to_contain_text("It is West's turn")
    page.locator("#on").click()
    expect(answered(page, "advice")).to_contain_text("South should play the")
    page.locator("#ask-odds").click()
    assert re.findall(r"--hand .(\w+)", command_of(page, "odds")) == ["south", "north"]

    page.locator("#ask-odds").click()
    page.locator("#back").click()
    page.locator("#all-hands").click()
    for card, tricks in solved:
        name = card.suit.name[0].upper() + card.rank.abbr
        expect(page.locator(f"#tricks-{name}")).to_have_text(str(tricks))


def test_cards_are_played_at_the_table_of_my_deal(page, explorer):
    page.goto(explorer.address)
    page.get_by_role("link", name="after a weak two").click()
    answered(page, "locate")
    page.keyboard.press("3")
    page.get_by_text("Say which card was played next").click()
    page.locator("#move-HT").click()
    page.keyboard.type("hk")
    expect(page.locator("#play")).to_have_value("H9 H3 HT HK")
    page.locator("#back").click()
    expect(trick(page)).to_have_count(3)
    page.locator("#move-H4").click()
    assert "H9 H3 HT H4" in command_of(page, "locate")
    expect(page.locator("#play")).to_have_value("H9 H3 HT HK")
    page.locator("#real-line").click()
    page.locator("#on").click()
    expect(trick(page).last).to_have_text("K♥")


def test_a_card_is_written_mended_chosen_and_used(page, explorer):
    page.goto(explorer.address)
    go_to(page, "My system")
    page.get_by_role("link", name="Acol").click()
    page.locator("#name").fill("Ann & me")
    page.locator("#text").fill("#INCLUDE acol\n9Z = nothing\n2H = <i>Ours</i> -- 5 H; 4+ C")
    button(page, "Line 2").click()
    assert (
        page.locator("#text").evaluate(
            "box => box.value.slice(box.selectionStart, box.selectionEnd)"
        )
        == "9Z = nothing"
    )
    button(page, "Save the card").click()
    expect(page.locator("#editor:has(#saved) #problems")).not_to_be_empty()
    page.get_by_label("We play").select_option("Ann & me.bml")
    expect(page.locator("#trouble")).to_contain_text("line 2")

    for length in (5, 7):  # An edit takes effect, though the card's name is the same.
        page.goto(f"{explorer.address}/system?card=Ann+%26+me.bml")
        page.locator("#text").fill(f"#INCLUDE acol\n2H = <i>Ours</i> -- {length} H; 4+ C")
        expect(page.locator("#problems")).to_contain_text(
            "Of your 1 call with a meaning, 1 can be used"
        )
        button(page, "Save the card").click()
        expect(page.locator("#editor:has(#saved) #problems")).not_to_be_empty()
        page.get_by_label("We play").select_option("Ann & me.bml")
        expect(page.locator("#chosen")).not_to_be_empty()
        go_to(page, "Start")
        page.get_by_role("link", name="after a weak two").click()
        expect(page.locator(".meanings li").first).to_contain_text(f"<i>Ours</i>: {length} ♥")
        expect(answered(page, "locate")).to_contain_text(f"East was dealt {length} hearts")


def test_a_dropped_card_opens_in_the_editor_with_its_mistakes(page, explorer, fixtures):
    page.goto(explorer.address)
    drop(page, path := fixtures / "cards/with-slips.bml")
    lines = sorted(pbntools.check(path)["line"])
    expect(page.locator("[data-line]")).to_have_count(len(lines))
    assert (
        sorted(
            int(each.removeprefix("Line "))
            for each in page.locator("[data-line]").all_inner_texts()
        )
        == lines
    )


@pytest.mark.parametrize("task", range(6))
def test_every_task_has_an_example_that_needs_no_file(page, explorer, task):
    page.goto(explorer.address)
    page.locator(".task > :last-child").nth(task).click()
    expect(page.locator(f".scorecard, {MY_TURN}, .panel .take").first).to_be_visible()
    expect(page.locator("main .mistake:visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("tab", "panel", "source", "field", "typed"),
    [
        ("Rankings", "ranking", "clubs/tuesday.xml", "pair", "4"),
        ("The play", "cards", "teams.pbn", "mean", "won"),
        ("A suit in real play", "suit", "teams.pbn", "north", "AJx"),
    ],
)
def test_the_pages_of_an_archive_agree_with_their_commands(
    page, explorer, fixtures, cli, monkeypatch, tab, panel, source, field, typed
):
    monkeypatch.chdir((fixtures / source).parent)
    page.goto(explorer.address)
    drop(page, fixtures / source)
    go_to(page, "Archive", tab)
    expect(page.locator(".counting")).to_be_visible()
    if panel == "suit":
        page.locator("#south").fill("xx")
    enter(page, field, typed)
    expect(page).to_have_url(re.compile(f"{field}="))
    printed = cli(*shlex.split(command_of(page, panel))[1:], "--format", "csv")
    ours = download(page, panel, "CSV").decode().splitlines()
    assert len(ours) > 1 and ours == printed.out.splitlines()


def test_a_lesson_is_downloaded_for_each_machine_with_any_caution(page, explorer, tmp_path):
    page.goto(f"{explorer.address}/odds/lesson?script=hcp(south)>15&n=4&dealer=S")
    (tmp_path / "set.pbn").write_bytes(download(page, "lesson", "PBN for a dealing machine"))
    page.get_by_text("For a dealing machine", exact=True).click()
    expect(page.locator(".machines")).to_contain_text("no place for the dealer")
    for kind in ("DUP", "DLM", "BRI", "DGE"):
        (path := tmp_path / f"set.{kind.lower()}").write_bytes(download(page, "lesson", kind))
        assert pbntools.read(path)["deal"].equals(pbntools.read(tmp_path / "set.pbn")["deal"])


def test_the_models_options_reach_its_auctions_though_files_are_open(page, serve, fixtures):
    with serve("teams.pbn", "--port", 0, "--model", "models/version-3.npz", cwd=fixtures) as server:
        page.goto(f"{server.address}/auctions?auction=1NT-...")
        page.get_by_label("Ask the model").check()
        page.get_by_label("System", exact=True).select_option("Acol")
        page.get_by_label("Model", exact=True).select_option("version-3.npz")
        expect(page).to_have_url(re.compile("model=own"))
        assert re.search(
            "simulate .*--system acol --model .*version-3.npz", command_of(page, "calls")
        )


def test_text_from_files_stays_text(page, explorer, tmp_path):
    trap = "<img src=x onerror=alert(1)>'"
    text = MATCH.read_text(encoding="utf-8").replace("Beech", trap).replace("Invented Teams", trap)
    (path := tmp_path / "a&b.pbn").write_text(text, encoding="utf-8")
    page.goto(f"{explorer.address}/review?board=7")
    drop(page, path)
    button(page, trap).click()
    page.locator(".scorecard .is-error").first.click()
    expect(page.locator(".at-bottom .plate")).to_contain_text(trap)
    for address in ("/", "/review", "/library", "/rank"):
        assert not page.locator("img").count()
        page.goto(explorer.address + address)
        expect(page.locator("main")).to_contain_text(trap)
    for source in ("mistakes", "match"):
        page.goto(f"{explorer.address}/practice?source={source}")
        button(page, "Deal a board").click()
        expect(page.locator("h1")).to_contain_text(trap)
        assert not page.locator("img").count()
