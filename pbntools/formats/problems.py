"""The kinds of problem. Their names are stable: people filter on them."""

import polars as pl

from pbntools.core.schema import PROBLEM

# An error lost a value. A warning was repaired, or is suspect.
SEVERITY = {
    "bad-deal": "error",
    "bad-auction": "error",
    "bad-value": "error",
    "bad-play": "error",
    "bad-table": "error",
    "cut-short": "error",
    "suspect-deal": "warning",
    "empty-record": "warning",
    "misseated-auction": "warning",
    "doubtful-result": "warning",
    "doubtful-names": "warning",
    "score-mismatch": "warning",
    "shared-deal": "warning",
    "repaired-auction": "warning",
    "unfinished-auction": "warning",
    "par-auction": "warning",
    "dealer-mismatch": "warning",
    "contract-mismatch": "warning",
    "declarer-mismatch": "warning",
    "result-mismatch": "warning",
    "revoke": "warning",
    "wrong-leader": "warning",
    "repeated-tag": "warning",
    "malformed-tag": "warning",
    "unclosed-comment": "warning",
    "tags-in-comment": "warning",
    "stray-text": "warning",
    # These concern a file, not a record.
    "unreadable": "error",
    "over-limit": "error",
    "not-bridge-data": "error",
    "skipped": "warning",
    "doubtful-seats": "warning",
}


class Unreadable(Exception):
    """A file or member that has to be given up. The others are still read."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def quoted(text: bytes | str) -> str:
    """Return a short, one-line excerpt for a message."""
    words = " ".join((text if isinstance(text, str) else text.decode(errors="replace")).split())
    return f'"{words}"' if len(words) <= 40 else f'"{words[:37]}..."'


def with_problem(problems: pl.Series, rows: pl.Series, kind: str, message: str) -> pl.Series:
    """Return the lists of problems, with one more in the rows that are marked."""
    if not rows.any():
        return problems
    problem = {"kind": kind, "severity": SEVERITY[kind], "line": None, "message": message}
    more = problems.list.concat(pl.Series([[problem]], dtype=pl.List(PROBLEM)))
    return more.zip_with(rows, problems)
