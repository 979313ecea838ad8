"""Cells that hold a list, as pandas, DuckDB and Python print one into a CSV file, to JSON."""

import json
import re
from collections.abc import Sequence
from functools import cache

import polars as pl

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5}|.)", re.DOTALL)
_NULLS = ("NULL", "null", "None", "nan", "NaN", "<NA>")
_NUMBER = re.compile(r"(?:np\.\w+\()?(-?[0-9]{1,18})(?:\.0*)?\)?")


def as_json(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Return lists of numbers or of structs as JSON. A cell that is neither stays as it is."""
    assert isinstance(dtype, pl.List)
    fields = [f.name for f in dtype.inner.fields] if isinstance(dtype.inner, pl.Struct) else []

    def converted(cell: str | None) -> str | None:
        if cell is None or cell in _NULLS:
            return None
        if not (cell.startswith("[") and cell.endswith("]")):
            return cell
        try:
            inside = cell[1:-1].strip()
            return json.dumps(_structs(inside, fields) if fields else _numbers(inside))
        except ValueError:
            return cell

    return pl.Series(cells.name, [converted(cell) for cell in cells], dtype=pl.String)


def as_words(cells: pl.Series) -> pl.Series:
    """Return lists of calls or cards, such as `['1NT' 'Pass']`, as words with spaces between."""
    is_list = cells.str.contains(r"(?s)^\[.*\]$").fill_null(False)
    words = cells.str.replace_all(r"""[\[\]'",\s]+""", " ").str.strip_chars().replace("", None)
    return words.zip_with(is_list, cells) if is_list.any() else cells


def _numbers(text: str) -> list[int | None]:
    return [_number(word) for word in text.replace(",", " ").split()]


def _number(word: str) -> int | None:
    if word in _NULLS:
        return None
    if not (found := _NUMBER.fullmatch(word.strip("'\""))):
        raise ValueError(word)
    return int(found[1])


def _structs(text: str, fields: Sequence[str]) -> list[dict[str, str | int | None]]:
    """Read structs. DuckDB leaves most text bare, so a value ends where the next key starts."""
    structs, at = [], 0
    while at < len(text):
        raw = {}
        for field, pattern in zip(fields, _patterns(*fields), strict=True):
            if not (found := pattern.match(text, at)):
                raise ValueError(text)
            raw[field], at = found[1], found.end()
        # To DuckDB, which has its own word for a null, None is a vulnerability.
        is_python = re.fullmatch(f"None|{_QUOTED}", raw[fields[0]]) is not None
        nulls = _NULLS if is_python else ("NULL",)
        structs.append(
            {
                field: _number(value)
                if field == "line"
                else None
                if value in nulls
                else _text(value)
                for field, value in raw.items()
            }
        )
    return structs


@cache
def _patterns(*fields: str) -> list[re.Pattern[str]]:
    """Return, for each field, a pattern for its key, its value, and the marks that follow it."""
    keys = [rf"""['"]{field}['"]: ?""" for field in fields]
    keys[0] = r"\{" + keys[0]
    ends = [*(rf", ?(?={key})" for key in keys[1:]), rf"\}}(?:,?\s*(?={keys[0]})|\Z)"]
    return [
        re.compile(rf"{key}({_QUOTED}|.*?){end}", re.DOTALL)
        for key, end in zip(keys, ends, strict=True)
    ]


def _text(value: str) -> str:
    if not re.fullmatch(_QUOTED, value, re.DOTALL):
        return value
    if value.startswith('"'):
        try:
            return str(json.loads(value, strict=False))
        except ValueError:
            pass
    return _ESCAPE.sub(_unescaped, value[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 1:
        return chr(int(code[1:], 16)).encode(errors="replace").decode()
    return {"n": "\n", "t": "\t", "r": "\r"}.get(code, code)
