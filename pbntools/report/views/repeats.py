"""The list of repeated deals."""

import polars as pl

from pbntools.commands.fairness import RepeatsAnswer
from pbntools.core.words import counted, without_folders
from pbntools.report.document import Block, Code, Document, Paragraph, Table
from pbntools.report.wording import UNKNOWN

_MOST_SHOWN = 200
_HEADER = {"Event": "event", "Date": "date", "Board": "board", "File": "file", "Line": "line"}


def view(answer: RepeatsAnswer) -> Document:
    deals = answer.frame.partition_by("deal", maintain_order=True)
    blocks: list[Block] = []
    for sightings in deals[:_MOST_SHOWN]:
        places = sightings.select(pl.col(_HEADER.values()).cast(pl.String).fill_null(UNKNOWN))
        places = places.with_columns(file=pl.Series(map(without_folders, places["file"])))
        blocks += [
            Code(sightings["deal"][0]),
            Table(list(_HEADER), places.rows(), text_columns=(0, 1, 3)),
        ]
    if len(deals) > _MOST_SHOWN:
        blocks.append(Paragraph(f"These are the first {_MOST_SHOWN}. A .csv file holds them all."))
    return Document("Repeated deals", blocks, counted(len(deals), "deal"))
