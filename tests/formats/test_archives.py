"""The real archives, against an independent strict reader's counts and against endplay."""

import io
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
