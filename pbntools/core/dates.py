"""Dates as files spell them. Nothing is guessed: `01.03.15` may be in 2015 or in 2001."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from functools import partial

import polars as pl

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PART = r"([0-9]{1,4}(?![0-9])|[a-z]{3,9}\b)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        rf"{_PART}[-./, 年]+{_PART}[-./, 月]+{_PART}日?",
        r"([0-9]{4})([0-9]{2})([0-9]{2})(?![0-9])",
        r"([0-9]{2})([0-9]{2})([0-9]{4}|[0-9]{2})(?![0-9])",
    )
]
_YEAR = re.compile(r"(?<![0-9])(?:18|19|20)[0-9]{2}(?![0-9])|^(?:19|20)[0-9]{2}(?=[0-9]{8,10}$)")
_SPREADSHEETS_DAY_ZERO = date(1899, 12, 30)
_LAST_SHORT_YEAR = 2040


def year() -> pl.Expr:
    """Return the year of the `date` column, where it can be only one."""
    return _each_date(_year, pl.Int16())


def standard_date() -> pl.Expr:
    """Return the `date` column, as `2016.05.24` wherever it means just one day and says no more."""
    return _each_date(_standard, pl.String())


def _each_date(function: Callable[[str], object], dtype: pl.DataType) -> pl.Expr:
    mapped = partial(_mapped, function, dtype)
    return pl.col("date").map_batches(mapped, return_dtype=dtype, is_elementwise=True)


def _mapped(function: Callable[[str], object], dtype: pl.DataType, dates: pl.Series) -> pl.Series:
    spellings = dates.cast(pl.String).drop_nulls().unique()
    values = pl.Series([function(text) for text in spellings], dtype=dtype)
    return dates.cast(pl.String).replace_strict(spellings, values, default=None).cast(dtype)


def _year(text: str) -> int | None:
    days, rest = _readings(text)
    years = {day.year for day in days}
    # After a date, four digits may be its year or the time of day.
    if not any(str(known) in text for known in years):
        years |= set(map(int, _YEAR.findall(rest)[:1]))
    return years.pop() if len(years) == 1 else None


def _standard(text: str) -> str:
    days, rest = _readings(text)
    return f"{days.pop():%Y.%m.%d}" if len(days) == 1 and not rest else text


def _readings(text: str) -> tuple[set[date], str]:
    """Return the days that the start of the text can mean, and what is left of it."""
    text = text.strip().lower()
    if re.fullmatch("[34][0-9]{4}", text):
        return {_SPREADSHEETS_DAY_ZERO + timedelta(int(text))}, ""
    if re.fullmatch(
        "(?:[3-9]|1[0-8])[0-9]{6}00000", text
    ):  # pandas puts a date in JSON as milliseconds.
        return {date(1970, 1, 1) + timedelta(milliseconds=int(text))}, ""
    days, rest = set(), text
    for found in filter(None, (spelling.match(text) for spelling in _SPELLINGS)):
        a, b, c = found.groups()
        for order in ((a, b, c), (c, b, a), (c, a, b)):
            with suppress(ValueError):
                days.add(_day(*order))
                rest = text[found.end() :]
    return days, rest


def _day(year: str, month: str, day: str) -> date:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= _LAST_SHORT_YEAR else 1900
    if not 1800 <= number < 2100:
        raise ValueError(year)
    return date(number, int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1, int(day))
