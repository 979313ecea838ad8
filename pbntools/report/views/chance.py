"""The chance of an event, and how it was found."""

from math import floor, log10
from typing import Any

from pbntools.analysis.result import Result
from pbntools.core.schema import MODEL
from pbntools.core.words import counted
from pbntools.report.diagram import position_blocks
from pbntools.report.document import Block, Document, Paragraph, Table
from pbntools.report.records_command import behind
from pbntools.report.wording import UNKNOWN, percent, span

Answer = dict[str, Any]

_BY_MODEL = {"observed": ", in a model's records", "simulated": ", by the model"}
_LONGEST_FRACTION = 27  # Enough for any one hand out of 635,013,559,600.


def view(result: Result) -> Document:
    answers = result.frame.rows(named=True)
    answers = [answer for answer in answers if answer["probability"] is not None] or answers
    position = result.details.get("position")
    blocks: list[Block] = position_blocks(position) if position else []
    for answer in answers:
        blocks += [Paragraph(_finding(answer), "finding"), _table(answer)]
    if answers[0]["method"] == "observed":
        blocks += behind(result, answers[0]["auction"], where=answers[0]["given"] or "")
    return Document("The chance of an event" if len(answers) == 1 else "Chances", blocks)


def _finding(answer: Answer) -> str:
    chance = answer["probability"]
    if chance is None:
        return "No record answers the question."
    shown = f"{percent(chance, _digits(answer))}%"
    if answer["method"] == "exact":
        if answer["fraction"] in ("0/1", "1/1"):
            return "It is certain." if chance else "It cannot happen."
        return f"The exact chance is {_exactly(answer)}{_in_words(answer)}."
    if answer["method"] == "simulated":
        if answer["times"] in (0, answer["cases"]):
            how_often = "every one" if chance else "none"
            return f"It happened in {how_often} of {counted(answer['cases'], 'simulated deal')}."
        by = "the model's estimate" if answer["origin"] == MODEL else "simulation"
        return f"By {by}, the chance is about {shown}{_in_words(answer)}."
    whose = " that the bidding model bid" if answer["origin"] == MODEL else ""
    return f"It happened in {shown} of {counted(answer['cases'], 'record')}{whose}."


def _table(answer: Answer) -> Table:
    exact, digits = answer["method"] == "exact", _digits(answer)
    known = answer["probability"] is not None
    chance = _exactly(answer) if exact else f"{percent(answer['probability'], digits)}%"
    fraction = answer["fraction"] or ""
    rows = {
        "Given": answer["given"],
        "Predealt": answer["predeal"],
        "Auction": answer["auction"],
        "Known": answer.get("known"),
        "Method": answer["method"]
        + (_BY_MODEL[answer["method"]] if answer["origin"] == MODEL else ""),
        "Chance": chance if known else UNKNOWN,
        "Fraction": fraction if len(fraction) <= _LONGEST_FRACTION else None,
    }
    note = ""
    if known and not exact:
        cases = counted(answer["cases"], "record" if answer["method"] == "observed" else "deal")
        rows["95% interval"] = f"{span(answer['low'], answer['high'], digits)}%"
        rows["Count"] = f"{answer['times']:,} of {cases}"
        if answer["deals"] < answer["cases"]:
            rows["Count"] += f", on {counted(answer['deals'], 'distinct deal')}"
            note = "Each record counts, and the interval allows for deals played at several tables."
    if answer["expected"] is not None:
        places = max(digits, _places(answer["expected"], 2))
        rows["On random deals"] = f"{percent(answer['expected'], places)}%, exact"
    shown = [[name, " ".join(text.split())] for name, text in rows.items() if text]
    return Table(
        ["Event", " ".join(answer["event"].split())], shown, note=note, text_columns=(0, 1)
    )


def _exactly(answer: Answer) -> str:
    """A percentage that shows 100 only for a certainty."""
    if answer["fraction"] == "1/1":
        return "100%"
    if answer["probability"] > 1 - 1e-12:
        return "just under 100%"
    return f"{percent(answer['probability'], _digits(answer))}%"


def _digits(answer: Answer) -> int:
    """Decimal places of a percentage: for an estimate, enough to show its interval."""
    chance = answer["probability"]
    if chance is None:
        return 1
    if answer["method"] == "exact":
        return max(4, _places(min(chance, 1 - chance), 3 if chance < 0.5 else 1)) if chance else 0
    return max(1, _places((answer["high"] - answer["low"]) / 4, 1))


def _places(proportion: float, figures: int) -> int:
    """The decimal places that give a percentage so many significant figures."""
    return figures - 1 - floor(log10(100 * proportion)) if proportion > 0 else 0


def _in_words(answer: Answer) -> str:
    """`, or about 1 deal in 1,828`, for a chance small enough to be hard to picture."""
    if not 1e-12 < answer["probability"] < 0.05:
        return ""
    one_in = 1 / answer["probability"]
    if answer["method"] != "exact":
        one_in = round(one_in, 1 - floor(log10(one_in)))
    return f", or about 1 deal in {one_in:,.0f}"
