"""The `play` column, through every reader and writer."""

import json

import polars as pl
import pytest

import pbntools
from pbntools.core.records import blocks, collect
from pbntools.core.schema import ADDED_COLUMNS, HOLDING_COLUMNS, SCHEMA
from tests.formats.samples import DEAL, kinds, read

# North AK52.K74.Q83.J62, East QJT.Q93.KJ72.T84, South 9874.AJ2.A5.AK93, West 63.T865.T964.Q75.
HEAD = f'[Dealer "S"]\n[Vulnerable "None"]\n[Deal "{DEAL}"]\n[Declarer "S"]\n[Contract "4S"]\n'
CALLS = '[Auction "S"]\n4S Pass Pass Pass\n'
# South wins the lead, North the next, East the third, and South ruffs the fourth.
TRICKS = "DT D3 D2 DA\nS3 SA ST S4\nD4 D8 DJ D5\nD6 DQ DK S7\n"
PLAY = "DT D3 D2 DA S4 S3 SA ST D8 DJ D5 D4 DK S7 D6 DQ"
GAME = f'{HEAD}{CALLS}[Play "W"]\n{TRICKS}*\n'
ANNOTATED = GAME.replace("DA\n", "DA! =1= {at once}\n") + '[Note "1:no hurry"]\n'
REVOKE = GAME.replace("DJ D5", "DJ H2")
LIN = "md|1S9874HAJ2DA5CAK93,S63HT865DT964CQ75,SAK52HK74DQ83CJ62,|sv|o|mb|4S|mb|p|mb|p|mb|p|"
EXTENSIONS = ["pbn", "zip", "lin", "csv", "json", "parquet"]
LABELS = {
    "session": "2",
    "section": 'B "x"',
    "pair_ns": "07",
    "pair_ew": "9",
    "adjustment": "60/40",
}


def first(count):
    return " ".join(PLAY.split()[:count]) or None


def as_lin(play):
    return LIN + "".join(f"pc|{card}|" for card in play.split())


def again(tmp_path, records, extension):
    pbntools.write(records, tmp_path / f"out.{extension}")
    return pbntools.read(tmp_path / f"out.{extension}")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        (GAME, 16),
        (ANNOTATED, 16),
        (GAME.replace(TRICKS, TRICKS.lower().replace("t", "10").replace("\n", "\t")), 16),
        (GAME.replace("DT D3 D2 DA", "10♦ 3D 2d ♦A"), 16),
        (GAME.replace("D6 DQ DK S7", "-  -  DK S7"), 14),  # The last trick is unfinished.
        (GAME.replace("S3 SA ST", "S3 - ST"), 6),  # A card is unknown.
        (GAME.replace("S3 SA ST", "S3 SX ST"), 6),
        (GAME.replace("S3 SA ST", "S3 SQ ST"), 6),  # North does not hold it.
        (GAME.replace("D4 D8", "D4 D3"), 8),  # North has played it already.
        (REVOKE, 10),
        (REVOKE.replace("H2", "^R H2"), 10),
        (GAME.replace("DJ D5", "^L DJ D5"), 8),  # East leads out of turn.
        (GAME.replace("ST S4", "* ST S4"), 4),
        (GAME.replace(DEAL, "?"), 16),
        (GAME.replace(DEAL, "?").replace("D4 D8", "D4 DT"), 8),
        (REVOKE.replace(DEAL, "?").replace("DK S7", "DK D5"), 10),  # The revoke shows later.
        (f'[Deal "{DEAL}"]\n[Play "W"]\n{TRICKS}', 1),  # The trumps are unknown.
        (f'{HEAD}[Lead "TD"]\n', 1),
        (f'{HEAD}[Play "N"]\nD3 D2 DA DT\n', 0),
        (HEAD, 0),
        (as_lin(PLAY), 16),
        (as_lin(PLAY.replace("SA", "SX")), 6),
        (as_lin(PLAY.replace("D5", "H2")), 10),
        (as_lin(PLAY) + "up|3|", 13),
        ("https://example.com/handviewer.html?lin=" + as_lin(PLAY).replace("|", "%7C"), 16),
        (f"<html><a onclick=\"hv_popuplin('{as_lin(PLAY)}')\">Movie</a></html>", 16),
    ],
)
def test_the_play_is_read_as_far_as_it_is_sound(tmp_path, text, cards):
    records = read(tmp_path, text)
    expected = (first(cards), first(min(cards, 1)), "recorded" if cards else None)
    assert records.select("play", "lead", "play_origin").rows() == [expected]
    assert pbntools.scan(tmp_path / "games.pbn").select("play").collect().item() == first(cards)
    assert collect(records.drop(ADDED_COLUMNS[3])).equals(records)


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("stored", [HEAD + CALLS, ANNOTATED, f'{HEAD}[Lead "H5"]\n{CALLS}'])
def test_the_column_is_written_whatever_the_tags_hold(tmp_path, extension, stored):
    plays = [PLAY, first(6), first(1), "C5 C2 CT CK CA", None]
    records = pl.concat([read(tmp_path, stored)] * len(plays)).with_columns(
        play=pl.Series(plays), lead=None, play_origin=pl.lit("model")
    )
    assert again(tmp_path, records, extension).select("play", "lead", "play_origin").rows() == [
        (play, play and play[:2], play and "model") for play in plays
    ]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_play_set_by_hand_is_spelled_as_ours(tmp_path, extension):
    plays = pl.Series(["d10 d3-d2  A♦ ", "h5", " "])
    records = pl.concat([read(tmp_path, GAME)] * 3).with_columns(play=plays)
    rows = again(tmp_path, records, extension).select("play", "lead").rows()
    assert rows == [(first(4), "DT"), ("H5", "H5"), ("DT", "DT")]


def test_endplay_takes_a_play_set_by_hand(tmp_path):
    pytest.importorskip("endplay")
    records = read(tmp_path, GAME)
    boards = pbntools.to_endplay(records.with_columns(play=pl.lit("dt d3 d2 da")))
    assert pbntools.from_endplay(boards)["play"].item() == first(4)
    with pytest.raises(pbntools.PbnToolsError, match="not of the type"):
        pbntools.to_endplay(records.with_columns(pl.col("play").str.split(" ")))


def test_a_new_section_is_laid_out_by_seat_and_has_none_of_the_old_notes(tmp_path):
    records = read(tmp_path, ANNOTATED).with_columns(play=pl.lit(first(14)))
    assert again(tmp_path, records, "pbn")["tags"][0].to_list() == [
        {"name": "Play", "value": "W", "text": TRICKS.replace("D6 DQ", "- -") + "*"}
    ]


@pytest.mark.parametrize("extension", ["pbn", "lin", "csv", "parquet"])
def test_whichever_of_lead_and_play_was_changed_wins(tmp_path, extension):
    records = read(tmp_path, GAME)
    changes = [{"lead": pl.lit("H5")}, {"play": pl.lit("H5 H4")}, {"play": pl.lit(None, pl.String)}]
    changed = pl.concat(records.with_columns(**change) for change in changes)
    rows = again(tmp_path, changed, extension).select("lead", "play").rows()
    assert rows == [("H5", "H5"), ("H5", "H5 H4"), ("DT", "DT")]


@pytest.mark.parametrize("extension", ["pbn", "csv", "json", "parquet"])
def test_annotations_and_unsound_cards_survive(tmp_path, extension):
    records = read(tmp_path, f"{ANNOTATED}\n{REVOKE}")
    assert "DA$7 =1= {at once}" in records["tags"][0][0]["text"]
    same = again(tmp_path, again(tmp_path, records, extension), "pbn")
    assert same.select("tags", "play").equals(records.select("tags", "play"))


def test_lin_keeps_the_cards_after_a_revoke(tmp_path):
    again(tmp_path, read(tmp_path, REVOKE), "lin")
    assert "pc|DJ|pc|H2|pc|D4|pc|DK|" in (tmp_path / "out.lin").read_text()


def test_endplay_boards_carry_the_play_and_the_labels(tmp_path):
    pytest.importorskip("endplay")
    values = {"play": first(6), "play_origin": "model", **LABELS}
    changed = read(tmp_path, GAME).with_columns(**{k: pl.lit(v) for k, v in values.items()})
    faulty = read(tmp_path, f"{REVOKE}\n{GAME.replace('S3 SA ST', 'S3 SQ ST')}")
    boards = pbntools.to_endplay(pl.concat([changed, faulty]))
    assert [len(board.play) for board in boards] == [6, 16, 6]
    back = pbntools.from_endplay(boards)
    assert back.select(*values).row(0, named=True) == values
    assert back["play"][1] == first(10)


@pytest.mark.parametrize(
    ("cell", "play", "problems"),
    [
        ("d10 d3-d2  A♦", first(4), []),
        ("DT D3 DX DA", first(2), ["bad-play"]),
        ("DT D3 H3 DA", first(2), ["bad-play"]),
        ("DT D3 D2 DA DA", first(4), ["bad-play"]),
        ("DT D3 D2 - DA", first(3), ["bad-play"]),
        ("DT D3 D2 ? DA", first(3), ["bad-play"]),
        ("DT D3 - -", first(2), []),
        ("DA DT", None, ["bad-play"]),
        ("badly", None, ["bad-play"]),
        ("", None, []),
    ],
)
def test_a_damaged_cell_is_reported_and_kept(tmp_path, cell, play, problems):
    records = read(tmp_path, f"deal,contract,declarer,play\n{DEAL},4S,S,{cell}\n")
    assert (records["play"][0], records["lead"][0]) == (play, play and "DT")
    assert kinds(records) == [problems]
    assert [tag["value"] for tag in records["tags"][0]] == [cell for _ in problems]
    assert pbntools.check(tmp_path / "games.pbn")["kind"].to_list() == problems


def test_a_lead_cell_that_contradicts_the_play_is_reported(tmp_path):
    records = read(tmp_path, f"deal,contract,declarer,lead,play\n{DEAL},4S,S,H5,DT D3\n")
    assert (records["lead"][0], kinds(records)) == ("DT", [["bad-value"]])


def test_check_finds_what_cut_the_play_short(tmp_path):
    unfinished = REVOKE.replace("D4 D8 DJ H2\nD6 DQ DK S7", "- D8 DJ H2")
    assert pbntools.check(read(tmp_path, unfinished))["message"].to_list() == [
        "South plays H2 to trick 3, but could follow suit."
    ]
    garbled = read(tmp_path, as_lin(PLAY.replace("SA", "SX")))
    assert pbntools.check(garbled)["kind"].to_list() == ["bad-play"]


@pytest.mark.parametrize("version", [1, 2])
def test_older_records_gain_their_play_from_their_tags(tmp_path, version):
    labelled = f'[Section "B"]\n[PairNS "7"]\n{ANNOTATED}'
    records = read(tmp_path, f"{labelled}\n{REVOKE}\n{HEAD}")
    old = records.drop(name for v, names in ADDED_COLUMNS.items() if v > version for name in names)
    expected = [(PLAY, "DT", "B", "7"), (first(10), "DT", None, None), (None,) * 4]
    columns = ["play", "lead", "section", "pair_ns"]

    old.write_parquet(tmp_path / "old.parquet", metadata={"pbntools.format_version": str(version)})
    (tmp_path / "old.json").write_text(json.dumps(old.to_dicts()))
    tags = pl.Series([json.dumps(tags) for tags in old["tags"].to_list()])
    old.drop("problems", "dd_table").with_columns(tags=tags).write_csv(tmp_path / "old.csv")
    opened = [pbntools.scan(tmp_path / f"old.{kind}") for kind in ("parquet", "json", "csv")]
    for source in (old, old.lazy(), *opened, again(tmp_path, old, "pbn")):
        assert pl.concat(blocks(source, columns)).rows() == expected
        assert pl.concat(blocks(source, ["play"])).rows() == [row[:1] for row in expected]
    assert pbntools.read(tmp_path / "old.parquet").schema == SCHEMA


def test_a_frame_too_narrow_to_give_a_play_has_its_lead(tmp_path):
    narrow = read(tmp_path, GAME).drop("play", "tags", *HOLDING_COLUMNS)
    assert pl.concat(blocks(narrow, ["play"])).item() == "DT"


@pytest.mark.parametrize("extension", [e for e in EXTENSIONS if e != "lin"])
def test_labels_are_written_and_win_over_their_tags(tmp_path, extension):
    records = read(tmp_path, f'[Section "A"]\n[Score_NS "A-"]\n[Score_EW "A"]\n{HEAD}')
    assert records.select("section", "adjustment").row(0) == ("A", "40/50")
    changed = records.with_columns(**{name: pl.lit(value) for name, value in LABELS.items()})
    nulled = records.with_columns(pl.lit(None, pl.String).alias(name) for name in LABELS)
    back = again(tmp_path, pl.concat([changed, nulled]), extension)
    assert back.select(*LABELS).to_dicts() == [LABELS, dict.fromkeys(LABELS)]


def test_score_tables_give_pairs_sections_and_adjustments(tmp_path):
    header = "PairId_NS;PairId_EW;Section;Score_NS;Score_EW;Percentage_NS;Percentage_EW"
    rows = {
        '1 2 A "120" - 60 40': ("1", "2", "A", None),
        '3 4 - "A+" "A-" - -': ("3", "4", "Z", "60/40"),
        '5 6 B "A+" "A+" 62.5 60.0': ("5", "6", "B", "62.5/60"),
        "7 8 B - - ^40 ^50": ("7", "8", "B", "40/50"),
        '9 10 B "50%" - - -': ("9", "10", "B", "50/?"),
        "11 12 B 60 40 - -": ("11", "12", "B", "60/40"),
        "13 14 B 50 - 50 50": ("13", "14", "B", None),
        '007 3A B "Av=" "AV+" - -': ("007", "3A", "B", "50/60"),
        '16 17 B "60/40" - - -': ("16", "17", "B", "60/40"),
        '18 19 B "A- / Av+" - - -': ("18", "19", "B", "40/60"),
        '20 21 B "N/A" - - -': ("20", "21", "B", None),
    }
    text = f'[Deal "{DEAL}"]\n[Session "2"]\n[Section "Z"]\n[ScoreTable "{header}"]\n'
    (tmp_path / "club.pbn").write_text(text + "\n".join(rows))
    records = pbntools.read(tmp_path / "club.pbn", score_tables=True)
    for each in (records, again(tmp_path, records, "pbn")):
        assert each.select("pair_ns", "pair_ew", "section", "adjustment").rows() == [*rows.values()]
        assert set(each["session"]) == {"2"}


def test_bid_sets_the_real_play_and_ruling_aside(tmp_path):
    real = f'[PairNS "7"]\n[Percentage_NS "^60"]\n[PlayOrigin "model"]\n{GAME.replace(CALLS, "")}'
    with pytest.warns(pbntools.PbnToolsWarning, match="RecordedContract"):
        records = pbntools.bid(read(tmp_path, real), seed=1)
    for each in (records, again(tmp_path, records, "pbn"), collect(records.drop(ADDED_COLUMNS[3]))):
        assert each.select("play", "play_origin", "lead", "adjustment").row(0) == (None,) * 4
        assert each["pair_ns"][0] == "7"
        assert "RecordedPlay" in [tag["name"] for tag in each["tags"][0]]
