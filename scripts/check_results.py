"""Set our scores and IMPs beside those that the archives' own files state.

    python scripts/check_results.py DATA

DATA is a folder with tournaments.zip, championships.zip, producers.zip and wbridge5.zip.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import pbntools
from pbntools.analysis.at_the_table.field import OtherTables, board_keys
from pbntools.bridge.scoring import imps
from pbntools.core.records import has_problem

ARCHIVES = ("tournaments.zip", "championships.zip", "producers.zip", "wbridge5.zip")


def tag(name: str) -> pl.Expr:
    """Return the value of each record's first tag of this name."""
    of_name = pl.element().filter(pl.element().struct["name"] == name).struct["value"]
    return pl.col("tags").list.eval(of_name).list.first()


def stated_imps() -> pl.Expr:
    """Return North-South's IMPs as the file states them, or null if it names no side."""
    parts = tag("ScoreIMP").str.extract_groups(r"^(NS|EW) *([+-]?[0-9.]+)")
    return parts.struct[1].cast(pl.Float64, strict=False) * parts.struct[0].replace_strict(
        {"NS": 1, "EW": -1}, default=None
    )


def has_datum(board: pl.DataFrame) -> pl.DataFrame:
    """Add a column that says whether one datum score, as in Butler scoring, gives all the IMPs."""
    stated = board.drop_nulls("stated")
    differences = stated["score"].to_numpy() - np.arange(-3000, 3000, 10)[:, None]
    fits = (imps(differences) == stated["stated"].to_numpy()).all(axis=1)
    return board.with_columns(has_datum=bool(fits.any()) and stated.height > 2)


def account(record: dict) -> str:
    """Say how a record's stated IMPs stand to ours."""
    stated, others = record["stated"], list(record["scores"])
    others.remove(record["score"])
    if not others:
        return "no other table of the board is in the file, so we give none"
    if abs(stated - record["imps"]) < 0.01:
        return "the same"
    if len(others) == 1:
        return "two tables, and " + (
            "the opposite sign" if stated == -record["imps"] else "differs"
        )
    if record["has_datum"]:
        return "more tables, and the file's are all against one datum score"
    if stated in imps(record["score"] - np.array(others)):
        return "more tables, and the file's is against one of them"
    return "more tables, and differs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
    records = pbntools.read([data / name for name in ARCHIVES])

    scored = records.filter(tag("Score").str.contains("[0-9]"), pl.col("tricks").is_not_null())
    differing = scored.filter(has_problem("score-mismatch"))
    print(
        f"{scored.height:,} records have a result and a Score tag, and {differing.height:,} differ"
    )
    said = pl.element().filter(pl.element().struct["kind"] == "score-mismatch").struct["message"]
    numbers = pl.col("problems").list.eval(said).list.first().str.extract_all("-?[0-9]+")
    theirs, ours = (numbers.list.get(place).cast(pl.Int64) for place in (0, 1))
    print(f"  by the sign alone: {differing.filter(theirs == -ours).height:,}")
    print("  by file:", differing["file"].value_counts(sort=True).head(6).rows())

    accounts, files = Counter(), {}
    with_imps = records.with_columns(stated=stated_imps()).filter(
        pl.col("stated").count().over("file") > 0
    )
    for (name,), file in with_imps.drop_nulls("score").group_by("file"):
        (field := OtherTables()).add(file)
        file = file.with_columns(board_keys(file)).drop_nulls("board")
        file = file.with_columns(scores=pl.col("score").implode().over("board"))
        file = file.join(field.comparisons(), on=["board", "score"], how="left")
        file = pl.concat(
            [
                file.clear().with_columns(has_datum=False),
                *map(has_datum, file.partition_by("board")),
            ]
        )
        for record in file.drop_nulls("stated").iter_rows(named=True):
            accounts[kind := account(record)] += 1
            files.setdefault(kind, Counter())[name] += 1
    print(f"{accounts.total():,} records have a score and North-South's or East-West's IMPs")
    for kind, count in accounts.most_common():
        print(f"  {count:5,} {kind}: {files[kind].most_common(5) if kind != 'the same' else ''}")


if __name__ == "__main__":
    main()
