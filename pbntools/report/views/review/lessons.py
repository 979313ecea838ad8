"""The few decisions that are most worth learning from, each as its player saw it."""

from collections.abc import Iterator, Sequence

from pbntools.analysis.review import themes
from pbntools.analysis.review.judgement import ERROR, UNLUCKY
from pbntools.analysis.review.summary import Lesson, lessons_in
from pbntools.commands.review import ReviewAnswer
from pbntools.core.words import counted
from pbntools.report.document import Beside, Block, Heading, Paragraph, Stack
from pbntools.report.seen_position import as_seen, whole_deal
from pbntools.report.views.review import words

_NUMBERS = ("One thing", "Two things", "Three things")
# By theme, a question that is worth asking at the table.
_HABITS = {
    themes.OVERBID: "what partner has shown so far, and whether your last call had told your story",
    themes.UNDERBID: "what your hand is worth, and whether partner has heard about it yet",
    themes.OTHER_BID: "which bid tells partner most about your shape and strength",
    themes.DOUBLING: "whose hand it is, and how partner will take a double",
    themes.LEAD_SUIT: "what the auction says of dummy, and whether to attack or to wait",
    themes.LEAD_CARD: "which card of the suit is safest if partner has nothing in it",
    themes.CARD_LED: "which lie of the suit you are playing for",
    themes.SWITCHING: "where the defence's tricks can come from, and whether any can run away",
    themes.TRUMPS: "what the trumps are needed for, yours and theirs",
    themes.NEXT_SUIT: "which tricks you still need, and which entries they will take",
    themes.RUFFING: "what that trump would be worth later",
    themes.DISCARDING: "what work each suit still has to do",
    themes.SECOND_HAND: "what a high card would gain, with partner still to play",
    themes.THIRD_HAND: "what partner's lead shows, and what dummy's cards may become",
    themes.FOURTH_HAND: "whether you want this trick now, and how cheaply",
    themes.FINESSING: "where the calls and the cards so far place the missing honour",
    themes.TOO_HIGH: "whether that high card is needed later, as a trick or an entry",
    themes.TOO_LOW: "what can go wrong if this trick is lost, or won in the wrong hand",
}


def lessons(answer: ReviewAnswer, *, is_one_player: bool) -> Iterator[Block]:
    chosen: Sequence[Lesson] = lessons_in(answer.boards, answer.scale)
    if not chosen:
        unlucky = sum(len(board.with_verdict(UNLUCKY)) for board in answer.boards)
        luck = f" Bad luck spoilt {counted(unlucky, 'sound choice')}." if unlucky else ""
        praise = f"No choice stands out as one to make differently.{luck}"
        yield Paragraph(praise, "finding")
        return
    yield Heading(f"{_NUMBERS[len(chosen) - 1]} worth learning", anchor="lessons")
    for number, lesson in enumerate(chosen, 1):
        yield Stack([*_lesson(number, lesson, is_one_player, len(answer.sessions) > 1)])


def _lesson(number: int, lesson: Lesson, is_one_player: bool, has_games: bool) -> Iterator[Block]:
    sitting, each = lesson.board.sitting, lesson.reviewed
    decision, judgement = each.decision, each.judgement
    assert judgement is not None
    assert sitting.board is not None
    place = f"{words.board_title(sitting)}, {words.moment(decision)}"
    badge = "" if each.verdict == ERROR else "doubtful"
    yield Heading(f"{number}. {place}: {each.theme}", 2, badge=badge)
    whose = [] if is_one_player else [sitting.name(decision.position.seat)]
    if said := [*whose, *([words.session_title(sitting.session)] if has_games else [])]:
        yield Paragraph(", ".join(said), "note")
    yield as_seen(decision.position)
    who = words.player_name(decision, is_one_player=is_one_player)
    better = words.sentence(words.named(decision, judgement.best))
    yield Paragraph(
        f"{words.what_was_done(decision, who)}. {better} "
        f"{'was' if each.verdict == ERROR else 'may have been'} better, "
        f"by {words.cost_text(each)} in the long run."
    )
    yield Paragraph(words.why_better(decision, judgement), "finding")
    said = [*words.caveats(decision, judgement)]
    better_share, own_share = judgement.experts
    if each.verdict != ERROR or better_share > own_share:  # Or the model has misjudged experts.
        said.insert(0, words.experts_text(decision, judgement))
    after = [" ".join(said), words.on_the_deal(each), f"Next time, ask {_HABITS[str(each.theme)]}."]
    deal = [] if sitting.board.unseen else [whole_deal(sitting.board, decision.position)]
    yield Beside([Stack([Paragraph(text) for text in after if text]), *deal])
