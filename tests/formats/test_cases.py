import json
from pathlib import Path

import pytest

import pbntools

CASES = Path(__file__).parents[2] / "fixtures" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def test_every_case_has_an_expectation():
    assert {path.name for path in CASES.glob("*.pbn")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    records = pbntools.read(CASES / name).to_dicts()
    found = [
        {column: bool(record[column]) if column == "problems" else record[column] for column in row}
        for record, row in zip(records, EXPECTED[name], strict=True)
    ]
    assert found == EXPECTED[name]
