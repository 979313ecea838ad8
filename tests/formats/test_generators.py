import shutil
import subprocess

import pytest

import pbntools
from tests.formats.samples import kinds, read


def deals(path):
    """The deals of a generator's PBN, which start at North, taken straight from its text."""
    return [
        line.split('"')[1] for line in path.read_text().splitlines() if line.startswith("[Deal ")
    ]


def run(program, *arguments, script=""):
    path = shutil.which(program) or shutil.which(program, path="/usr/games")
    if not path:
        pytest.skip(f"{program} is not installed")
    done = subprocess.run(
        [path, *arguments], input=script.encode(), capture_output=True, check=True
    )
    return done.stdout


@pytest.mark.parametrize(
    ("layouts", "twin"),
    [
        ("deal-default deal-default-utf8-locale deal-line deal-ddline deal-numeric", "deal-pbn"),
        ("deal-default-voids deal-line-voids", "deal-pbn-voids"),
        ("dealer-printall dealer-printcompact dealer-printcompact-expr", "dealer-printpbn"),
        ("dealer-printoneline dealer-printoneline-expr", "dealer-printpbn"),
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: "\n".join(line.strip() for line in text.split("\n")),
    ],
)
def test_each_layout_holds_the_deals_of_its_pbn_twin(fixtures, tmp_path, layouts, twin, save):
    for name in layouts.split():
        records = read(
            tmp_path, "Seed 42\n" + save((fixtures / "generators" / f"{name}.txt").read_text())
        )
        assert records["deal"].to_list() == deals(fixtures / "generators" / f"{twin}.pbn"), name
        assert kinds(records) == [[]] * 5
        assert records["dealer"].null_count() == records["vulnerable"].null_count() == 5


def test_voids_in_dealers_layouts(fixtures):
    found = pbntools.read(fixtures / "generators" / "dealer-*-voids.txt")["deal"].to_list()
    assert found[0] == "N:.87632.AJ2.AKQ72 Q732.K54.865.JT5 JT9.J9.943.98643 AK8654.AQT.KQT7."
    assert found == found[:5] * 3


def test_trailers_are_no_problem(fixtures):
    assert kinds(pbntools.read(fixtures / "generators" / "dealer-printpbn*")) == [[]] * 20


def test_suit_symbols(fixtures, tmp_path):
    text = (fixtures / "generators" / "deal-default.txt").read_text()
    for label, symbol in zip("SHDC", "♠♥♦♣", strict=True):
        text = text.replace(f"{label}:", symbol)
    assert read(tmp_path, text)["deal"].to_list() == deals(fixtures / "generators" / "deal-pbn.pbn")


def test_ddline_brings_its_table(fixtures):
    table = pbntools.read(fixtures / "generators" / "deal-ddline.txt")["dd_table"][0]
    assert table.to_list() == [6, 8, 4, 5, 5, 7, 4, 8, 7, 8, 6, 9, 4, 5, 5, 7, 4, 8, 7, 8]


@pytest.mark.parametrize("name", ["deal-gibpar.pbn", "deal-gibpar-passout.pbn"])
@pytest.mark.parametrize("spacing", ["\n", "\n\n"])
def test_a_par_auction_never_counts_as_played(fixtures, tmp_path, name, spacing):
    path = fixtures / "generators" / name
    pbntools.write(read(tmp_path, path.read_text().replace("\n", spacing)), tmp_path / "again.pbn")
    records = pbntools.read(tmp_path / "again.pbn")
    assert records["deal"].to_list() == deals(path)
    assert records["board"].to_list() == list("12345")
    assert set(records.select("auction", "contract", "declarer", "tricks").rows()) == {(None,) * 4}
    assert kinds(records) == [["par-auction"]] * 5


@pytest.mark.parametrize(
    "name", ["deal-default", "deal-line", "dealer-printall", "dealer-printcompact"]
)
def test_a_damaged_deal_keeps_its_row(fixtures, tmp_path, name):
    clean = pbntools.read(fixtures / "generators" / f"{name}.txt")
    lines = (fixtures / "generators" / f"{name}.txt").read_text().split("\n")
    lines[clean["line"][2] + (name != "deal-line") - 1] += "~"
    records = read(tmp_path, "\n".join(lines))
    assert kinds(records) == [[], [], ["bad-deal"], [], []]
    assert records["deal"].drop_nulls().to_list() == clean["deal"].gather([0, 1, 3, 4]).to_list()


@pytest.mark.parametrize("seat", ["north", "east", "south", "west"])
def test_freak_hands_that_overflow_dealers_columns(tmp_path, seat):
    outputs = [
        run(
            "dealer", "-s", "1", script=f"predeal {seat} HAKQJT98765\nproduce 40\naction {action}\n"
        )
        for action in ("printall", "printoneline")
    ]
    columns, lines = (read(tmp_path, output)["deal"] for output in outputs)
    assert columns.count() == 40
    assert columns.equals(lines)


def test_deal_piped_into_splits(cli):
    finished = cli("splits", "-", "--format", "csv", stdin=run("deal", "-l", "300"))
    assert finished.status == 0
    assert "Read 300 records" in finished.err
    assert ",random," in finished.out


def test_a_line_with_stray_spaces_is_reported_and_one_with_hard_spaces_is_read(fixtures, tmp_path):
    first, second, *rest = (fixtures / "generators" / "deal-line.txt").read_text().split("\n")
    text = "\n".join([first.replace("|", " | "), second.replace(" ", "\xa0"), *rest])
    assert kinds(read(tmp_path, text)) == [["bad-deal"], [], [], [], []]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r"])
def test_a_last_line_with_no_line_end(fixtures, tmp_path, encoding, end):
    text = (fixtures / "generators" / "deal-line.txt").read_text().rstrip().replace("\n", end)
    assert read(tmp_path, text.encode(encoding))["deal"].count() == 5
