"""The few decisions that are most worth learning from, each as its player saw it."""

from collections.abc import Iterator, Sequence

from pbntools.analysis.review.judgement import ERROR, UNLUCKY
from pbntools.analysis.review.summary import Lesson, lessons_in
from pbntools.commands.review import ReviewAnswer
from pbntools.core.words import counted
from pbntools.report.document import Block, Heading, Paragraph
from pbntools.report.seen_position import as_seen, whole_deal
from pbntools.report.views.review import words

_TITLES = ("Worth learning", "One thing worth learning", "Two things", "Three things")


def lessons(answer: ReviewAnswer, *, is_one_player: bool) -> Iterator[Block]:
    chosen: Sequence[Lesson] = lessons_in(answer.boards, answer.scale)
    if not chosen:
        unlucky = sum(len(board.with_verdict(UNLUCKY)) for board in answer.boards)
        luck = f" What went wrong was bad luck: {counted(unlucky, 'sound choice')} cost."
        praise = "No choice stands out as one to make differently." + (luck if unlucky else "")
        yield Paragraph(praise, "finding")
        return
    title = _TITLES[len(chosen)] + (" worth learning" if len(chosen) > 1 else "")
    yield Heading(title, anchor="lessons")
    for number, lesson in enumerate(chosen, 1):
        yield from _lesson(number, lesson, is_one_player, len(answer.sessions) > 1)


def _lesson(number: int, lesson: Lesson, is_one_player: bool, has_games: bool) -> Iterator[Block]:
    sitting, each = lesson.board.sitting, lesson.reviewed
    decision, judgement = each.decision, each.judgement
    assert judgement is not None
    assert sitting.board is not None
    place = f"{words.board_title(sitting)}, {words.moment(decision)}"
    badge = "" if each.verdict == ERROR else "doubtful"
    yield Heading(f"{number}. {place}: {each.theme}", 2, badge=badge)
    if has_games:
        yield Paragraph(words.session_title(sitting.session), "note")
    yield from as_seen(decision.position)
    who = words.player_name(decision, is_one_player=is_one_player)
    better = words.sentence(words.named(decision, judgement.best))
    yield Paragraph(
        f"{words.what_was_done(decision, who)}. {better} "
        f"{'was' if each.verdict == ERROR else 'may have been'} better, "
        f"by {words.cost_text(each)} in the long run."
    )
    yield Paragraph(words.why_better(decision, judgement), "finding")
    said = [words.experts_text(decision, judgement), *words.caveats(decision, judgement)]
    yield Paragraph(" ".join([*said, words.on_the_deal(each)]).strip())
    if not sitting.board.unseen:
        yield whole_deal(sitting.board, decision.position)
