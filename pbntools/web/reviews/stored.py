"""A review in the library: its records, what was asked of them, and each result as it is found."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self
from uuid import uuid4

import polars as pl

from pbntools.analysis.choices.scales import SCALES
from pbntools.analysis.double_dummy.kept_results import KeptResults, Results
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.sittings import Sitting, sittings_in
from pbntools.analysis.review.whose import Whose
from pbntools.core.errors import RefusalError
from pbntools.web.library.database import Library, now
from pbntools.web.open_files import packed
from pbntools.web.systems import Systems

_SEED = 0  # That of `review`, so that the command gives the same verdicts.


@dataclass(frozen=True)
class ReviewRequest:
    systems: Systems
    player: str | None = None
    pair: str | None = None
    seat: str | None = None
    board: str | None = None
    scoring: str | None = None
    # The judge's settings on the day. By them a later release finds these verdicts again.
    settings: str = ""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), systems=Systems.from_json(stored["systems"]))

    @property
    def whose(self) -> Whose:
        by_place = Whose.checked(None, self.pair, self.seat)
        return replace(by_place, names=(self.player,), is_exact=True) if self.player else by_place

    def judge(self) -> Judge:
        judge = Judge.checked(_SEED, self.systems.options)
        return replace(judge, settings=self.settings or judge.settings)

    def sittings(self, records: pl.DataFrame) -> list[Sitting]:
        scale = SCALES[self.scoring] if self.scoring else None
        return sittings_in(records, self.whose, self.board, scale)


@dataclass(frozen=True)
class ReviewSummary:
    """What a list of reviews shows of one."""

    title: str
    subtitle: str
    boards: int
    judged: int = 0
    decisions: int = 0  # On the boards that are judged, as are the errors.
    errors: int = 0


@dataclass(frozen=True)
class StoredReview:
    """It is the `Keeper` of its own results, which go when it does."""

    library: Library = field(repr=False)
    id: str
    begun: str
    request: ReviewRequest
    summary: ReviewSummary
    practice: str | None  # The practice board that it is of, if any.

    def records(self) -> pl.DataFrame:
        for [content] in self.library.rows("SELECT records FROM reviews WHERE id = ?", self.id):
            return pl.read_parquet(content)
        raise _gone()

    def sum_up(self, summary: ReviewSummary) -> None:
        self.library.change("UPDATE reviews SET summary = ? WHERE id = ?", _text(summary), self.id)

    def create(self, kind: KeptResults) -> None:
        """Do nothing, since one table serves every kind of result."""

    def found(self, kind: KeptResults, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        query, wanted = "SELECT key, result FROM results WHERE review = ? AND kind = ?", set(keys)
        rows = self.library.rows(query, self.id, kind.table)
        return {key: result for key, result in rows if key in wanted}

    def keep(self, kind: KeptResults, results: Results) -> None:
        rows = ((self.id, kind.table, key, result) for key, result in results)
        with self.library.transaction() as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)


@dataclass(frozen=True)
class StoredReviews:
    library: Library

    def of_games(self) -> list[StoredReview]:
        """Return the reviews of real games, the latest first."""
        return self._where("practice IS NULL")

    def of_practice(self, practice: str) -> StoredReview | None:
        return next(iter(self._where("practice = ?", practice)), None)

    def get(self, id: str) -> StoredReview:
        for review in self._where("id = ?", id):
            return review
        raise _gone()

    def add(
        self,
        request: ReviewRequest,
        records: pl.DataFrame,
        summary: ReviewSummary,
        practice: str | None = None,
    ) -> StoredReview:
        """Store a review, unless the very same is there already, and return it."""
        request = replace(request, settings=request.judge().settings)
        text, content = _text(request), packed(records)
        same = "request = ? AND practice IS ? AND records = ?", text, practice, content
        with self.library.transaction() as database:
            if not self._where(*same):
                row = uuid4().hex, now(), text, _text(summary), practice, content
                database.execute("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?)", row)
            return self._where(*same)[0]

    def remove(self, id: str) -> None:
        self.library.change("DELETE FROM reviews WHERE id = ?", id)

    def _where(self, condition: str, *values: object) -> list[StoredReview]:
        query = f"SELECT id, begun, request, summary, practice FROM reviews WHERE {condition}"
        return [
            StoredReview(
                self.library,
                id,
                begun,
                ReviewRequest.from_json(json.loads(request)),
                ReviewSummary(**json.loads(summary)),
                practice,
            )
            for id, begun, request, summary, practice in self.library.rows(
                f"{query} ORDER BY begun DESC", *values
            )
        ]


def _text(value: ReviewRequest | ReviewSummary) -> str:
    return json.dumps(asdict(value))


def _gone() -> RefusalError:
    return RefusalError("That review is not in the library. It was removed, or was never kept.")
