"""How a newly trained model does on the deals that were held out."""

from collections.abc import Callable
from functools import partial

import polars as pl

from pbntools.commands.train import TrainAnswer
from pbntools.report.document import Block, Columns, Document, Paragraph, Table
from pbntools.report.wording import percent, thousands

_MODELS = {"start": "before", "trained": "after"}
_NO_BETTER = (
    "Training did not improve on the model that it started from. Use that one, or train on "
    "more records."
)


def view(answer: TrainAnswer) -> Document:
    overall = answer.frame.filter(confidence="all")
    bands = answer.frame.filter(pl.col("confidence") != "all", model="trained")
    led = overall.drop_nulls("leads") if "leads" in overall else overall.clear()
    played = overall.drop_nulls("cards") if "cards" in overall else overall.clear()
    parts: list[tuple[Callable[[pl.DataFrame], Table], pl.DataFrame]] = [
        (_calls, overall.sort("system", "model")),
        (_calibration, bands),
        (partial(_choices, "lead", "Held-out opening leads"), led),
        (partial(_choices, "card", "Held-out later cards, where there was a choice"), played),
    ]
    blocks: list[Block] = [table(rows) for table, rows in parts if rows.height]
    losses = dict(overall.filter(system="any").select("model", "log_loss").iter_rows())
    if len(losses) == len(_MODELS) and losses["start"] <= losses["trained"]:
        blocks.append(Paragraph(_NO_BETTER, "warning"))
    return Document("The model", blocks)


def _calls(rows: pl.DataFrame) -> Table:
    columns: Columns = {
        "System": rows["system"],
        "Training": (_MODELS[model] for model in rows["model"]),
        "Deals": map(thousands, rows["deals"]),
        "Calls": map(thousands, rows["calls"]),
        "Log loss": (f"{loss:.3f}" for loss in rows["log_loss"]),
        "Calls right, %": map(percent, rows["observed"]),
    }
    note = "A lower log loss is better. 'natural' is tested only on the pairs who play it."
    return Table.from_columns(columns, caption="Held-out deals", note=note, text_columns=(0, 1))


def _calibration(rows: pl.DataFrame) -> Table:
    columns: Columns = {
        "System": rows["system"],
        "Confidence": rows["confidence"],
        "Calls": map(thousands, rows["calls"]),
        "Expected, %": map(percent, rows["expected"]),
        "Observed, %": map(percent, rows["observed"]),
    }
    note = (
        "How often the model expected its first choice to be the call made, and how often it "
        "was. The two should be close."
    )
    return Table.from_columns(columns, caption="Calibration", note=note, text_columns=(0, 1))


def _choices(kind: str, caption: str, rows: pl.DataFrame) -> Table:
    plural = f"{kind.title()}s"
    columns: Columns = {
        "Training": (_MODELS[model] for model in rows["model"]),
        plural: map(thousands, rows[f"{kind}s"]),
        "Log loss": (f"{loss:.3f}" for loss in rows[f"{kind}_loss"]),
        f"{plural} right, %": map(percent, rows[f"{kind}s_right"]),
    }
    return Table.from_columns(columns, caption=caption)
