"""A format is one entry in the registry. This file is also the module of a toy format."""

import subprocess
import sys

import polars as pl
import pytest

import pbntools
from pbntools.formats.registry import FORMATS, Format, written_formats
from tests.formats.samples import DEAL, kinds, zipped


def recognise(file):
    return file.sample.startswith(b"TOY DEALS\n")


def read(file):
    rows = [(number, text) for number, text in file.lines() if number > 1]
    yield pl.DataFrame(rows, ["line", "deal"], orient="row")


def write(blocks, file):
    file.write(b"TOY DEALS\n")
    for block in blocks:
        file.writelines(f"{deal}\n".encode() for deal in block["deal"].drop_nulls())


@pytest.fixture
def toy():
    FORMATS.append(Format("Toy", __name__, (".toy",)))
    yield
    FORMATS.pop()


def test_one_entry_makes_a_format_work_everywhere(toy, tmp_path):
    text = f"TOY DEALS\n{DEAL}\n\n{DEAL.replace('AK52', 'AK5')}\n"
    (tmp_path / "deals.zip").write_bytes(zipped({"deals.txt": text}))
    records = pbntools.read(tmp_path / "deals.zip")
    assert records.select("line", "deal").rows() == [(2, DEAL), (4, None)]
    assert kinds(records) == [[], ["bad-deal"]]

    pbntools.write(records, tmp_path / "out.toy")
    assert (tmp_path / "out.toy").read_text() == f"TOY DEALS\n{DEAL}\n"
    with pytest.raises(pbntools.PbnToolsError, match=r"End it in .*\.toy"):
        pbntools.write(records, tmp_path / "out.xyz")
    (tmp_path / "notes.txt").write_text("Nothing of bridge.")
    with pytest.raises(pbntools.PbnToolsError, match="It is not PBN, LIN, Toy, a table"):
        pbntools.read(tmp_path / "notes.txt")


def test_each_format_has_its_functions():
    for entry in (entry for entry in FORMATS if isinstance(entry, Format)):
        functions = vars(entry.functions)
        assert {"recognise", "read"} <= functions.keys()
        assert ("write" in functions) == bool(entry.extensions)
    assert list(written_formats()) == [".pbn", ".zip", ".lin", ".parquet", ".csv", ".json"]


def test_the_registry_loads_nothing_heavy():
    heavy = "{'polars', 'numpy'} & set(sys.modules)"
    code = f"import sys, pbntools.formats.registry; sys.exit(len({heavy}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
