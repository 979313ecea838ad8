"""What an analysis returns. Python hands out its frame; a page or a terminal draws all of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from pbntools.core.notes import Notes, current_notes
from pbntools.query.selection import Selection


@dataclass(frozen=True)
class Result:
    kind: str  # The name of its view, in `report/views`.
    frame: pl.DataFrame
    selection: Selection = field(default_factory=Selection)
    # What the view shows beyond the frame, such as the counts behind a plot.
    details: Mapping[str, Any] = field(default_factory=dict)
    notes: Notes = field(default_factory=current_notes)
