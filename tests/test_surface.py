"""A program written against a release keeps working."""

from importlib.util import find_spec
from typing import get_type_hints

import polars as pl
import pytest

import pbntools
from tests import surface

FILTERS = {"where": "hcp(north) > 9", "vulnerable": "we", "position": 1, "year": 2023}
READING = {"encoding": "utf-8", "score_tables": True, "max_record_mb": 2, "max_depth": 2}


def test_nothing_released_is_gone_or_changed(fixtures, tmp_path):
    released = (fixtures / "released-surface.txt").read_text(encoding="utf-8").splitlines()
    today = {*surface.names(), *surface.flags(), *surface.columns(tmp_path)}
    assert len(released) > 1000
    framed = {line.split()[1].rstrip(":") for line in released if line.startswith("frame ")}
    functions = {line.split()[1].rstrip(":") for line in released if line.startswith("function ")}
    assert functions - framed == {"matches", "position", "to_endplay", "to_html", "where", "write"}
    if not find_spec("endplay"):
        solving = [
            "lead",
            "compare",
            "solve",
            "from_endplay",
            "advise",
            "play",
            "review",
            "cards solved",
        ]
        by_endplay = tuple(f"frame {name}:" for name in solving)
        released = [line for line in released if not line.startswith(by_endplay)]
    assert [line for line in released if line not in today] == []


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
@pytest.mark.parametrize(
    ("name", "before"),
    [
        *((name, ()) for name in ("splits", "auctions", "fairness", "openings", "bid")),
        ("chance", ("hcp(south) > 9",)),
        ("distribution", ("hcp",)),
    ],
)
def test_the_filters_are_keywords_and_results_are_plain_frames(name, before):
    records = pbntools.read(surface.CLUB)
    result = getattr(pbntools, name)(*before, records, player="Alder", **FILTERS)
    assert type(result) is get_type_hints(getattr(pbntools, name))["return"] is pl.DataFrame
    assert result.height


@pytest.mark.parametrize("name", ["read", "scan", "check"])
def test_the_reading_options_are_keywords(name):
    frame = getattr(pbntools, name)(surface.CLUB, max_expansion=10, **READING)
    assert frame.lazy().collect().height == (0 if name == "check" else 384)
