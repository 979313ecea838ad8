"""JSON that holds records: a list of objects, or one to a line."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

import polars as pl

from pbntools.formats.input_file import InputFile
from pbntools.formats.problems import Unreadable
from pbntools.options.spelling import option

_START = re.compile(rb'(?:\s|(?://|```).*)*+\[?\s*\{\s*"')
_DEAL_KEY = re.compile(rb'"deal"\s*:\s*(?:"|null)', re.IGNORECASE)
_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?://|```).*\n)*+")


def recognise(file: InputFile) -> bool:
    return bool(_START.match(file.sample) and _DEAL_KEY.search(file.sample))


def read(file: InputFile) -> Iterator[pl.DataFrame]:
    """Return a table of the objects in each chunk of the file, with every value as text."""
    held, decoder = "", json.JSONDecoder()
    for chunk in chain(codecs.iterdecode(file.chunks(), "utf-8"), [None]):
        held, at, rows = held + (chunk or ""), 0, []
        while (at := _BETWEEN.match(held, at).end()) < len(held):  # type: ignore[union-attr]
            try:
                row, at = decoder.raw_decode(held, at)
            except (ValueError, RecursionError):
                break
            if not isinstance(row, dict) or "deal" not in map(str.lower, row):
                raise Unreadable("unreadable", "Each object of its list must have a deal.")
            rows.append({_text(name): _text(value) for name, value in row.items()})
        yield pl.DataFrame(rows, dict.fromkeys(chain.from_iterable(rows), pl.String))
        held = held[at:]
        if len(held) > (0 if chunk is None else 2 * file.limits.record_bytes):
            limit = option("max_record_mb")
            message = f"The JSON is damaged or cut short, or has a record past {limit}."
            raise Unreadable("unreadable", message)


def write(blocks: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    separator = "[\n"
    for block in blocks:
        file.write((separator + block.write_ndjson().rstrip("\n").replace("\n", ",\n")).encode())
        separator = ",\n"
    file.write(b"[]\n" if separator == "[\n" else b"\n]\n")


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list) and value and all(isinstance(word, str) for word in value):
        return _text(" ".join(value))
    return value if value is None else json.dumps(value)
