import html
import re

import polars as pl
import pytest

import pbntools
from pbntools.analysis.review import judging
from pbntools.commands.review import review
from pbntools.core.notes import Notes
from tests.commands.review.made_up import KING_ONSIDE, TO_THE_FINESSE, board, read

pytest.importorskip("endplay")

DUCK = board(play=f"{TO_THE_FINESSE} H2", Result=12)


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page.rpartition("</style>")[2])).split())


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """A checkpoint that already has the verdicts on `DUCK`."""
    folder = tmp_path_factory.mktemp("review")
    pbntools.review(read(folder, DUCK), seat="S", checkpoint=folder / "kept.sqlite")
    return folder / "kept.sqlite"


@pytest.fixture
def no_judging(monkeypatch):
    monkeypatch.setattr(judging, "_judge_task", lambda *_: pytest.fail("It was judged again."))


def test_a_lesson_shows_the_players_view_and_then_the_deal(tmp_path, kept, no_judging):
    frame = pbntools.review(read(tmp_path, DUCK), player="Ann", checkpoint=kept)
    text = words(pbntools.to_html(frame))
    order = [
        "Review for Ann Lee",
        "1. Board 1, trick 2: playing too low",
        "You played the ♥2 from dummy. The ♥Q was better",
        "The ♥Q makes the contract",
        "when West has the ♥K",
        "The whole deal",
        "Where the points went",
        "Scorecard",
        "♥2? −1",
    ]
    assert re.search(".*".join(map(re.escape, order)), text)
    assert text.index("♥ K 10 9 8 7 6") > text.index("The whole deal")
    copy = words(pbntools.to_html(frame.filter(verdict="error")))
    assert "card 7♥2♥Qerror" in copy


def test_the_errors_become_a_quiz_and_a_lesson_set(tmp_path, kept, no_judging):
    saved = tmp_path / "errors.pbn"
    records = read(tmp_path, DUCK)
    quiz = pbntools.review(records, seat="S", checkpoint=kept, quiz=True, save_errors=saved)
    assert quiz.select("kind", "answer").row(-1) == ("card", "HQ")
    questions, answers = words(pbntools.to_html(quiz)).split("Answers model")
    assert "South is to play from dummy." in questions
    assert "♥ K" not in questions
    assert "makes the contract" in answers
    lesson = pbntools.read(saved).row(-1, named=True)
    assert (lesson["deal"], lesson["play"], lesson["problems"]) == (KING_ONSIDE, TO_THE_FINESSE, [])
    assert lesson["south"] is None
    assert {"name": "Answer", "value": "HQ, and not H2", "text": None} in lesson["tags"]


def test_an_error_in_the_bidding_is_saved_before_its_call(tmp_path):
    records = read(tmp_path, board(auction="Pass Pass Pass Pass"))
    pbntools.review(records, seat="S", save_errors=tmp_path / "errors.pbn")
    [lesson] = pbntools.read(tmp_path / "errors.pbn").to_dicts()
    assert (lesson["dealer"], lesson["auction"], lesson["contract"]) == ("S", None, None)


def test_several_games_give_a_trend_and_what_recurs(tmp_path, kept, no_judging):
    """Ann ducks on 12 boards in January, and in February stops just before she could."""

    def game(date, play):
        # Cards that South never sees make each board a deal of its own.
        return [
            board(deal, play=play, Board=number, Date=date, Event=f"Teams {date}", Result=12)
            for number, deal in enumerate(_other_deals(12), 1)
        ]

    boards = [*game("2027.02.05", TO_THE_FINESSE), *game("2027.01.08", f"{TO_THE_FINESSE} H2")]
    frame = pbntools.review(read(tmp_path, *boards), player="Ann", checkpoint=kept)
    assert frame["date"].unique(maintain_order=True).to_list() == ["2027.01.08", "2027.02.05"]
    text = words(pbntools.to_html(frame))
    assert "That is a real improvement." in text
    assert (
        "Playing too low, in declarer play12150.0 (21–79)" in text
    )  # Clopper-Pearson for 6 of 12.
    assert text.count("trick 2: playing too low") == 1


def _other_deals(count):
    north, _, south, _ = KING_ONSIDE.split()
    pairs = [(d, c) for d in "8765" for c in "987"][:count]
    for diamond, club in pairs:
        east = f"8765.J.9{'8765'.replace(diamond, '')}.T{'9876'.replace(club, '')}"
        yield f"{north} {east} {south} T9.KT98765.T{diamond}.J{club}"


class StopsAfterABoard(Notes):
    def __init__(self):
        super().__init__()
        self.news, self.interims = [], []

    def show_warning(self, text):
        pass

    def show_interim(self, so_far):
        self.interims.append(so_far().frame["verdict"].count())

    def show_news(self, text):
        if text.startswith("Board"):
            self.news.append(text)
            raise KeyboardInterrupt


def test_a_stop_gives_the_boards_so_far_and_the_next_run_carries_on(tmp_path, monkeypatch):
    auctions = "2C Pass 2D Pass 3NT AP", "2C Pass 2D Pass 2NT AP"
    records = read(tmp_path, *(board(auction=a, Board=n) for n, a in enumerate(auctions, 1)))
    with StopsAfterABoard() as notes:
        stopped = review(records, player="Ann").frame
    assert notes.interims == [0]  # The scorecard came before any verdict.
    assert notes.news[0].startswith("Board 1: ")
    assert notes.warnings[-1].startswith("Stopped early, with 1 of 2 boards judged.")
    assert stopped["verdict"].is_null().to_list() == [False, False, True, True]

    judged, task = [], judging._judge_task
    monkeypatch.setattr(judging, "_judge_task", lambda *a: judged.extend(a[2][1]) or task(*a))
    whole = pbntools.review(records, player="Ann")
    assert len(judged) <= 1  # The opening bid is the same decision on both boards.
    assert whole.head(2).equals(stopped.head(2))
    assert whole.equals(pbntools.review(records, player="Ann", checkpoint=tmp_path / "fresh"))
    judged.clear()
    pbntools.review(records.head(1), player="Ann", system="acol")
    assert len(judged) == 2


def test_the_command_gives_the_scorecard_first_and_then_each_board(cli, tmp_path, kept):
    read(tmp_path, DUCK)
    page = tmp_path / "page.html"
    done = cli("review", tmp_path / "game.pbn", "--player", "ann", "-o", page, "--checkpoint", kept)
    assert done.status == 0
    assert re.search(r"7NT.S.−1.*To judge: 0 decisions.*Board 1: \d error.*Wrote", done.err, re.S)
    assert "still going on" not in page.read_text(encoding="utf-8")
    table = cli("review", tmp_path / "game.pbn", "--seat=S", "--format=csv", "--checkpoint", kept)
    assert pl.read_csv(table.out.encode())["verdict"][-1] == "error"
    same = cli("review", tmp_path / "game.pbn", "--seat=S", "-o", page, "--checkpoint", page)
    assert (same.status, "must be different files" in same.err) == (2, True)


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_a_lesson_can_be_a_quiz(fixtures, cli, tmp_path):
    calls = pbntools.lesson(auction="1NT-2C-2H", n=2, quiz=True, system="standard", seed=1)
    assert calls.select("seat", "kind", "answer").rows() == [("S", "call", "2H")] * 2
    assert "north" not in calls["position"][0]
    leads = pbntools.lesson(fixtures / "raises.dlr", n=1, quiz=True, ask="lead", seed=1)
    questions, answers = words(pbntools.to_html(leads)).split("Answers model")
    assert "is to lead." in questions
    assert "It beats the contract" in answers
    assert "is for a quiz" in cli("lesson", "-a", "1NT", "--ask", "lead").err
    assert (
        "cannot hold a quiz" in cli("lesson", "-a", "1NT", "--quiz", "-o", tmp_path / "a.pbn").err
    )
