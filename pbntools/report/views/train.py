"""How a newly trained bidding model does on the deals that were held out."""

import polars as pl

from pbntools.commands.train import TrainAnswer
from pbntools.report.document import Block, Document, Paragraph, Table
from pbntools.report.wording import percent

_MODELS = {"start": "before", "trained": "after"}


def view(answer: TrainAnswer) -> Document:
    overall = answer.frame.filter(confidence="all")
    bands = answer.frame.filter(pl.col("confidence") != "all", model="trained")
    loss = Table(
        ["System", "Training", "Deals", "Calls", "Log loss", "Calls right, %"],
        [
            [
                row["system"],
                _MODELS[row["model"]],
                f"{row['deals']:,}",
                f"{row['calls']:,}",
                f"{row['log_loss']:.3f}",
                percent(row["observed"]),
            ]
            for row in overall.sort("system", "model").iter_rows(named=True)
        ],
        caption="Held-out deals",
        note="A lower log loss is better. 'natural' is tested only on the pairs who play it.",
        text_columns=(0, 1),
    )
    calibration = Table(
        ["System", "Confidence", "Calls", "Expected, %", "Observed, %"],
        [
            [
                row["system"],
                row["confidence"],
                f"{row['calls']:,}",
                percent(row["expected"]),
                percent(row["observed"]),
            ]
            for row in bands.iter_rows(named=True)
        ],
        caption="Calibration",
        note="How often the model expected its first choice to be the call made, and how often it "
        "was. The two should be close.",
        text_columns=(0, 1),
    )
    led = overall.drop_nulls("leads") if "leads" in overall else overall.clear()
    leads = Table(
        ["Training", "Leads", "Log loss", "Leads right, %"],
        [
            [
                _MODELS[row["model"]],
                f"{row['leads']:,}",
                f"{row['lead_loss']:.3f}",
                percent(row["leads_right"]),
            ]
            for row in led.iter_rows(named=True)
        ],
        caption="Held-out opening leads",
    )
    losses = dict(overall.filter(system="any").select("model", "log_loss").iter_rows())
    no_better = Paragraph(
        "Training did not improve on the model that it started from. Use that one, or train on "
        "more records.",
        tone="warning",
    )
    failed = len(losses) == len(_MODELS) and losses["start"] <= losses["trained"]
    blocks: list[Block] = [table for table in (loss, calibration, leads) if table.rows]
    if failed:
        blocks.append(no_better)
    return Document("The bidding model", blocks)
