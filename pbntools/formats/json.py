"""JSON that holds records: a list of objects, or one to a line."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from pbntools.formats.limits import Limits
from pbntools.formats.problems import Unreadable

_START = re.compile(rb'(?:\s|(?://|```).*)*+\[?\s*\{\s*"')
_DEAL_KEY = re.compile(rb'"deal"\s*:\s*(?:"|null)', re.IGNORECASE)
_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?://|```).*\n)*+")


def recognise(sample: bytes) -> bool:
    return bool(_START.match(sample) and _DEAL_KEY.search(sample))


def read_tables(chunks: Iterator[bytes], limits: Limits) -> Iterator[pl.DataFrame]:
    """The objects, a chunk's at a time, with every value as text."""
    held, decoder = "", json.JSONDecoder()
    for chunk in chain(codecs.iterdecode(chunks, "utf-8"), [None]):
        held, at, rows = held + (chunk or ""), 0, []
        while (at := _BETWEEN.match(held, at).end()) < len(held):  # type: ignore[union-attr]
            try:
                row, at = decoder.raw_decode(held, at)
            except (ValueError, RecursionError):
                break
            if not isinstance(row, dict) or "deal" not in map(str.lower, row):
                raise Unreadable("unreadable", "Each object of its list must have a deal.")
            rows.append({_text(name): _text(value) for name, value in row.items()})
        if rows:
            names = dict.fromkeys(chain.from_iterable(rows), pl.String)
            yield pl.DataFrame(rows, names)
        held = held[at:]
        if len(held) > (0 if chunk is None else 2 * limits.record_bytes):
            message = "The JSON is damaged or cut short, or has a record past --max-record-mb."
            raise Unreadable("unreadable", message)


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list) and value and all(isinstance(word, str) for word in value):
        return _text(" ".join(value))
    return value if value is None else json.dumps(value)
