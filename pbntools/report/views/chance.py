"""The chance of an event, and how it was found."""

from math import floor, log10

from pbntools.commands.odds.event import ChanceAnswer
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.report.document import Document, Paragraph, Table
from pbntools.report.reasons import inferred_position, reason_blocks
from pbntools.report.records_command import command_for_records
from pbntools.report.wording import UNKNOWN, Values, percent, span

_BY_MODEL = {"observed": ", in a model's records", "simulated": ", by the model"}
_LONGEST_FRACTION = 27  # Enough for any one hand out of 635,013,559,600.


def view(answer: ChanceAnswer) -> Document:
    rows = answer.frame.rows(named=True)
    rows = [row for row in rows if row["probability"] is not None] or rows
    position = answer.position
    blocks = inferred_position(position, answer.inference)
    for row in rows:
        blocks += [Paragraph(_finding(row), "finding"), _table(row)]
    blocks += reason_blocks(position, answer.inference)
    if rows[0]["method"] == "observed":
        blocks += command_for_records(answer, rows[0]["auction"], where=rows[0]["given"] or "")
    return Document("The chance of an event" if len(rows) == 1 else "Chances", blocks)


def _finding(row: Values) -> str:
    chance = row["probability"]
    if chance is None:
        return "No record answers the question."
    shown = f"{percent(chance, _digits(row))}%"
    if row["method"] == "exact":
        if row["fraction"] in ("0/1", "1/1"):
            return "It is certain." if chance else "It cannot happen."
        return f"The exact chance is {_exactly(row)}{_in_words(row)}."
    if row["method"] == "simulated":
        if row["times"] in (0, row["cases"]):
            how_often = "every one" if chance else "none"
            return f"It happened in {how_often} of {counted(row['cases'], 'simulated deal')}."
        by = "the model's estimate" if row["origin"] == MODEL else "simulation"
        return f"By {by}, the chance is about {shown}{_in_words(row)}."
    whose = " that the bidding model bid" if row["origin"] == MODEL else ""
    return f"It happened in {shown} of {counted(row['cases'], 'record')}{whose}."


def _table(row: Values) -> Table:
    exact, digits = row["method"] == "exact", _digits(row)
    known = row["probability"] is not None
    chance = _exactly(row) if exact else f"{percent(row['probability'], digits)}%"
    fraction = row["fraction"] or ""
    facts = {
        "Given": row["given"],
        "Predealt": row["predeal"],
        "Auction": row["auction"],
        "Known": row.get("known"),
        "Method": row["method"] + (_BY_MODEL[row["method"]] if row["origin"] == MODEL else ""),
        "Chance": chance if known else UNKNOWN,
        "Fraction": fraction if len(fraction) <= _LONGEST_FRACTION else None,
    }
    note = ""
    if known and not exact:
        cases = counted(row["cases"], "record" if row["method"] == "observed" else "deal")
        facts["95% interval"] = f"{span(row['low'], row['high'], digits)}%"
        facts["Count"] = f"{row['times']:,} of {cases}"
        if row["deals"] < row["cases"]:
            facts["Count"] += f", on {counted(row['deals'], 'distinct deal')}"
            note = "Each record counts, and the interval allows for deals played at several tables."
    if row["expected"] is not None:
        places = max(digits, _places(row["expected"], 2))
        facts["On random deals"] = f"{percent(row['expected'], places)}%, exact"
    shown = [[name, " ".join(text.split())] for name, text in facts.items() if text]
    return Table(["Event", " ".join(row["event"].split())], shown, note=note, text_columns=(0, 1))


def _exactly(row: Values) -> str:
    """Write an exact chance as a percentage, which is 100 only for a certainty."""
    if row["fraction"] == "1/1":
        return "100%"
    if row["probability"] > 1 - 1e-12:
        return "just under 100%"
    return f"{percent(row['probability'], _digits(row))}%"


def _digits(row: Values) -> int:
    """Return the decimal places of a percentage: for an estimate, enough to show its interval."""
    chance = row["probability"]
    if chance is None:
        return 1
    if row["method"] == "exact":
        return max(4, _places(min(chance, 1 - chance), 3 if chance < 0.5 else 1)) if chance else 0
    return max(1, _places((row["high"] - row["low"]) / 4, 1))


def _places(proportion: float, figures: int) -> int:
    """Return the decimal places that give a percentage so many significant figures."""
    return figures - 1 - floor(log10(100 * proportion)) if proportion > 0 else 0


def _in_words(row: Values) -> str:
    """Return a clause such as `, or about 1 deal in 1,828`, if the chance is hard to picture."""
    if not 1e-12 < row["probability"] < 0.05:
        return ""
    one_in = 1 / row["probability"]
    if row["method"] != "exact":
        one_in = round(one_in, 1 - floor(log10(one_in)))
    return f", or about 1 deal in {one_in:,.0f}"
