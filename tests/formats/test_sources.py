import gzip
import io
import zipfile

import pytest

import pbntools
from tests.formats.samples import DEAL, pbn, random_records, read, said, zipped

RECORDS = random_records(7, 3)
RECORDS[0]["north"] = "Søby, Åse"
TEXT = pbn(RECORDS)
ONE = f'[Deal "{DEAL}"]\n\n'


@pytest.mark.parametrize(
    "content",
    [
        *(
            TEXT.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        TEXT.encode("latin-1") + b"\x1a",
        TEXT.encode() + b"\0" * 100,
        f"Club night, 3 March\n{TEXT}".encode(),
        TEXT.rstrip().encode(),
        gzip.compress(TEXT.encode()),
        zipped({"inner.zip": zipped({"games.gz": gzip.compress(TEXT.encode())})}),
        zipped(
            {
                "deals/": "",
                "deals/games": TEXT,
                "README.txt": f"Each game looks like this:\n{ONE}",
                "tally.pl": f"#!/usr/bin/perl\n{ONE}",
                "chart.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
                "__MACOSX/deals/._games": b"\0\5\x16\7" + bytes(100),
            }
        ),
    ],
    ids=lambda _: "saved",  # An archive holds the time, so its bytes differ between workers.
)
@pytest.mark.filterwarnings("error")
def test_files_as_people_save_them(tmp_path, content):
    assert said(read(tmp_path, content, name="no-extension"), RECORDS) == RECORDS


def test_windows_code_pages(tmp_path):
    assert read(tmp_path, f'[North "O’Hara"]\n{ONE}'.encode("cp1252"))["north"][0] == "O’Hara"
    for name, encoding in (("Michał Kwiecień Paweły", "cp1250"), ("Громов", "cp1251")):
        content = f'[North "{name}"]\n{ONE}'.encode(encoding)
        assert read(tmp_path, content, encoding=encoding)["north"][0] == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("size", [200, 201, 202, 203])
def test_a_large_file_is_decoded_a_chunk_at_a_time(tmp_path, monkeypatch, encoding, size):
    monkeypatch.setattr("pbntools.formats.containers.CHUNK_BYTES", size)
    names = ["Ash"] * 5 + ["Øø’" * 30] * 5
    text = "".join(f'[North "{name}"]\n{ONE}' for name in names)
    assert read(tmp_path, text.encode(encoding))["north"].to_list() == names


def test_text_that_cannot_be_decoded_is_refused_with_its_cure(tmp_path, monkeypatch):
    monkeypatch.setattr("pbntools.formats.containers.CHUNK_BYTES", 200)
    game = f'[North "Åse"]\n{ONE}'
    joined = game.encode() * 9 + game.encode("cp1252")
    for content in (joined, game.encode("cp037")):
        with pytest.raises(pbntools.PbnToolsError, match=r"its `?encoding"):
            read(tmp_path, content)
    assert read(tmp_path, (game * 3).encode("utf-16")[:-1]).height == 3
    assert read(tmp_path, joined, encoding="utf-8").height == 10
    assert read(tmp_path, game.encode("cp037"), encoding="cp037")["north"][0] == "Åse"


def test_folders_globs_and_lists(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a[1].pbn").write_text(ONE)
    (tmp_path / "sub" / "b.zip").write_bytes(zipped({"c.pbn": f"\n{ONE}"}))
    places = pbntools.read(tmp_path).select("source", "file", "line").rows()
    assert places == [(str(tmp_path), "a[1].pbn", 1), (str(tmp_path), "sub/b.zip/c.pbn", 2)]
    assert pbntools.read(tmp_path / "**" / "*.zip").height == 1
    assert pbntools.read([tmp_path / "a[1].pbn", tmp_path / "sub"], tmp_path).height == 4


@pytest.mark.parametrize(
    "content", [TEXT.encode(), zipped({"games.pbn": TEXT})], ids=["pbn", "zip"]
)
def test_standard_input(cli, tmp_path, content):
    assert cli("convert", "-", "-o", tmp_path / "out.pbn", stdin=content).status == 0
    assert said(pbntools.read(tmp_path / "out.pbn"), RECORDS) == RECORDS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot find"),
        (b"", "is empty"),
        (b"Dear diary,\nno bridge today.\n", "not PBN"),
        (bytes(range(256)) * 9, "not PBN"),
        (b"% PBN 2.1\n", "holds no games"),
        (b"%PDF-1.4", "a PDF"),
        (zipped({"games.pbn": TEXT})[:-30], "cut short"),
        (gzip.compress(TEXT.encode())[:-30], "cut short"),
        (zipped({"notes.txt": "hello"}), "None of its files"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ONE}), "office document"),
        (b"PAR1 and then nothing", "Parquet file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_source_gets_one_clear_line(cli, tmp_path, content, cause):
    path = tmp_path / "deals"
    if content is not None:
        path.write_bytes(content)
    finished = cli("splits", path)
    assert (finished.status, finished.out) == (1, "")
    [line] = finished.err.splitlines()
    assert cause in line
    assert str(path) in line


def spoil(content, what):
    """Spoil the first member of a stored zip."""
    if what == "checksum":
        return content.replace(b"AK52", b"AK53", 1)
    flags = content.index(b"PK\1\2") + (8 if what == "encrypted" else 10)
    return content[:flags] + (b"\1" if what == "encrypted" else b"\x09") + content[flags + 1 :]


@pytest.mark.parametrize(
    ("what", "cause"), [("checksum", "damaged"), ("encrypted", "encrypted"), ("method", "unusual")]
)
def test_a_bad_member_costs_only_itself(cli, tmp_path, what, cause):
    content = spoil(zipped({"bad.pbn": ONE * 2, "good.pbn": ONE}, zipfile.ZIP_STORED), what)
    with pytest.warns(pbntools.PbnToolsWarning, match=f"bad.pbn: .*{cause}"):
        assert read(tmp_path, content, "deals.zip")["file"].to_list() == ["good.pbn"]
    lenient = cli("convert", tmp_path / "deals.zip", "-o", tmp_path / "a.pbn")
    assert (lenient.status, cause in lenient.err) == (0, True)
    assert cli("convert", tmp_path / "deals.zip", "-o", tmp_path / "b.pbn", "--strict").status == 1
    assert not (tmp_path / "b.pbn").exists()


def test_the_limit_on_depth(tmp_path):
    content = ONE.encode()
    for _ in range(5):
        content = zipped({"inner": content})
    with pytest.raises(pbntools.PbnToolsError, match=r"more than 4 deep.*max_depth"):
        read(tmp_path, content)
    assert read(tmp_path, content, max_depth=5).height == 1


@pytest.mark.parametrize("megabytes", [1.5, 12])
def test_an_oversized_record_costs_only_itself(tmp_path, megabytes):
    text = f'{ONE}[Board "2"]\n[Event "{"x" * int(megabytes * 1e6)}"]\n{ONE}[Board "3"]\n{ONE}'
    with pytest.warns(pbntools.PbnToolsWarning, match=r"line 3: .*max_record_mb"):
        assert read(tmp_path, text).select("board", "line").rows() == [(None, 1), ("3", 7)]
    assert read(tmp_path, text, max_record_mb=13)["board"].to_list() == [None, "2", "3"]


def test_the_limit_on_expansion(tmp_path):
    blanks = ONE.encode() + b"\n" * 101_000_000
    for content in (zipped({"a.pbn": blanks}), gzip.compress(blanks)):
        with pytest.raises(pbntools.PbnToolsError, match=r"1000-fold.*max_expansion"):
            read(tmp_path, content)


def test_expansion_is_counted_through_nested_archives(tmp_path):
    inner = io.BytesIO()
    with gzip.GzipFile(fileobj=inner, mode="wb", compresslevel=1) as file:
        file.write(b"\n" * 101_000_000)
    assert len(inner.getvalue()) > 101_000
    with pytest.raises(pbntools.PbnToolsError, match="1000-fold"):
        read(tmp_path, zipped({"a.gz": inner.getvalue()}))


@pytest.mark.parametrize(
    "options", [{"encoding": "klingon"}, {"encoding": "zip"}, {"max_depth": 0}, {"depth": 1}]
)
def test_bad_options(tmp_path, options):
    with pytest.raises(pbntools.PbnToolsError, match=r"klingon|zip|depth"):
        read(tmp_path, ONE, **options)
