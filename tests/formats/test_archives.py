"""The real archives, against an independent strict reader's counts and against endplay."""

import html
import io
import re
import zipfile

import polars as pl
import pytest

import pbntools

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

SOUND = pl.col("deal").is_not_null() & pl.col("auction").str.ends_with(" Pass Pass Pass")
COMPARED = ("file", "deal", "auction", "contract", "declarer", "problems")


@pytest.mark.parametrize(
    ("name", "records", "deals"),
    [
        ("tournaments", 69_718, 25_400),
        ("championships", 43_528, 14_105),
        ("wbridge5", 10_347, 10_187),
    ],
)
def test_at_least_the_sound_records_are_found(archives, name, records, deals):
    sound = pbntools.scan(archives / f"{name}.zip").filter(SOUND).select("deal").collect()["deal"]
    assert records <= len(sound) <= records * 1.025
    assert deals <= sound.n_unique() <= deals * 1.035


def test_every_lin_record_is_sound(archives):
    with zipfile.ZipFile(archives / "bbo.zip") as archive:
        deals = sum(archive.read(name).count(b"|md|") for name in archive.namelist())
    records = pbntools.read(archives / "bbo.zip")
    assert records.filter(SOUND).height == records.height == deals
    assert "bad-play" not in pbntools.check(records)["kind"]


def test_a_sample_of_the_vugraph_archive(archives, tmp_path):
    """Boards are counted in the text, and scores worked out by endplay."""
    types = pytest.importorskip("endplay.types")
    with zipfile.ZipFile(archives / "vugraph.zip") as archive:
        files = [archive.extract(name, tmp_path) for name in archive.namelist()[::300]]
        deals = sum(archive.read(name).count(b"md|") for name in archive.namelist()[::300])
    records = pbntools.read(files)
    assert records.height == deals
    assert records["lead"].count() > 0.95 * deals
    played = records.select("contract", "declarer", "tricks", "vulnerable", "score").drop_nulls()
    for text, declarer, tricks, vulnerable, score in played.unique().rows():
        contract = types.Contract(text.rstrip("X") + declarer + "X" * text.count("X") + "=")
        contract.result = tricks - 6 - contract.level
        theirs = contract.score(types.Vul.find(vulnerable.replace("All", "both")))
        assert score == (theirs if declarer in "NS" else -theirs)


def disagreements(path, every):
    """How many records endplay read, and those where it differs from us for no known reason."""
    from endplay.parsers import pbn

    def call(made):
        if hasattr(made, "penalty"):
            return {"passed": "Pass", "doubled": "X", "redoubled": "XX"}[made.penalty.name]
        return f"{made.level}{'NT' if made.denom.name == 'nt' else made.denom.name[0].upper()}"

    ours = pbntools.scan(path).select(COMPARED).collect().partition_by("file", as_dict=True)
    compared, different = 0, []
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist()[::every]:
            try:
                boards = pbn.load(io.TextIOWrapper(archive.open(name), "latin-1"))
            except Exception:
                continue
            records = ours[name,].to_dicts()
            if len(boards) < archive.read(name).count(b"[Deal ") == len(records):
                continue  # endplay drops a game that has no blank line before it.
            for board, record in zip(boards, records, strict=True):
                compared += 1
                if record[
                    "problems"
                ]:  # endplay checks nothing, and takes such records as they are.
                    continue
                theirs = {
                    "deal": board.deal.to_pbn(),
                    "auction": " ".join(map(call, board.auction)),
                }
                # endplay makes AP three passes, even where it stands alone and means four.
                if (theirs["auction"], record["contract"]) == ("Pass Pass Pass", "Pass"):
                    theirs["auction"] += " Pass"
                if record["auction"] and theirs["auction"].startswith(record["auction"]):
                    surplus = theirs["auction"].removeprefix(record["auction"]).split()
                    theirs["auction"] = record["auction"] if set(surplus) <= {"Pass"} else "?"
                if theirs["deal"] == "N:... ... ... ...":  # Its default for a missing deal.
                    theirs["deal"] = ""
                if (contract := board.contract) and not contract.is_passout():
                    doubled = {"passed": "", "doubled": "X", "redoubled": "XX"}[
                        contract.penalty.name
                    ]
                    strain = "NT" if contract.denom.name == "nt" else contract.denom.name[0].upper()
                    theirs["contract"] = f"{contract.level}{strain}{doubled}"
                    if record["declarer"]:  # Its default is North.
                        theirs["declarer"] = contract.declarer.abbr
                different += [
                    (name, key, value, record[key])
                    for key, value in theirs.items()
                    if value != (record[key] or "")
                ]
    return compared, different


@pytest.mark.parametrize(
    ("name", "every"), [("tournaments", 23), ("championships", 15), ("wbridge5", 1)]
)
def test_endplay_agrees(archives, name, every):
    pytest.importorskip("endplay")
    compared, different = disagreements(archives / f"{name}.zip", every)
    assert compared > 1000
    assert different == []


SIDES = (("north", "pair_ns"), ("east", "pair_ew"))


def rows_of(text, name):
    """The rows of each table of this name, by heading. These files have a row to a line."""
    for header, body in re.findall(rf'\[{name} "(.*)"\]\s*\n([^\[]*)', text):
        headings = [heading.partition("\\")[0] for heading in header.split(";")]
        # A damaged letter has broken some rows in two.
        for line in filter(str.strip, re.sub("\xc3\r?\n", "", body).split("\n")):
            cells = [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
            yield dict(zip(headings, cells, strict=True))


def club_game(archives, tmp_path, name):
    with zipfile.ZipFile(archives / "clubs.zip") as archive:
        path = archive.extract(f"pbn/{name}.pbn", tmp_path)
        content = archive.read(f"pbn/{name}.pbn")
    text = content.decode("latin-1")  # Only numbers and plain names are compared.
    return text, pbntools.read(path, score_tables=True)


@pytest.mark.parametrize("name", ["pairs", "sm2", "individuals", "impcross"])
def test_every_club_player_has_the_boards_and_scores_that_the_file_states(archives, tmp_path, name):
    text, records = club_game(archives, tmp_path, name)
    seated = records.select(pl.concat_list("north", "east", "south", "west")).to_series().explode()
    boards = dict(seated.value_counts().rows())
    stated = {}
    for entry in rows_of(text, "TotalScoreTable"):
        for player in (entry.get("Names") or entry["Name"]).split(" - "):
            stated[player] = stated.get(player, 0) + int(
                entry.get("NrBoardsSession", entry["NrBoards"])
            )
    assert boards == stated

    def points(row):
        ours, theirs = row["Score_NS"], row["Score_EW"]
        return int(ours) if ours.isdigit() else -int(theirs) if theirs.isdigit() else None

    assert records["score"].to_list() == [points(row) for row in rows_of(text, "ScoreTable")]


def test_two_damaged_rows_of_real_standings_cost_only_their_own_names(archives, tmp_path):
    with pytest.warns(pbntools.PbnToolsWarning, match="some names may be missing"):
        _, records = club_game(archives, tmp_path, "teams-sub")
    unnamed = [records.filter(pl.col(seat).is_null())[pair] for seat, pair in SIDES]
    assert pl.concat(unnamed).n_unique() == 2
    assert records.filter(pair_ew="209")["east"].unique().to_list() == ["Max Spruce"]


def test_a_pairs_percentage_is_the_files_own(archives, tmp_path):
    """Matchpoints here run from -3 to 3. Pair 3 sat both ways, and had an adjusted score."""
    _, records = club_game(archives, tmp_path, "pairs")
    points = [
        float(tag["value"])
        for seat, side in (("north", "NS"), ("east", "EW"))
        for tags in records.filter(pl.col(seat) == "Cy Cedar")["tags"]
        for tag in tags
        if tag["name"] == f"MP_{side}"
    ]
    assert (len(points), round(50 + 50 * sum(points) / (3 * len(points)), 2)) == (63, 53.81)


def test_every_row_of_a_saved_traveller(archives):
    expected = []
    with zipfile.ZipFile(archives / "myhands.zip") as archive:
        for name in archive.namelist():
            for row in archive.read(name).decode().split('<tr class="tourney">')[1:]:
                cells = re.findall(r"<td.*?>(.*?)</td>", row)
                time, *players, result, points = (
                    html.unescape(re.sub("<.*?>", "", cell)) for cell in cells[1:8]
                )
                score = None if points == "N/A" else int(points)
                award = {"A==": "50/50", "A+=": "60/50"}.get(result)
                expected.append((time[:10], *players, score, award))
    robots = pl.col("north", "south", "east", "west").str.replace("^~~.*", "GiB")
    records = pbntools.read(archives / "myhands.zip").with_columns(robots)
    columns = ("date", "north", "south", "east", "west", "score", "adjustment")
    assert (len(expected), records.select(columns).rows()) == (620, expected)


def test_vugraph_boards_have_their_own_numbers_and_players(archives, tmp_path):
    """These files also list every board's players in `pw`, which we do not read."""
    with zipfile.ZipFile(archives / "vugraph.zip") as archive:
        for name in ("6626.lin", "6638.lin", "7603.lin"):
            text = archive.read(name).decode()
            numbers, players = (
                re.search(rf"\b{k}\|([^|]*)", text)[1].split(",") for k in ("bn", "pw")
            )
            records = pbntools.read(archive.extract(name, tmp_path))
            assert records["board"].to_list() == numbers[: records.height]
            seated = records.select(pl.concat_list("south", "west", "north", "east")).to_series()
            assert seated.explode().to_list() == players[: 4 * records.height]
