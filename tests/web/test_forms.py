"""The forms keep what was typed and clicked, however slow the server, and say what is wrong."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.person import PHONE, answered, cards_of, command_of, enter, go_to, slow_server

SOUTH = "AJ965.K4.A83.Q72"
TABLE = f"/deal?south={SOUTH}&north=KT72.A53.KJ4.J83&dealer=E"
PLAYED = f"{TABLE}&calls=2H+2S+P+4S+AP&play=H9+H3+HT+HK"
LINK = (
    "https://www.bridgebase.com/tools/handviewer.html?lin=md|3SAJ965HK4DA83CQ72,"
    "S84H98DQT9652CK64,SKT72HA53DKJ4CJ83,|sv|o|mb|p|mb|2H|mb|2S|mb|p|mb|4S|mb|p|mb|p|mb|p|"
    "pc|H9|pc|H3|pc|HT|pc|HK|"
)


@pytest.mark.parametrize(
    ("address", "field", "first", "second"),
    [(TABLE, "calls", "2H ", "P "), ("/odds/luck?tries=30", "times", "1", "2")],
)
@pytest.mark.parametrize("is_slow", [False, True])
def test_typing_goes_on_after_enter(page, with_files, address, field, first, second, is_slow):
    page.goto(with_files + address)
    page.locator(f"#{field}").focus()
    with slow_server(page):
        page.keyboard.type(f"{first}\n{second if is_slow else ''}")
    expect(page).to_have_url(re.compile(f"{field}="))
    page.keyboard.type("" if is_slow else second)
    expect(page.locator(f"#{field}")).to_have_value(first + second)


def test_clicks_are_kept_while_the_page_is_updating(page, with_files):
    page.goto(f"{with_files}/deal")
    with slow_server(page):
        for card in cards_of(SOUTH):
            page.locator(f"#card-{card}").click()
        for call in ("1S", "X", "AP"):
            page.locator(f"#call-{call}").click(force=True)
        page.locator("#picking").get_by_text("the play").click()
        for card in ("H9", "H3", "HT", "HK"):
            page.locator(f"#card-{card}").click()
    assert re.search(f"{SOUTH}.*1S X P P P.*H9 H3 HT HK", command_of(page, "locate"))


def test_quick_clicks_in_the_tree_and_quick_steps_each_count(page, with_files):
    page.goto(f"{with_files}/auctions")
    with slow_server(page):
        for call in ("1H", "Pass", "2H"):
            page.locator(f"#call-{call}").click()
    expect(page.locator("#auction")).to_have_value("1H-(P)-2H-(...)")
    page.goto(with_files + PLAYED)
    with slow_server(page):
        for _ in range(3):
            page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("step=8"))


def test_a_double_click_makes_one_call_and_undo_takes_one_back(page, with_files):
    page.goto(f"{with_files}{TABLE}&calls=2H")
    page.locator("#call-Pass").dblclick()
    expect(page.locator("#calls")).to_have_value("2H P")
    page.goto(f"{with_files}{TABLE}&calls=2H+2S+AP&play=H9")
    for calls in ("2H 2S AP", "2H 2S", "2H"):
        page.locator("#undo").click()
        expect(page.locator("#calls")).to_have_value(calls)
    assert "--play" not in command_of(page, "locate")
    page.goto(f"{with_files}/auctions")
    page.locator("#call-Pass").dblclick(delay=20)
    answered(page, "calls")
    expect(page.locator("#auction")).to_have_value("P-(...)")


def test_the_bidding_box_works_by_keyboard(page, with_files):
    page.goto(f"{with_files}/auctions")
    page.locator("#call-1C").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#call-1H")).to_be_disabled()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#auction")).to_have_value("1H-(1S)-(...)")


@pytest.mark.parametrize("end", ["S84H98D", "mb|4", "pc|H"])
def test_a_cut_off_link_is_explained_and_the_form_kept(page, with_files, end):
    page.goto(with_files + TABLE)
    enter(page, "link", cut := LINK[: LINK.index(end) + len(end)])
    expect(page.locator("#link-error")).to_contain_text("cut off")
    expect(page.locator("#link")).to_have_value(cut)
    expect(page.locator("#south")).to_have_value(SOUTH)


def test_a_pasted_link_shows_no_hidden_hand(page, with_files):
    page.goto(f"{with_files}/deal")
    enter(page, "link", LINK)
    answered(page, "locate")
    expect(page.locator(".is-face-down")).to_have_count(2)
    for part in ("#west", "#east", ".pack", "#play"):
        expect(page.locator(part)).to_be_hidden()
    page.locator("#aggression").select_option("1")
    assert "--aggression 1" in command_of(page, "locate")
    expect(page.locator("#west")).to_be_hidden()


def test_a_change_of_tab_or_part_loses_nothing(page, with_files):
    page.goto(f"{with_files}{PLAYED}&ask=compare")
    page.locator("#choices").fill("3NT:N 4S:S")
    page.locator("#ask-locate").click()
    answered(page, "locate")
    go_to(page, "Odds and dealing")
    go_to(page, "Lesson sets")
    page.locator("#script").fill("hcp(south) > 15")
    go_to(page, "Luck")
    go_to(page, "Lesson sets")
    expect(page.locator("#script")).to_have_value("hcp(south) > 15")
    go_to(page, "My deal")
    expect(page.locator("#south")).to_have_value(SOUTH)
    expect(page.locator("#choices")).to_have_value("3NT:N 4S:S")
    page.get_by_role("link", name="Start again").click()
    expect(page.locator("#south")).to_have_value("")


def test_a_choice_is_applied_at_once_and_typing_withholds_the_old_answer(page, with_files):
    page.goto(f"{with_files}/auctions")
    page.locator("#vulnerable").select_option("none")
    assert "--vulnerable none" in command_of(page, "calls")
    page.locator("#where").fill("hcp(opener) > 14")
    expect(page.locator("#calls-panel .take")).to_be_hidden()

    go_to(page, "My deal")
    expect(page.locator("#south")).to_be_visible()
    page.go_back()
    expect(page.locator("#where")).to_have_value("hcp(opener) > 14")
    expect(page.locator("#calls-panel table")).to_be_visible()
    expect(page.locator("#calls-panel .take")).to_be_hidden()

    page.locator("#deals").click()
    assert "hcp(opener) > 14" in command_of(page, "boards")


def test_typing_goes_along_with_a_click_in_the_tree(page, with_files):
    page.goto(f"{with_files}/auctions")
    page.locator("#where").fill("hcp(opener) > 9")
    page.locator("#call-1NT").click()
    assert re.search(r"1NT.*hcp\(opener\) > 9", command_of(page, "calls"))


def test_back_gives_the_earlier_answer_even_after_the_skip_link(page, with_files):
    page.goto(f"{with_files}/odds/splits?missing=5")
    answered(page, "odds")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    enter(page, "missing", "4")
    expect(answered(page, "odds")).to_contain_text("49.7")
    page.go_back()
    expect(answered(page, "odds")).to_contain_text("67.8")
    expect(page.locator("#missing")).to_have_value("5")
    page.go_forward()
    expect(answered(page, "odds")).to_contain_text("49.7")


def test_back_returns_to_the_same_place_in_a_long_answer(page, with_files):
    page.goto(f"{with_files}/deals")
    link = answered(page, "boards").get_by_role("link", name="Open it from a seat").last
    link.click()
    expect(page.locator("#south")).to_be_attached()
    page.go_back()
    expect(link).to_be_in_viewport()


@pytest.mark.parametrize("size", [{"width": 1280, "height": 650}, PHONE])
def test_every_mistake_is_told_where_the_user_is_looking(page, with_files, size):
    page.set_viewport_size(size)
    page.goto(f"{with_files}/deal")
    wrong = {"south": "AJ965.K4.A83", "north": "KT72.A53.KJ4.J8", "calls": "1S 1H", "play": "H1"}
    for name, text in wrong.items():
        page.locator(f"#{name}").fill(text)
    page.locator("#play").press("Enter")
    expect(page.locator("[aria-invalid]")).to_have_count(5)  # The calls also lack their dealer.
    expect(page.locator("#mistakes li").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#play")).to_be_focused()
    page.locator("#go").click()
    expect(page.locator("#south")).to_be_focused()
    expect(page.locator("#south-error")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_show_brings_the_answer_into_view_on_a_phone(page, with_files):
    page.set_viewport_size(PHONE)
    page.goto(f"{with_files}/deal")
    page.locator("#south").fill(f"South {SOUTH}")
    page.locator("#go").click()
    expect(answered(page, "locate").locator("h2").first).to_be_in_viewport()


def test_numbers_are_not_run_together(page, with_files):
    page.goto(f"{with_files}/odds/luck?times=4,5&tries=1,000")
    expect(page.locator("#mistakes li")).to_have_text(re.compile("It happened: Give a whole"))
    page.goto(f"{with_files}/odds/splits?missing=5+6")
    assert command_of(page, "odds") == "pbntools odds split 5 6"
    page.goto(f"{with_files}/odds/luck?times=4")
    expect(page.locator("#tries-error")).to_have_text("Fill this in too.")


def test_a_server_that_has_gone_is_told_and_the_form_kept(page, serve):
    with serve("--port", 0) as server:
        page.goto(f"{server.address}/odds/splits?missing=5")
        answered(page, "odds")
    enter(page, "missing", "4")
    expect(page.locator("#trouble")).to_contain_text("not running")
    expect(page.locator("#missing")).to_have_value("4")
    expect(page.locator(".take")).to_be_hidden()
