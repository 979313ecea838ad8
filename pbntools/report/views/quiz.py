"""A quiz to print: the positions, and then the answers on a page of their own."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.choices.verdicts import WORSE
from pbntools.analysis.review.decisions import CALL
from pbntools.analysis.review.reviewed import ReviewedDecision
from pbntools.commands.advise import AdviceAnswer
from pbntools.commands.explain import ExplainAnswer
from pbntools.commands.quiz import Question, QuizAnswer
from pbntools.core.words import counted, listed
from pbntools.report.diagram import call_text, with_name
from pbntools.report.document import Block, Box, Document, Heading, Paragraph, Sheet, Table
from pbntools.report.seen_position import as_seen, whole_deal
from pbntools.report.views.review import words
from pbntools.report.wording import card_text, hedged_percent

_RESPECTABLE = 0.05  # Of experts. A lead that fewer make is not offered as another answer.


def view(answer: QuizAnswer) -> Document:
    if answer.is_copy:
        rows = answer.frame.select(pl.col("question").cast(pl.String), "position", "answer").rows()
        return Document(
            "Quiz", [Table(["Question", "Position", "Answer"], rows, text_columns=range(3))]
        )
    if not answer.questions:
        return Document("Quiz", [Paragraph("There is nothing to ask, so there is no quiz.")])
    numbered = list(enumerate(answer.questions, 1))
    blocks = [
        Sheet([Box([*_question(*each)]) for each in numbered]),
        Heading("Answers", badge="model", starts_page=True),
        Sheet([Box([*_answer(*each)]) for each in numbered]),
    ]
    title = f"Quiz for {answer.who}" if answer.who else "Quiz"
    return Document(title, blocks, f"{counted(len(numbered), 'question')}. The answers come last.")


def _question(number: int, question: Question) -> Iterator[Block]:
    yield Heading(f"Question {number}", 2)
    yield as_seen(question.position)
    grounds = question.grounds
    scale = grounds.scale.name if isinstance(grounds, ReviewedDecision) else "IMPs"
    yield Paragraph(f"At {scale}, which {'call' if question.kind == CALL else 'card'}?")


def _answer(number: int, question: Question) -> Iterator[Block]:
    spell, grounds = call_text if question.kind == CALL else card_text, question.grounds
    yield Heading(f"Answer {number}: {spell(question.answer)}", 2)
    match grounds:
        case ReviewedDecision(decision=decision, judgement=judgement) if judgement:
            yield Paragraph(words.why_better(decision, judgement))
            board = f" on board {question.label}" if question.label else ""
            chosen = words.sentence(words.named(decision, decision.chosen))
            yield Paragraph(
                f"{chosen} was chosen{board}, and loses {words.cost_text(grounds)}.", "note"
            )
        case AdviceAnswer():
            yield from _of_a_lead(grounds, question.answer)
        case ExplainAnswer():
            yield from _of_a_call(grounds)
    if not question.board.unseen:
        yield whole_deal(question.board, question.position)


def _of_a_lead(advice: AdviceAnswer, card: str) -> Iterator[Block]:
    """Set the lead against the most tempting of those that are shown to be worse."""
    own = advice.frame.row(by_predicate=pl.col("card") == card, named=True)
    said = (
        f"It beats the contract {hedged_percent(1 - own['makes'])}% of the time, and "
        f"{hedged_percent(own['experts'])}% of experts would choose it."
    )
    others = advice.frame.filter(pl.col("card") != card).sort("experts", descending=True)
    if (worse := others.filter(verdict=WORSE)).height:
        rival = worse.row(0, named=True)
        said += (
            f" The {card_text(rival['card'])} beats it {hedged_percent(1 - rival['makes'])}% of "
            f"the time, and loses {own['imps'] - rival['imps']:.1f} IMPs by comparison."
        )
    yield Paragraph(said)
    close = others.filter(pl.col("verdict") != WORSE, pl.col("experts") >= _RESPECTABLE)["card"]
    if len(close):
        yield Paragraph(f"Also reasonable: {listed([*map(card_text, close)])}.", "note")


def _of_a_call(calls: ExplainAnswer) -> Iterator[Block]:
    for place, row in enumerate(calls.frame.drop_nulls("chance").iter_rows(named=True)):
        yield Paragraph(
            f"{call_text(row['call'])} is chosen {hedged_percent(row['chance'])}% of the time with "
            f"this hand. {with_name(row['name'], row['meaning'])}.",
            "note" if place else "plain",
        )
